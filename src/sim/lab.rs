//! The experiment on stage, and its Q-tables.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;

use super::History;
use crate::{
    experiment::{Experiment, Run, Scene},
    files::{FileError, builtin::Builtin, saved::Saved, work::Work},
    learn::QTable,
};

/// The most agents that the window shows side by side.
pub const MAX_PANES: usize = 8;
/// The most rows that their tables may have in all.
const MAX_ROWS: usize = 1_000_000;

/// A table for each agent of the [`Lab`], in the scene's order.
#[derive(Resource, Clone, Debug, Default, Deref, DerefMut)]
pub struct QTables(pub Vec<QTable>);

/// Something to put on stage.
#[derive(Clone)]
pub struct Document {
    /// Its name in the scene bar.
    pub slot: String,
    path: Option<PathBuf>,
    experiment: Experiment,
    trained: Vec<(Run, QTable)>,
    /// What was done in it on earlier visits.
    work: Option<Work>,
}

/// The experiment on stage.
#[derive(Resource)]
pub struct Lab {
    /// Its name in the scene bar.
    pub slot: String,
    /// The scene file that it came from.
    pub path: Option<PathBuf>,
    /// The scene, compiled.
    pub experiment: Experiment,
    /// The scene as it was opened.
    pub original: Scene,
    /// The scene as it was last opened or saved.
    pub stored: Scene,
    /// Each agent's run.
    pub runs: Vec<Run>,
    /// Each agent's latest steps.
    pub histories: Vec<History>,
    /// Changes whenever the experiment does, so anything derived from it can tell that it is stale.
    pub generation: u64,
    /// How many steps have been taken of each lesson, by its question: painting a map gives a scene another lesson.
    steps_taken: BTreeMap<String, usize>,
}

impl Document {
    /// An untrained `experiment`, unless it has too many agents for the window.
    pub fn new(slot: &str, experiment: Experiment) -> Result<Self, FileError> {
        check_size(&experiment).map_err(|cause| FileError::new(slot, cause))?;
        Ok(Self { slot: slot.to_owned(), path: None, experiment, trained: Vec::new(), work: None })
    }

    /// A built-in scene.
    pub fn builtin(builtin: &Builtin) -> Self {
        Self {
            slot: builtin.name.to_owned(),
            path: None,
            experiment: builtin.experiment(),
            trained: Vec::new(),
            work: None,
        }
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
    pub fn kept(work: Work) -> Result<Self, FileError> {
        let experiment = Experiment::new(work.scene.clone()).map_err(|fault| FileError::new(&work.slot, fault))?;
        let document = Self::new(&work.slot, experiment)?;
        Ok(Self { path: work.path.clone(), work: Some(work), ..document })
    }

    /// Whether `lab` was opened from this document and still has its scene, so that opening it again would add nothing.
    pub fn is_open_as(&self, lab: &Lab) -> bool {
        let is_namesake = lab.slot.trim_end_matches('′') == self.slot && lab.path == self.path;
        is_namesake && self.trained.is_empty() && self.experiment.scene == *lab.scene()
    }

    /// Whether it holds runs under other seeds than the one that goes on stage.
    pub fn has_other_seeds(&self) -> bool {
        self.trained.iter().any(|(run, _)| run.seed != self.experiment.scene.seed)
    }

    /// Saved agents. Of several seeds, the first goes on stage.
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

impl Lab {
    pub(super) fn open(Document { slot, path, experiment, trained, work }: Document) -> (Self, QTables) {
        let (original, is_saved, steps_taken) = match work {
            Some(work) => (work.original, work.is_saved, work.steps_taken),
            None => (experiment.scene.clone(), true, BTreeMap::new()),
        };
        let stored = if is_saved { &experiment.scene } else { &original }.clone();
        let (runs, histories) = default();
        let mut lab = Self { slot, path, experiment, original, stored, runs, histories, generation: 0, steps_taken };
        let tables = lab.seat(trained.into_iter().map(|(run, table)| (run, table, History::default())).collect());
        (lab, tables)
    }

    /// The scene.
    pub fn scene(&self) -> &Scene {
        &self.experiment.scene
    }

    /// Whether every agent has spent its budget.
    pub fn is_trained(&self) -> bool {
        self.runs.iter().all(Run::is_finished)
    }

    /// Whether any agent's score is still being worked out, which goes on even while training is paused.
    pub fn is_scoring(&self) -> bool {
        self.runs.iter().any(|run| !run.has_reached(run.episodes()))
    }

    /// Whether no agent has taken a step.
    pub fn is_untouched(&self) -> bool {
        self.runs.iter().all(|run| run.episodes() == 0 && run.trainer.progress().episode.steps == 0)
    }

    /// Whether the scene was edited since it was last opened or saved.
    pub fn is_unsaved(&self) -> bool {
        *self.scene() != self.stored
    }

    /// How many steps of the scene's lesson have been taken.
    pub fn steps_taken(&self) -> usize {
        let lesson = &self.scene().lesson;
        self.steps_taken.get(&lesson.question).map_or(0, |&taken| taken.min(lesson.steps.len()))
    }

    /// Notes that so many steps of the scene's lesson have been `taken`.
    pub fn set_steps_taken(&mut self, taken: usize) {
        self.steps_taken.insert(self.scene().lesson.question.clone(), taken);
        self.steps_taken.retain(|_, taken| *taken > 0);
    }

    /// The edits and lesson progress, if there are any.
    pub fn work(&self) -> Option<Work> {
        (*self.scene() != self.original || !self.steps_taken.is_empty()).then(|| Work {
            slot: self.slot.clone(),
            path: self.path.clone(),
            original: self.original.clone(),
            scene: self.scene().clone(),
            is_saved: !self.is_unsaved(),
            steps_taken: self.steps_taken.clone(),
        })
    }

    /// Whether nothing at all was done since it was opened.
    pub(super) fn is_as_opened(&self) -> bool {
        self.work().is_none() && self.is_untouched()
    }

    /// Forgets all training.
    pub(super) fn reset(&mut self) -> QTables {
        self.seat(Vec::new())
    }

    /// Goes over to an edited `experiment`. Agents that the edit left alone keep their training.
    pub(super) fn replace(&mut self, experiment: Experiment, tables: QTables) -> QTables {
        self.experiment = experiment;
        let earlier = self.runs.drain(..).zip(tables.0).zip(self.histories.drain(..));
        let earlier = earlier.map(|((run, table), history)| (run, table, history)).collect();
        self.seat(earlier)
    }

    /// Gives each agent the first of the `earlier` runs that could be its own, or else a new one.
    fn seat(&mut self, mut earlier: Vec<(Run, QTable, History)>) -> QTables {
        let (mut tables, seed) = (QTables::default(), self.experiment.scene.seed);
        (self.runs, self.histories) = default();
        for agent in &self.experiment.agents {
            let own = |run: &Run| {
                Arc::ptr_eq(&run.agent.process, &agent.process)
                    && (run.agent.settings, run.seed) == (agent.settings, seed)
            };
            let (mut run, table, history) = match earlier.iter().position(|(run, ..)| own(run)) {
                Some(index) => earlier.remove(index),
                None => {
                    let (run, table) = Run::new(agent, seed);
                    (run, table, History::default())
                }
            };
            run.agent = agent.clone();
            self.runs.push(run);
            self.histories.push(history);
            tables.push(table);
        }
        tables
    }
}
