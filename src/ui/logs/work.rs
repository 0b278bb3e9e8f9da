//! Reading and learning a log, without stalling a frame.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use crate::{
    files::{
        FileError,
        log::{Account, Dialect, LogError, Options, Reader, agent},
        saved,
    },
    learn::replay::{Change, Coverage, Log, LogAgent, Method, Replay},
    render::Scale,
    sim::Background,
    ui::Opened,
};

/// An agent, and all that the page shows of it that takes long to find.
pub struct Learned {
    pub agent: Arc<LogAgent>,
    /// That of the last pass. A saved agent has none.
    pub change: Option<Change>,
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
            Arc::make_mut(&mut whole).drop_cut_rows();
        }
        Self { log, whole, dialect: reader.dialect().clone(), account: reader.account().clone() }
    }
}

/// Work under way, and how far it has come.
pub struct Work<T> {
    background: Background<T>,
    share: Arc<AtomicU32>,
}

impl<T: Send + 'static> Work<T> {
    /// Calls `slice` until it gives a result. It is handed the share that is done, to bring up to date.
    pub fn spawn(mut slice: impl FnMut(&mut f32) -> Option<T> + Send + 'static) -> Self {
        let (share, mut done) = (Arc::new(AtomicU32::new(0)), 0.0);
        let reported = share.clone();
        let background = Background::spawn(move || {
            let result = slice(&mut done);
            reported.store(done.to_bits(), Relaxed);
            result
        });
        Self { background, share }
    }

    pub fn share(&self) -> f32 {
        f32::from_bits(self.share.load(Relaxed))
    }

    /// The result of the work in `slot`, which is then empty.
    pub fn collect(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_mut()?.background.poll()?;
        *slot = None;
        Some(result)
    }
}

impl Learned {
    fn new(agent: LogAgent, change: Option<Change>) -> Self {
        let states = agent.sorted_states();
        let values = states.iter().flat_map(|&state| agent.logged(state)).map(|entry| entry.value.abs());
        let bound = values.fold(f64::MIN_POSITIVE, f64::max);
        Self {
            change,
            coverage: agent.coverage(),
            unknown_future: agent.unknown_future(),
            scale: Scale { low: -bound, high: bound },
            plays_tic_tac_toe: agent.plays_tic_tac_toe(),
            states,
            agent: Arc::new(agent),
        }
    }
}

/// The slices of learning `log`, which end with an agent or with why there is none.
pub fn learning(
    mut log: Arc<Log>,
    method: Method,
    passes: u32,
) -> impl FnMut(&mut f32) -> Option<Result<Learned, String>> + Send {
    let (mut replay, mut needs_preparing) =
        (Some(Replay::new(method, passes)), method.frames > 1 || method.alpha.is_some());
    move |share| {
        if std::mem::take(&mut needs_preparing)
            && let Err(fault) = Arc::make_mut(&mut log).prepare(method)
        {
            return Some(Err(fault.cause));
        }
        *share = replay.as_ref()?.progress(&log) as f32;
        let replay = replay.take_if(|replay| replay.advance(&log, 50_000))?;
        let (failure, change) = (replay.failure(), replay.changes().last().copied());
        Some(failure.map_or_else(|| Ok(Learned::new(replay.into_agent(log.without_rows()), change)), Err))
    }
}

/// Reads a saved agent, or reads a log and learns it as `markov-lab learn` would.
pub fn open(file: &Opened, options: &Options) -> Result<Work<Result<Contents, LogError>>, LogError> {
    /// About how much of the time goes on reading.
    const READING: f32 = 0.8;
    if file.is_ron() {
        let file = file.clone();
        return Ok(Work::spawn(move |_| {
            let agent = file.text(saved::MAX_BYTES).and_then(|text| agent::read(&file.name, &text));
            Some(agent.map(|agent| Contents { rows: None, learned: Learned::new(agent, None) }).map_err(Into::into))
        }));
    }
    let (source, size) = file.reader()?;
    let name = file.name.clone();
    let (mut reader, mut passes) = (Reader::new(&file.name, source, options, Log::default())?, None);
    Ok(Work::spawn(move |share| {
        let Some((rows, slice)) = &mut passes else {
            *share = READING * reader.bytes() as f32 / size.max(1) as f32;
            match reader.advance(10_000) {
                Err(error) => return Some(Err(error)),
                Ok(false) => {}
                Ok(true) => {
                    let rows = Rows::take(&mut reader);
                    let slice = learning(rows.log.clone(), Method::default(), 1);
                    passes = Some((Some(rows), slice));
                }
            }
            return None;
        };
        let learned = slice(share);
        *share = READING + (1.0 - READING) * *share;
        let learned = learned?.map_err(|cause| FileError::new(&name, cause).into());
        Some(learned.map(|learned| Contents { rows: rows.take(), learned }))
    }))
}
