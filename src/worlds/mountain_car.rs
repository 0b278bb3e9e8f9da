//! Gymnasium's MountainCar-v0.
//!
//! - **Actions:** push left, coast, push right.
//! - **Features:** `position` and `velocity`.
//! - **Rewards:** −1 a step.
//! - **Start:** at rest, anywhere from −0.6 to −0.4.
//! - **End:** the car reaches the flag at 0.5 without rolling back.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Agent, Compile, CompiledWorld, HasParts, Parts};
use crate::mdp::{Chance, Continuous, Description, Feature, Invalid, Outcome, Point, Resolution, Rule, Words};

/// From the wall to the end of the track.
pub const TRACK: RangeInclusive<f64> = -1.2..=0.6;
/// The top speed, either way.
pub const MAX_SPEED: f64 = 0.07;
/// Where the flag stands.
pub const FLAG: f64 = 0.5;
const FORCE: f64 = 0.001;
const PUSHES: [f64; 3] = [-FORCE, 0.0, FORCE];
const GRAVITY: f64 = 0.0025;

/// The rule, which has no settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MountainCar;

/// Mountain car in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {}

impl Compile for Spec {
    fn compile(&self) -> Result<CompiledWorld, Invalid> {
        Ok(CompiledWorld::continuous(MountainCar))
    }
}

/// The car.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Agent)]
pub struct Car {
    /// Along the track.
    pub position: f64,
    /// Per step.
    pub velocity: f64,
}

impl Car {
    /// The one outcome of `action`.
    #[inline(always)]
    pub fn drive(self, action: usize) -> Outcome<Self> {
        let velocity = self.velocity + (PUSHES[action] - slope(self.position) * GRAVITY);
        let position = self.position + velocity;
        // The limits are seldom met, so they are applied in a rare branch, where they do not delay the usual step.
        if velocity.abs() <= MAX_SPEED && *TRACK.start() < position && position < FLAG {
            return Outcome::sure(Self { position, velocity }, -1.0);
        }
        std::hint::cold_path();
        let velocity = velocity.clamp(-MAX_SPEED, MAX_SPEED);
        let position = (self.position + velocity).clamp(*TRACK.start(), *TRACK.end());
        let velocity = if position == *TRACK.start() { velocity.max(0.0) } else { velocity };
        let arrived = position >= FLAG && velocity >= 0.0;
        Outcome { ended: arrived, scored: arrived, ..Outcome::sure(Self { position, velocity }, -1.0) }
    }
}

/// cos 3x on the track, to 2e-15. The platform's cosine is slower and differs between machines.
///
/// This is a Chebyshev fit in x², evaluated as a tree so that its multiplications overlap.
#[inline(always)]
fn slope(x: f64) -> f64 {
    let u = x * x;
    let u2 = u * u;
    let u4 = u2 * u2;
    let low = (1.0 - 4.499999999999999 * u) + u2 * (3.3749999999999747 - 1.0124999999996713 * u);
    let middle =
        (0.1627232142835106 - 0.016272321419852763 * u) + u2 * (0.001109476439160573 - 5.486418443198233e-5 * u);
    let high =
        (2.0573683333242775e-6 - 6.048281154655963e-8 * u) + u2 * (1.4195819274300517e-9 - 2.4239756361783173e-11 * u);
    (low + u4 * middle) + (u4 * u4) * high
}

impl From<Point> for Car {
    #[inline]
    fn from([position, velocity, ..]: Point) -> Self {
        Self { position, velocity }
    }
}

impl From<Car> for Point {
    #[inline]
    fn from(car: Car) -> Self {
        [car.position, car.velocity, 0.0, 0.0]
    }
}

impl Rule for MountainCar {
    type State = Car;

    fn describe(&self) -> Description {
        // How many cells a feature has is up to each agent, so these labels only say that it varies.
        let features = ["position", "velocity"].map(|name| Feature::new(name, ["low", "high"]));
        Description {
            words: Some(Words { successes: "summits", failures: "failures" }),
            // The classic grid of 19 × 15 cells.
            resolution: Resolution::new(&[10, 100]),
            resting: vec![1],
            pace: 60.0,
            gymnasium: Some("MountainCar-v0".to_owned()),
            ..Description::new(["left", "coast", "right"], features.into())
        }
    }

    fn outcomes(&self, car: Car, action: usize) -> Vec<Outcome<Car>> {
        vec![car.drive(action)]
    }
}

impl Continuous for MountainCar {
    #[inline(always)]
    fn actions(&self) -> usize {
        PUSHES.len()
    }

    #[inline(always)]
    fn stays_in_range(&self) -> bool {
        true
    }

    #[inline(always)]
    fn ranges(&self) -> &'static [RangeInclusive<f64>] {
        const { &[TRACK, -MAX_SPEED..=MAX_SPEED] }
    }

    fn changes(&self) -> Point {
        [MAX_SPEED, FORCE + GRAVITY, 0.0, 0.0]
    }

    #[inline(always)]
    fn start(&self, fraction: f64) -> Point {
        Car { position: -0.6 + 0.2 * fraction, velocity: 0.0 }.into()
    }

    #[inline(always)]
    fn step(&self, point: Point, action: usize, _: Chance) -> Outcome<Point> {
        let outcome = Car::from(point).drive(action);
        outcome.leading_to(outcome.next.into())
    }
}

impl HasParts for MountainCar {
    fn spawn(&self, stage: &mut ChildSpawner, car: Car) {
        stage.spawn(car);
    }

    fn read(&self, parts: &Parts) -> Option<Car> {
        parts.get()
    }

    fn write(&self, parts: &mut Parts, car: Car) {
        parts.set(car);
    }
}
