//! Reading and learning a log, without stalling a frame.

use std::{borrow::Cow, io::Read, sync::Arc};

use super::policy_grid::PolicyGrid;
use crate::{
    experiment::Advice,
    files::{
        FileError,
        log::{Account, Dialect, LogError, Options, Reader, Workbook, agent},
        saved,
    },
    learn::replay::{Change, Coverage, Log, LogAgent, Method, Replay},
    mdp::Memory,
    render::Scale,
    task::{Meter, Task},
    ui::Opened,
};

/// About the work of reading 10,000 rows, or of replaying 50,000.
const SLICE: usize = 1_000_000;

/// An agent, and all that the page shows of it that takes long to find.
pub struct Learned {
    pub agent: Arc<LogAgent>,
    /// That of the last pass. A saved agent has none.
    pub change: Option<Change>,
    pub advice: Advice,
    pub grid: Option<PolicyGrid>,
    pub coverage: Coverage,
    /// Which recommendations rest on an unknown future.
    pub unknown_future: Option<String>,
    /// The states, in the order of an export.
    pub states: Vec<u32>,
    pub scale: Scale,
    pub plays_tic_tac_toe: bool,
}

/// What a file held.
pub struct Contents {
    /// Nothing, if it was a saved agent.
    pub rows: Option<Rows>,
    pub learned: Learned,
}

/// A log, and how it was read.
pub struct Rows {
    pub log: Arc<Log>,
    /// The same without the rows that were cut short, as the Markov check takes it.
    pub whole: Arc<Log>,
    pub dialect: Dialect,
    pub account: Account,
}

impl Rows {
    fn take(reader: &mut Reader) -> Self {
        let log = Arc::new(std::mem::take(&mut reader.log));
        let mut whole = log.clone();
        if reader.account().cut > 0 {
            Arc::make_mut(&mut whole).keep_testable_rows();
        }
        Self { log, whole, dialect: reader.dialect().clone(), account: reader.account().clone() }
    }
}

impl Learned {
    fn new(agent: LogAgent, change: Option<Change>, advice: Advice) -> Self {
        let states = agent.sorted_states();
        let values = states.iter().flat_map(|&state| agent.logged(state)).map(|entry| entry.value.abs());
        let bound = values.fold(f64::MIN_POSITIVE, f64::max);
        Self {
            change,
            advice,
            grid: PolicyGrid::of(&agent),
            coverage: agent.coverage(),
            unknown_future: agent.unknown_future(),
            scale: Scale { low: -bound, high: bound },
            plays_tic_tac_toe: agent.plays_tic_tac_toe(),
            states,
            agent: Arc::new(agent),
        }
    }
}

/// Learns `log`, with any `memory` in its state. The answer is an agent, or why there is none.
pub fn learning(
    mut log: Arc<Log>,
    method: Method,
    passes: u32,
    memory: Option<Memory>,
) -> Task<Result<Learned, String>> {
    Task::new(move |meter| async move {
        if let Some(memory) = memory {
            Arc::make_mut(&mut log).remember(&memory).map_err(|fault| fault.cause)?;
            meter.spend(20 * log.rows.len()).await;
        }
        learn(log, method, passes, &meter, 0.0).await
    })
}

/// The progress bar has already come to `share`.
async fn learn(mut log: Arc<Log>, method: Method, passes: u32, meter: &Meter, share: f32) -> Result<Learned, String> {
    if method.frames > 1 || method.alpha.is_some() {
        Arc::make_mut(&mut log).prepare(method).map_err(|fault| fault.cause)?;
    }
    let mut replay = Replay::new(method, passes);
    while !replay.advance(&log, 50_000) {
        meter.report(share + (1.0 - share) * replay.progress(&log) as f32);
        meter.spend(SLICE).await;
    }
    replay.failure().map_or(Ok(()), Err)?;
    let (change, mut agent) = (replay.changes().last().copied(), replay.into_agent(log.without_rows()));
    let advice = Advice::of(Cow::Borrowed(&*log), &mut agent, false, meter).await;
    Ok(Learned::new(agent, change, advice))
}

/// Whether `file` is a workbook, which must be [unpacked](unpack) before it is read.
pub fn is_workbook(file: &Opened) -> bool {
    let mut start = Vec::new();
    file.reader().is_ok_and(|(source, _)| source.take(16).read_to_end(&mut start).is_ok())
        && Workbook::opens_with(&start)
}

/// Finds the sheets of a workbook.
pub fn unpack(file: Opened) -> Task<Result<Workbook, LogError>> {
    Task::new(|_| async move { Workbook::read(&file.name, file.reader()?.0) })
}

/// Reads a saved agent, or reads a log and learns it as `markov-lab learn` would.
pub fn open(
    file: &Opened,
    workbook: Option<&Workbook>,
    options: &Options,
) -> Result<Task<Result<Contents, LogError>>, LogError> {
    /// About how much of the time goes on reading.
    const READING: f32 = 0.8;
    if file.is_ron() {
        let file = file.clone();
        return Ok(Task::new(|_| async move {
            let agent = agent::read(&file.name, &file.text(saved::MAX_BYTES)?)?;
            Ok(Contents { rows: None, learned: Learned::new(agent, None, Advice::Resumed) })
        }));
    }
    let ((source, size), name) = (file.reader()?, file.name.clone());
    let mut reader = match workbook {
        Some(workbook) => Reader::of_workbook(workbook, options, Log::default())?,
        None => Reader::new(&file.name, source, options, Log::default())?,
    };
    Ok(Task::new(move |meter| async move {
        while !reader.advance(10_000)? {
            meter.report(READING * (reader.bytes() as f32 / size.max(1) as f32).min(1.0));
            meter.spend(SLICE).await;
        }
        reader.check_states_recur()?;
        let rows = Rows::take(&mut reader);
        let learned = learn(rows.log.clone(), Method::default(), 1, &meter, READING).await;
        Ok(Contents { rows: Some(rows), learned: learned.map_err(|cause| FileError::new(&name, cause))? })
    }))
}
