//! Is a state Markov? An exact check for finite worlds, a statistical one for logs, and what it costs if not.

mod best;
mod exact;
mod logged;
pub mod memory;
mod verdict;
mod wording;

pub use best::{Best, Controller, Controllers, Objective, Reaction, best_controllers, best_policy, best_stochastic};
pub use exact::{History, Move, Offender, Repairs, Report, Witness, check};
pub use logged::{
    LEVEL, LogReport, LoggedHistory, LoggedOffender, LoggedStep, LoggedWitness, RECORDED_ROWS, check_log,
    check_recorded, confounders, log_features, observe_log,
};
pub use verdict::{Affects, Aspect, Frames, Possibility, Verdict};
