//! The scene or log that `check` and `memory` work on, and what is observed in it.

use std::path::Path;

use super::{failure::Failure, settings::names};
use crate::{
    experiment::{AgentSpec, Scene},
    files::{builtin, disk, pomdp},
    learn::replay::Log,
    markov,
};

#[derive(clap::Args)]
pub struct Subject {
    /// A built-in scene, the path of a .ron or .pomdp file, a log, or - for a log on standard input
    #[arg(value_name = "SCENE|LOG")]
    pub name: String,
    /// Use what this agent observes [default: the scene's first]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The features observed. A log has features if its states are written as name=value pairs
    #[arg(long, value_name = "A,B")]
    pub observe: Option<String>,
}

impl Subject {
    /// Whether it is a scene, and not a log.
    pub fn is_scene(&self) -> bool {
        let path = Path::new(&self.name);
        builtin::find(&self.name).is_some()
            || disk::is_link(&self.name)
            || pomdp::is_named(&self.name)
            || path.extension().map_or(!path.exists() && path != "-", |ending| ending.eq_ignore_ascii_case("ron"))
    }

    /// The agent of `scene` that `--agent` picks, with what `--observe` says.
    pub fn agent(&self, scene: &Scene) -> Result<AgentSpec, Failure> {
        let mut agent = scene.agents[self.agent.as_ref().map_or(Ok(0), |name| scene.agent(name))?].clone();
        self.observe.iter().try_for_each(|list| agent.set(&scene.training, "observe", list))?;
        Ok(agent)
    }

    /// The path of the log. `for_scenes` names the command's other flags that a log refuses, and whether each was given.
    pub fn log_path(&self, for_scenes: &[(&str, bool)]) -> Result<&Path, Failure> {
        match [("agent", self.agent.is_some())].iter().chain(for_scenes).find(|flag| flag.1) {
            Some((flag, _)) => {
                Err(Failure::Call(format!("--{flag} is for scenes, and {} is read as a log", self.name)))
            }
            None => Ok(Path::new(&self.name)),
        }
    }

    /// `log` with only the features of `--observe`, and the heading of a report on it.
    pub fn observed(&self, log: Log) -> Result<(Log, String), Failure> {
        let file = disk::input_name(Path::new(&self.name));
        let Some(names) = self.observe.as_deref().map(names) else { return Ok((log, file.into_owned())) };
        Ok((markov::observe_log(&log, &names)?, format!("{file}, observing {}", names.join(", "))))
    }
}
