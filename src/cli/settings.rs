//! The flags that override a scene.

use super::failure::Failure;
use crate::{
    experiment::{Axis, Experiment, Scene},
    files::disk,
};

/// Declares the flags whose value is handed to [`crate::experiment::AgentSpec::set`] under the same key.
macro_rules! flags {
    ($($(#[$doc:meta])* $key:ident: $value:literal,)*) => {
        /// Settings that override the scene's.
        #[derive(clap::Args, Debug, Default)]
        #[command(next_help_heading = "Settings, which override the scene's")]
        pub struct Settings {
            /// Only this agent
            #[arg(long, value_name = "NAME")]
            pub agent: Option<String>,
            /// The features observed; `noise` adds an irrelevant one. Repeat it to sweep observations
            #[arg(long, value_name = "A,B")]
            pub observe: Vec<String>,
            $($(#[$doc])* #[arg(long, value_name = $value, allow_hyphen_values = true)] $key: Option<String>,)*
            /// The first seed
            #[arg(long, value_name = "S")]
            pub seed: Option<u64>,
            /// How many seeds, counting up from the first
            #[arg(long, value_name = "N")]
            pub seeds: Option<u32>,
            /// How many threads [default: all cores]. Results do not depend on it
            #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
            pub threads: Option<u16>,
        }

        impl Settings {
            fn given(&self) -> impl Iterator<Item = (&'static str, &String)> {
                [$((stringify!($key), &self.$key)),*].into_iter().filter_map(|(key, value)| Some((key, value.as_ref()?)))
            }
        }
    };
}

flags! {
    /// How many of the latest frames are observed
    frames: "K",
    /// Mountain car: cells per unit of position and of velocity, such as 10x100
    resolution: "PxV",
    /// q-learning, sarsa, expected-sarsa, double-q, sarsa-lambda, monte-carlo or dyna-q
    algorithm: "NAME",
    /// The step size: a number, linear:FROM:TO:EPISODES or decay:FROM:FACTOR:FLOOR
    alpha: "SCHEDULE",
    /// The discount
    gamma: "G",
    /// epsilon-greedy or softmax
    exploration: "NAME",
    /// The probability of a random action, under epsilon-greedy
    epsilon: "SCHEDULE",
    /// The temperature, under softmax
    temperature: "SCHEDULE",
    /// The value of every entry before any learning
    initial_q: "Q",
    /// The fading of sarsa-lambda's traces
    lambda: "L",
    /// The imagined steps that dyna-q takes after each real one
    planning_steps: "N",
    /// The budget. It is the total, also on resuming
    episodes: "N",
    /// The steps after which an episode is cut short
    max_steps: "N",
    /// How often the greedy policy is scored, after episode 0
    curve_points: "N",
}

impl Settings {
    /// Each flag that was given, with its list of values.
    pub fn axes(&self) -> Vec<Axis> {
        let observe =
            (!self.observe.is_empty()).then(|| Axis { key: "observe".to_owned(), values: self.observe.clone() });
        let lists = self
            .given()
            .map(|(key, list)| Axis { key: key.to_owned(), values: list.split(',').map(str::to_owned).collect() });
        observe.into_iter().chain(lists).collect()
    }

    /// Refuses a list of values, which only `sweep` takes.
    pub fn check_single(&self) -> Result<(), Failure> {
        match self.axes().iter().find(|axis| axis.values.len() > 1) {
            Some(axis) => Err(Failure::Call(format!(
                "--{} takes one value here, with a point for decimals. To try several, use `markov-lab sweep`",
                axis.key.replace('_', "-")
            ))),
            None => Ok(()),
        }
    }

    /// Opens the built-in scene or file called `name`, with these settings applied.
    pub fn open(&self, name: &str) -> Result<Experiment, Failure> {
        let experiment = disk::open_scene(name)?;
        let scene = &experiment.scene;
        let agents = match &self.agent {
            Some(name) => vec![scene.agents[scene.agent(name)?].clone()],
            None => scene.agents.clone(),
        };
        let (seed, seeds) = (self.seed.unwrap_or(scene.seed), self.seeds.unwrap_or(scene.seeds));
        Ok(experiment.edited(Scene { agents, seed, seeds, ..scene.clone() }.swept(&self.axes())?)?)
    }
}
