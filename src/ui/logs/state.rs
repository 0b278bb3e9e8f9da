//! The log that is open, and the file that is on its way to replacing it.

use super::{
    game::Match,
    q_table::Search,
    work::{self, Contents, Learned, Rows},
};
use crate::{
    experiment::Advice,
    files::{
        FileError,
        log::{Binning, Dialect, LogError, Options, PROPOSED_BINS, Proposal, Remedy, Workbook},
    },
    learn::replay::{Method, UnusedColumn},
    markov::MemoryReport,
    mdp::Memory,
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
    /// The file as it was last unpacked, if it is a workbook.
    pub workbook: Option<Workbook>,
    unpacking: Option<Background<Result<Workbook, LogError>>>,
    work: Option<Background<Result<Contents, LogError>>>,
    /// Why the last reading failed.
    pub fault: Option<LogError>,
    /// The method and passes to go on with, if the file is open already.
    settings: Option<(Method, u32)>,
}

/// The name and bytes of a file to save.
type Written = Result<(String, Vec<u8>), FileError>;

/// What is to become of the open log.
pub enum LogAction {
    /// Its columns are chosen again.
    Columns,
    /// It is read again with these columns in its state.
    Add(Vec<UnusedColumn>),
    /// It is read again as if it lacked these.
    Ignore(Vec<UnusedColumn>),
    Close,
}

/// What the main part of the page shows.
#[derive(Clone, Copy, PartialEq)]
pub enum LogView {
    Board,
    Advice,
    Table,
    Check,
    Memory,
}

/// A log or saved agent that is on show.
pub struct OpenLog {
    /// The file, and how it was read.
    pub source: Import,
    pub rows: Option<Rows>,
    pub learned: Learned,
    pub method: Method,
    pub passes: u32,
    /// The memory that is learned with, and the search for one.
    pub memory: Option<Memory>,
    pub finding: Option<Background<Result<MemoryReport, String>>>,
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
    /// Begins to read `file`, under these `options`.
    pub fn new(file: Opened, options: Options) -> Self {
        let mut import = Self {
            file,
            options,
            proposal: None,
            workbook: None,
            unpacking: None,
            work: None,
            fault: None,
            settings: None,
        };
        import.propose();
        import.read();
        import
    }

    /// Finds out how the file would be read under the options as they are now.
    pub fn propose(&mut self) {
        let proposal = match (&self.workbook, self.file.reader()) {
            (Some(workbook), _) => workbook.propose(&self.options),
            (None, Ok((source, _))) if !self.file.is_ron() && !work::is_workbook(&self.file) => {
                Dialect::propose(&self.file.name, source, &self.options)
            }
            (None, _) => return,
        };
        match proposal {
            Ok(proposal) => self.proposal = Some(proposal),
            // The form stays, so that the choice can be taken back.
            Err(fault) => self.proposal.iter_mut().for_each(|proposal| proposal.fault = Some(fault.clone())),
        }
    }

    /// Begins to read the file under the options as they are now.
    pub fn read(&mut self) {
        // A workbook is unpacked each time, since the person may have mended it after a fault.
        if work::is_workbook(&self.file) {
            self.unpacking = Some(Background::spawn(work::unpack(self.file.clone())));
        } else {
            self.read_rows();
        }
    }

    /// How much of the reading is done, while it is under way.
    pub fn progress(&self) -> Option<f32> {
        self.work.as_ref().map(Background::share).or(self.unpacking.as_ref().map(|_| 0.0))
    }

    fn read_rows(&mut self) {
        (self.work, self.fault) = work::open(&self.file, self.workbook.as_ref(), &self.options)
            .map_or_else(|fault| (None, Some(fault)), |work| (Some(Background::spawn(work)), None));
        // A fault in the columns is the proposal's to tell, since it goes away as they are chosen.
        self.fault.take_if(|_| self.proposal.as_ref().is_some_and(|proposal| proposal.fault.is_some()));
    }
}

impl LogTab {
    pub fn carry_out(&mut self, action: LogAction) {
        let Some(open) = &self.open else { return };
        let mut import = open.again();
        match (action, &open.rows) {
            (LogAction::Close, _) => return self.open = None,
            (LogAction::Add(columns), Some(rows)) => import.options.add_to_state(&rows.dialect, &columns),
            (LogAction::Ignore(columns), _) => import.options.ignored.extend(columns.into_iter().map(|it| it.name)),
            _ => return self.import = Some(import),
        }
        import.propose();
        import.read();
        self.import = Some(import);
    }

    /// Takes in whatever work has finished, and says whether any is left.
    pub fn poll(&mut self) -> bool {
        if let Some(import) = &mut self.import {
            match Background::collect(&mut import.unpacking) {
                Some(Ok(workbook)) => {
                    import.workbook = Some(workbook);
                    import.propose();
                    import.read_rows();
                }
                Some(Err(fault)) => import.fault = Some(fault),
                None => {}
            }
            match Background::collect(&mut import.work) {
                Some(Ok(contents)) => self.open = self.import.take().map(|source| OpenLog::new(source, contents)),
                Some(Err(fault)) => {
                    // The form then shows the proposed bins, so that one click takes them.
                    let proposed = fault.columns.iter().map(|name| (name.clone(), Binning::Count(PROPOSED_BINS)));
                    import.options.bins.extend(proposed.filter(|_| fault.remedies.contains(&Remedy::Bins)));
                    import.fault = Some(fault);
                }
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
        self.import.as_ref().is_some_and(|import| import.progress().is_some())
            || self.open.as_ref().is_some_and(is_busy)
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
            memory: None,
            finding: None,
            learning: None,
            failure: None,
            awaits_saving: false,
            writing: None,
            view: match learned.advice {
                _ if learned.plays_tic_tac_toe => LogView::Board,
                Advice::Compared(_) | Advice::Confounded(_) | Advice::NotMarkov => LogView::Advice,
                _ => LogView::Table,
            },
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
    fn again(&self) -> Import {
        let Import { file, options, proposal, workbook, .. } = &self.source;
        let (file, options, proposal) = (file.clone(), options.clone(), proposal.clone());
        let (workbook, settings) = (workbook.clone(), Some((self.method, self.passes)));
        Import { file, options, proposal, workbook, unpacking: None, work: None, fault: None, settings }
    }

    /// The file's name without its ending.
    pub fn stem(&self) -> &str {
        let file = &self.source.file.name;
        file.rsplit_once('.').map_or(file, |parts| parts.0)
    }

    /// Learns the log anew with this `memory`, which takes the place of any stack of frames.
    pub fn remember(&mut self, memory: Option<Memory>) {
        (self.memory, self.method.frames) = (memory, 1);
        self.learn_again();
    }

    /// Learns the log anew, under the settings as they are now.
    pub fn learn_again(&mut self) {
        self.memory.take_if(|_| self.method.frames > 1);
        self.learning = self.rows.as_ref().map(|rows| {
            Background::spawn(work::learning(rows.log.clone(), self.method, self.passes, self.memory.clone()))
        });
    }
}

/// What the column at `place` goes by: its name, or its position if that is empty or shared.
pub fn column_name(dialect: &Dialect, place: usize) -> String {
    let name = &dialect.names[place];
    let is_unique = !name.is_empty() && dialect.names.iter().filter(|other| *other == name).count() == 1;
    if is_unique { name.clone() } else { (place + 1).to_string() }
}
