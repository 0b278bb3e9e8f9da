//! `markov-lab predict`

use std::{collections::HashMap, path::PathBuf};

use serde::Serialize;

use super::{
    export::{AgentFile, Which},
    failure::Failure,
    output,
};
use crate::{
    files::log::names::{RowNames, StateNames},
    learn::{
        Process, QTable,
        replay::{FEW_ROWS, LogAgent},
    },
    mdp::Description,
    words::{count, decimal},
};

/// The most tied actions that are listed for a state. Under `--actions all` there can be thousands in every state.
const LISTED_TIES: usize = 100;

/// Give a saved agent's best action in some states, or in all that it knows
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  markov-lab predict player.ron
  markov-lab predict player.ron ......... X...B....
  markov-lab predict taxi.ron 328 \"row=0 column=0 passenger=red destination=blue\"
  markov-lab predict player.ron -- -left      a state that starts with a dash goes after --")]
pub struct Args {
    /// An agent saved by `learn`, by `train` or from the window
    file: PathBuf,
    /// States, by their labels or by Gymnasium's numbers [default: every state in which the agent has acted]
    #[arg(value_name = "STATE", allow_negative_numbers = true)]
    states: Vec<String>,
    #[command(flatten)]
    which: Which,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Prediction<'a> {
    state: &'a str,
    action: Option<&'a str>,
    value: Option<f64>,
    /// The rows or visits that the value rests on.
    count: u64,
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

pub fn run(args: &Args) -> Result<(), Failure> {
    let file = AgentFile::read(&args.file)?;
    let known: Vec<String>;
    let predictions = match &file {
        AgentFile::Trained(saved) => {
            let (run, table) = args.which.of(saved)?;
            let visited = (0..table.rows() as u32).filter(|&row| args.states.is_empty() && table.row_visits(row) > 0);
            known = visited.map(|row| run.agent.process.label(row)).collect();
            let states = if args.states.is_empty() { &known } else { &args.states };
            trained(&saved.experiment.world.description, &run.agent.process, table, states)
        }
        AgentFile::Learned(agent) if args.states.is_empty() => {
            args.which.check_unused()?;
            agent
                .sorted_states()
                .into_iter()
                .map(|state| learned(agent, agent.states.get(state), Some(state)))
                .collect()
        }
        AgentFile::Learned(agent) => {
            args.which.check_unused()?;
            let names = StateNames::new(agent);
            if let Some(known) = agent.acted().last()
                && args.states.iter().all(|state| names.find(state).is_none())
            {
                output::note(&format!("This agent's states read like `{}`", agent.states.get(known)));
            }
            args.states.iter().map(|state| learned(agent, state, names.find(state))).collect()
        }
    };
    if args.json {
        return output::json(&HashMap::from([("predictions", predictions)]));
    }
    let rows = predictions.iter().map(|it| {
        let value = it.value.map_or("-".to_owned(), |value| decimal(value, 6));
        vec![it.state.to_owned(), it.action.unwrap_or("-").to_owned(), it.remark(), value, count(it.count)]
    });
    // The column of remarks is left out when it would be empty.
    let has_remarks = predictions.iter().any(|it| !it.remark().is_empty());
    if has_remarks {
        return output::table(&["state", "action", "note", "value", "count"], 3, rows);
    }
    output::table(&["state", "action", "value", "count"], 2, rows.map(|row| [&row[..2], &row[3..]].concat()))
}

/// What `agent` does in the state with this `number`, if it knows the one that was asked for as `state`.
fn learned<'a>(agent: &'a LogAgent, state: &'a str, number: Option<u32>) -> Prediction<'a> {
    let found = number.and_then(|number| Some((number, agent.best(number)?)));
    let Some((number, best)) = found else { return Prediction { state, ..Prediction::default() } };
    let (tied, ties) = agent.ties(number, best);
    Prediction {
        state,
        action: Some(agent.actions.get(best.action)),
        value: Some(best.value),
        count: best.count,
        ties: ties.take(tied.min(LISTED_TIES)).map(|action| agent.actions.get(action)).collect(),
        more_ties: tied.saturating_sub(LISTED_TIES),
        unknown_future: agent.rests_on_unknown(number),
    }
}

fn trained<'a>(
    description: &'a Description,
    process: &Process,
    table: &QTable,
    states: &'a [String],
) -> Vec<Prediction<'a>> {
    let rows = RowNames::new(description, process);
    if states.iter().any(|state| rows.find(state).is_none()) {
        output::note(&format!("This agent's states read like `{}`", process.label(0)));
    }
    let predict = |state: &'a String| {
        let Some(row) = rows.find(state).filter(|&row| table.row_visits(row) > 0) else {
            return Prediction { state, ..Prediction::default() };
        };
        let best = table.greedy(row, &description.tie_order);
        Prediction {
            state,
            action: Some(&description.actions[best]),
            value: Some(table.get(row, best)),
            count: table.visits(row, best),
            ties: table.best(row).iter().filter(|&it| it != best).map(|it| &*description.actions[it]).collect(),
            ..Prediction::default()
        }
    };
    states.iter().map(predict).collect()
}

impl Prediction<'_> {
    fn remark(&self) -> String {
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
