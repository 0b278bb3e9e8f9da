//! One set of episodes, to be replayed under the rule of an agent that predicts.

use super::{Agent, Run};
use crate::{
    learn::{QTable, Step, batch},
    mdp::State,
    task::Task,
};

/// The first episodes of an agent's policy under one seed.
///
/// What a predictor learns never changes what it does, so all predictors of a scene record the same episodes, unless
/// their limits differ or one observes noise.
#[derive(Clone, Debug)]
pub struct Recording {
    /// Who recorded them.
    pub agent: Agent,
    /// The steps of each episode.
    pub episodes: Vec<Vec<Step>>,
    seed: u64,
}

/// A recording that is replayed again and again.
#[derive(Clone, Debug)]
pub struct Repetition {
    /// The values so far.
    pub table: QTable,
    /// How often it has been replayed.
    pub passes: u64,
    /// Whether the values have stopped moving.
    pub is_settled: bool,
}

impl Recording {
    /// The most steps that are recorded.
    pub const MAX_STEPS: usize = 50_000;

    /// Records so many `episodes`, or as many as fit in [`Self::MAX_STEPS`].
    pub fn new(agent: &Agent, seed: u64, episodes: usize) -> Self {
        let (mut run, mut table) = Run::new(agent, seed);
        let (mut recorded, mut episode) = (Vec::new(), Vec::new());
        for _ in 0..Self::MAX_STEPS {
            if recorded.len() == episodes {
                break;
            }
            episode.push(run.trainer.step(&agent.process, &mut table));
            if episode.last().is_some_and(|step| step.over) {
                recorded.push(std::mem::take(&mut episode));
            }
        }
        Self { agent: agent.clone(), episodes: recorded, seed }
    }

    /// Whether the `other` holds the same episodes, however they were observed.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.moves().eq(other.moves())
    }

    fn moves(&self) -> impl Iterator<Item = (State, usize, bool)> {
        let steps = self.episodes.iter().flatten();
        steps.map(|step| (self.agent.process.state(step.from), step.decision.choice.action, step.over))
    }

    /// The agent's table once it has learned from the first so many `episodes`, each once and in order.
    pub fn table_after(&self, episodes: usize) -> QTable {
        let (mut run, mut table) = Run::new(&self.agent, self.seed);
        run.trainer.train(&self.agent.process, &mut table, episodes.min(self.episodes.len()) as u64, u64::MAX);
        table
    }

    /// Begins batch updating, from the values that one replay gives.
    pub fn repeat(&self) -> Repetition {
        Repetition { table: self.table_after(self.episodes.len()), passes: 0, is_settled: false }
    }

    /// About how many steps' work one pass is.
    pub fn work_per_pass(&self) -> usize {
        let (steps, settings) = (self.episodes.iter().map(Vec::len).sum::<usize>(), &self.agent.settings);
        let is_plain = !settings.algorithm.has_traces() && !settings.algorithm.is_n_step();
        steps * if is_plain { 1 } else { 20 } + self.agent.process.rows()
    }

    /// The error of `table` against the policy's true values, once a run has solved them.
    pub fn error(&self, table: &QTable) -> Option<f64> {
        self.agent.prediction.as_ref()?.error(table)
    }

    /// The mean error at which batch updating settles, over a recording of so many `episodes` for each of `seeds`.
    /// There is none if the values of some recording do not settle.
    pub fn settled_error(agent: &Agent, seeds: Vec<u64>, episodes: usize) -> Task<Option<f64>> {
        let agent = agent.clone();
        Task::new(|meter| async move {
            while !agent.prediction.as_ref()?.exact.solve(Run::SLICE) {
                meter.spend(Run::SLICE as usize).await;
            }
            let mut sum = 0.0;
            for &seed in &seeds {
                let recording = Self::new(&agent, seed, episodes);
                let mut repetition = recording.repeat();
                while !repetition.is_over() {
                    repetition.pass(&recording);
                    meter.spend(recording.work_per_pass()).await;
                }
                sum += recording.error(&repetition.table).filter(|_| repetition.is_settled)?;
            }
            Some(sum / seeds.len() as f64)
        })
    }
}

impl Repetition {
    /// The passes after which values that still move are given up on, as at γ 1 when no episode ends.
    const MAX_PASSES: u64 = 50_000;

    /// Replays the `recording` once more, unless that [is over](Self::is_over).
    pub fn pass(&mut self, recording: &Recording) {
        if !self.is_over() {
            self.is_settled = batch::pass(&recording.agent.settings, &recording.episodes, &mut self.table);
            self.passes += 1;
        }
    }

    /// Whether the values have settled, or never will.
    pub fn is_over(&self) -> bool {
        self.is_settled || self.passes >= Self::MAX_PASSES
    }
}
