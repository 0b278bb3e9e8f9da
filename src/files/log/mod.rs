//! Logs of transitions, and the agents learned from them.
