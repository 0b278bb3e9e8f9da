//! The web export's second WebAssembly module, which unpacks a workbook for the lab. `web/workbook.js` loads it.

/// The sheets of the workbook in `bytes`, as text that the lab reads.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn unpack(bytes: Vec<u8>) -> Vec<u8> {
    markov_lab::files::log::unpack(bytes)
}

fn main() {}
