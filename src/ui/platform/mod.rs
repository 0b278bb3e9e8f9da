//! What differs between a desktop and a web page: the engine, choosing files, saving them, the clipboard, and where links lead.

mod dialogs;
#[cfg(not(target_arch = "wasm32"))]
mod native;
mod opened;
#[cfg(not(target_arch = "wasm32"))]
mod screen_reader;
#[cfg(target_arch = "wasm32")]
mod web;

pub use dialogs::{Answer, Dialogs};
#[cfg(not(target_arch = "wasm32"))]
pub use native::*;
pub use opened::{Contents, Opened};
#[cfg(target_arch = "wasm32")]
pub use web::*;
