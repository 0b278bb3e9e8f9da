//! Why a model has no values to give.

use crate::words::count;

/// A reason, in words that name the fix.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unsolved {
    /// At γ 1, the policy goes on being paid or charged for ever from the state with this label.
    #[error("this policy never ends from state `{0}`, so with γ 1 its rewards have no finite sum. Use a γ below 1")]
    PolicyNeverEnds(String),
    /// At γ 1, every policy does.
    #[error("an episode never ends from state `{0}`, so with γ 1 its rewards have no finite sum. Use a γ below 1")]
    WorldNeverEnds(String),
    /// At γ 1, going on for ever earns more than any bound.
    #[error("the best policy never ends from state `{0}`, so with γ 1 its rewards have no finite sum. Use a γ below 1")]
    BestNeverEnds(String),
    /// The bound on sweeps was reached.
    #[error("the values still change after {} sweeps: the policy never ends, or takes very long to. Use a smaller γ", count(*.0))]
    Unsettled(u64),
}
