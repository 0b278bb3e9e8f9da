//! A made-up log to try things on: machines that wear faster under a high load, and are serviced by habit.

use std::fmt::Write;

use super::{LastRow, Options, Role};
use crate::mdp::Streams;

/// The name of its file.
pub const NAME: &str = "example-machines.csv";
/// The column that its state lacks at first.
pub const MISSING: &str = "Load";

const MACHINES: usize = 800;
const WEEKS: usize = 20;
/// For each degree of wear: a week's profit, and how often the habit is to service the machine.
const WEAR: [(f64, f64); 4] = [(100.0, 0.05), (85.0, 0.1), (45.0, 0.25), (-60.0, 0.6)];
const SERVICE: f64 = -120.0;
/// Each load, with the chance that a week under it adds wear.
const LOADS: [(&str, f64); 2] = [("low", 0.1), ("high", 0.5)];

/// The log, as CSV. It is the same every time.
pub fn text() -> String {
    let (mut stream, mut text) = (Streams::Planning.of(0), "Machine,Week,Site,Load,Wear,Did,Profit\n".to_owned());
    let mut unit = || stream.draw().unit();
    for machine in 1..=MACHINES {
        let (site, (load, wearing)) = (["north", "south", "west"][machine % 3], LOADS[usize::from(unit() < 0.4)]);
        let mut wear = 0;
        for week in 1..=WEEKS {
            let (did, profit) = if unit() < WEAR[wear].1 { ("service", SERVICE) } else { ("run", WEAR[wear].0) };
            let profit = profit + 25.0 * (unit() - unit());
            let _infallible = writeln!(text, "M{machine:03},{week},{site},{load},{wear},{did},{profit:.0}");
            wear = if did == "service" { 0 } else { (wear + usize::from(unit() < wearing)).min(WEAR.len() - 1) };
        }
    }
    text
}

/// How it is read at first, with the wear alone as the state.
pub fn options() -> Options {
    let mut options = Options { last_row: Some(LastRow::Cut), ..Options::default() };
    for (role, name) in
        [(Role::State, "Wear"), (Role::Action, "Did"), (Role::Reward, "Profit"), (Role::Episode, "Machine")]
    {
        options.columns[role] = Some(vec![name.to_owned()]);
    }
    options
}
