//! `markov-lab predict`

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::{
    export::{AgentFile, Which},
    failure::Failure,
    output,
};
use crate::{
    files::log::names::{self, RowNames},
    learn::{
        Process, QTable,
        replay::{FEW_ROWS, LogAgent},
    },
    mdp::Description,
    words::{count, decimal},
};

/// Give a saved agent's best action in some states, or in all that it knows
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  markov-lab predict player.ron
  markov-lab predict player.ron ......... X...B....
  markov-lab predict taxi.ron 328 \"row=0 column=0 passenger=red destination=blue\"
  markov-lab predict player.ron -- -left      a state that starts with a dash goes after --")]
pub struct Args {
    /// An agent saved by `learn`, by `train` or from the window
    file: PathBuf,
    /// States, by their labels or by Gymnasium's numbers [default: every state in which the agent has acted]
    #[arg(value_name = "STATE", allow_negative_numbers = true)]
    states: Vec<String>,
    #[command(flatten)]
    which: Which,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Prediction<'a> {
    state: &'a str,
    action: Option<&'a str>,
    value: Option<f64>,
    /// The rows or visits that the value rests on.
    count: u64,
    /// The other actions that are worth as much.
    ties: Vec<&'a str>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let file = AgentFile::read(&args.file)?;
    let known: Vec<String>;
    let predictions = match &file {
        AgentFile::Trained(saved) => {
            let (run, table) = args.which.of(saved)?;
            let visited = (0..table.rows() as u32).filter(|&row| args.states.is_empty() && table.row_visits(row) > 0);
            known = visited.map(|row| run.agent.process.label(row)).collect();
            let states = if args.states.is_empty() { &known } else { &args.states };
            trained(&saved.experiment.world.description, &run.agent.process, table, states)
        }
        AgentFile::Learned(agent) if args.states.is_empty() => {
            args.which.check_unused()?;
            agent.sorted_states().into_iter().map(|state| learned(agent, agent.states.get(state))).collect()
        }
        AgentFile::Learned(agent) => {
            args.which.check_unused()?;
            if let Some(known) = agent.acted().last()
                && args.states.iter().all(|state| names::state(agent, state).is_none())
            {
                eprintln!("This agent's states read like `{}`", printable(agent.states.get(known)));
            }
            args.states.iter().map(|state| learned(agent, state)).collect()
        }
    };
    if args.json {
        return output::json(&json!({ "predictions": predictions }));
    }
    let rows = predictions.iter().map(|it| {
        let value = it.value.map_or("-".to_owned(), |value| decimal(value, 6));
        vec![printable(it.state), printable(it.action.unwrap_or("-")), it.remark(), value, count(it.count)]
    });
    // The column of remarks is left out when it would be empty.
    let has_remarks = predictions.iter().any(|it| !it.remark().is_empty());
    if has_remarks {
        return output::table(&["state", "action", "note", "value", "count"], 3, rows);
    }
    output::table(&["state", "action", "value", "count"], 2, rows.map(|row| [&row[..2], &row[3..]].concat()))
}

fn learned<'a>(agent: &'a LogAgent, state: &'a str) -> Prediction<'a> {
    let found = names::state(agent, state).and_then(|number| Some((number, agent.best(number)?)));
    let Some((number, best)) = found else { return Prediction { state, ..Prediction::default() } };
    let ties = agent.offered(number).into_iter().filter(|it| it.value == best.value && it.action != best.action);
    Prediction {
        state,
        action: Some(agent.actions.get(best.action)),
        value: Some(best.value),
        count: best.count,
        ties: ties.map(|it| agent.actions.get(it.action)).collect(),
    }
}

fn trained<'a>(
    description: &'a Description,
    process: &Process,
    table: &QTable,
    states: &'a [String],
) -> Vec<Prediction<'a>> {
    let rows = RowNames::new(description, process);
    if states.iter().any(|state| rows.find(state).is_none()) {
        eprintln!("This agent's states read like `{}`", printable(&process.label(0)));
    }
    let predict = |state: &'a String| {
        let Some(row) = rows.find(state).filter(|&row| table.row_visits(row) > 0) else {
            return Prediction { state, ..Prediction::default() };
        };
        let best = table.greedy(row, &description.tie_order);
        Prediction {
            state,
            action: Some(&description.actions[best]),
            value: Some(table.get(row, best)),
            count: table.visits(row, best),
            ties: table.best(row).iter().filter(|&it| it != best).map(|it| &*description.actions[it]).collect(),
        }
    };
    states.iter().map(predict).collect()
}

impl Prediction<'_> {
    fn remark(&self) -> String {
        let evidence = match self.count {
            _ if self.action.is_none() => Some("never seen".to_owned()),
            0 => Some("never tried".to_owned()),
            1..FEW_ROWS => Some("little evidence".to_owned()),
            _ => None,
        };
        let ties = match self.ties.len() {
            0 => None,
            1..=3 => Some(format!("tied with {}", printable(&self.ties.join(", ")))),
            more => Some(format!("tied with {more} others")),
        };
        evidence.into_iter().chain(ties).collect::<Vec<_>>().join("; ")
    }
}

/// A `label` with its control characters spelled out, so that a terminal shows them and does not obey them.
pub fn printable(label: &str) -> String {
    label.chars().map(|it| if it.is_control() { it.escape_default().to_string() } else { it.to_string() }).collect()
}
