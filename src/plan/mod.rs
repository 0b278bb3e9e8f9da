//! Answers computed from a world's model.
//!
//! For the Bellman equations as a textbook applies them, one sweep at a time, read [`Sweeps`]. For their answer as
//! fast as it can be had, use [`Solver`].

pub mod belief;
mod effort;
mod elimination;
mod ending;
mod horizon;
mod krylov;
mod modified;
mod policy;
mod sampling;
mod score;
mod search;
mod solver;
mod sweeps;
mod unsolved;
mod values;

pub use effort::Effort;
pub(crate) use elimination::Elimination;
pub use horizon::Optimum;
pub use policy::{ActionDistribution, Policy, reached};
pub use sampling::Sampling;
pub use score::{Score, Scoring};
pub use search::{Backup, Edge, Leaf, Node, Search, SearchSettings};
pub use solver::Solver;
pub use sweeps::{Method, Sweeps};
pub use unsolved::Unsolved;
pub use values::Values;
