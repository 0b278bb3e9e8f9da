//! Every-visit Monte Carlo control with a step size: wait for the end, then move each value towards the real return.

use serde::{Deserialize, Serialize};

use super::could_happen;
use crate::learn::{
    Behaviour, Experience, QTable, Update,
    update::{Rates, back_up},
};

/// The steps of the episode so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Trajectory(Vec<Experience>);

impl Trajectory {
    /// Keeps `step`. Once the episode is `over`, learns from all of it and gives the update of this last step.
    pub fn learn(
        &mut self,
        q: &mut QTable,
        step: Experience,
        over: bool,
        behaviour: Behaviour,
        rates: Rates,
    ) -> Option<Update> {
        self.0.push(step);
        if !over {
            return None;
        }
        // An episode that was cut short has no real return beyond the cut, so the table stands in for it.
        let mut later_return = step.next.map_or(0.0, |next| behaviour.expected_value(q, next));
        let mut last = None;
        for step in self.0.drain(..).rev() {
            last.get_or_insert(back_up(q, step, later_return, rates));
            later_return = step.reward + rates.gamma * later_return;
        }
        last
    }

    pub(super) fn fits(&self, q: &QTable) -> bool {
        self.0.iter().all(|step| could_happen(q, step))
    }
}
