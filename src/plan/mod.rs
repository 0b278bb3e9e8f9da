//! Answers computed from a world's model.

mod score;

pub use score::{Score, Scoring};
