//! Learning from experience: the Q-table, the algorithms, and the one training loop that they share.

mod algorithms;
mod axis;
mod behaviour;
mod discretised;
mod evaluation;
pub(crate) mod lanes;
mod learner;
mod process;
mod progress;
mod ranking;
pub mod replay;
mod schedule;
mod settings;
mod table;
mod trainer;
mod training;
pub mod ucb;
pub mod update;
mod values;

pub use algorithms::{LearnerState, Queued};
pub use behaviour::{Behaviour, Choice};
pub use discretised::{Cell, Discretised};
pub use evaluation::Evaluation;
pub use learner::{Context, Learner};
pub use process::Process;
pub use progress::{Episode, Progress};
pub use schedule::Schedule;
pub use settings::{Algorithm, Exploration, MAX_EPISODES, MAX_N_STEPS, MAX_STEPS, Overrides, Settings};
pub use table::{Entry, QTable};
pub use trainer::Trainer;
pub use training::{Decision, Step};
pub use update::{Experience, Update};
pub use values::{ActionValues, Tabular, ValueFunction};
