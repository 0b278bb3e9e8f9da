//! Not built yet.

use super::Opened;

/// Not built yet.
pub fn pick(_: impl FnOnce(Result<Opened, String>) + Send + 'static) {}

/// Not built yet.
pub fn save(_: &str, _: Vec<u8>, _: impl FnOnce(Result<String, String>) + Send + 'static) {}

/// Not built yet.
pub fn page_address() -> Option<String> {
    None
}
