//! Logs as CSV, and the agents that are learned from them.

mod account;
pub mod agent;
mod cells;
mod columns;
pub mod export;
mod layout;
pub mod names;
mod reader;
mod sequel;
mod tidy;
mod writer;

pub use account::Account;
pub use cells::Decimal;
pub use columns::{Columns, LastRow};
pub use layout::headings;
pub use reader::{MAX_ROW_BYTES, MAX_ROWS, Reader};
pub use writer::Writer;
