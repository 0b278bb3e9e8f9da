//! What is kept of a scene's study from edit to edit, so that no run that still holds is done twice.

use std::mem;

use super::{agent_runs::AgentRuns, batch::Batch};
use crate::{
    experiment::{Across, Axis, Metric},
    sim::Lab,
};

pub const MOST_SEEDS: u32 = 2000;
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
    pub sweeps: Vec<Sweep>,
}

/// The runs of every agent at each value of one setting.
pub struct Sweep {
    axis: Axis,
    pub batch: Batch,
    /// The lines that were last asked for, with their metric and the number of runs that they rest on.
    lines: Option<((Metric, usize), Across)>,
}

impl Sweep {
    pub fn lines(&mut self, metric: Metric) -> Across {
        let wanted = (metric, self.batch.runs().0);
        self.lines.take_if(|known| known.0 != wanted);
        let summaries = self.batch.agents.iter().map(|entry| &entry.summary);
        self.lines.get_or_insert_with(|| (wanted, Across::of(&self.axis.key, metric, summaries))).1.clone()
    }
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
            self.most_runs = AgentRuns::most_runs(lab.experiment.clone(), earlier.iter().chain(&self.pinned));
            Batch::start(lab, lab.experiment.clone(), seeds(lab, &self.pinned), &self.most_runs)
        });
        (batch, &mut self.pinned)
    }

    /// The runs of the scene as it is now across `axis`, or why its agents cannot take those values.
    pub fn follow_across(&mut self, lab: &Lab, axis: &Axis) -> Result<&mut Sweep, String> {
        let known = self.sweeps.iter().position(|sweep| sweep.axis == *axis);
        if let Some(index) = known.filter(|&index| self.sweeps[index].batch.revision == lab.revision()) {
            return Ok(&mut self.sweeps[index]);
        }
        let swept = lab.scene().across(axis).and_then(|scene| lab.experiment.edited(scene));
        let swept = swept.map_err(|fault| fault.to_string())?;
        let earlier = known.map_or(Vec::new(), |index| self.sweeps.remove(index).batch.agents);
        let batch = Batch::start(lab, swept.clone(), seeds(lab, &[]), &AgentRuns::most_runs(swept, earlier.iter()));
        Ok(self.sweeps.push_mut(Sweep { axis: axis.clone(), batch, lines: None }))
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
