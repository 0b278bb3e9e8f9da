//! The list of continuous worlds.

use std::ops::RangeInclusive;

use crate::mdp::{Chance, Continuous, Outcome, Point};

macro_rules! continuous_worlds {
    ($($name:ident in $module:ident,)*) => {
        /// Any continuous world. As an enum, not a trait object, its step is inlined into the training loop.
        #[derive(Clone, Debug)]
        pub enum ContinuousWorld {
            $(#[doc = concat!("See [`super::", stringify!($module), "`].")] $name(super::$module::$name),)*
        }

        $(impl From<super::$module::$name> for ContinuousWorld {
            fn from(rule: super::$module::$name) -> Self {
                Self::$name(rule)
            }
        })*

        impl Continuous for ContinuousWorld {
            #[inline(always)]
            fn actions(&self) -> usize {
                match self { $(Self::$name(rule) => rule.actions(),)* }
            }

            #[inline(always)]
            fn stays_in_range(&self) -> bool {
                match self { $(Self::$name(rule) => rule.stays_in_range(),)* }
            }

            #[inline(always)]
            fn ranges(&self) -> &'static [RangeInclusive<f64>] {
                match self { $(Self::$name(rule) => rule.ranges(),)* }
            }

            #[inline(always)]
            fn start(&self, fraction: f64) -> Point {
                match self { $(Self::$name(rule) => rule.start(fraction),)* }
            }

            #[inline(always)]
            fn step(&self, point: Point, action: usize, chance: Chance) -> Outcome<Point> {
                match self { $(Self::$name(rule) => rule.step(point, action, chance),)* }
            }
        }
    };
}

continuous_worlds! {
    MountainCar in mountain_car,
}
