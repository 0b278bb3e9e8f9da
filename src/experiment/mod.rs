//! From a scene to runs, and from runs to studies.

mod exact;
mod history;
mod lesson;
mod run;
mod scene;
mod setup;
mod statistics;
mod study;
mod sweep;

pub use exact::Exact;
pub use history::History;
pub use lesson::{Alternative, ControlId, Lesson, LessonStep, Press, TabId};
pub use run::{Point, Run};
pub use scene::{AgentSpec, MAX_AGENTS, MAX_SEEDS, NamedPolicy, Scene};
pub use setup::{Agent, Experiment};
pub use statistics::Estimate;
pub use study::{Metric, RunResult, Summary};
pub use sweep::Axis;
