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
    /// For each entry of the model, its outcome if it has only one. Most have, and here it is quicker to reach.
    sole_outcomes: Vec<Option<Experience>>,
}

impl DynaQ {
    pub fn resume(state: LearnerState) -> Self {
        Self { sole_outcomes: state.model.values().map(|seen| sole_outcome(seen)).collect(), model: state.model }
    }

    #[inline(always)]
    fn remember(&mut self, step: Experience) {
        let entry = self.model.entry((step.row, step.action));
        let (index, seen) = (entry.index(), entry.or_default());
        if let Some((_, count)) = seen.iter_mut().find(|(known, _)| *known == step) {
            *count += 1;
        } else {
            add_outcome(seen, step);
            self.sole_outcomes.resize(self.sole_outcomes.len().max(index + 1), None);
            self.sole_outcomes[index] = sole_outcome(seen);
        }
    }

    /// A row and action that were tried, with one of their outcomes in proportion to how often it was seen.
    #[inline(always)]
    fn imagine(&self, draw: Draw) -> Experience {
        let index = draw.chance().below(self.sole_outcomes.len());
        if let Some(only) = self.sole_outcomes[index] {
            return only;
        }
        let seen = &self.model[index];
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

fn sole_outcome(seen: &[(Experience, u64)]) -> Option<Experience> {
    if let [(only, _)] = seen { Some(*only) } else { None }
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
    #[inline(always)]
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
