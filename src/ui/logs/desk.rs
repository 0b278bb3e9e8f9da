//! The log that is open, and the file that is on its way to replacing it.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    game::Match,
    q_table::Search,
    work::{self, Contents, Learned, Work},
};
use crate::{
    files::{
        self, FileError,
        log::{Account, Columns},
    },
    learn::replay::{Log, Method},
    ui::Opened,
};

/// Everything behind the Log tab.
#[derive(Resource, Default)]
pub struct Desk {
    pub open: Option<OpenLog>,
    /// Until it has been read, what is open stays.
    pub arrival: Option<Arrival>,
}

/// A file that is being read, or whose columns are being chosen.
pub struct Arrival {
    pub file: Opened,
    /// The names in its header.
    pub headings: Vec<String>,
    pub columns: Columns,
    pub work: Option<Work<Result<Contents, FileError>>>,
    pub fault: Option<FileError>,
    /// The method and passes to go on with, if the file is open already.
    settings: Option<(Method, u32)>,
}

/// The name and bytes of a file to save.
type Written = Result<(String, Vec<u8>), FileError>;

/// What the main part of the page shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Face {
    Board,
    Table,
    Check,
}

/// A log or saved agent that is on show.
pub struct OpenLog {
    /// The file, and how it was read.
    pub source: Arrival,
    pub log: Option<Arc<Log>>,
    pub account: Account,
    pub learned: Learned,
    pub method: Method,
    pub passes: u32,
    /// Learning anew, after a setting has changed.
    pub learning: Option<Work<Result<Learned, String>>>,
    /// Why the settings give no agent. The one from before them stays on show.
    pub failure: Option<String>,
    /// Whether the agent is to be saved as soon as it is learned.
    pub awaits_saving: bool,
    /// A file that is being made ready to save.
    pub writing: Option<Work<Written>>,
    pub face: Face,
    pub game: Match,
    pub search: Search,
}

impl Arrival {
    /// Begins to read `file`, whose columns may have their usual names.
    pub fn new(file: Opened) -> Self {
        let source = file.reader().ok().filter(|_| !file.is_ron());
        let headings = source.map(|source| files::log::headings(source.0)).unwrap_or_default();
        let mut arrival = Self { file, headings, columns: default(), work: None, fault: None, settings: None };
        arrival.read();
        arrival.columns = Columns::among(&arrival.headings);
        arrival
    }

    /// Begins to read the file under the columns as they are now.
    pub fn read(&mut self) {
        (self.work, self.fault) =
            work::open(&self.file, &self.columns).map_or_else(|fault| (None, Some(fault)), |work| (Some(work), None));
    }
}

impl Desk {
    /// Takes in whatever work has finished, and says whether any is left.
    pub fn poll(&mut self) -> bool {
        if let Some(arrival) = &mut self.arrival {
            match Work::collect(&mut arrival.work) {
                Some(Ok(contents)) => self.open = self.arrival.take().map(|source| OpenLog::new(source, contents)),
                Some(Err(fault)) => arrival.fault = Some(fault),
                None => {}
            }
        }
        if let Some(open) = &mut self.open
            && let Some(learned) = Work::collect(&mut open.learning)
        {
            open.failure = learned.map(|learned| open.learned = learned).err();
            open.search.restart();
        }
        let is_busy = |open: &OpenLog| {
            open.learning.is_some() || open.writing.is_some() || (open.awaits_saving && self.arrival.is_none())
        };
        self.arrival.as_ref().is_some_and(|arrival| arrival.work.is_some()) || self.open.as_ref().is_some_and(is_busy)
    }
}

impl OpenLog {
    fn new(source: Arrival, Contents { log, account, learned }: Contents) -> Self {
        let (method, passes) = source.settings.unwrap_or((learned.agent.method, 1));
        let mut open = Self {
            source,
            log,
            account,
            method,
            passes,
            learning: None,
            failure: None,
            awaits_saving: false,
            writing: None,
            face: if learned.plays_tic_tac_toe { Face::Board } else { Face::Table },
            game: Match::default(),
            search: Search::default(),
            learned,
        };
        // A file is first learned by default, so that settings which fail on it can still be changed.
        if method != open.learned.agent.method {
            open.learn_again();
        }
        open
    }

    /// The same file and settings, with its columns to be chosen again.
    pub fn again(&self) -> Arrival {
        let Arrival { file, headings, columns, .. } = &self.source;
        let (file, headings, columns) = (file.clone(), headings.clone(), columns.clone());
        Arrival { file, headings, columns, work: None, fault: None, settings: Some((self.method, self.passes)) }
    }

    /// Learns the log anew, under the settings as they are now.
    pub fn learn_again(&mut self) {
        self.learning = self.log.clone().map(|log| Work::spawn(work::learning(log, self.method, self.passes)));
    }
}
