//! What goes in and out: scene files, saved agents, links, exports, and the work that is kept between visits.

pub mod automaton;
pub mod builtin;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod channel;
pub mod chart;
pub mod course;
#[cfg(not(target_arch = "wasm32"))]
pub mod disk;
mod error;
pub mod export;
pub mod link;
pub mod log;
pub mod memory;
mod notation;
pub mod policy;
pub mod pomdp;
pub mod saved;
pub mod scene;
pub mod spreadsheet;
pub mod store;
pub mod study;
pub mod text;
#[cfg(not(target_arch = "wasm32"))]
pub mod value_chart;
pub mod work;

pub use error::FileError;
pub use notation::kind;
