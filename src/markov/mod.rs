//! The Markov check.
