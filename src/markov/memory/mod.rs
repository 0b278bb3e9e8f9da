//! What is the least that an agent must remember? The answer is a [`crate::mdp::Memory`], from a model or from a log.

mod model;

pub use model::{Smallest, smallest};
