//! What is kept of a scene's study from edit to edit, so that no run that still holds is done twice.

use std::mem;

use super::{agent_runs::AgentRuns, batch::Batch};
use crate::sim::Lab;

pub const MOST_SEEDS: u32 = 1000;
const DEFAULT_SEEDS: u32 = 30;
/// Beyond this many episodes a seed, a study starts with few seeds, so that it still answers in a second or two.
const LONG_BUDGET: u64 = 100_000;
const FEW_SEEDS: u32 = 5;

#[derive(Default)]
pub struct Study {
    /// The runs of the scene as it was when the tab last showed it.
    pub batch: Option<Batch>,
    pub pinned: Vec<AgentRuns>,
    /// Every run that is known under the present settings, which may be more seeds than are now asked for.
    most_runs: Vec<AgentRuns>,
}

impl Study {
    /// The runs of the scene as it is now, and the pinned runs.
    pub fn follow(&mut self, lab: &Lab) -> (&mut Batch, &mut Vec<AgentRuns>) {
        let stale = self.batch.take_if(|batch| batch.revision != lab.revision());
        let batch = self.batch.get_or_insert_with(|| {
            let mut earlier = mem::take(&mut self.most_runs);
            if let Some(stale) = stale {
                let complete = stale.agents.iter().filter(|it| it.summary.runs.len() == stale.seeds as usize);
                // If seeds were added after pinning and before the settings changed, the pin gets those runs too.
                for entry in complete {
                    let smaller = |pin: &&mut AgentRuns| pin.summary.runs.len() < entry.summary.runs.len();
                    self.pinned.iter_mut().filter(smaller).filter(|pin| pin.is_same(entry)).for_each(|pin| {
                        pin.clone_from(entry);
                    });
                }
                earlier.extend(stale.agents);
            }
            self.most_runs = AgentRuns::most_runs(lab, earlier.iter().chain(&self.pinned));
            Batch::start(lab, seeds(lab, &self.pinned), &self.most_runs)
        });
        (batch, &mut self.pinned)
    }
}

/// How many seeds to run. That is the scene's choice if it has one. Otherwise it is the default, but no more than any
/// `pinned` entry has, so that the curves can be compared.
fn seeds(lab: &Lab, pinned: &[AgentRuns]) -> u32 {
    let is_long = lab.runs().map(|run| run.agent.settings.episodes).sum::<u64>() > LONG_BUDGET;
    let usual = if is_long { FEW_SEEDS } else { DEFAULT_SEEDS };
    match lab.scene().seeds {
        1 => pinned.iter().map(|pin| pin.summary.runs.len() as u32).fold(usual, u32::min),
        chosen => chosen.min(MOST_SEEDS),
    }
}
