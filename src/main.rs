//! The `markov-lab` binary: the command line, which opens the window when it is given no command.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    markov_lab::cli::main()
}
