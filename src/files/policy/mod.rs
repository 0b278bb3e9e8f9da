//! Policies and Q-tables in files: as people write them, and as the lab exports or saves them.
//!
//! `docs/prediction.md` lists the forms.

mod array;
mod q_table;
mod state_space;
mod table;
mod tree;

pub use self::q_table::ForeignTable;
use self::state_space::StateSpace;
use super::{
    FileError,
    log::names,
    text::{with_line_feeds, without_mark},
};
use crate::{
    experiment::{Experiment, NamedStates},
    learn::{Process, replay::LogAgent},
    mdp::Observer,
    plan::{ActionDistribution, Policy},
};

/// The largest file that holds only a policy.
pub const MAX_BYTES: u64 = 100_000_000;

/// A policy, and the states that it is a policy of.
pub struct Given {
    /// The world's states or, if the policy depends on more than the state, each with what the agent remembers.
    pub states: NamedStates,
    /// The policy.
    pub policy: Policy,
    /// Whether it depends only on the world's state.
    pub is_by_state: bool,
}

/// What a file says, before its names are looked up.
enum Written {
    Named(Vec<Entry>, Meaning),
    /// States by their place in an exported array. Either an action's number for each, or a number for each action.
    /// Its shape comes first.
    Array(Vec<u64>, Vec<f64>),
}

/// One action in one state.
struct Entry {
    /// Its line, in a file that has lines to point to.
    line: Option<usize>,
    state: String,
    action: String,
    /// With none, the state's actions that are listed are equally likely.
    number: Option<f64>,
}

/// What the numbers of a file are.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Probabilities,
    /// Q-values, whose greedy policy is meant.
    Values,
}

/// What is wrong, and on which line.
struct Fault(Option<usize>, String);

impl Fault {
    fn in_file(self, name: &str) -> FileError {
        FileError { place: self.0.map(|line| (line, 1)), ..FileError::new(name, self.1) }
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self(None, cause)
    }
}

/// Reads the `bytes` of the file called `name` as a policy for the finite world of `experiment`.
///
/// Its states may be the world's, or the observations of any of the scene's agents.
pub fn read(name: &str, bytes: &[u8], experiment: &Experiment) -> Result<Given, FileError> {
    FileError::check_size(name, bytes.len() as u64, MAX_BYTES)?;
    let description = &experiment.world.description;
    let given = written(bytes, |text| table::read(text, description)).and_then(|written| {
        let whole = Process::new(&experiment.world, Observer::whole(description), None).map_err(|it| it.cause)?;
        let processes = [&whole].into_iter().chain(experiment.agents.iter().map(|agent| &*agent.process));
        let observed = processes.filter_map(|process| StateSpace::observed(&experiment.world, process));
        match written {
            Written::Array(shape, numbers) => array::policy(&shape, &numbers, observed),
            Written::Named(entries, meaning) => {
                let listed = NamedStates::listed(&experiment.world).map_err(|it| it.cause)?.map(StateSpace::listed);
                let space = StateSpace::best_for(&entries, listed.into_iter().chain(observed));
                space.ok_or_else(|| "this world has no states to name".to_owned())?.read(&entries, meaning)
            }
        }
    });
    given.map_err(|fault| fault.in_file(name))
}

/// What the `bytes` of an array or of JSON say, or else what `read_table` makes of their text.
fn written(bytes: &[u8], read_table: impl Fn(&str) -> Result<Written, Fault>) -> Result<Written, Fault> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let cause = match (bytes, text.map(without_mark)) {
        _ if bytes.starts_with(array::MAGIC) => {
            let (shape, numbers) = array::read(bytes)?;
            return Ok(Written::Array(shape, numbers));
        }
        (_, Some(text)) if text.trim_start().starts_with(['{', '[']) => return tree::read(text),
        (_, Some(text)) => return read_table(&with_line_feeds(text)),
        ([b'P', b'K', ..], _) => {
            "this is an archive, such as an .npz file or a workbook: save the table with `np.save`, or as CSV"
        }
        ([0x80, ..], _) => "this is a pickle, which only Python can read: save the table with `np.save`, or as CSV",
        _ => "this is not UTF-8 text: save it as “CSV UTF-8”",
    };
    Err(Fault::from(cause.to_owned()))
}

/// The `policy` of an agent that was trained with the observations of `trained`, for one that has those of `process` in
/// the world of `experiment`. The two worlds need only have the same names.
pub fn of_trained(
    name: &str,
    trained: &Process,
    policy: impl Fn(u32) -> ActionDistribution,
    experiment: &Experiment,
    process: &Process,
) -> Result<Given, FileError> {
    let actions = &trained.description().actions;
    let entries = (0..trained.rows() as u32).flat_map(|row| {
        let taken = match policy(row) {
            ActionDistribution::Certain(action) => vec![(action, 1.0)],
            ActionDistribution::Mixed(taken) => taken,
        };
        taken.into_iter().map(move |(action, share)| Entry {
            line: None,
            state: trained.label(row),
            action: actions[action].clone(),
            number: Some(share),
        })
    });
    let space = StateSpace::observed(&experiment.world, process).filter(|_| trained.finite().is_some());
    let given = space.ok_or_else(|| Fault::from("it was trained in a continuous world".to_owned()));
    given.and_then(|space| space.read(&Vec::from_iter(entries), Meaning::Probabilities)).map_err(|Fault(_, cause)| {
        FileError::new(name, format!("this agent does not fit `{}`: {cause}", experiment.scene.name))
    })
}

/// The policy of an `agent` that was learned from a log of the first agent of `experiment`. As when it is scored, it
/// takes the first action on offer in a state that it does not know.
pub fn of_learned(name: &str, agent: &LogAgent, experiment: &Experiment) -> Result<Given, FileError> {
    let process = &*experiment.agents[0].process;
    let (table, known) = names::table(agent, process);
    if known == 0 {
        let (scene, state) = (&experiment.scene.name, process.label(0));
        return Err(FileError::new(
            name,
            format!("this agent knows nothing of `{scene}`, whose states read like `{state}`"),
        ));
    }
    of_trained(name, process, |row| table.greedy(row, &process.description().tie_order).into(), experiment, process)
}
