//! Logs as CSV, and the agents that are learned from them.
//!
//! [`Options`] hold what a person says about a file. [`Dialect::propose`] fills in the rest from its opening, and a
//! [`Reader`] then follows that dialect and guesses nothing. What it cannot read is a [`LogError`], whose remedies the
//! command line words as flags and the window shows as controls.

mod account;
pub mod agent;
mod cells;
mod dialect;
mod ends;
mod error;
pub mod export;
mod header;
pub mod names;
mod next_states;
mod options;
mod reader;
mod roles;
mod sorting;
mod spelling;
mod tidy;
mod times;
mod unused;
mod writer;

pub use account::{Account, RowOrder};
pub use cells::Decimal;
pub use dialect::{Dialect, Proposal};
pub use error::{LogError, Remedy};
pub use options::{DateOrder, LastRow, Lookalikes, Options, Separator, TimeLimit, Totals};
pub use reader::{MAX_ROW_BYTES, MAX_ROWS, Reader};
pub use roles::{ByRole, Role};
pub use writer::Writer;
