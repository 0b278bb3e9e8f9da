//! `markov-lab predict`

use super::failure::Failure;

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> Result<(), Failure> {
    Err(Failure::Job("this command is not built yet".to_owned()))
}
