//! What the representations of a continuous world share: the world's step, followed by an observation of it.

use crate::mdp::{Chance, Continuous, Draw, Environment, Outcome, Point, Situation};

/// Turns the points of a continuous world into observations.
pub(super) trait Sensor {
    /// Arriving at `point` from the situation `before`, or starting there. `random` bits decide the noise.
    fn observe(&self, rule: &impl Continuous, point: Point, before: Option<Situation>, random: u32) -> Situation;
}

/// A sensor and the rule of its world. The training loop is compiled for each type of rule, so that it knows how many
/// features and actions there are, and never asks which world it is in.
pub(super) struct Sensed<'a, S, R>(pub &'a S, pub &'a R);

impl<S: Sensor, R: Continuous> Sensed<'_, S, R> {
    /// The start that a `fraction` from 0 to 1 picks, with `random` bits for the noise.
    #[inline(always)]
    pub fn start_at(&self, fraction: f64, random: u32) -> Situation {
        self.0.observe(self.1, self.1.start(fraction), None, random)
    }
}

impl<S: Sensor, R: Continuous> Environment for Sensed<'_, S, R> {
    #[inline(always)]
    fn actions(&self) -> usize {
        self.1.actions()
    }

    #[inline]
    fn start(&self, draw: Draw) -> Situation {
        self.start_at(draw.unit(), draw.pick().into())
    }

    #[inline(always)]
    fn step(&self, from: Situation, action: usize, chance: Chance) -> Outcome<Situation> {
        let outcome = self.1.step(from.point, action, chance);
        outcome.leading_to(self.0.observe(self.1, outcome.next, Some(from), chance.0))
    }
}
