//! Gymnasium's CartPole-v1: a pole on a hinge, to be kept upright by pushing the cart beneath it.
//!
//! - **Actions:** push left, push right.
//! - **Features:** the cart's `position` and `velocity`, and the pole's `angle` and `angular_velocity`.
//! - **Rewards:** +1 a step, the last included.
//! - **Start:** each feature anywhere from −0.05 to 0.05.
//! - **End:** the pole leans more than 12°, or the cart is more than 2.4 m from the middle.

use std::{f64::consts::TAU, ops::RangeInclusive};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Agent, Compile, CompiledWorld, HasParts, Part, Parts};
use crate::mdp::{Chance, Continuous, Description, Feature, Invalid, Outcome, Point, Resolution, Rule};

/// How far from the middle the cart may go, in metres.
pub const MAX_POSITION: f64 = 2.4;
/// How far the pole may lean, in radians.
pub const MAX_ANGLE: f64 = 12.0 * TAU / 360.0;
/// From the hinge to the pole's middle, in metres.
pub const HALF_LENGTH: f64 = 0.5;
/// The velocities have no limit. Grids and tilings cover this much of each, either way.
const USUAL_SPEED: f64 = 2.5;
const SECONDS_A_STEP: f64 = 0.02;
const FORCES: [f64; 2] = [-10.0, 10.0];
const GRAVITY: f64 = 9.8;
const POLE_MASS: f64 = 0.1;
const TOTAL_MASS: f64 = POLE_MASS + 1.0;

/// The rule, which has no settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CartPole;

/// The cart and its pole in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {}

impl Compile for Spec {
    fn compile(&self) -> Result<CompiledWorld, Invalid> {
        Ok(CompiledWorld::continuous(CartPole))
    }
}

/// The cart.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Agent)]
pub struct Cart {
    /// Metres to the right of the middle.
    pub position: f64,
    /// Metres a second.
    pub velocity: f64,
}

/// The pole.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Part)]
pub struct Pole {
    /// Radians clockwise from upright.
    pub angle: f64,
    /// Radians a second.
    pub angular_velocity: f64,
}

/// The whole state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Balance {
    /// The cart.
    pub cart: Cart,
    /// The pole.
    pub pole: Pole,
}

impl Balance {
    /// The one outcome of `action`: a step of Euler's method.
    #[inline(always)]
    pub fn push(self, action: usize) -> Outcome<Self> {
        let Self { cart: Cart { position, velocity }, pole: Pole { angle, angular_velocity } } = self;
        let (sin, cos) = libm::sincos(angle);
        let moment = POLE_MASS * HALF_LENGTH;
        let drive = (FORCES[action] + moment * (angular_velocity * angular_velocity) * sin) / TOTAL_MASS;
        let angular_acceleration =
            (GRAVITY * sin - cos * drive) / (HALF_LENGTH * (4.0 / 3.0 - POLE_MASS * (cos * cos) / TOTAL_MASS));
        let acceleration = drive - moment * angular_acceleration * cos / TOTAL_MASS;

        let after = |value: f64, rate: f64| value + SECONDS_A_STEP * rate;
        let cart = Cart { position: after(position, velocity), velocity: after(velocity, acceleration) };
        let pole = Pole {
            angle: after(angle, angular_velocity),
            angular_velocity: after(angular_velocity, angular_acceleration),
        };
        let ended = cart.position.abs() > MAX_POSITION || pole.angle.abs() > MAX_ANGLE;
        Outcome { ended, ..Outcome::sure(Self { cart, pole }, 1.0) }
    }
}

impl From<Point> for Balance {
    #[inline]
    fn from([position, velocity, angle, angular_velocity]: Point) -> Self {
        Self { cart: Cart { position, velocity }, pole: Pole { angle, angular_velocity } }
    }
}

impl From<Balance> for Point {
    #[inline]
    fn from(Balance { cart, pole }: Balance) -> Self {
        [cart.position, cart.velocity, pole.angle, pole.angular_velocity]
    }
}

impl Rule for CartPole {
    type State = Balance;

    fn describe(&self) -> Description {
        let names = ["position", "velocity", "angle", "angular_velocity"];
        Description {
            // 6 × 6 × 9 × 11 cells.
            resolution: Resolution::new(&[1, 1, 20, 2]),
            // There is no action that does nothing, so the two cancel out.
            resting: vec![0, 1],
            pace: 30.0,
            gymnasium: Some("CartPole-v1".to_owned()),
            ..Description::new(["left", "right"], names.map(|name| Feature::new(name, ["low", "high"])).into())
        }
    }

    fn outcomes(&self, balance: Balance, action: usize) -> Vec<Outcome<Balance>> {
        vec![balance.push(action)]
    }
}

impl Continuous for CartPole {
    #[inline(always)]
    fn actions(&self) -> usize {
        FORCES.len()
    }

    #[inline(always)]
    fn ranges(&self) -> &'static [RangeInclusive<f64>] {
        const SPEEDS: RangeInclusive<f64> = -USUAL_SPEED..=USUAL_SPEED;
        const { &[-MAX_POSITION..=MAX_POSITION, SPEEDS, -MAX_ANGLE..=MAX_ANGLE, SPEEDS] }
    }

    fn changes(&self) -> Point {
        [USUAL_SPEED * SECONDS_A_STEP, 0.2, USUAL_SPEED * SECONDS_A_STEP, 0.36]
    }

    fn usual_tiles(&self) -> u32 {
        4
    }

    /// Each feature reads `fraction` from one digit further on, in base 2009. A random fraction has digits enough for
    /// all four, and in this base the hundred evenly spaced fractions that scoring uses fill the box evenly too.
    fn start(&self, mut fraction: f64) -> Point {
        std::array::from_fn(|_| {
            let value = 0.1 * fraction - 0.05;
            fraction = (fraction * 2009.0).fract();
            value
        })
    }

    #[inline(always)]
    fn step(&self, point: Point, action: usize, _: Chance) -> Outcome<Point> {
        let outcome = Balance::from(point).push(action);
        outcome.leading_to(outcome.next.into())
    }
}

impl HasParts for CartPole {
    fn spawn(&self, stage: &mut ChildSpawner, Balance { cart, pole }: Balance) {
        stage.spawn(cart);
        stage.spawn(pole);
    }

    fn read(&self, parts: &Parts) -> Option<Balance> {
        Some(Balance { cart: parts.get()?, pole: parts.get()? })
    }

    fn write(&self, parts: &mut Parts, Balance { cart, pole }: Balance) {
        parts.set(cart);
        parts.set(pole);
    }
}
