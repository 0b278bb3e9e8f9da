//! Logs: reading them, learning from them, recording them, and tic-tac-toe.
#![allow(clippy::unwrap_used)]

mod advice;
mod bins;
mod caution;
mod commands;
mod ends;
mod exports;
mod forms;
mod gain;
mod incomplete;
mod labels;
mod learning;
mod memory;
mod published;
mod refusals;
mod saving;
#[cfg(feature = "gui")]
#[allow(dead_code, reason = "the interface's own tests use the rest")]
#[path = "../interface/screen.rs"]
mod screen;
mod sequences;
mod tables;
mod tic_tac_toe;
mod times;
mod totals;
mod unknown_futures;
#[cfg(feature = "gui")]
mod window;
mod workbooks;
mod worlds;

use std::io::Cursor;

use markov_lab::{
    files::log::{LastRow, LogError, Options, Reader, Role},
    learn::replay::{Log, LogAgent, Method, Replay},
};

fn read_with(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Log, LogError> {
    Reader::new("log.csv", Cursor::new(bytes.into()), options, Log::default())?.finish()
}

fn read(bytes: impl Into<Vec<u8>>) -> Result<Log, LogError> {
    read_with(bytes, &Options::default())
}

/// Options that name these `columns`.
fn naming(columns: &[(Role, &str)]) -> Options {
    let mut options = Options::default();
    columns.iter().for_each(|&(role, name)| options.columns[role] = Some(vec![name.to_owned()]));
    options
}

fn chained(last_row: LastRow) -> Options {
    Options { last_row: Some(last_row), ..Options::default() }
}

/// Each row's state, action, reward and next state.
fn rows(log: &Log) -> Vec<(&str, &str, f64, &str)> {
    let state = |number: u32| log.states.get(number);
    log.rows.iter().map(|row| (state(row.state), log.actions.get(row.action), row.reward, state(row.next))).collect()
}

fn learn(log: &Log, method: Method, passes: u32) -> LogAgent {
    let (mut replay, mut log) = (Replay::new(method, passes), log.clone());
    log.prepare(method).unwrap();
    assert!(replay.advance(&log, usize::MAX));
    assert_eq!(replay.failure(), None);
    replay.into_agent(log)
}

/// Each state with its best action and that action's value, to six decimals.
fn policy(agent: &LogAgent) -> Vec<(&str, &str, f64)> {
    let of = |state: u32| {
        let best = agent.best(state).unwrap();
        (agent.states.get(state), agent.actions.get(best.action), (best.value * 1e6).round() / 1e6)
    };
    agent.sorted_states().into_iter().map(of).collect()
}

/// What the default method learns from `text`.
fn averaged(text: impl Into<Vec<u8>>, options: &Options) -> LogAgent {
    learn(&read_with(text, options).unwrap(), Method::default(), 1)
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
