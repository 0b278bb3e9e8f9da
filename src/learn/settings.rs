//! How an agent learns, and for how long.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};

use super::{Behaviour, Schedule, update::Rates};
use crate::mdp::{Invalid, Limit, check_reward, unknown_name};

/// The largest budget of episodes.
pub const MAX_EPISODES: u64 = 10_000_000_000;
/// The largest limit on an episode's steps.
pub const MAX_STEPS: u32 = 1_000_000;
/// The largest n of an n-step rule.
pub const MAX_N_STEPS: u32 = 1000;

/// An enum whose variants are written as the given names, in files and on the command line.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident, $unknown:literal { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str(match self { $(Self::$variant => $text,)* })
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                match text.trim().to_lowercase().replace(['_', ' '], "-").replace("prioritized", "prioritised").as_str() {
                    $($text => Ok(Self::$variant),)*
                    _ => Err(unknown_name($unknown, text, [$($text),*])),
                }
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(choice: $name) -> Self {
                choice.to_string()
            }
        }
    };
}

named! {
    /// The update rule.
    Algorithm, "unknown algorithm `{name}`" {
        /// Bootstraps from the best next action.
        QLearning = "q-learning",
        /// Bootstraps from the next action taken.
        Sarsa = "sarsa",
        /// Bootstraps from the average next action.
        ExpectedSarsa = "expected-sarsa",
        /// Picks the next action with one estimate and values it with another.
        DoubleQ = "double-q",
        /// Sarsa with eligibility traces.
        SarsaLambda = "sarsa-lambda",
        /// Learns from whole returns.
        MonteCarlo = "monte-carlo",
        /// Q-learning that also replays a learned model.
        DynaQ = "dyna-q",
        /// Dyna-Q that first replays what is most out of date.
        PrioritisedSweeping = "prioritised-sweeping",
        /// Sarsa that waits for n rewards before it bootstraps.
        NStepSarsa = "n-step-sarsa",
        /// Predicts a policy's state values, bootstrapping from the next state.
        Td = "td",
        /// Predicts, and waits for n rewards before it bootstraps.
        NStepTd = "n-step-td",
        /// Predicts, with eligibility traces.
        TdLambda = "td-lambda",
        /// Predicts from whole returns.
        McPrediction = "mc-prediction",
        /// Learns a stochastic policy from whole returns, less a baseline.
        Reinforce = "reinforce",
        /// Learns a stochastic policy from the TD error of a critic.
        ActorCritic = "actor-critic",
    }
}

impl Algorithm {
    /// Whether it follows a given policy and learns that policy's state values, where the others look for the best.
    pub fn predicts(self) -> bool {
        matches!(self, Self::Td | Self::NStepTd | Self::TdLambda | Self::McPrediction)
    }

    /// Whether it learns a stochastic policy directly. Its table then holds preferences, not values.
    pub fn is_gradient(self) -> bool {
        matches!(self, Self::Reinforce | Self::ActorCritic)
    }

    /// Whether it reads [`Settings::exploration`], where the others have a policy of their own.
    pub fn explores(self) -> bool {
        !self.predicts() && !self.is_gradient()
    }

    /// Whether it reads [`Settings::n_steps`].
    pub fn is_n_step(self) -> bool {
        matches!(self, Self::NStepSarsa | Self::NStepTd)
    }

    /// Whether it reads [`Settings::lambda`].
    pub fn has_traces(self) -> bool {
        matches!(self, Self::SarsaLambda | Self::TdLambda)
    }

    /// Whether it learns a model, and reads [`Settings::planning_steps`].
    pub fn plans(self) -> bool {
        matches!(self, Self::DynaQ | Self::PrioritisedSweeping)
    }
}

named! {
    /// How actions are picked in training.
    Exploration, "unknown exploration `{name}`" {
        /// Any action with probability ε, otherwise a best one.
        EpsilonGreedy = "epsilon-greedy",
        /// Better actions more often, as far as the temperature allows.
        Softmax = "softmax",
        /// The best action, after a bonus for those that were seldom tried.
        Ucb = "ucb",
    }
}

/// The settings that version 1 of the scene format began with. A file has any other only where it is not the default,
/// so that a scene which uses nothing new is written as it always was.
const ALWAYS_WRITTEN: [&str; 13] = [
    "algorithm",
    "alpha",
    "gamma",
    "exploration",
    "epsilon",
    "temperature",
    "initial_q",
    "lambda",
    "planning_steps",
    "episodes",
    "max_steps",
    "max_hits",
    "curve_points",
];

/// Declares each setting once, for both [`Settings`] and [`Overrides`].
macro_rules! settings {
    ($($(#[$doc:meta])* $key:ident: $type:ty = $default:expr,)*) => {
        /// Everything that decides a run, given its world, observation and seed.
        #[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Settings { $($(#[$doc])* pub $key: $type,)* }

        impl Serialize for Settings {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                // A binary format has no keys, and so cannot leave a value out.
                let (is_text, default) = (serializer.is_human_readable(), Self::default());
                let mut fields = serializer.serialize_struct("Settings", [$(stringify!($key)),*].len())?;
                $(if !is_text || self.$key != default.$key || ALWAYS_WRITTEN.contains(&stringify!($key)) {
                    fields.serialize_field(stringify!($key), &self.$key)?;
                })*
                fields.end()
            }
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        /// The settings in which one agent differs from its scene.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Overrides { $($(#[$doc])* #[serde(skip_serializing_if = "Option::is_none")] pub $key: Option<$type>,)* }

        impl Settings {
            /// Each setting's key, with its value as text.
            pub fn written(&self) -> Vec<(&'static str, String)> {
                vec![$((stringify!($key), self.$key.to_string()),)*]
            }

            /// Gives the setting called `key` a `value` written as text.
            pub fn set(&mut self, key: &str, value: &str) -> Result<(), Invalid> {
                match key {
                    $(stringify!($key) => self.$key = value.trim().parse().map_err(|cause| Invalid::new(format!("{key} cannot be `{}`: {cause}", value.trim())))?,)*
                    _ => return Err(Invalid::new(unknown_name("unknown setting `{name}`", key, [$(stringify!($key)),*]))),
                }
                Ok(())
            }

            /// These settings, with `overrides` applied.
            #[must_use]
            pub fn with(&self, overrides: &Overrides) -> Self {
                Self { $($key: overrides.$key.unwrap_or(self.$key),)* }
            }

            /// The overrides that turn `base` into these settings.
            pub fn beyond(&self, base: &Self) -> Overrides {
                Overrides { $($key: (self.$key != base.$key).then_some(self.$key),)* }
            }
        }
    };
}

settings! {
    /// The update rule.
    algorithm: Algorithm = Algorithm::QLearning,
    /// The step size α.
    alpha: Schedule = Schedule::Constant(0.1),
    /// The discount γ.
    gamma: f64 = 0.95,
    /// How actions are picked in training.
    exploration: Exploration = Exploration::EpsilonGreedy,
    /// The probability ε of a random action, under ε-greedy.
    epsilon: Schedule = Schedule::Constant(0.1),
    /// The temperature, under softmax.
    temperature: Schedule = Schedule::Constant(0.1),
    /// The weight c of the bonus, under UCB.
    ucb_c: f64 = 2.0,
    /// The value of every entry before any learning.
    initial_q: f64 = 0.0,
    /// How far back the traces of Sarsa(λ) and TD(λ) reach.
    lambda: f64 = 0.9,
    /// How many rewards an n-step rule waits for.
    n_steps: u32 = 4,
    /// How many imagined steps Dyna-Q or prioritised sweeping takes after each real one.
    planning_steps: u32 = 10,
    /// The step size β of a policy-gradient learner's state values.
    critic_alpha: f64 = 0.1,
    /// The error θ that a value must pass to enter prioritised sweeping's queue.
    threshold: f64 = 1e-4,
    /// The budget.
    episodes: u64 = 1000,
    /// The steps after which an episode is cut short.
    max_steps: u32 = 200,
    /// The successes after which an episode is cut short. 0 means no such limit.
    max_hits: u32 = 0,
    /// How often the greedy policy is scored, after episode 0.
    curve_points: u32 = 20,
}

impl Settings {
    /// When an episode is cut short.
    #[inline]
    pub fn limit(&self) -> Limit {
        Limit { steps: self.max_steps, hits: (self.max_hits > 0).then_some(self.max_hits) }
    }

    /// Whether α is 1/n, and so differs from value to value.
    #[inline(always)]
    pub fn averages(&self) -> bool {
        matches!(self.alpha, Schedule::Average)
    }

    /// The rates and the behaviour in the episode that follows so many `finished` ones.
    #[inline(always)]
    pub(super) fn scheduled(&self, finished: u64) -> (Rates, Behaviour) {
        let behaviour = match self.exploration {
            Exploration::EpsilonGreedy => Behaviour::EpsilonGreedy(self.epsilon.at(finished)),
            Exploration::Softmax => Behaviour::Softmax(self.temperature.at(finished)),
            Exploration::Ucb => Behaviour::Ucb(self.ucb_c),
        };
        (Rates { alpha: self.alpha.at(finished), gamma: self.gamma }, behaviour)
    }

    /// Refuses a setting that is out of its range.
    pub fn check(&self) -> Result<(), Invalid> {
        for (key, schedule, most) in [
            ("alpha", self.alpha, 1.0),
            ("critic_alpha", Schedule::Constant(self.critic_alpha), 1.0),
            ("gamma", Schedule::Constant(self.gamma), 1.0),
            ("epsilon", self.epsilon, 1.0),
            ("temperature", self.temperature, 1e6),
            ("threshold", Schedule::Constant(self.threshold), 1e6),
            ("ucb_c", Schedule::Constant(self.ucb_c), 1e6),
            ("lambda", Schedule::Constant(self.lambda), 1.0),
        ] {
            schedule.check(key, most).map_err(|cause| Invalid::new(cause).within(key))?;
        }
        for (key, value, least, most) in [
            ("planning_steps", self.planning_steps.into(), 0, 1000),
            ("n_steps", self.n_steps.into(), 1, MAX_N_STEPS.into()),
            ("episodes", self.episodes, 0, MAX_EPISODES),
            ("max_steps", self.max_steps.into(), 1, MAX_STEPS.into()),
            ("max_hits", self.max_hits.into(), 0, 100),
            ("curve_points", self.curve_points.into(), 1, 1000),
        ] {
            Invalid::unless((least..=most).contains(&value), key, || {
                format!("{key} must be from {least} to {most}, not {value}")
            })?;
        }
        check_reward("initial_q", self.initial_q)
    }
}
