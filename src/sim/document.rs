//! What the window can open, and how large that may be.

use std::path::{Path, PathBuf};

use super::Lab;
use crate::{
    experiment::{Experiment, Run},
    files::{FileError, builtin::Builtin, saved::Saved, work::KeptWork},
    learn::QTable,
};

/// The most agents that the window shows side by side.
pub const MAX_PANES: usize = 8;
/// The most rows that their tables may have in all.
const MAX_ROWS: usize = 1_000_000;

/// A scene to open, with any training and earlier work that comes with it.
#[derive(Clone)]
pub struct Document {
    /// Its name in the scene bar.
    pub slot: String,
    pub(super) path: Option<PathBuf>,
    pub(super) experiment: Experiment,
    pub(super) trained: Vec<(Run, QTable)>,
    /// What was done in it on earlier visits.
    pub(super) work: Option<KeptWork>,
}

impl Document {
    /// An untrained `experiment`, unless it has too many agents for the window.
    pub fn new(slot: &str, experiment: Experiment) -> Result<Self, FileError> {
        check_size(&experiment).map_err(|cause| FileError::new(slot, cause))?;
        Ok(Self::trained(slot, experiment, Vec::new()))
    }

    /// A built-in scene.
    pub fn builtin(builtin: &Builtin) -> Self {
        Self::trained(builtin.name, builtin.experiment(), Vec::new())
    }

    /// An `experiment` that is known to fit the window, with the runs of those of its agents that are `trained`.
    pub fn trained(slot: &str, experiment: Experiment, trained: Vec<(Run, QTable)>) -> Self {
        Self { slot: slot.to_owned(), path: None, experiment, trained, work: None }
    }

    /// The experiment of a link, under the name of its scene.
    pub fn linked(experiment: Experiment) -> Result<Self, FileError> {
        Self::new(&experiment.scene.name.clone(), experiment)
    }

    /// The same document, known to have come from the scene file at `path`.
    #[must_use]
    pub fn read_from(self, path: &Path) -> Self {
        // The path is kept for later visits, which may start in another folder.
        Self { path: Some(std::path::absolute(path).unwrap_or_else(|_| path.to_owned())), ..self }
    }

    /// A scene as it was left on an earlier visit.
    pub fn kept(work: KeptWork) -> Result<Self, FileError> {
        let experiment = Experiment::new(work.scene.clone()).map_err(|fault| FileError::new(&work.slot, fault))?;
        let document = Self::new(&work.slot, experiment)?;
        Ok(Self { path: work.path.clone(), work: Some(work), ..document })
    }

    /// Whether `lab` was opened from this document and still has its scene, so that opening it again would add nothing.
    pub fn is_open_as(&self, lab: &Lab) -> bool {
        let has_same_name = lab.slot.trim_end_matches('′') == self.slot && lab.path == self.path;
        has_same_name && self.trained.is_empty() && self.experiment.scene == *lab.scene()
    }

    /// Whether it holds runs under other seeds than the scene's, which the window does not show.
    pub fn has_other_seeds(&self) -> bool {
        self.trained.iter().any(|(run, _)| run.seed != self.experiment.scene.seed)
    }

    /// Saved agents. Of several seeds, the window shows the first.
    pub fn saved(slot: &str, Saved { experiment, runs }: Saved) -> Result<Self, FileError> {
        Ok(Self { trained: runs, ..Self::new(slot, experiment)? })
    }
}

pub(super) fn check_size(experiment: &Experiment) -> Result<(), String> {
    let (agents, rows) =
        (experiment.agents.len(), experiment.agents.iter().map(|agent| agent.process.rows()).sum::<usize>());
    if agents > MAX_PANES {
        Err(format!("the window shows up to {MAX_PANES} agents, not {agents}. `markov-lab sweep` runs them all"))
    } else if rows > MAX_ROWS {
        Err(format!(
            "the window holds tables of up to {MAX_ROWS} rows in all, not {rows}. `markov-lab train` runs them one by one"
        ))
    } else {
        Ok(())
    }
}
