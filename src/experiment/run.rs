//! One agent under one seed: its training, and the curve that scores it along the way.

use std::sync::{Arc, OnceLock};

use bevy::prelude::Component;
use serde::{Deserialize, Serialize};

use super::{Agent, counts::BestActions};
use crate::{
    learn::{Evaluation, QTable, Trainer, lanes},
    plan::Score,
};

/// One point of a curve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Point {
    /// Episodes finished.
    pub episode: u64,
    /// The score of the agent's policy then, without exploration.
    pub score: Score,
    /// The sum of all returns earned in training until then.
    pub earned: f64,
    /// The table's distance from Q*, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distance: Option<f64>,
    /// The error of the state values against the true ones, where a policy is evaluated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value_error: Option<f64>,
    /// The steps taken in training until then. Agents saved by earlier releases lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<u64>,
    /// How many of them took an optimal action, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best_steps: Option<u64>,
    /// How many of them took the scene's counted action, and how many could have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counted: Option<(u64, u64)>,
}

/// A curve without the names of its fields. A study sends up to a million points from web workers to the page, and
/// their names would take most of the time.
pub(super) mod by_position {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Point, Score};

    pub fn serialize<S: Serializer>(curve: &[Point], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(curve.iter().map(|&point| {
            let Point { episode, score, earned, distance, value_error, steps, best_steps, counted } = point;
            let Score { success_rate, mean_steps, mean_return } = score;
            (episode, success_rate, mean_steps, mean_return, earned, distance, value_error, steps, best_steps, counted)
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[Point]>, D::Error> {
        let points = Vec::deserialize(deserializer)?.into_iter().map(
            |(
                episode,
                success_rate,
                mean_steps,
                mean_return,
                earned,
                distance,
                value_error,
                steps,
                best_steps,
                counted,
            )| {
                let score = Score { success_rate, mean_steps, mean_return };
                Point { episode, score, earned, distance, value_error, steps, best_steps, counted }
            },
        );
        Ok(points.collect())
    }
}

/// A run, which can stop and go on anywhere without changing its result.
#[derive(Component, Clone, Debug)]
pub struct Run {
    /// Who is trained.
    pub agent: Agent,
    /// The seed.
    pub seed: u64,
    /// The training loop. Step it by hand only while [`Self::settle`] says that no score is due.
    pub trainer: Trainer,
    /// The scores so far.
    pub curve: Vec<Point>,
    evaluation: Evaluation,
    best_actions: OnceLock<Option<BestActions>>,
}

impl Run {
    /// Work that takes well under a millisecond, for callers that watch a clock or a flag in between.
    pub const SLICE: u64 = 20_000;

    /// A run that has not begun, and its empty table.
    pub fn new(agent: &Agent, seed: u64) -> (Self, QTable) {
        let trainer = Trainer::new(&agent.process, agent.settings, seed);
        (Self::resume(agent, seed, trainer, Vec::new()), agent.table())
    }

    /// A run that goes on with `trainer` from its earlier `curve`.
    pub fn resume(agent: &Agent, seed: u64, trainer: Trainer, curve: Vec<Point>) -> Self {
        let trainer = agent.followed().map(|policy| trainer.following(policy.clone())).unwrap_or(trainer);
        let mut run = Self {
            agent: agent.under(seed),
            seed,
            trainer,
            curve,
            evaluation: Evaluation::default(),
            best_actions: OnceLock::new(),
        };
        // Under a larger budget the points are further apart. Where the earlier curve has them all, keep only those.
        let wanted: Vec<u64> = run.marks().filter(|&mark| mark <= run.episodes()).collect();
        if wanted.iter().all(|&mark| run.curve.iter().any(|point| point.episode == mark)) {
            run.curve.retain(|point| wanted.contains(&point.episode));
        }
        run
    }

    /// A whole run, and the table it learned.
    pub fn complete(agent: &Agent, seed: u64) -> (Self, QTable) {
        let (mut run, mut table) = Self::new(agent, seed);
        while !run.advance(&mut table, u64::MAX, u64::MAX) {}
        (run, table)
    }

    /// Episodes finished.
    pub fn episodes(&self) -> u64 {
        self.trainer.progress().episodes
    }

    /// Whether the budget is spent and its last point scored.
    pub fn is_finished(&self) -> bool {
        self.has_reached(u64::MAX)
    }

    /// Whether episode `until`, or the budget if that is less, is reached with no score due.
    pub fn has_reached(&self, until: u64) -> bool {
        self.episodes() >= until.min(self.agent.settings.episodes) && !self.is_due()
    }

    /// Does about `work` steps' worth towards episode `until`, or the budget if that is less. Says whether it is there.
    pub fn advance(&mut self, table: &mut QTable, until: u64, work: u64) -> bool {
        if let Some(stop) = self.next_stop(table, until, work) {
            self.trainer.train(&self.agent.process, table, stop, self.steps_in(work));
        }
        self.has_reached(until)
    }

    /// Does about `work` steps' worth towards the budget for each of some `runs`, side by side.
    /// Gives how many episodes that finished.
    ///
    /// # Panics
    /// Unless their agents share one process.
    pub fn advance_together(runs: &mut [(Self, QTable)], work: u64) -> u64 {
        let Some((first, _)) = runs.first() else { return 0 };
        let episodes = |runs: &[(Self, QTable)]| runs.iter().map(|(run, _)| run.episodes()).sum::<u64>();
        let before = episodes(runs);
        let (process, steps) = (first.agent.process.clone(), first.steps_in(work));
        let training = runs.iter_mut().filter_map(|(run, table)| {
            assert!(Arc::ptr_eq(&run.agent.process, &process), "runs side by side share one process");
            let episodes = run.next_stop(table, u64::MAX, work)?;
            Some((&mut run.trainer, table, episodes))
        });
        lanes::train(&process, &mut Vec::from_iter(training), steps);
        episodes(runs) - before
    }

    /// Does `work` on a score that is due. If training towards `until` may then go on, gives the episode to stop at.
    fn next_stop(&mut self, table: &QTable, until: u64, work: u64) -> Option<u64> {
        let until = until.min(self.agent.settings.episodes);
        (self.settle(table, work) && self.episodes() < until).then(|| self.mark_from(self.episodes() + 1).min(until))
    }

    /// Does about `work` steps' worth on the score that is due, if one is. Says whether training may go on.
    pub fn settle(&mut self, table: &QTable, work: u64) -> bool {
        if self.is_due() {
            let exact = self.agent.exact.as_ref().zip(self.agent.process.finite());
            let prediction = self.agent.prediction.as_deref().filter(|_| self.agent.settings.algorithm.predicts());
            if exact.map(|(exact, _)| &**exact).or(prediction.map(|it| &it.exact)).is_some_and(|it| !it.solve(work)) {
                return false;
            }
            let (process, limit) = (&self.agent.process, self.agent.settings.limit());
            let Some(score) = prediction
                .and_then(|prediction| prediction.score.get().copied())
                .or_else(|| self.evaluation.advance(process, &self.trainer.policy(process, table), limit, work))
            else {
                return false;
            };
            let score = prediction.map_or(score, |prediction| *prediction.score.get_or_init(|| score));
            self.evaluation = Evaluation::default();
            let holds_values = !self.agent.settings.algorithm.is_gradient();
            let distance = exact.filter(|_| holds_values).and_then(|(exact, observed)| exact.distance(observed, table));
            let best = self.best_actions.get_or_init(|| BestActions::of(exact?.1, exact?.0.values()?));
            self.curve.push(Point {
                episode: self.episodes(),
                score,
                distance,
                value_error: prediction.and_then(|prediction| prediction.error(table)),
                earned: self.trainer.progress().earned,
                steps: Some(self.trainer.progress().steps),
                best_steps: best.as_ref().map(|best| best.count(table)),
                counted: self.agent.counter.map(|counter| counter.count(table)),
            });
        }
        true
    }

    /// The score of the agent's policy with `table` as it is now.
    pub fn score(&self, table: &QTable) -> Score {
        let fresh = |point: &&Point| point.episode == self.episodes() && self.trainer.progress().episode.steps == 0;
        self.curve.last().filter(fresh).map_or_else(|| self.evaluate(table), |point| point.score)
    }

    /// As [`Self::score`], but computed afresh even if the curve has it.
    pub fn evaluate(&self, table: &QTable) -> Score {
        let process = &self.agent.process;
        Evaluation::default().finish(process, self.trainer.policy(process, table), self.agent.settings.limit())
    }

    fn is_due(&self) -> bool {
        let episodes = self.episodes();
        self.curve.last().is_none_or(|point| point.episode < episodes) && self.mark_from(episodes) == episodes
    }

    /// The episodes after which the policy is scored.
    fn marks(&self) -> impl Iterator<Item = u64> + use<> {
        let (budget, points) = (self.agent.settings.episodes, u64::from(self.agent.settings.curve_points));
        (0..=points).map(move |point| budget * point / points)
    }

    /// The first episode after which the policy is scored, that is not before `episode`.
    pub fn mark_from(&self, episode: u64) -> u64 {
        let (budget, points) = (self.agent.settings.episodes, u64::from(self.agent.settings.curve_points));
        if episode >= budget { episode } else { budget * (episode * points).div_ceil(budget) / points }
    }

    /// How many steps of this agent's algorithm make about so much `work`.
    pub fn steps_in(&self, work: u64) -> u64 {
        work.div_ceil(self.trainer.work_per_step())
    }
}
