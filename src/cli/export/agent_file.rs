//! A saved agent of either kind, and the flags that pick one run from it.

use std::path::Path;

use crate::{
    cli::{failure::Failure, output},
    experiment::Run,
    files::{
        self, FileError, disk, log,
        saved::{self, Saved},
    },
    learn::{QTable, replay::LogAgent},
};

/// What `train --save` or `learn --save` wrote.
pub enum AgentFile {
    Trained(Box<Saved>),
    Learned(Box<LogAgent>),
}

impl AgentFile {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let name = disk::input_name(path);
        Self::of(&name, &disk::read_bytes(path, saved::MAX_BYTES)?)?.ok_or_else(|| Self::refusal(&name))
    }

    /// The agent in the `bytes` of the file called `name`, unless that is another kind of file.
    pub fn of(name: &str, bytes: &[u8]) -> Result<Option<Self>, FileError> {
        let lossy = String::from_utf8_lossy(bytes);
        let kind = files::kind(&lossy);
        if ![log::agent::KIND, saved::KIND].contains(&kind) {
            return Ok(None);
        }
        let text = files::text::decode(name, bytes)?;
        Ok(Some(match kind {
            saved::KIND => Self::Trained(Box::new(saved::read(name, text)?)),
            _ => Self::Learned(Box::new(log::agent::read(name, text)?)),
        }))
    }

    /// Refuses a `--scene` for an agent that has its own.
    pub fn check_scene(&self, scene: Option<&str>) -> Result<(), Failure> {
        if matches!(self, Self::Trained(_)) && scene.is_some() {
            return Err(Failure::Call("this agent's file holds its own scene: leave out --scene".to_owned()));
        }
        Ok(())
    }

    /// What is wrong with another kind of file.
    pub fn refusal(name: &str) -> FileError {
        let cause = "this is not a saved agent: `markov-lab train SCENE --save FILE` or `markov-lab learn LOG --save FILE` \
                     makes one";
        FileError::new(name, cause)
    }
}

/// Which run of a file that holds several.
#[derive(clap::Args, Default)]
pub struct RunFlags {
    /// Which agent, if the file holds several [default: the first]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Which seed, if the file holds several [default: the first]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl RunFlags {
    /// The run that was asked for.
    pub fn of<'a>(&self, saved: &'a Saved) -> Result<&'a (Run, QTable), Failure> {
        let agent = self.agent.as_ref().map(|name| saved.experiment.scene.agent(name)).transpose()?;
        let wanted = saved.runs.iter().find(|(run, _)| {
            agent.is_none_or(|index| saved.experiment.agents[index].name == run.agent.name)
                && self.seed.is_none_or(|seed| seed == run.seed)
        });
        let found = wanted.ok_or_else(|| Failure::Call("the file holds no run of that agent and seed".to_owned()))?;
        if saved.runs.len() > 1 && self.agent.is_none() && self.seed.is_none() {
            output::note(&format!(
                "The file holds {} runs, and this is `{}`, seed {}: --agent and --seed pick another",
                saved.runs.len(),
                found.0.agent.name,
                found.0.seed
            ));
        }
        Ok(found)
    }

    /// Whether either flag was given.
    pub fn is_given(&self) -> bool {
        self.agent.is_some() || self.seed.is_some()
    }

    /// Refuses the flags, for an agent that was learned from a log.
    pub fn check_unused(&self) -> Result<(), Failure> {
        if !self.is_given() {
            return Ok(());
        }
        Err(Failure::Call("an agent from a log has no name or seed: leave out --agent and --seed".to_owned()))
    }
}
