//! From a scene to runs, and from runs to studies.

mod advice;
mod exact;
mod lesson;
mod optima;
mod run;
mod runner;
mod scene;
mod setup;
mod statistics;
mod study;
mod sweep;
mod undo;

pub use advice::Advice;
pub use exact::Exact;
pub use lesson::{Alternative, ControlId, Lesson, LessonStep, Press, TabId};
pub use optima::Optima;
pub use run::{Point, Run};
pub use runner::{Finished, Job, Keep, RunId, Runner, TableData};
pub use scene::{AgentSpec, MAX_AGENTS, MAX_SEEDS, NamedPolicy, Scene};
pub use setup::{Agent, Experiment};
pub use statistics::Estimate;
pub use study::{Metric, RunResult, Summary};
pub use sweep::Axis;
pub use undo::UndoStack;
