//! The kinds of file that commands write, and how to tell each from a user's own file.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use super::recorded;
use crate::files::{
    self, export, log, saved, scene, study,
    text::{valid_prefix, without_mark},
};

/// How much of a file is read to tell its kind.
const OPENING: u64 = 65_536;

/// A kind of file that a command writes. It is recognised by the file's contents, never by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Agents that were trained in a scene.
    TrainedAgent,
    /// An agent that was learned from a log.
    LearnedAgent,
    /// A memory.
    Memory,
    /// A memory as SVG or DOT.
    MemoryDrawing,
    /// A chart of value against memory states.
    ValueChart,
    /// A log that was recorded in a scene.
    RecordedLog,
    /// Someone's log with the state of a memory beside each row.
    RememberedLog,
    /// A Q-table as CSV.
    Table,
    /// Someone's table with a recommendation beside each row.
    Recommendations,
    /// A Q-table as a NumPy array.
    Array,
    /// A study's final scores.
    StudyRuns,
    /// A study's curves.
    StudyCurves,
    /// A study's chart.
    StudyChart,
    /// The scene that repeats a study.
    StudyScene,
}

impl Kind {
    /// Whether the file at `path` is of this kind.
    pub fn matches(self, path: &Path) -> io::Result<bool> {
        let mut opening = Vec::new();
        File::open(path)?.take(OPENING).read_to_end(&mut opening)?;
        let text = valid_prefix(&opening);
        let header = without_mark(text).split('\n').next().unwrap_or_default();
        Ok(match self {
            Self::TrainedAgent => files::kind(text) == saved::KIND,
            Self::LearnedAgent => files::kind(text) == log::agent::KIND,
            Self::Memory => files::kind(text) == files::memory::KIND,
            Self::MemoryDrawing => files::automaton::is_drawing(text),
            Self::ValueChart => text.starts_with(r#"<svg width="800" "#) && text.contains(files::value_chart::AXIS),
            Self::RecordedLog => recorded::is_recorded(File::open(path)?)?,
            Self::RememberedLog => log::remembered::is_opening(text),
            Self::Table => log::export::is_table(text) || header == export::VALUE_COLUMNS.join(","),
            Self::Recommendations => log::table::is_header(header),
            Self::Array => export::is_array(&opening),
            Self::StudyRuns => study::is_runs_header(header),
            Self::StudyCurves => study::is_curves_header(header),
            Self::StudyChart => {
                text.starts_with(r#"<svg width="960" "#)
                    && ["Episodes of training", "Averaged over all episodes"].iter().any(|words| text.contains(words))
            }
            // The window saves scenes in the same layout, so a scene counts as a study's only if the study's table is
            // beside it.
            Self::StudyScene => {
                let runs = path.with_file_name(study::RUNS_FILE);
                runs.is_file() && Self::StudyRuns.matches(&runs)? && is_generated_scene(path)
            }
        })
    }

    /// Why a file of another kind is not replaced by one of this.
    pub fn mismatch(self) -> &'static str {
        match self {
            Self::TrainedAgent => "this file exists, and is not an agent that `train` saved",
            Self::LearnedAgent => "this file exists, and is not an agent that `learn` saved",
            Self::Memory => "this file exists, and is not a memory that `memory` saved",
            Self::MemoryDrawing => "this file exists, and is not a drawing that `memory` wrote",
            Self::ValueChart => "this file exists, and is not a chart that `memory` wrote",
            Self::RecordedLog => "this file exists, and is not a log that `record` wrote",
            Self::RememberedLog => "this file exists, and is not a log that `memory` wrote",
            Self::Table => "this file exists, and is not a table that `export` wrote",
            Self::Recommendations => "this file exists, and is not a table that `predict` wrote",
            Self::Array => "this file exists, and is not an array that `export` wrote",
            Self::StudyRuns | Self::StudyCurves | Self::StudyChart | Self::StudyScene => {
                "this file exists, and is not part of an earlier study"
            }
        }
    }
}

/// Whether the file at `path` is a scene with no comments or layout of someone's own.
fn is_generated_scene(path: &Path) -> bool {
    super::read(path, scene::MAX_BYTES).is_ok_and(|text| scene::is_generated(&text))
}
