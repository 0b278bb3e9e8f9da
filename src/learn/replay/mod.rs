//! Logs of transitions: holding them, recording them, and learning from them.

mod agent;
mod averages;
mod bins;
mod caution;
mod coding;
mod folds;
mod gain;
mod greedy;
mod iteration;
mod log;
mod loops;
mod model;
mod occupancy;
mod order;
mod passes;
mod recorder;
mod remembering;
mod sparse;
mod tic_tac_toe;

pub use agent::{Actions, Coverage, Entry, FEW_ROWS, LogAgent, Method, Unknown, natural_order};
pub use averages::Outcomes;
pub use bins::{Bins, MAX_BINS};
pub use coding::{Coding, Column};
pub use gain::{Evaluation, Unsupported, evaluate};
pub use log::{Labels, Log, MAX_LABELS, Row, UnusedColumn};
pub use passes::{Change, MAX_PASSES, Replay};
pub use recorder::Recorder;
pub use remembering::BEFORE_MEMORY;
pub use tic_tac_toe::{Appraisal, by_playing};
