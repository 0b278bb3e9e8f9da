//! `markov-lab [SCENE]`, which opens the window.

use super::failure::Failure;

pub fn run(_: Option<&str>) -> Result<(), Failure> {
    Err(Failure::Job("this build has no window. `markov-lab --help` lists the commands".to_owned()))
}
