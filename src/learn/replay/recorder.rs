//! Logging what an agent observes and does in a world.

use std::sync::Arc;

use bevy::platform::collections::HashMap;

use super::{Log, Row};
use crate::{
    learn::{Exploration, Process, QTable, Schedule, Settings, Trainer},
    plan::Policy,
};

/// A log in the making. Its rows are the very steps that training takes under the same settings and seed.
#[derive(Clone, Debug)]
pub struct Recorder {
    /// The rows so far. A caller that writes them out as they come may clear them between slices.
    pub log: Log,
    process: Arc<Process>,
    trainer: Trainer,
    table: QTable,
    episodes: u64,
    rows_left: u64,
    /// The number of each observation's label, once it has been met.
    numbers: HashMap<u32, u32>,
}

impl Recorder {
    /// Logs an agent that learns as `settings` say, until their episodes are over or there are so many `rows`.
    pub fn new(process: Arc<Process>, actions: &[String], settings: Settings, seed: u64, rows: u64) -> Self {
        let mut log = Log { has_episodes: true, ..Log::default() };
        for action in actions {
            log.actions.number(action);
        }
        let (trainer, table) = (Trainer::new(&process, settings, seed), process.table(settings.initial_q));
        Self { log, process, trainer, table, episodes: settings.episodes, rows_left: rows, numbers: HashMap::new() }
    }

    /// Has an agent that predicts follow `policy`, which is by observation.
    pub fn follow(&mut self, policy: Arc<Policy>) {
        self.trainer = self.trainer.following(policy);
    }

    /// The same `settings`, but with every action picked uniformly at random.
    pub fn at_random(settings: Settings) -> Settings {
        Settings { exploration: Exploration::EpsilonGreedy, epsilon: Schedule::Constant(1.0), ..settings }
    }

    /// Episodes finished.
    pub fn episodes(&self) -> u64 {
        self.trainer.progress().episodes
    }

    /// Logs up to `work` more rows, and says whether the log is complete.
    pub fn advance(&mut self, work: u64) -> bool {
        for _ in 0..work {
            if self.is_complete() {
                break;
            }
            let episode = self.episodes() as u32;
            let step = self.trainer.step(&self.process, &mut self.table);
            let (state, next) = (self.number(step.from.observation), self.number(step.outcome.next.observation));
            let (action, reward) = (step.decision.choice.action as u32, step.outcome.reward);
            self.log.rows.push(Row {
                state,
                action,
                reward,
                next,
                episode,
                ended: step.outcome.ended,
                ..Row::default()
            });
            self.rows_left -= 1;
        }
        self.is_complete()
    }

    /// The whole log, in one go.
    pub fn finish(mut self) -> Log {
        self.advance(u64::MAX);
        self.log
    }

    fn is_complete(&self) -> bool {
        self.rows_left == 0 || self.episodes() >= self.episodes
    }

    fn number(&mut self, observation: u32) -> u32 {
        let label = || self.process.observation_label(observation);
        *self.numbers.entry(observation).or_insert_with(|| self.log.states.number(&label()))
    }
}
