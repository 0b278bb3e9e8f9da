//! The log that is open, and the file that is on its way to replacing it.

use std::{io::Read, sync::Arc};

use bevy::prelude::*;

use super::{
    game::Match,
    q_table::Search,
    work::{self, Contents, Learned, Work},
};
use crate::{
    files::{self, FileError, log::Columns},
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

/// A file that is being read, or that was refused.
pub struct Arrival {
    pub file: Opened,
    pub columns: Columns,
    pub work: Option<Work<Result<Contents, FileError>>>,
    pub fault: Option<FileError>,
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
    pub name: String,
    pub log: Option<Arc<Log>>,
    pub learned: Learned,
    pub method: Method,
    pub passes: u32,
    /// Learning anew, after a setting has changed.
    pub learning: Option<Work<Learned>>,
    /// A file that is being made ready to save.
    pub writing: Option<Work<Written>>,
    pub face: Face,
    pub game: Match,
    pub search: Search,
}

/// Whether `file` is a log or an agent learned from one, and so neither a scene nor a scene's agent.
pub fn is_for_log_tab(file: &Opened) -> bool {
    let opens_as_agent = || {
        let mut opening = Vec::new();
        file.reader().ok()?.0.take(4096).read_to_end(&mut opening).ok()?;
        Some(files::kind(opening.utf8_chunks().next()?.valid()) == files::log::agent::KIND)
    };
    !file.is_ron() || opens_as_agent() == Some(true)
}

impl Arrival {
    pub fn new(file: Opened, columns: Columns) -> Self {
        let (work, fault) =
            work::open(&file, &columns).map_or_else(|fault| (None, Some(fault)), |work| (Some(work), None));
        Self { file, columns, work, fault }
    }
}

impl Desk {
    /// Takes in whatever work has finished, and says whether any is left.
    pub fn poll(&mut self) -> bool {
        if let Some(arrival) = &mut self.arrival {
            match Work::collect(&mut arrival.work) {
                Some(Ok(contents)) => {
                    (self.open, self.arrival) = (Some(OpenLog::new(&arrival.file.name, contents)), None)
                }
                Some(Err(fault)) => arrival.fault = Some(fault),
                None => {}
            }
        }
        if let Some(open) = &mut self.open
            && let Some(learned) = Work::collect(&mut open.learning)
        {
            open.learned = learned;
            open.search.restart();
        }
        self.arrival.as_ref().is_some_and(|arrival| arrival.work.is_some())
            || self.open.as_ref().is_some_and(|open| open.learning.is_some() || open.writing.is_some())
    }
}

impl OpenLog {
    fn new(name: &str, Contents { log, learned }: Contents) -> Self {
        Self {
            name: name.to_owned(),
            log,
            method: learned.agent.method,
            passes: 1,
            learning: None,
            writing: None,
            face: if learned.plays_tic_tac_toe { Face::Board } else { Face::Table },
            game: Match::default(),
            search: Search::default(),
            learned,
        }
    }

    /// Learns the log anew, under the settings as they are now.
    pub fn learn_again(&mut self) {
        self.learning = self.log.clone().map(|log| Work::spawn(work::learning(log, self.method, self.passes)));
    }
}
