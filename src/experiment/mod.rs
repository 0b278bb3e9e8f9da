//! From a scene to runs, and from runs to studies.

mod across;
mod advice;
mod counts;
mod exact;
mod lesson;
mod metric;
mod optima;
mod policy;
mod prediction;
pub mod questions;
mod run;
mod runner;
mod scene;
mod setup;
mod statistics;
mod study;
mod sweep;
mod undo;

pub use across::Across;
pub use advice::Advice;
pub use counts::{CountedAction, Counter};
pub use exact::Exact;
pub use lesson::{Alternative, ControlId, Figure, Lesson, LessonStep, Plot, Press, Reading, TabId};
pub use metric::{Band, Metric};
pub use optima::Optima;
pub use policy::{NamedPolicy, NamedStates, resolve};
pub use prediction::Prediction;
pub use run::{Point, Run};
pub use runner::{Finished, Job, Keep, RunId, Runner, TableData};
pub use scene::{AgentSpec, MAX_AGENTS, MAX_SEEDS, MemorySpec, Scene};
pub use setup::{Agent, Experiment};
pub use statistics::Estimate;
pub use study::{RunResult, Summary};
pub use sweep::Axis;
pub use undo::UndoStack;
