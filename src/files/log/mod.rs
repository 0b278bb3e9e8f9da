//! Logs as CSV or in workbooks, and the agents that are learned from them.
//!
//! [`Options`] hold what a person says about a file. [`Dialect::propose`] fills in the rest from its opening, and a
//! [`Reader`] then follows that dialect and guesses nothing. What it cannot read is a [`LogError`], whose remedies the
//! command line words as flags and the window shows as controls.

mod account;
pub mod agent;
mod beside;
mod cells;
mod dialect;
mod ends;
mod error;
pub mod example;
pub mod export;
mod features;
mod header;
mod kept;
pub mod names;
mod next_states;
mod options;
pub mod prediction;
mod reader;
pub mod remembered;
mod roles;
mod sorting;
mod spelling;
pub mod table;
mod tidy;
mod times;
mod unused;
mod workbook;
pub mod world;
mod writer;

pub use account::{Account, RowOrder};
pub use cells::Decimal;
pub use dialect::{Dialect, Proposal};
pub use error::{LogError, Remedy};
pub use features::Features;
pub use options::{Binning, DateOrder, LastRow, Lookalikes, Options, Separator, TimeLimit, Totals};
pub use reader::{MAX_ROW_BYTES, MAX_ROWS, PROPOSED_BINS, Reader};
pub use roles::{ByRole, Role};
#[cfg(target_arch = "wasm32")]
pub use workbook::unpack;
pub use workbook::{MAX_WORKBOOK_BYTES, Workbook};
pub use writer::Writer;
