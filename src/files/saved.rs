//! Saved agents: a scene, and for each of its runs the table and all that resuming needs.

mod progress;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use self::progress::SavedProgress;
use super::{FileError, notation};
use crate::{
    experiment::{Agent, Experiment, Point, Run, Scene},
    learn::{Algorithm, LearnerState, MAX_EPISODES, MAX_STEPS, Progress, QTable, Trainer},
    mdp::Invalid,
};

/// The largest saved agent.
pub const MAX_BYTES: u64 = 250_000_000;
/// The name that the file opens with.
pub const KIND: &str = "SavedAgent";
const VERSION: u32 = 1;
const HEADING: &str = "// A Markov Lab agent. In a table, -inf marks an action that is not on offer.\n";

/// What a saved agent's file holds.
pub struct Saved {
    /// The scene that the runs were trained in.
    pub experiment: Experiment,
    /// At least one run, each with its table.
    pub runs: Vec<(Run, QTable)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedAgent {
    version: u32,
    scene: Scene,
    runs: Vec<SavedRun>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedRun {
    agent: String,
    seed: u64,
    progress: SavedProgress,
    curve: Vec<Point>,
    actions: Vec<String>,
    table: IndexMap<String, SavedRow>,
    #[serde(default, skip_serializing_if = "LearnerState::is_empty")]
    memory: LearnerState,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedRow {
    q: Vec<f64>,
    visits: Vec<u64>,
}

/// The text of a file, to be called `name`, that holds these `runs` of `experiment`.
pub fn write<'a>(
    name: &str,
    experiment: &Experiment,
    runs: impl Iterator<Item = (&'a Run, &'a QTable)>,
) -> Result<String, FileError> {
    let runs = runs.map(|(run, table)| {
        let actions = 0..table.actions();
        let row = |row: u32| SavedRow {
            q: actions.clone().map(|action| table.get(row, action)).collect(),
            visits: actions.clone().map(|action| table.visits(row, action)).collect(),
        };
        let memory = run.trainer.learner_state();
        SavedRun {
            agent: run.agent.name.to_string(),
            seed: run.seed,
            progress: SavedProgress::new(run.trainer.progress(), memory.next_action),
            curve: run.curve.clone(),
            actions: experiment.world.description.actions.clone(),
            table: (0..table.rows() as u32).map(|index| (run.agent.process.label(index), row(index))).collect(),
            memory,
        }
    });
    let file = SavedAgent { version: VERSION, scene: experiment.scene.clone(), runs: runs.collect() };
    let text = format!("{HEADING}{KIND}{}", notation::write(&file, 4));
    FileError::check_size(name, text.len() as u64, MAX_BYTES).map(|()| text)
}

/// Refuses, before any training, runs whose file could be too large to open again.
pub fn check_room(name: &str, experiment: &Experiment, seeds: u32) -> Result<(), FileError> {
    let actions = experiment.world.description.actions.len() as u64;
    let bytes: u64 = experiment.agents.iter().map(|agent| bytes_of_a_run(agent, actions)).sum();
    if bytes * u64::from(seeds) > MAX_BYTES {
        let cause =
            format!("so many tables could pass the limit of {} MB: save fewer seeds or agents", MAX_BYTES / 1_000_000);
        return Err(FileError::new(name, cause));
    }
    Ok(())
}

/// A generous guess at how much text one run of `agent` comes to.
fn bytes_of_a_run(agent: &Agent, actions: u64) -> u64 {
    let rows = agent.process.rows() as u64;
    let labels = (0..rows).step_by(1 + rows as usize / 64).map(|row| agent.process.label(row as u32).len() as u64);
    let remembered = match agent.settings.algorithm {
        Algorithm::DoubleQ | Algorithm::Reinforce | Algorithm::ActorCritic => 50,
        Algorithm::DynaQ | Algorithm::PrioritisedSweeping => 300,
        _ => 0,
    };
    let row = 40 + labels.max().unwrap_or(0) + actions * (32 + remembered);
    rows * row + 300 * u64::from(agent.settings.curve_points) + 1500
}

/// Reads the `text` of the saved agent called `name`.
pub fn read(name: &str, text: &str) -> Result<Saved, FileError> {
    FileError::check_size(name, text.len() as u64, MAX_BYTES)?;
    if format!("{HEADING}{KIND}").starts_with(text.trim()) {
        return Err(FileError::new(name, "the file holds no agent: it is empty, or was cut off"));
    }
    if notation::kind(text) != KIND {
        return Err(FileError::new(
            name,
            "this is not an agent that was trained in a scene: `markov-lab train SCENE --save FILE` makes one",
        ));
    }
    notation::check_version(name, text, VERSION)?;
    let file: SavedAgent = notation::read(name, text)?;
    let restore = || {
        let experiment = Experiment::new(super::scene::migrated(file.scene.completed()))?;
        Invalid::unless(!file.runs.is_empty(), "runs", || "the file holds no run".to_owned())?;
        let runs = file.runs.into_iter().map(|run| {
            let (label, seed, agent) = (run.agent.clone(), run.seed.to_string(), experiment.scene.agent(&run.agent));
            agent
                .and_then(|agent| run.restore(&experiment.agents[agent]))
                .map_err(|fault| fault.within(&seed).within_text(&label).within("runs"))
        });
        Ok(Saved { runs: runs.collect::<Result<_, _>>()?, experiment })
    };
    restore().map_err(|fault: Invalid| notation::locate(name, text, &fault))
}

impl SavedRun {
    fn restore(self, agent: &Agent) -> Result<(Run, QTable), Invalid> {
        let table = self.table(agent).map_err(|fault| fault.within("table"))?;
        let (progress, next_action) = self.progress.into_parts();
        let Progress { episodes, steps, episode, .. } = progress;
        let possible = agent.process.holds(episode.situation)
            && next_action
                .is_none_or(|choice| agent.process.legal(episode.situation.observation).contains(choice.action))
            && episodes <= MAX_EPISODES
            && steps <= episodes * u64::from(MAX_STEPS)
            && episode.steps < MAX_STEPS
            && episode.hits <= episode.steps;
        Invalid::unless(possible, "progress", || "this progress cannot have come from this scene".to_owned())?;
        let ordered = self.curve.is_sorted_by(|a, b| a.episode < b.episode)
            && self.curve.iter().all(|point| point.episode <= episodes);
        Invalid::unless(ordered, "curve", || "the curve's episodes must rise, up to those of the progress".to_owned())?;
        Invalid::unless(self.memory.fits(&table), "memory", || "this memory does not belong to this table".to_owned())?;
        let trainer =
            Trainer::resume(&agent.process, agent.settings, progress, LearnerState { next_action, ..self.memory });
        Ok((Run::resume(agent, self.seed, trainer, self.curve), table))
    }

    fn table(&self, agent: &Agent) -> Result<QTable, Invalid> {
        let mut table = agent.table();
        if self.table.len() != table.rows() {
            let cause =
                format!("the table has {} rows, but this agent has {} in this world", self.table.len(), table.rows());
            return Err(Invalid::new(cause));
        }
        // Older files call a world's only state `any`.
        let has_one_state = agent.process.finite().is_some_and(|it| it.world.description.only_state().is_some());
        for row in 0..table.rows() as u32 {
            let label = agent.process.label(row);
            let fault = |cause: String| Invalid::new(cause).within_text(&label);
            let by_place = || self.table.get_index(row as usize).filter(|_| has_one_state).map(|saved| saved.1);
            let saved = self.table.get(&label).or_else(by_place);
            let saved =
                saved.ok_or_else(|| fault(format!("row `{label}` is missing, so the table is from another world")))?;
            if saved.q.len() != table.actions() || saved.visits.len() != table.actions() {
                return Err(fault(format!("row `{label}` must have {} values and as many visits", table.actions())));
            }
            for action in table.legal(row).iter() {
                if saved.q[action].is_nan() || saved.q[action].abs() > QTable::MAX_VALUE {
                    return Err(fault(format!("row `{label}` has a value that is not a finite number")));
                }
                table.set(row, action, saved.q[action]);
                table.visit(row, action, saved.visits[action]);
            }
        }
        Ok(table)
    }
}
