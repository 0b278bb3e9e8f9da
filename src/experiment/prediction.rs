//! What an agent that predicts is given and is judged by: a policy to follow, and that policy's true values.

use std::sync::{Arc, OnceLock};

use super::{Exact, NamedPolicy, NamedStates};
use crate::{
    learn::QTable,
    mdp::{Invalid, Observed},
    plan::{Policy, Score, reached},
    worlds::CompiledWorld,
};

/// The task of the agents that predict with one observation, γ and limit, in a finite world.
#[derive(Debug)]
pub struct Prediction {
    /// The policy, by state of the world.
    pub policy: Policy,
    /// Its values.
    pub exact: Exact,
    /// The policy by observation, unless it is uniform.
    pub followed: Option<Arc<Policy>>,
    /// Its score, which training never changes.
    pub(super) score: OnceLock<Score>,
    /// Each observation and state in which the policy can come to act.
    reached: Vec<(u32, u32)>,
}

impl Prediction {
    /// The task of following `named` in `world`, as it is `observed`.
    pub(super) fn new(
        world: &CompiledWorld,
        observed: &Observed,
        named: &NamedPolicy,
        gamma: f64,
    ) -> Result<Self, Invalid> {
        let states = (!named.is_empty()).then(|| NamedStates::reachable(world)).flatten();
        let policy = states.map_or_else(|| Policy::uniform(&observed.world), |states| states.policy(named));
        let nodes = reached(&observed.nodes, |node| policy.actions(observed.state(node)));
        let reached = Vec::from_iter(nodes.into_iter().map(|node| (observed.observation(node), observed.state(node))));
        let followed = (!named.is_empty()).then(|| by_observation(observed, &policy, &reached)).transpose()?;
        let exact = Exact::of_policy(&observed.world, gamma, policy.clone());
        Ok(Self { policy, exact, followed: followed.map(Arc::new), score: OnceLock::new(), reached })
    }

    /// The root mean square of V − Vπ over the states that the policy can reach, once Vπ is solved.
    pub fn error(&self, table: &QTable) -> Option<f64> {
        let values = self.exact.values()?;
        let errors = self.reached.iter().map(|&(row, state)| table.max(row) - values.v(state));
        Some(f64::sqrt(errors.map(|error| error * error).sum::<f64>() / self.reached.len() as f64))
    }

    /// Makes an agent's `table` show the policy's likeliest actions, where another's shows the best.
    pub(super) fn mark_policy(&self, table: &mut QTable) {
        for &(row, state) in self.reached.iter().filter(|_| self.followed.is_some()) {
            table.present(row, table.max(row), self.policy.likeliest(state));
        }
    }
}

/// `policy` as the agent can follow it, unless it differs between two `reached` states that look alike.
fn by_observation(observed: &Observed, policy: &Policy, reached: &[(u32, u32)]) -> Result<Policy, Invalid> {
    let mut followed = Policy::over(observed.rows(), observed.world.actions(), |row| observed.legal(row));
    let mut first_behind = vec![None; observed.rows()];
    for &(row, state) in reached {
        let first = *first_behind[row as usize].get_or_insert(state);
        if policy.row(first) != policy.row(state) {
            let [first, second] = [first, state].map(|state| observed.world.label(state));
            return Err(Invalid::new(format!(
                "the policy differs between `{first}` and `{second}`, which this agent cannot tell apart: let it observe more"
            )));
        }
        followed.row_mut(row).copy_from_slice(policy.row(state));
    }
    Ok(followed)
}
