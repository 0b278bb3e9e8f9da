//! The flags that override a scene.

use std::path::Path;

use super::{failure::Failure, policy};
use crate::{
    experiment::{AgentSpec, Axis, Experiment, Lesson, MemorySpec, Scene},
    files::disk,
    learn::{Algorithm, Exploration},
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
            /// The agent also sees its memory: the smallest that makes its state Markov, a saved one, or none
            #[arg(long, value_name = "auto|FILE|none")]
            pub memory: Option<String>,
            $($(#[$doc])* #[arg(long, value_name = $value, allow_negative_numbers = true, allow_hyphen_values = stringify!($key) == "initial_q")] $key: Option<String>,)*
            /// The policy that agents which predict follow: uniform, optimal, or a file as for `solve`
            #[arg(long, value_name = "FILE")]
            pub policy: Option<String>,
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
    /// In a continuous world: cells per unit of each feature, such as 10x100
    resolution: "PxV",
    /// In a continuous world: tile coding, with so many overlapping grids
    tilings: "N",
    /// With tile coding: tiles across each feature, such as 8 or 8x4
    tiles: "N",
    /// q-learning, sarsa, expected-sarsa, double-q, sarsa-lambda, monte-carlo, dyna-q or n-step-sarsa.
    /// To learn a stochastic policy: reinforce or actor-critic.
    /// To predict the values of a policy: td, n-step-td, td-lambda or mc-prediction
    algorithm: "NAME",
    /// The step size: a number, 1/n, linear:FROM:TO:EPISODES or decay:FROM:FACTOR:FLOOR
    alpha: "SCHEDULE",
    /// The step size of the state values of reinforce and actor-critic
    critic_alpha: "BETA",
    /// The discount
    gamma: "G",
    /// epsilon-greedy, softmax or ucb
    exploration: "NAME",
    /// The probability of a random action, under epsilon-greedy
    epsilon: "SCHEDULE",
    /// The temperature, under softmax
    temperature: "SCHEDULE",
    /// The weight of the bonus for seldom tried actions, under ucb
    ucb_c: "C",
    /// The value of every entry before any learning
    initial_q: "Q",
    /// The fading of the traces of sarsa-lambda and td-lambda
    lambda: "L",
    /// The rewards that n-step-sarsa and n-step-td wait for
    n_steps: "N",
    /// The imagined steps that dyna-q or prioritised-sweeping takes after each real one
    planning_steps: "N",
    /// The error that a value must pass to enter the queue of prioritised-sweeping
    threshold: "E",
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
        let lists = self.given().map(|(key, list)| Axis {
            key: key.to_owned(),
            values: items(list).map(|item| plain(key, item)).collect(),
        });
        let memory = self.memory.as_deref().filter(|list| is_words(list));
        let memory = memory.map(|list| Axis { key: "memory".to_owned(), values: names(list) });
        observe.into_iter().chain(memory).chain(lists).collect()
    }

    /// Gives the `agents` the memory that `--memory` names, if it is a file. Its other values are among the axes.
    pub fn load_memory(&self, agents: &mut [AgentSpec]) -> Result<(), Failure> {
        if let Some(path) = self.memory.as_deref().filter(|list| !is_words(list)) {
            let memory = memory_spec(path)?;
            agents.iter_mut().for_each(|agent| agent.memory.clone_from(&memory));
        }
        Ok(())
    }

    /// Refuses a list of values, which only `sweep` takes.
    pub fn check_single(&self) -> Result<(), Failure> {
        self.check_numbers()?;
        match self.axes().iter().find(|axis| axis.values.len() > 1) {
            Some(axis) => Err(Failure::Call(format!(
                "{} takes one value here, with a point for decimals. To try several, use `markov-lab sweep`",
                flag(&axis.key)
            ))),
            None => Ok(()),
        }
    }

    /// Whether the flag for the setting called `key` was given.
    pub fn has(&self, key: &str) -> bool {
        self.given().any(|given| given.0 == key)
    }

    /// `experiment` with these settings applied.
    pub fn apply(&self, experiment: &Experiment) -> Result<Experiment, Failure> {
        self.check_numbers()?;
        let scene = &experiment.scene;
        let mut agents = match &self.agent {
            Some(name) => vec![scene.agents[scene.agent(name)?].clone()],
            None => scene.agents.clone(),
        };
        self.load_memory(&mut agents)?;
        let (seed, seeds) = (self.seed.unwrap_or(scene.seed), self.seeds.unwrap_or(scene.seeds));
        let mut changed = Scene { agents, seed, seeds, ..scene.clone() }.swept(&self.axes())?;
        // A lesson speaks of its agents by name.
        if !changed.agents.iter().map(|agent| &agent.name).eq(scene.agents.iter().map(|agent| &agent.name)) {
            changed.lesson = Lesson::default();
        }
        if let Some(name) = &self.policy {
            changed.policy = policy::to_follow(name, experiment, &changed)?;
        }
        let experiment = experiment.edited(changed)?;
        self.check_used(&experiment).map(|()| experiment)
    }

    /// Refuses a flag that no agent of `experiment` uses, since the results would seem to show the effect of that
    /// setting.
    pub fn check_used(&self, experiment: &Experiment) -> Result<(), Failure> {
        self.given().find_map(|(key, _)| why_unused(key, experiment)).map_or(Ok(()), |cause| Err(Failure::Call(cause)))
    }

    fn check_numbers(&self) -> Result<(), Failure> {
        if self.has("resolution") && (self.has("tilings") || self.has("tiles")) {
            return Err(Failure::Call("--resolution is for a plain grid, and cannot go with tiles".to_owned()));
        }
        for (key, list) in self.given() {
            // `10,000` and `0,05` would otherwise be lists of two.
            let is_tail =
                |item: &str| item.len() > 1 && item.starts_with('0') && item.bytes().all(|it| it.is_ascii_digit());
            let flag = flag(key);
            return Err(Failure::Call(match items(list).find(|item| WHOLE.contains(&key) && whole(item).is_none()) {
                _ if list.split(',').skip(1).any(is_tail) => {
                    format!(
                        "{flag} cannot be `{list}`, because a comma separates values: write numbers as 10000 or 0.05"
                    )
                }
                _ if items(list).next().is_none() => format!("{flag} needs a value"),
                _ if key == "resolution" && items(list).all(|item| whole(item).is_some()) => {
                    format!("{flag} takes a whole number for each feature, such as 10x100, not `{list}`")
                }
                Some(item) => format!("{flag} takes a whole number, 0 or more, not `{item}`"),
                None => continue,
            }));
        }
        Ok(())
    }
}

/// If no agent of `experiment` uses the setting called `key`, a message that says what would make one use it.
pub fn why_unused(key: &str, experiment: &Experiment) -> Option<String> {
    let flag = flag(key);
    let without = |needed: &str| Some(format!("{flag} does nothing without {needed}"));
    let mut all = experiment.agents.iter().map(|agent| agent.settings);
    match key {
        "epsilon" | "temperature" | "ucb_c" | "exploration" if all.clone().all(|it| !it.algorithm.explores()) => {
            Some(format!("{flag} does nothing without an algorithm that explores, such as --algorithm sarsa"))
        }
        "epsilon" if all.all(|it| it.exploration != Exploration::EpsilonGreedy) => {
            without("--exploration epsilon-greedy")
        }
        "temperature" if all.all(|it| it.exploration != Exploration::Softmax) => without("--exploration softmax"),
        "ucb_c" if all.all(|it| it.exploration != Exploration::Ucb) => without("--exploration ucb"),
        "critic_alpha" if all.all(|it| !it.algorithm.is_gradient()) => without("--algorithm reinforce or actor-critic"),
        "initial_q" if all.all(|it| it.algorithm.is_gradient()) => {
            Some(format!("{flag} does nothing without an algorithm that learns values"))
        }
        "lambda" if all.all(|it| !it.algorithm.has_traces()) => without("--algorithm sarsa-lambda or td-lambda"),
        "n_steps" if all.all(|it| !it.algorithm.is_n_step()) => without("--algorithm n-step-sarsa or n-step-td"),
        "planning_steps" if all.all(|it| !it.algorithm.plans()) => {
            without("--algorithm dyna-q or prioritised-sweeping")
        }
        "threshold" if all.all(|it| it.algorithm != Algorithm::PrioritisedSweeping) => {
            without("--algorithm prioritised-sweeping")
        }
        _ => None,
    }
}

/// The memory that a `value` of `--memory` stands for.
pub fn memory_spec(value: &str) -> Result<Option<MemorySpec>, Failure> {
    Ok(match value.trim().to_lowercase().as_str() {
        "auto" => Some(MemorySpec::Auto),
        "none" => None,
        _ if !Path::new(value).exists() && value != disk::STANDARD => {
            return Err(Failure::Call(format!(
                "--memory takes auto, none or a memory file, and there is no `{value}`"
            )));
        }
        _ => Some(MemorySpec::Rules(disk::open_memory(Path::new(value))?)),
    })
}

/// Whether the `list` given to `--memory` holds only `auto` and `none`, and so names no file.
fn is_words(list: &str) -> bool {
    let is_word = |item: &str| ["auto", "none"].iter().any(|word| item.eq_ignore_ascii_case(word));
    items(list).next().is_some() && items(list).all(is_word)
}

/// The settings that count something.
const WHOLE: [&str; 7] = ["frames", "tilings", "n_steps", "planning_steps", "episodes", "max_steps", "curve_points"];

/// The flag for the setting called `key`.
pub fn flag(key: &str) -> String {
    format!("--{}", key.replace('_', "-"))
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// The names in a comma `list`.
pub fn names(list: &str) -> Vec<String> {
    items(list).map(Into::into).collect()
}

/// A count, also as Python would write it: `10_000` or `1e4`.
fn whole(text: &str) -> Option<u64> {
    let number: f64 = text.replace('_', "").parse().ok()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as u64)
}

/// `item`, in plain digits if the setting called `key` is a count.
fn plain(key: &str, item: &str) -> String {
    whole(item).filter(|_| WHOLE.contains(&key)).map_or_else(|| item.to_owned(), |number| number.to_string())
}
