//! Dyna-Q: after each real step, replay some imagined ones from a model of all that was seen.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::{LearnerState, QLearning, could_happen};
use crate::{
    learn::{Context, Experience, Learner, QTable, Settings, Update},
    mdp::Draw,
};

/// For each row and action tried, its outcomes and how often each was seen.
///
/// The textbook keeps only the latest outcome, which is right only where the world is not random.
pub type LearnedModel = IndexMap<(u32, usize), Vec<(Experience, u64)>, FixedState>;

#[derive(Debug)]
pub struct DynaQ {
    model: LearnedModel,
}

impl DynaQ {
    pub fn resume(state: LearnerState) -> Self {
        Self { model: state.model }
    }

    fn remember(&mut self, step: Experience) {
        let seen = self.model.entry((step.row, step.action)).or_default();
        match seen.iter_mut().find(|(known, _)| *known == step) {
            Some((_, count)) => *count += 1,
            None => add_outcome(seen, step),
        }
    }

    /// A row and action that were tried, with one of their outcomes in proportion to how often it was seen.
    #[inline(always)]
    fn imagine(&self, draw: Draw) -> Experience {
        let seen = &self.model[draw.chance().below(self.model.len())];
        if let [(only, _)] = seen[..] {
            return only;
        }
        let mut rest = (draw.exploration() * seen.iter().map(|known| known.1).sum::<u64>() as f64) as u64;
        for &(step, count) in &seen[1..] {
            match rest.checked_sub(count) {
                Some(less) => rest = less,
                None => return step,
            }
        }
        seen[0].0
    }
}

/// Adds `step` to the outcomes `seen` so far. A noisy reward is new every time, so once a next state has been seen with
/// many, further ones are averaged into the nearest.
#[cold]
fn add_outcome(seen: &mut Vec<(Experience, u64)>, step: Experience) {
    const MOST_REWARDS: usize = 32;
    let alike = |known: &(Experience, u64)| known.0.next == step.next;
    if seen.iter().filter(|known| alike(known)).count() < MOST_REWARDS {
        return seen.push((step, 1));
    }
    let gap = |known: &(Experience, u64)| (known.0.reward - step.reward).abs();
    if let Some((nearest, count)) =
        seen.iter_mut().filter(|known| alike(known)).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    {
        *count += 1;
        nearest.reward += (step.reward - nearest.reward) / *count as f64;
    }
}

impl Learner for DynaQ {
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let update = QLearning::update(q, step, context.rates);
        q.set(step.row, step.action, update.new);
        self.remember(step);
        for _ in 0..context.settings.planning_steps {
            let imagined = self.imagine(context.planning.draw());
            let rates = context.rates_for(|| q.visits(imagined.row, imagined.action));
            q.set(imagined.row, imagined.action, QLearning::update(q, imagined, rates).new);
        }
        Some(update)
    }

    fn save(&self) -> LearnerState {
        LearnerState { model: self.model.clone(), ..LearnerState::default() }
    }

    fn work_per_step(&self, settings: &Settings) -> u64 {
        2 + 2 * u64::from(settings.planning_steps)
    }
}

pub fn fits(model: &LearnedModel, q: &QTable) -> bool {
    let fits = |&(step, count): &(Experience, u64)| could_happen(q, &step) && count < 1 << 44;
    model.values().all(|seen| !seen.is_empty() && seen.iter().all(fits))
}
