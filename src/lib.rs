//! Markov Lab: a laboratory for tabular reinforcement learning.
//!
//! Each module imports only from those listed before it in `docs/architecture.md`. To find the Q-learning formula,
//! go to `src/learn/algorithms/q_learning.rs`; for the loop around it, `src/learn/training.rs`.

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod experiment;
pub mod files;
pub mod learn;
pub mod markov;
pub mod mdp;
pub mod plan;
#[cfg(feature = "python")]
mod python;
#[cfg(any(feature = "gui", feature = "web"))]
pub mod render;
pub mod sim;
pub mod task;
#[cfg(any(feature = "gui", feature = "web"))]
pub mod ui;
#[cfg(feature = "web")]
pub mod web;
pub mod words;
pub mod worlds;
