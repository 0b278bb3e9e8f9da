//! Chooses between X11 and Wayland, and says why a window cannot open.
//!
//! winit takes Wayland whenever the environment names it, and never tries the other. So the only way to choose is to
//! start the program again with another environment.

use std::{env, ffi::OsString, panic, process::Command};

use super::INSTEAD;
use crate::cli::{Failure, output};

const X11: &str = "DISPLAY";
const WAYLAND: &str = "WAYLAND_DISPLAY";
/// Holds the value of [`WAYLAND`] while X11 is tried.
const SECOND_CHOICE: &str = "MARKOV_LAB_WAYLAND_DISPLAY";

/// Starts again under X11 if both displays are there, since winit takes no dropped files under Wayland.
pub fn prefer_x11() {
    if let (Some(_), Some(wayland)) = (variable(X11), variable(WAYLAND)) {
        restart(|command| command.env_remove(WAYLAND).env(SECOND_CHOICE, wayland));
    }
}

/// Bevy panics if it cannot open a window. From now on such a panic leads to Wayland, if that is still to be tried,
/// and otherwise to an error that names the cause.
pub fn explain_failures() {
    let report_as_usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let Some(cause) = cause(panic.payload_as_str().unwrap_or_default()) else { return report_as_usual(panic) };
        if let Some(wayland) = variable(SECOND_CHOICE) {
            output::note(&format!("The window cannot open under X11: {cause}. Trying Wayland."));
            restart(|command| command.env_remove(X11).env_remove(SECOND_CHOICE).env(WAYLAND, wayland));
        }
        Failure::Job(format!("the window cannot open: {cause}.\n{INSTEAD}")).report();
        std::process::exit(1);
    }));
}

/// As for winit, an empty variable is not set.
fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// Replaces this process by the same call, after a `change` to it. It returns only if that cannot be done.
fn restart(change: impl FnOnce(&mut Command) -> &mut Command) {
    let Ok(mut command) = env::current_exe().map(Command::new) else { return };
    change(command.args(env::args_os().skip(1)));
    #[cfg(all(unix, not(target_vendor = "apple")))]
    drop(std::os::unix::process::CommandExt::exec(&mut command));
}

/// What is lacking, if this is the message of a `panic` on the way to a window.
fn cause(panic: &str) -> Option<String> {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| panic.contains(phrase));
    let unloaded = |library: &str| Some(format!("the library {library} is not installed, or cannot be loaded"));
    let unanswered = |kind: &str, name: &str| {
        Some(format!("no {kind} answers at {name}={}", variable(name).unwrap_or_default().display()))
    };
    if says(&["LibraryOpenError", "could not be loaded", "failed to load lib"]) {
        unloaded(first_library(panic)?)
    } else if says(&["NoWaylandLib"]) {
        unloaded("libwayland-client.so.0")
    } else if says(&["XKBNotFound"]) {
        Some("the library libxkbcommon.so.0 or its keyboard layouts (xkb-data) are not installed".to_owned())
    } else if says(&["XOpenDisplayFailed"]) {
        unanswered("X server", X11)
    } else if says(&["NoCompositor"]) {
        unanswered("Wayland compositor", WAYLAND)
    } else if says(&["nor DISPLAY is set"]) {
        Some(format!("there is no display, since neither {X11} nor {WAYLAND} is set"))
    } else if says(&["Unable to find a GPU", "Failed to create wgpu surface"]) {
        let needs = ". It takes the library libvulkan.so.1 and a Vulkan driver. Mesa's will do, even without a GPU";
        Some(format!("there is no GPU with a working driver{}", if cfg!(target_os = "linux") { needs } else { "" }))
    } else {
        panic.strip_prefix("Failed to build event loop: ").map(|detail| format!("the display failed with {detail}"))
    }
}

/// The first name like `libXi.so.6` in a `message` of the system's loader. It may be a library that another one needs.
fn first_library(message: &str) -> Option<&str> {
    let mut words = message.split(|symbol: char| !symbol.is_alphanumeric() && !"._+-".contains(symbol));
    words.find(|word| word.starts_with("lib") && word.contains(".so"))
}
