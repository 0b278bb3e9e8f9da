//! Learning from experience: the Q-table, the update rules and the one training loop that they share.

mod algorithms;
mod behaviour;
mod evaluation;
mod lanes;
mod process;
mod progress;
pub mod replay;
mod schedule;
mod settings;
mod table;
mod trainer;
pub mod update;

pub use algorithms::Memory;
pub use behaviour::{Behaviour, Choice};
pub use evaluation::Evaluation;
pub use lanes::Lane;
pub use process::Process;
pub use progress::{Episode, Progress};
pub use schedule::Schedule;
pub use settings::{Algorithm, Exploration, MAX_EPISODES, MAX_STEPS, Overrides, Settings};
pub use table::QTable;
pub use trainer::{Decision, Step, Trainer};
pub use update::{Experience, Update};
