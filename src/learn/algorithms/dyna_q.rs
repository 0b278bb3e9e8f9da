//! Dyna-Q: after each real step, replay some imagined ones from a model of all that was seen.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::could_happen;
use crate::{
    learn::{
        Experience, QTable, Update,
        update::{Rates, q_learning},
    },
    mdp::Stream,
};

/// For each row and action tried, its outcomes and how often each was seen.
///
/// The textbook keeps only the latest outcome, which is right only where the world is not random.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LearnedModel(IndexMap<(u32, usize), Vec<(Experience, u64)>, FixedState>);

impl LearnedModel {
    /// Learns from the real `step`, then from `replays` imagined ones.
    pub fn learn(
        &mut self,
        q: &mut QTable,
        step: Experience,
        replays: u32,
        stream: &mut Stream,
        rates: Rates,
    ) -> Update {
        let update = q_learning(q, step, rates);
        let seen = self.0.entry((step.row, step.action)).or_default();
        match seen.iter_mut().find(|known| known.0 == step) {
            Some(known) => known.1 += 1,
            None => seen.push((step, 1)),
        }
        for _ in 0..replays {
            q_learning(q, self.imagine(stream), rates);
        }
        update
    }

    fn imagine(&self, stream: &mut Stream) -> Experience {
        let draw = stream.draw();
        let seen = &self.0[draw.chance().below(self.0.len())];
        let mut rest = (draw.exploration() * seen.iter().map(|known| known.1).sum::<u64>() as f64) as u64;
        for &(step, count) in &seen[1..] {
            match rest.checked_sub(count) {
                Some(less) => rest = less,
                None => return step,
            }
        }
        seen[0].0
    }

    pub(super) fn fits(&self, q: &QTable) -> bool {
        let fits = |&(step, count): &(Experience, u64)| could_happen(q, &step) && count < 1 << 44;
        self.0.values().all(|seen| !seen.is_empty() && seen.iter().all(fits))
    }
}
