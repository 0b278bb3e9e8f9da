//! A log seen through a stack of its latest states.

use super::{
    chain::Chain,
    counting::number,
    likelihood::Outcomes,
    past::{Part, Past},
};
use crate::{markov::Aspect, task::Meter};

/// The rows of a log, each with the states before it stacked onto its own. Frames before the start are blank.
pub struct Stacked<'a> {
    pub chain: &'a Chain<'a>,
    pub frames: usize,
    /// For each row, the number of its stack and action.
    pub strata: Vec<u32>,
}

impl<'a> Stacked<'a> {
    /// With no `frames` at all, the action alone is seen.
    pub async fn new(chain: &'a Chain<'a>, frames: usize, meter: &Meter) -> Self {
        let mut stacked = Self { chain, frames: 0, strata: chain.actions.clone() };
        while stacked.frames < frames {
            stacked = stacked.deeper(meter).await;
        }
        stacked
    }

    /// With one more frame.
    pub async fn deeper(&self, meter: &Meter) -> Self {
        let states = self.older_state().numbers(self.chain, meter).await;
        Self { strata: number(self.strata.iter().zip(states), meter).await, frames: self.frames + 1, ..*self }
    }

    /// The latest state that the stack does not show.
    pub fn older_state(&self) -> Past {
        Past::Back(Part::State, self.frames as u32)
    }

    /// For each row, the number of what its previous step adds to its stack: first a state alone, and then a state,
    /// an action and a reward.
    pub async fn previous_steps(&self, meter: &Meter) -> [Vec<u32>; 2] {
        let (chain, states) = (self.chain, self.older_state().numbers(self.chain, meter).await);
        let steps = states
            .iter()
            .enumerate()
            .map(|(row, state)| (chain.ages[row] > 0).then(|| (state, chain.actions[row - 1], chain.rewards[row - 1])));
        let steps = number(steps, meter).await;
        [states, steps]
    }

    /// One `aspect` of what followed each stack and action.
    pub async fn outcomes(&self, aspect: Aspect, meter: &Meter) -> Outcomes {
        Outcomes::new(self.chain.rows_with(aspect, 0), &self.strata, &self.chain.aspect(aspect), meter).await
    }

    /// How the stack of `row` reads, the oldest state first.
    pub fn label(&self, row: u32) -> String {
        let Chain { log, states, ages, .. } = self.chain;
        let state =
            |back: u32| if back > ages[row as usize] { "_" } else { log.states.get(states[(row - back) as usize]) };
        Vec::from_iter((0..self.frames as u32).rev().map(state)).join(" > ")
    }
}
