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
    HeldOut, LEVEL, LogReport, LoggedHistory, LoggedOffender, LoggedStep, LoggedWitness, MAX_LOG_STATES, MemoryReport,
    QuickCheck, RECORDED_ROWS, USUAL_LOG_STATES, WhichMemory, check_log, check_recorded, confounders, find_memory,
    log_features, observe_log, report_memory,
};
pub use verdict::{Affects, Aspect, Frames, Possibility, Verdict};
