//! The store on a page. The browser's side is `web/storage.js`.

use wasm_bindgen::prelude::*;

use crate::files::{FileError, store::Store};

#[wasm_bindgen(raw_module = "./host.js", js_namespace = ["host", "storage"])]
extern "C" {
    #[wasm_bindgen(catch)]
    fn keys() -> Result<Vec<String>, js_sys::Error>;
    #[wasm_bindgen(catch)]
    fn read(key: &str) -> Result<Option<String>, js_sys::Error>;
    #[wasm_bindgen(catch)]
    fn write(key: &str, text: &str) -> Result<(), js_sys::Error>;
    #[wasm_bindgen(catch)]
    fn remove(key: &str) -> Result<(), js_sys::Error>;
}

/// The browser's `localStorage`.
#[derive(Clone)]
pub struct LocalStorage;

impl Store for LocalStorage {
    fn keys(&self) -> Result<Vec<String>, FileError> {
        keys().map_err(fault)
    }

    fn read(&self, key: &str) -> Result<Option<String>, FileError> {
        read(key).map_err(fault)
    }

    fn write(&self, key: &str, text: &str) -> Result<(), FileError> {
        write(key, text).map_err(fault)
    }

    fn remove(&self, key: &str) -> Result<(), FileError> {
        remove(key).map_err(fault)
    }
}

fn fault(error: js_sys::Error) -> FileError {
    let cause = if error.name() == "QuotaExceededError" { "it is full" } else { "this page may not use it" };
    FileError::new("the browser's storage", cause)
}
