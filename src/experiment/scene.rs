//! A scene: one world, and the agents that are trained in it side by side.

use serde::{Deserialize, Serialize};

use super::{CountedAction, Lesson, Metric, NamedPolicy};
use crate::{
    learn::{Overrides, Settings},
    mdp::{Invalid, Memory, Resolution, read_whole, unknown_name},
    worlds::WorldSpec,
};

/// The most agents that a scene may have.
pub const MAX_AGENTS: usize = 1000;
/// The most seeds that a study may have.
pub const MAX_SEEDS: u32 = 100_000;

/// What a key begins with if it is the world's.
pub(super) const WORLD_PREFIX: &str = "world.";

/// All that decides an experiment, as a scene file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// The version of the file format.
    pub version: u32,
    /// The name for links, titles and files.
    pub name: String,
    /// The name for people.
    #[serde(default)]
    pub title: String,
    /// What to ask, try and notice.
    #[serde(default)]
    pub lesson: Lesson,
    /// The world.
    pub world: WorldSpec,
    /// How the agents learn, unless they say otherwise.
    #[serde(default)]
    pub training: Settings,
    /// The first seed.
    #[serde(default = "one")]
    pub seed: u64,
    /// How many seeds a study counts up through.
    #[serde(default = "one")]
    pub seeds: u32,
    /// The agents.
    #[serde(default = "one_agent")]
    pub agents: Vec<AgentSpec>,
    /// The policy π, in the states where it is not uniform. Agents that predict follow it, and planning evaluates it.
    #[serde(default, alias = "bellman_policy", skip_serializing_if = "NamedPolicy::is_empty")]
    pub policy: NamedPolicy,
    /// The action whose frequency in training is a curve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counted_action: Option<CountedAction>,
}

/// An agent, as a scene file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentSpec {
    /// Its name, which no other agent of the scene has.
    pub name: String,
    /// The features it observes. Left out, all that the world does not hide.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observe: Option<Vec<String>>,
    /// How many of the latest frames it observes.
    #[serde(default = "one")]
    pub frames: usize,
    /// What it remembers of an episode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<MemorySpec>,
    /// In a continuous world, cells per unit of each feature.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resolution: Option<Resolution>,
    /// In a continuous world, how many overlapping grids it has in place of one: tile coding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tilings: Option<u32>,
    /// With tile coding, how many tiles fit across the range of each feature.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tiles: Option<Resolution>,
    /// Where it differs from the scene's training.
    #[serde(default, skip_serializing_if = "is_default")]
    pub training: Overrides,
}

/// An agent's memory, as a scene file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MemorySpec {
    /// The smallest one that makes its state Markov. It is found again when the world or the observation changes.
    Auto,
    /// This one.
    Rules(Memory),
}

fn one<T: From<u8>>() -> T {
    1.into()
}

fn one_agent() -> Vec<AgentSpec> {
    vec![AgentSpec::named("agent")]
}

fn is_default(overrides: &Overrides) -> bool {
    *overrides == Overrides::default()
}

impl AgentSpec {
    /// An agent that observes the whole state and learns as its scene says.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            observe: None,
            frames: 1,
            memory: None,
            resolution: None,
            tilings: None,
            tiles: None,
            training: Overrides::default(),
        }
    }

    /// The keys that say how it cuts up a continuous world.
    pub fn cuts(&self) -> (Option<Resolution>, Option<u32>, Option<Resolution>) {
        (self.resolution, self.tilings, self.tiles)
    }

    /// Gives `key` (`observe`, `frames`, `memory`, `resolution`, `tilings`, `tiles` or a setting) a `value` written as
    /// text. `base` is the scene's training.
    pub fn set(&mut self, base: &Settings, key: &str, value: &str) -> Result<(), Invalid> {
        let unreadable = |cause: String| Invalid::new(format!("{key}: {cause}"));
        match key {
            "observe" => {
                self.observe =
                    Some(value.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect())
            }
            "frames" => self.frames = read_whole(key, value)?,
            "memory" if value.trim().eq_ignore_ascii_case("auto") => self.memory = Some(MemorySpec::Auto),
            "memory" if value.trim().eq_ignore_ascii_case("none") => self.memory = None,
            "memory" => return Err(unreadable(format!("`{value}` is not `auto` or `none`"))),
            // An agent has either a grid or tilings, so a key of the one takes away the other.
            "resolution" => {
                (self.resolution, self.tilings, self.tiles) = (Some(value.parse().map_err(unreadable)?), None, None)
            }
            "tilings" => (self.tilings, self.resolution) = (Some(read_whole(key, value)?), None),
            "tiles" => (self.tiles, self.resolution) = (Some(value.parse().map_err(unreadable)?), None),
            _ => {
                let mut settings = base.with(&self.training);
                settings.set(key, value)?;
                settings.check()?;
                self.training = settings.beyond(base);
            }
        }
        Ok(())
    }
}

impl Scene {
    /// The version of the format that this release writes.
    pub const VERSION: u32 = 1;

    /// A scene of `world` in which every other key is as a file that leaves it out has it.
    pub fn of(name: &str, world: WorldSpec) -> Self {
        let (title, lesson, training, policy, counted_action) = Default::default();
        let (version, name, agents) = (Self::VERSION, name.to_owned(), one_agent());
        Self { version, name, title, lesson, world, training, seed: 1, seeds: 1, agents, policy, counted_action }
    }

    /// The title, or failing that the name.
    pub fn heading(&self) -> &str {
        if self.title.is_empty() { &self.name } else { &self.title }
    }

    /// The lesson's question, or failing that the heading.
    pub fn question(&self) -> &str {
        if self.lesson.question.is_empty() { self.heading() } else { &self.lesson.question }
    }

    /// Whether an agent learns a stochastic policy, which is then scored in place of a greedy one.
    pub fn learns_policies(&self) -> bool {
        (0..self.agents.len()).any(|index| self.settings(index).algorithm.is_gradient())
    }

    /// The name of `metric` on an axis.
    pub fn metric_title(&self, metric: Metric) -> String {
        match self.counted_action.as_ref().filter(|_| metric == Metric::CountedAction) {
            Some(CountedAction { action, state: Some(state) }) => format!("How often {action} is taken in {state}"),
            Some(CountedAction { action, state: None }) => format!("How often {action} is taken"),
            None => match metric {
                Metric::Success if self.learns_policies() => "Success of the learned policy",
                Metric::Return if self.learns_policies() => "Return of the learned policy",
                Metric::Steps if self.learns_policies() => "Steps of the learned policy",
                _ => metric.title(),
            }
            .to_owned(),
        }
    }

    /// How the agent at `index` learns.
    pub fn settings(&self, index: usize) -> Settings {
        self.training.with(&self.agents[index].training)
    }

    /// Gives `key` a `value`, as [`AgentSpec::set`] does, for one `agent` or else for all. A key such as
    /// `world.slip` changes the world, and one such as `still.frames` the agent that it names.
    pub fn set(&mut self, agent: Option<usize>, key: &str, value: &str) -> Result<(), Invalid> {
        if let Some(key) = key.strip_prefix(WORLD_PREFIX) {
            return self.world.set(key, value);
        }
        if let Some((name, key)) = key.rsplit_once('.') {
            return self.set(Some(self.agent(name)?), key, value);
        }
        let before = self.training;
        let mut chosen =
            self.agents.iter_mut().enumerate().filter(|(index, _)| agent.is_none_or(|agent| agent == *index));
        chosen.try_for_each(|(_, spec)| spec.set(&before, key, value))?;
        // A setting that all agents share is the scene's own.
        if agent.is_none() && self.training.set(key, value).is_ok() {
            for spec in &mut self.agents {
                spec.training = before.with(&spec.training).beyond(&self.training);
            }
        }
        Ok(())
    }

    /// The agents' names, in order.
    pub fn agent_names(&self) -> Vec<&str> {
        self.agents.iter().map(|agent| agent.name.as_str()).collect()
    }

    /// The scene that a file means by this: see [`Lesson::complete`].
    #[must_use]
    pub fn completed(mut self) -> Self {
        self.lesson.complete(&Vec::from_iter(self.agents.iter().map(|agent| agent.name.as_str())));
        self
    }

    /// The seeds of a study.
    pub fn seed_range(&self) -> impl Iterator<Item = u64> + Clone + use<> {
        let first = self.seed;
        (0..self.seeds).map(move |offset| first.wrapping_add(offset.into()))
    }

    /// The place of the agent called `name`.
    pub fn agent(&self, name: &str) -> Result<usize, Invalid> {
        let names = self.agents.iter().map(|agent| agent.name.as_str());
        let found = names
            .clone()
            .position(|known| known == name)
            .or_else(|| names.clone().position(|known| known.eq_ignore_ascii_case(name)));
        found.ok_or_else(|| Invalid::new(unknown_name("unknown agent `{name}`", name, names)))
    }

    /// Refuses what is wrong with the scene itself. Its world and agents are checked as they are built.
    pub(super) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(!self.name.trim().is_empty(), "name", || "the scene needs a name".to_owned())?;
        Invalid::unless_in("seeds", self.seeds, 1..=MAX_SEEDS)?;
        Invalid::unless((1..=MAX_AGENTS).contains(&self.agents.len()), "agents", || {
            format!("a scene needs from 1 to {MAX_AGENTS} agents, not {}", self.agents.len())
        })?;
        for (index, AgentSpec { name, .. }) in self.agents.iter().enumerate() {
            Invalid::unless(!name.trim().is_empty(), "agents", || "every agent needs a name".to_owned())?;
            if self.agents[..index].iter().any(|earlier| earlier.name == *name) {
                return Err(Invalid::new(format!("two agents are called `{name}`"))
                    .within_text(name)
                    .within_text(name)
                    .within("agents"));
            }
        }
        for (state, row) in &self.policy {
            let sums_to_one = (row.values().sum::<f64>() - 1.0).abs() < 1e-6;
            Invalid::unless(sums_to_one && row.values().all(|&share| share >= 0.0), "policy", || {
                format!("the probabilities of the actions in `{state}` must be from 0 to 1, and sum to 1")
            })?;
        }
        self.training.check().map_err(|fault| fault.within("training"))?;
        for axis in self.lesson.plots().iter().filter_map(|plot| plot.axis()) {
            let (plain, at) = (AgentSpec::named(""), |fault: Invalid| fault.within_text(&axis.key).within("lesson"));
            axis.check(1).map_err(at)?;
            axis.values.iter().try_for_each(|value| plain.clone().set(&self.training, &axis.key, value)).map_err(at)?;
        }
        self.lesson.settings().try_for_each(|(key, value)| {
            let tried = match key.strip_prefix(WORLD_PREFIX) {
                Some(key) => self.world.clone().set(key, value),
                None => AgentSpec::named("").set(&self.training, key.rsplit_once('.').map_or(key, |it| it.1), value),
            };
            tried.map_err(|fault| fault.within_text(key).within("lesson"))
        })
    }
}
