//! The list of continuous worlds.

use std::ops::RangeInclusive;

use crate::mdp::{Chance, Continuous, Outcome, Point};

macro_rules! continuous_worlds {
    ($($name:ident in $module:ident,)*) => {
        /// Any continuous world. As an enum, not a trait object, it lets the training loop be compiled for each rule.
        #[derive(Clone, Debug)]
        pub enum ContinuousWorld {
            $(#[doc = concat!("See [`super::", stringify!($module), "`].")] $name(super::$module::$name),)*
        }

        $(impl From<super::$module::$name> for ContinuousWorld {
            fn from(rule: super::$module::$name) -> Self {
                Self::$name(rule)
            }
        })*

        /// Evaluates `$body` with `$rule` bound to the rule in `$world`, as its own type.
        macro_rules! with_rule {
            ($world:expr, $rule:ident => $body:expr) => {
                match $world { $($crate::worlds::ContinuousWorld::$name($rule) => $body,)* }
            };
        }
        pub(crate) use with_rule;

        impl Continuous for ContinuousWorld {
            #[inline(always)]
            fn actions(&self) -> usize {
                with_rule!(self, rule => rule.actions())
            }

            #[inline(always)]
            fn stays_in_range(&self) -> bool {
                with_rule!(self, rule => rule.stays_in_range())
            }

            #[inline(always)]
            fn ranges(&self) -> &'static [RangeInclusive<f64>] {
                with_rule!(self, rule => rule.ranges())
            }

            fn changes(&self) -> Point {
                with_rule!(self, rule => rule.changes())
            }

            fn largest_reward(&self) -> f64 {
                with_rule!(self, rule => rule.largest_reward())
            }

            fn usual_tiles(&self) -> u32 {
                with_rule!(self, rule => rule.usual_tiles())
            }

            #[inline(always)]
            fn start(&self, fraction: f64) -> Point {
                with_rule!(self, rule => rule.start(fraction))
            }

            #[inline(always)]
            fn step(&self, point: Point, action: usize, chance: Chance) -> Outcome<Point> {
                with_rule!(self, rule => rule.step(point, action, chance))
            }
        }
    };
}

continuous_worlds! {
    CartPole in cart_pole,
    MountainCar in mountain_car,
}
