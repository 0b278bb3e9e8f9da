//! Learning from a log of transitions.
