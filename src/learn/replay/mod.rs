//! Logs of transitions: holding them, recording them, and learning from them.

mod log;
mod recorder;

pub use log::{Labels, Log, Row};
pub use recorder::Recorder;
