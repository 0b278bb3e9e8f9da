//! The best scores that a scene's agents could reach, against which curves are drawn and convergence is judged.

use serde::{Deserialize, Serialize};

use super::Agent;
use crate::{mdp::Limit, plan::Optimum, task::Task};

/// Beyond so many states × steps, the best possible score is not worth the wait.
const MOST_WORK: u64 = 50_000_000;

/// In one world, the optimum within each of some limits on an episode.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Optima(Vec<(Limit, Optimum)>);

impl Optima {
    /// The search for the optimum of each of some `agents` of one world. Those with the same limit share it.
    pub fn find<'a>(agents: impl IntoIterator<Item = &'a Agent>) -> Task<Self> {
        let mut wanted = Vec::new();
        for agent in agents {
            let limit = agent.settings.limit();
            if let Some(observed) = agent.process.finite()
                && !observed.world.description.hides_state()
                && observed.world.states() as u64 * u64::from(limit.steps) <= MOST_WORK
                && wanted.iter().all(|(known, _)| *known != limit)
            {
                wanted.push((limit, observed.world.clone()));
            }
        }
        Task::new(|meter| async move {
            let mut optima = Vec::new();
            for (limit, model) in wanted {
                optima.push((limit, meter.run(Optimum::find(model, limit)).await));
            }
            Self(optima)
        })
    }

    /// The optimum of `agent`. There is none in a world that is continuous or too large, or that hides its
    /// state, since no agent there could reach it.
    pub fn of(&self, agent: &Agent) -> Option<Optimum> {
        self.0.iter().find(|(limit, _)| *limit == agent.settings.limit()).map(|(_, optimum)| *optimum)
    }
}
