//! What is kept of a scene's study from edit to edit, so that no run that still holds is done twice.

use std::mem;

use super::{batch::Batch, finding::Finding};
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
    pub pinned: Vec<Finding>,
    /// The fullest findings under the present settings, which may have more seeds than are now asked for.
    fullest: Vec<Finding>,
}

impl Study {
    /// The runs of the scene as it is now, and the pinned findings.
    pub fn follow(&mut self, lab: &Lab) -> (&mut Batch, &mut Vec<Finding>) {
        let stale = self.batch.take_if(|batch| batch.revision != lab.revision());
        let batch = self.batch.get_or_insert_with(|| {
            let mut earlier = mem::take(&mut self.fullest);
            if let Some(stale) = stale {
                let complete = stale.findings.iter().filter(|it| it.summary.runs.len() == stale.seeds as usize);
                // A pin holds a setting, so it gains the seeds that were added to it afterwards.
                for finding in complete {
                    let smaller = |pin: &&mut Finding| pin.summary.runs.len() < finding.summary.runs.len();
                    self.pinned.iter_mut().filter(smaller).filter(|pin| pin.is_same(finding)).for_each(|pin| {
                        pin.clone_from(finding);
                    });
                }
                earlier.extend(stale.findings);
            }
            self.fullest = Finding::fullest(lab, earlier.iter().chain(&self.pinned));
            Batch::start(lab, seeds(lab, &self.pinned), &self.fullest)
        });
        (batch, &mut self.pinned)
    }
}

/// Unless the scene says, the default, but no more than the `pinned` findings have: those are to be compared.
fn seeds(lab: &Lab, pinned: &[Finding]) -> u32 {
    let is_long = lab.runs().map(|run| run.agent.settings.episodes).sum::<u64>() > LONG_BUDGET;
    let usual = if is_long { FEW_SEEDS } else { DEFAULT_SEEDS };
    match lab.scene().seeds {
        1 => pinned.iter().map(|pin| pin.summary.runs.len() as u32).fold(usual, u32::min),
        chosen => chosen.min(MOST_SEEDS),
    }
}
