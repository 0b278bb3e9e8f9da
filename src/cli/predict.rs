//! `markov-lab predict`

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{
    destination::{Destination, Force},
    export::{AgentFile, RunFlags},
    failure::Failure,
    learn::{FormatFlags, TableFlags},
    output,
};
use crate::{
    files::{
        disk::Kind,
        log::{
            Features,
            names::{RowNames, StateNames},
            prediction::Prediction,
            table::StateFormat,
        },
    },
    learn::{Process, QTable, Tabular, ValueFunction, replay::Coding},
    words::{count, decimal, plural},
};

/// Give a saved agent's best action in some states, in all that it knows, or beside each row of a table
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  markov-lab predict player.ron
  markov-lab predict player.ron ......... X...B....
  markov-lab predict taxi.ron 328 \"row=0 column=0 passenger=red destination=blue\"
  markov-lab predict player.ron -- -left      a state that starts with a dash goes after --
  markov-lab predict plant.ron --table today.xlsx --out advice.csv")]
#[command(mut_group("FormatFlags", |flags| flags.requires("table")))]
pub struct Args {
    /// An agent saved by `learn`, by `train` or from the window
    file: PathBuf,
    /// States, by their labels or by Gymnasium's numbers [default: every state in which the agent has acted]
    #[arg(value_name = "STATE", allow_negative_numbers = true)]
    states: Vec<String>,
    /// Put a recommendation beside each row of this CSV file or workbook, or of standard input for -
    #[arg(long, value_name = "FILE", conflicts_with_all = ["states", "json"])]
    table: Option<PathBuf>,
    /// Where that table goes, as CSV [default: standard output]
    #[arg(long, value_name = "OUT.csv", requires = "table")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    run_flags: RunFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    columns: TableFlags,
    #[command(flatten)]
    format: FormatFlags,
}

/// An agent of either kind, with its states by name.
enum Agent<'a> {
    Learned(StateNames<'a>),
    Trained(&'a Process, &'a QTable, RowNames),
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let file = AgentFile::read(&args.file)?;
    let agent = match &file {
        AgentFile::Trained(saved) => {
            let (run, table) = args.run_flags.of(saved)?;
            let process = &run.agent.process;
            Agent::Trained(process, table, RowNames::new(process))
        }
        AgentFile::Learned(agent) => args.run_flags.check_unused().map(|()| Agent::Learned(StateNames::new(agent)))?,
    };
    if let Some(table) = &args.table {
        return beside_rows(args, table, &agent);
    }
    let known = if args.states.is_empty() { agent.known() } else { Vec::new() };
    let predictions = Vec::from_iter(args.states.iter().chain(&known).map(|state| agent.predict(state)));
    agent.hint(&predictions);
    if args.json {
        return output::json(&HashMap::from([("predictions", predictions)]));
    }
    // A column is left out when it would be empty.
    let has_remarks = predictions.iter().any(|it| !it.remark().is_empty());
    let has_margins = predictions.iter().any(|it| it.clear.is_some());
    let is_shown = [true, true, has_margins, has_remarks, true, has_margins, true];
    fn shown<T>(cells: [T; 7], is_shown: [bool; 7]) -> Vec<T> {
        cells.into_iter().zip(is_shown).filter(|it| it.1).map(|it| it.0).collect()
    }
    let rows = predictions.iter().map(|it| {
        let [value, margin] = [it.value, it.margin].map(|number| number.map_or("-".to_owned(), |it| decimal(it, 6)));
        let clear = it.clear.map_or("-", |clear| if clear { "yes" } else { "no" });
        let [state, action, clear] = [it.state, it.action.unwrap_or("-"), clear].map(str::to_owned);
        shown([state, action, clear, it.remark(), value, margin, count(it.count)], is_shown)
    });
    let header = shown(["state", "action", "clear", "note", "value", "margin", "count"], is_shown);
    output::table(&header, 2 + usize::from(has_margins) + usize::from(has_remarks), rows)
}

fn beside_rows(args: &Args, path: &Path, agent: &Agent) -> Result<(), Failure> {
    let out = args.out.as_deref().unwrap_or(Path::new("-"));
    if out.extension().is_some_and(|ending| ["xlsx", "xls", "ods"].iter().any(|it| ending.eq_ignore_ascii_case(it))) {
        return Err(Failure::Call(format!("{}: the table is written as CSV, so end its name in .csv", out.display())));
    }
    let destination = Destination::open(out, Kind::Recommendations, [path, &args.file], args.force)?;
    let (coding, frames, names) = match agent {
        Agent::Learned(names) => (&names.agent.coding, names.agent.method.frames, Some(names)),
        Agent::Trained(process, ..) => {
            let memory = process.observer().memory.as_deref().cloned();
            let frames = if process.tiled().is_some() { 1 } else { process.observer().frames };
            (&Coding { memory, ..Coding::default() }, frames, None)
        }
    };
    let features = Features::logged(coding, &agent.example());
    let table = args.columns.read(path, &args.format, &StateFormat { coding, features, frames, names })?;
    let predictions = Vec::from_iter(table.states.iter().map(|state| agent.predict(state)));
    destination.write_with(|sink| table.write(sink, &predictions))?;
    table.remark.into_iter().for_each(output::note);
    agent.hint(&predictions);
    let (rows, answered) = table.tally(&predictions);
    let (name, answered) = (destination.name(), count(answered));
    output::note(&plural!(
        rows,
        "Wrote {name}: a recommendation for {answered} of 1 row",
        "Wrote {name}: a recommendation for {answered} of {n} rows"
    ));
    Ok(())
}

impl Agent<'_> {
    fn predict<'a>(&'a self, state: &'a str) -> Prediction<'a> {
        match self {
            Self::Learned(names) => Prediction::learned(names.agent, state, names.find(state)),
            Self::Trained(process, table, rows) => {
                let values = Tabular { process, table };
                let observation = find(process, rows, state);
                Prediction::trained(process.description(), observation.and_then(|it| values.observed(it)), state)
            }
        }
    }

    /// The states in which it has acted.
    fn known(&self) -> Vec<String> {
        match self {
            Self::Learned(StateNames { agent, .. }) => {
                agent.sorted_states().into_iter().map(|state| agent.states.get(state).to_owned()).collect()
            }
            Self::Trained(process, table, _) => {
                let values = Tabular { process, table };
                values.visited().filter_map(|it| Some(process.observation_label(it.observation?))).collect()
            }
        }
    }

    fn example(&self) -> String {
        match self {
            Self::Learned(StateNames { agent, .. }) => agent.example_state().to_owned(),
            Self::Trained(process, ..) => process.observation_label(0),
        }
    }

    /// Shows how its states are written, if `predictions` suggest that they were asked for in another way.
    fn hint(&self, predictions: &[Prediction]) {
        let is_lost = match self {
            Self::Learned(_) => !predictions.is_empty() && predictions.iter().all(|it| it.action.is_none()),
            Self::Trained(process, _, rows) => predictions.iter().any(|it| find(process, rows, it.state).is_none()),
        };
        if is_lost {
            output::note(&format!("This agent's states read like `{}`", self.example()));
        }
    }
}

/// The observation called `state`. With tiles, that is any point: `position=-0.5 velocity=0.01`.
fn find(process: &Process, rows: &RowNames, state: &str) -> Option<u32> {
    process.tiled().map_or_else(|| rows.find(state), |tiled| tiled.observation_named(state))
}
