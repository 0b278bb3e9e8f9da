//! The `markov-lab` binary: the command line, which opens the window when it is given no command. On the web, the page's lab.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    markov_lab::cli::main()
}

/// Every instance of the module runs this, and a worker must open no lab.
#[cfg(target_arch = "wasm32")]
fn main() {}

/// Opens the lab on the page. `web/main.js` calls it.
#[cfg(feature = "web")]
#[wasm_bindgen::prelude::wasm_bindgen(js_name = openLab)]
pub fn open_lab() {
    markov_lab::web::open();
}
