//! The `markov-lab` binary: the command line, which opens the window when it is given no command. On the web, the page's lab.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    markov_lab::cli::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    #[cfg(feature = "gui")]
    markov_lab::web::main();
}
