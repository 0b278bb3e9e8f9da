//! The log that is open, and the file that is on its way to replacing it.

use bevy::prelude::*;

use super::{
    game::Match,
    q_table::Search,
    work::{self, Contents, Learned, Rows},
};
use crate::{
    files::{
        FileError,
        log::{Dialect, LogError, Options, Proposal},
    },
    learn::replay::Method,
    sim::Background,
    ui::Opened,
};

/// Everything behind the Log tab.
#[derive(Default)]
pub struct LogTab {
    pub open: Option<OpenLog>,
    /// Until it has been read, what is open stays.
    pub import: Option<Import>,
}

/// A file that is being read, or whose columns are being chosen.
pub struct Import {
    pub file: Opened,
    /// What the person has chosen.
    pub options: Options,
    /// How the file would be read under those choices, if it is a table of text.
    pub proposal: Option<Proposal>,
    pub work: Option<Background<Result<Contents, LogError>>>,
    /// Why the last reading failed.
    pub fault: Option<LogError>,
    /// The method and passes to go on with, if the file is open already.
    settings: Option<(Method, u32)>,
}

/// The name and bytes of a file to save.
type Written = Result<(String, Vec<u8>), FileError>;

/// What the main part of the page shows.
#[derive(Clone, Copy, PartialEq)]
pub enum LogView {
    Board,
    Table,
    Check,
}

/// A log or saved agent that is on show.
pub struct OpenLog {
    /// The file, and how it was read.
    pub source: Import,
    pub rows: Option<Rows>,
    pub learned: Learned,
    pub method: Method,
    pub passes: u32,
    /// Learning anew, after a setting has changed.
    pub learning: Option<Background<Result<Learned, String>>>,
    /// Why the settings give no agent. The one from before them stays on show.
    pub failure: Option<String>,
    /// Whether the agent is to be saved as soon as it is learned.
    pub awaits_saving: bool,
    /// A file that is being made ready to save.
    pub writing: Option<Background<Written>>,
    pub view: LogView,
    pub game: Match,
    pub search: Search,
}

impl Import {
    /// Begins to read `file`, whose columns may have their usual names.
    pub fn new(file: Opened) -> Self {
        let mut import = Self { file, options: default(), proposal: None, work: None, fault: None, settings: None };
        import.propose();
        import.read();
        import
    }

    /// Finds out how the file would be read under the options as they are now.
    pub fn propose(&mut self) {
        let Some((source, _)) = self.file.reader().ok().filter(|_| !self.file.is_ron()) else { return };
        match Dialect::propose(&self.file.name, source, &self.options) {
            Ok(proposal) => self.proposal = Some(proposal),
            // The form stays, so that the choice can be taken back.
            Err(fault) => self.proposal.iter_mut().for_each(|proposal| proposal.fault = Some(fault.clone())),
        }
    }

    /// Begins to read the file under the options as they are now.
    pub fn read(&mut self) {
        (self.work, self.fault) = work::open(&self.file, &self.options)
            .map_or_else(|fault| (None, Some(fault)), |work| (Some(Background::spawn(work)), None));
        // A fault in the columns is the proposal's to tell, since it goes away as they are chosen.
        self.fault.take_if(|_| self.proposal.as_ref().is_some_and(|proposal| proposal.fault.is_some()));
    }
}

impl LogTab {
    /// Takes in whatever work has finished, and says whether any is left.
    pub fn poll(&mut self) -> bool {
        if let Some(import) = &mut self.import {
            match Background::collect(&mut import.work) {
                Some(Ok(contents)) => self.open = self.import.take().map(|source| OpenLog::new(source, contents)),
                Some(Err(fault)) => import.fault = Some(fault),
                None => {}
            }
        }
        if let Some(open) = &mut self.open
            && let Some(learned) = Background::collect(&mut open.learning)
        {
            open.failure = learned.map(|learned| open.learned = learned).err();
            open.search.restart();
        }
        let is_busy = |open: &OpenLog| {
            open.learning.is_some() || open.writing.is_some() || (open.awaits_saving && self.import.is_none())
        };
        self.import.as_ref().is_some_and(|import| import.work.is_some()) || self.open.as_ref().is_some_and(is_busy)
    }
}

impl OpenLog {
    fn new(source: Import, Contents { rows, learned }: Contents) -> Self {
        let (method, passes) = source.settings.unwrap_or((learned.agent.method, 1));
        let mut open = Self {
            source,
            rows,
            method,
            passes,
            learning: None,
            failure: None,
            awaits_saving: false,
            writing: None,
            view: if learned.plays_tic_tac_toe { LogView::Board } else { LogView::Table },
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
    pub fn again(&self) -> Import {
        let Import { file, options, proposal, .. } = &self.source;
        let (file, options, proposal) = (file.clone(), options.clone(), proposal.clone());
        Import { file, options, proposal, work: None, fault: None, settings: Some((self.method, self.passes)) }
    }

    /// Learns the log anew, under the settings as they are now.
    pub fn learn_again(&mut self) {
        self.learning = self
            .rows
            .as_ref()
            .map(|rows| Background::spawn(work::learning(rows.log.clone(), self.method, self.passes)));
    }
}
