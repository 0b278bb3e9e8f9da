//! The file of an agent that was learned from a log.

use std::io::Read;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{
    files::{FileError, notation, saved::MAX_BYTES, text::valid_prefix},
    learn::{
        QTable,
        replay::{Coding, Entry, Labels, LogAgent, Method, Outcomes, Unknown},
    },
    mdp::{Invalid, MAX_REWARD, Memory},
};

/// The name that the file opens with.
pub const KIND: &str = "LogAgent";
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "LogAgent", deny_unknown_fields)]
struct File<Text: Eq + std::hash::Hash> {
    version: u32,
    method: Method,
    table: IndexMap<Text, IndexMap<Text, (f64, u64)>>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    outcomes: Vec<Listed<Text>>,
    /// Version 1 has neither of these, since it took every state that was never acted in for an end.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    unknown_states: Vec<Text>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    resting_on_unknown: Vec<Text>,
    /// For each of the outcomes. Version 1 has none, so its rewards count as free of noise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spreads: Vec<f64>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    clear: Vec<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    confounders: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    not_markov: bool,
    #[serde(default, skip_serializing_if = "Coding::is_empty")]
    columns: Coding,
    /// It has a key of its own, since an agent may have a memory and no columns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    memory: Option<Memory>,
}

/// A state, an action, its rows, the sum of their rewards, and the rows that led to each next state.
type Listed<Text> = (Text, Text, u64, f64, IndexMap<Text, u64>);

/// The text of a file, to be called `name`, that holds `agent`.
pub fn write(name: &str, agent: &LogAgent) -> Result<String, FileError> {
    let row = |state: u32| {
        let entries = agent.logged(state).iter();
        entries.map(|entry| (agent.actions.get(entry.action), (entry.value, entry.count))).collect()
    };
    let table = agent.sorted_states().into_iter().map(|state| (agent.states.get(state), row(state))).collect();
    let listed = |it: &Outcomes| {
        let next = it.next.iter().map(|&(state, rows)| (agent.states.get(state), rows)).collect();
        (agent.states.get(it.state), agent.actions.get(it.action), it.rows, it.earned, next)
    };
    let outcomes = agent.outcomes.iter().map(listed).collect();
    let [unknown_states, resting_on_unknown, clear] = [&agent.unknown.states, &agent.unknown.decisions, &agent.clear]
        .map(|states| states.iter().map(|&state| agent.states.get(state)).collect());
    let (spreads, confounders) = (agent.outcomes.iter().map(|it| it.spread).collect(), agent.confounders.clone());
    let file = File {
        version: VERSION,
        method: agent.method,
        table,
        outcomes,
        unknown_states,
        resting_on_unknown,
        spreads,
        clear,
        confounders,
        not_markov: agent.is_not_markov,
        columns: Coding { memory: None, ..agent.coding.clone() },
        memory: agent.coding.memory.clone(),
    };
    let text = format!(
        "// A Markov Lab agent, learned from a log. The table reads state: {{action: (value, rows)}}.\n{KIND}{}",
        notation::write(&file, 2)
    );
    FileError::check_size(name, text.len() as u64, MAX_BYTES).map(|()| text)
}

/// Whether `source` opens as such an agent does.
pub fn is_in(source: impl Read) -> bool {
    let mut opening = Vec::new();
    source.take(4096).read_to_end(&mut opening).is_ok() && notation::kind(valid_prefix(&opening)) == KIND
}

/// Reads the `text` of the agent called `name`.
pub fn read(name: &str, text: &str) -> Result<LogAgent, FileError> {
    FileError::check_size(name, text.len() as u64, MAX_BYTES)?;
    if notation::kind(text) != KIND {
        return Err(FileError::new(
            name,
            "this is not an agent that was learned from a log: `markov-lab learn LOG --save FILE` makes one",
        ));
    }
    notation::check_version(name, text, VERSION)?;
    restore(notation::read(name, text)?).map_err(|fault| notation::locate(name, text, &fault))
}

fn restore(file: File<String>) -> Result<LogAgent, Invalid> {
    file.method.check()?;
    file.memory.iter().try_for_each(|memory| memory.check().map_err(|fault| fault.within("memory")))?;
    let (mut states, mut actions, mut entries) = (Labels::default(), Labels::default(), Vec::new());
    for (state, row) in file.table {
        states.number(&state);
        let row = row.into_iter().map(|(action, (value, count))| {
            if value.abs() <= QTable::MAX_VALUE {
                return Ok(Entry { action: actions.number(&action), value, count });
            }
            let cause = format!("the value of `{action}` in `{state}` must be within ±{:e}", QTable::MAX_VALUE);
            Err(Invalid::new(cause).within_text(&action).within_text(&state).within("table"))
        });
        entries.push(row.collect::<Result<_, _>>()?);
    }
    Invalid::unless(!actions.is_empty(), "table", || "the table is empty".to_owned())?;
    let mut outcomes = Vec::new();
    for (state, action, rows, earned, next) in file.outcomes {
        let fits = next.values().try_fold(rows, |left, &rows| left.checked_sub(rows)).is_some();
        let pair = states.find(&state).zip(actions.find(&action));
        let Some((state, action)) = pair.filter(|_| rows > 0 && fits && earned.abs() / rows as f64 <= 2.0 * MAX_REWARD)
        else {
            let cause = format!("the outcomes of `{action}` in `{state}` cannot have come from the table's log");
            return Err(Invalid::new(cause).within("outcomes"));
        };
        let next = next.iter().map(|(state, &rows)| (states.number(state), rows)).collect();
        let spread = file.spreads.get(outcomes.len()).copied().unwrap_or(0.0);
        Invalid::unless(spread.is_finite() && spread >= 0.0, "spreads", || "a spread must be 0 or more".to_owned())?;
        outcomes.push(Outcomes { state, action, rows, earned, spread, next });
    }
    Invalid::unless(file.method.alpha.is_some() || !outcomes.is_empty(), "alpha", || {
        "an agent without a step size must list its outcomes".to_owned()
    })?;
    let [unknown, decisions, clear] = [file.unknown_states, file.resting_on_unknown, file.clear]
        .map(|labels| labels.iter().filter_map(|label| states.find(label)).collect());
    let mut agent = LogAgent::new(file.method, states, &actions, entries, outcomes);
    (agent.unknown, agent.clear, agent.confounders) = (Unknown { states: unknown, decisions }, clear, file.confounders);
    agent.is_not_markov = file.not_markov;
    agent.coding = Coding { memory: file.memory, ..file.columns };
    Ok(agent)
}
