//! Whether to act on a policy that was learned from a log: its gain over what was done, or why none can be claimed.

use std::borrow::Cow;

use crate::{
    learn::replay::{Evaluation, Log, LogAgent, Unsupported, UnusedColumn, evaluate},
    markov::{QuickCheck, confounders},
    task::Meter,
    words::{figure, quoted},
};

/// What a log says about the policy that was learned from it.
#[derive(Clone, Debug, PartialEq)]
pub enum Advice {
    /// The policy and the logged behaviour were compared.
    Compared(Evaluation),
    /// These unused columns predict both the action and the outcome.
    Confounded(Vec<UnusedColumn>),
    /// Earlier steps predict what follows a state, so the model behind an estimate would be wrong.
    NotMarkov,
    /// The log cannot support a comparison.
    Unsupported(Unsupported),
    /// The policy was learned row by row, and is not compared.
    RowByRow,
    /// The policy rests on rows that are not at hand, those of a saved agent.
    Resumed,
}

impl Advice {
    /// Assesses an `agent` that has just learned `log`, and tells it of any confounders, or that its state is not Markov.
    pub async fn of(log: Cow<'_, Log>, agent: &mut LogAgent, is_resumed: bool, meter: &Meter) -> Self {
        if agent.method.alpha.is_some() {
            return Self::RowByRow;
        }
        let found = confounders(&log, meter).await;
        for column in &found {
            agent.confounders.extend((!agent.confounders.contains(&column.name)).then(|| column.name.clone()));
        }
        if !found.is_empty() {
            return Self::Confounded(found);
        }
        // The check is slow, so it runs only where there is a claim for it to withdraw.
        let check = QuickCheck::of(&log);
        let advice = if is_resumed {
            Self::Resumed
        } else {
            evaluate(log, agent, meter).await.map_or_else(Self::Unsupported, Self::Compared)
        };
        let shows_difference = advice.evaluation().is_some_and(|it| it.gain_low > 0.0 || it.gain_high < 0.0);
        if shows_difference || agent.clear.iter().any(|&state| agent.is_clear(state)) {
            agent.is_not_markov |= check.refutes(meter).await;
        }
        if agent.is_not_markov { Self::NotMarkov } else { advice }
    }

    /// The comparison, if there was one.
    pub fn evaluation(&self) -> Option<Evaluation> {
        if let Self::Compared(evaluation) = self { Some(*evaluation) } else { None }
    }

    /// The answer in a few words.
    pub fn title(&self) -> &'static str {
        match self {
            Self::Compared(it) if it.gain_low > 0.0 => "A gain is shown",
            Self::Compared(it) if it.gain_high < 0.0 => "No gain is shown, but a loss",
            Self::Compared(_) | Self::Unsupported(_) => "No gain is shown",
            Self::Confounded(_) | Self::NotMarkov => "No gain can be claimed",
            Self::RowByRow | Self::Resumed => "The gain was not estimated",
        }
    }

    /// The reason for it, in one sentence.
    pub fn reason(&self) -> String {
        let words = match self {
            Self::Compared(it) => {
                let [logged, policy, gain, low, high] =
                    [it.logged, it.policy, it.gain, it.gain_low, it.gain_high].map(figure);
                return format!(
                    "On episodes that it was not learned from, the policy's return is about {policy} against {logged} \
                     for the logged behaviour: a difference of {gain}, with a 95% interval from {low} to {high}."
                );
            }
            Self::Confounded(columns) => {
                let names = Vec::from_iter(columns.iter().map(|column| quoted(&column.name))).join(", ");
                return format!(
                    "The state leaves out {names}, from which both the action and its outcome can be predicted, so \
                     actions get credit that is not theirs and no recommendation is clear."
                );
            }
            Self::NotMarkov => {
                "The state is not Markov: earlier steps predict what follows it, so the policy may do much worse than \
                 its values say, and no recommendation is clear."
            }
            Self::Unsupported(Unsupported::TooShort) => "The log has too few rows to test the policy on some of them.",
            Self::Unsupported(Unsupported::UnknownFuture) => {
                "The log's states recur too seldom to show where the policy would lead: log more, or use coarser states."
            }
            Self::Unsupported(Unsupported::Endless) => {
                "Without a discount, the logged behaviour or the policy has no finite return: lower gamma."
            }
            Self::RowByRow => "Only an averaged policy is tested on episodes that it was not learned from.",
            Self::Resumed => "A saved agent does not hold its rows: learn the joined log to test the policy.",
        };
        words.to_owned()
    }
}
