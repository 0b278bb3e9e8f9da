//! What a saved agent recommends in a state that someone names.

use serde::Serialize;

use crate::{
    learn::{
        ActionValues,
        replay::{FEW_ROWS, LogAgent},
    },
    mdp::Description,
};

/// The most tied actions that are listed for a state. Where every state offers every action there can be thousands.
const LISTED_TIES: usize = 100;

/// The best action in one state, and how much it can be trusted.
#[derive(Default, Serialize)]
pub struct Prediction<'a> {
    /// The state, as it was named.
    pub state: &'a str,
    /// Nothing, if the agent never acted in that state.
    pub action: Option<&'a str>,
    /// Q(state, action).
    pub value: Option<f64>,
    /// The rows or visits that the value rests on.
    pub count: u64,
    /// How much better the action is than the next best, if there is another. Only an agent from a log has this.
    #[serde(skip_serializing_if = "is_default")]
    pub margin: Option<f64>,
    /// Whether the log shows that the action is the best. Only an agent from a log has this.
    #[serde(skip_serializing_if = "is_default")]
    pub clear: Option<bool>,
    /// The first of the other actions that are worth as much.
    ties: Vec<&'a str>,
    /// How many more there are.
    #[serde(skip_serializing_if = "is_default")]
    more_ties: usize,
    /// Whether the choice rests on a future that the log does not show.
    #[serde(skip_serializing_if = "is_default")]
    unknown_future: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl<'a> Prediction<'a> {
    /// What `agent` does in the state with this `number`, if it knows the one that was asked for as `state`.
    pub fn learned(agent: &'a LogAgent, state: &'a str, number: Option<u32>) -> Self {
        let found = number.and_then(|number| Some((number, agent.best(number)?)));
        let Some((number, best)) = found else { return Self { state, ..Self::default() } };
        let (tied, ties) = agent.ties(number, best);
        Self {
            state,
            action: Some(agent.actions.get(best.action)),
            value: Some(best.value),
            count: best.count,
            margin: agent.margin(number),
            clear: Some(agent.is_clear(number)),
            ties: ties.take(tied.min(LISTED_TIES)).map(|action| agent.actions.get(action)).collect(),
            more_ties: tied.saturating_sub(LISTED_TIES),
            unknown_future: agent.rests_on_unknown(number),
        }
    }

    /// What an agent that was trained in a world does in `state`, given its `values` there.
    pub fn trained(description: &'a Description, values: Option<ActionValues>, state: &'a str) -> Self {
        let Some(values) = values.filter(ActionValues::is_visited) else { return Self { state, ..Self::default() } };
        let best = values.best.first_in(&description.tie_order).unwrap_or_default();
        Self {
            state,
            action: Some(&description.actions[best]),
            value: Some(values.q(best)),
            count: values.visits(best),
            ties: values.best.iter().filter(|&it| it != best).map(|it| &*description.actions[it]).collect(),
            ..Self::default()
        }
    }

    /// What a person should know before acting on it, such as `never seen` or `tied with left`. It may be empty.
    pub fn remark(&self) -> String {
        let evidence = match self.count {
            _ if self.action.is_none() => Some("never seen".to_owned()),
            0 => Some("never tried".to_owned()),
            1..FEW_ROWS => Some("little evidence".to_owned()),
            _ => None,
        };
        let ties = match self.ties.len() + self.more_ties {
            0 => None,
            1..=3 => Some(format!("tied with {}", self.ties.join(", "))),
            more => Some(format!("tied with {more} others")),
        };
        let unknown = self.unknown_future.then(|| "rests on an unknown future".to_owned());
        evidence.into_iter().chain(unknown).chain(ties).collect::<Vec<_>>().join("; ")
    }
}
