//! Logs: reading them, learning from them, recording them, and tic-tac-toe.
#![allow(clippy::unwrap_used)]

mod commands;
mod forms;
mod learning;
mod published;
mod refusals;
mod saving;
#[cfg(feature = "gui")]
#[allow(dead_code, reason = "the interface's own tests use the rest")]
#[path = "../interface/screen.rs"]
mod screen;
mod sequences;
mod tic_tac_toe;
mod totals;
#[cfg(feature = "gui")]
mod window;

use std::io::Cursor;

use markov_lab::{
    files::{
        FileError,
        log::{Columns, Reader},
    },
    learn::replay::{Log, LogAgent, Method, Replay},
};

fn read_with(bytes: impl Into<Vec<u8>>, columns: &Columns) -> Result<Log, FileError> {
    Reader::new("log.csv", Cursor::new(bytes.into()), columns, Log::default())?.finish()
}

fn read(bytes: impl Into<Vec<u8>>) -> Result<Log, FileError> {
    read_with(bytes, &Columns::default())
}

/// Each row's state, action, reward and next state.
fn rows(log: &Log) -> Vec<(&str, &str, f64, &str)> {
    let state = |number: u32| log.states.get(number);
    log.rows.iter().map(|row| (state(row.state), log.actions.get(row.action), row.reward, state(row.next))).collect()
}

fn learn(log: &Log, method: Method, passes: u32) -> LogAgent {
    let mut replay = Replay::new(method, passes);
    assert!(replay.advance(log, usize::MAX));
    replay.into_agent(log.states.clone(), &log.actions)
}

/// Each state, action, value and count that `agent` offers.
fn entries(agent: &LogAgent) -> Vec<(&str, &str, f64, u64)> {
    let of = |state: u32| {
        let offered = agent.offered(state).into_iter();
        offered.map(move |it| (agent.states.get(state), agent.actions.get(it.action), it.value, it.count))
    };
    agent.sorted_states().into_iter().flat_map(of).collect()
}

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases: 128, rng_seed, failure_persistence: None, ..Default::default() }
}
