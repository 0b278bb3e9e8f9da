//! A Q-table that another program made, as an array or a table of text, and the agent of a scene that it fits.

use super::{
    Entry, Fault, MAX_BYTES, Written, array,
    state_space::{action, folded},
    table, written,
};
use crate::{
    experiment::{AgentSpec, Experiment, Lesson, Run, Scene},
    files::{FileError, export::Layout, log::names::RowNames, saved::Saved},
    learn::{Algorithm, Process, QTable},
    mdp::{Description, unknown_name},
    words::quoted,
};

/// Someone's Q-values, before it is known which observations they are of.
pub struct ForeignTable {
    name: String,
    values: Written,
}

impl ForeignTable {
    /// Whether a file's `opening` is that of a NumPy array.
    pub fn is_array(opening: &[u8]) -> bool {
        opening.starts_with(array::MAGIC)
    }

    /// Reads the `bytes` of the file called `name`, for a world with the actions of `description`.
    pub fn read(name: &str, bytes: &[u8], description: &Description) -> Result<Self, FileError> {
        FileError::check_size(name, bytes.len() as u64, MAX_BYTES)?;
        let values = written(bytes, |text| table::read_values(text, description));
        Ok(Self { name: name.to_owned(), values: values.map_err(|fault| fault.in_file(name))? })
    }

    /// The scene of `experiment` with one agent, which holds this table and does not learn. That agent observes what
    /// the first of the scene's own does whose table has this shape or these states. With `or_whole`, an agent that
    /// observes the whole state is tried last.
    pub fn place_in(&self, experiment: &Experiment, or_whole: bool) -> Result<Saved, FileError> {
        let scene = &experiment.scene;
        let own = scene.agents.iter().zip(&experiment.agents).filter(|it| it.1.process.tiled().is_none());
        let specs = own.map(|it| it.0.clone()).chain(or_whole.then(|| AgentSpec::named("whole state")));
        let (mut shapes, mut first_fault) = (Vec::new(), None);
        for mut spec in specs {
            let seen_by = spec.name.clone();
            (spec.training.algorithm, spec.training.episodes) = (Some(Algorithm::QLearning), Some(0));
            spec.name = self.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
            let alone = Scene { agents: vec![spec], seeds: 1, lesson: Lesson::default(), ..scene.clone() };
            let Ok(experiment) = experiment.edited(alone) else { continue };
            let agent = &experiment.agents[0];
            match self.fit(&agent.process) {
                Ok(table) => return Ok(Saved { runs: vec![(Run::new(agent, scene.seed).0, table)], experiment }),
                Err(Misfit::Shape(shape)) if shapes.iter().any(|it: &(String, String)| it.0 == shape) => {}
                Err(Misfit::Shape(shape)) => shapes.push((shape, seen_by)),
                Err(Misfit::Content(fault)) => _ = first_fault.get_or_insert(fault),
            }
        }
        let wanted = match &shapes[..] {
            [(shape, _)] => shape.clone(),
            _ => Vec::from_iter(shapes.iter().map(|(shape, agent)| format!("{shape} for `{agent}`"))).join(", or "),
        };
        let fault = first_fault.unwrap_or_else(|| match &self.values {
            Written::Array(shape, _) if !shapes.is_empty() => Fault::from(format!(
                "this table has the shape {}, but one for `{}` has {wanted}. The actions lie along the last axis{}",
                as_tuple(shape),
                scene.name,
                match shape.len() {
                    1 => ". To evaluate a policy of one action for each state, use `markov-lab solve --policy`",
                    _ => array::transposing(shape, experiment.world.description.actions.len()),
                }
            )),
            _ => Fault::from(format!("no agent of `{}` has a plain table to compare this with", scene.name)),
        });
        Err(fault.in_file(&self.name))
    }

    fn fit(&self, process: &Process) -> Result<QTable, Misfit> {
        let (layout, mut table) = (Layout::of(process), process.table(0.0));
        match &self.values {
            Written::Array(shape, numbers) => fill_from_array(&mut table, &layout, shape, numbers)?,
            Written::Named(entries, _) => {
                fill_from_entries(&mut table, &layout, process, entries).map_err(Misfit::Content)?
            }
        }
        // A row of zeros is drawn as a state that was never visited.
        for row in 0..table.rows() as u32 {
            if table.legal(row).iter().any(|action| table.get(row, action) != 0.0) {
                table.legal(row).iter().for_each(|action| table.visit(row, action, 1));
            }
        }
        Ok(table)
    }
}

/// Why a table is not one agent's.
enum Misfit {
    /// The agent's has this shape.
    Shape(String),
    Content(Fault),
}

/// A shape as NumPy prints it.
fn as_tuple(shape: &[u64]) -> String {
    match shape {
        [length] => format!("({length},)"),
        _ => format!("({})", Vec::from_iter(shape.iter().map(u64::to_string)).join(", ")),
    }
}

fn fill_from_array(table: &mut QTable, layout: &Layout, shape: &[u64], numbers: &[f64]) -> Result<(), Misfit> {
    let (actions, places) = (table.actions(), layout.shape.iter().product::<u64>());
    let fits = shape.split_last().is_some_and(|(&last, states)| {
        // The axes of the states may be flattened into one, or one may be folded into a map's rows and columns.
        let is_reshaped = (states.len() == 1 || layout.shape.len() == 1) && states.iter().product::<u64>() == places;
        last == actions as u64 && (states == layout.shape || is_reshaped || states == layout.shape_with_end())
    });
    if !fits {
        return Err(Misfit::Shape(as_tuple(&[&layout.shape[..], &[actions as u64]].concat())));
    }
    for (row, &place) in (0..).zip(&layout.places) {
        for action in table.legal(row).iter() {
            let at = |cause: &str| Fault::from(format!("at state {} and action {action}: {cause}", layout.index(row)));
            let value = checked(numbers[place as usize * actions + action]);
            table.set(row, action, value.map_err(at).map_err(Misfit::Content)?);
        }
    }
    Ok(())
}

/// An entry that is not listed stays 0, as it would be in a dictionary with a default.
fn fill_from_entries(table: &mut QTable, layout: &Layout, process: &Process, entries: &[Entry]) -> Result<(), Fault> {
    let (description, rows) = (process.description(), RowNames::new(process));
    for Entry { line, state, action: name, number } in entries {
        let fault = |cause: String| Fault(*line, format!("in {}: {cause}", quoted(state)));
        // A place in the array where no choice is ever made, such as a goal, may be listed too.
        let row = match (rows.find(state), layout.place_of(&folded(state))) {
            (Some(row), _) => row,
            (None, Some(place)) => match layout.places.binary_search(&place) {
                Ok(row) => row as u32,
                Err(_) => continue,
            },
            (None, None) => {
                let (state, example) = (quoted(state), quoted(&process.label(0)));
                return Err(Fault(
                    *line,
                    format!("there is no state {state}: states read like {example} or `{}`", layout.index(0)),
                ));
            }
        };
        let names = description.actions.iter().map(String::as_str);
        let action =
            action(description, name).ok_or_else(|| fault(unknown_name("unknown action `{name}`", name, names)))?;
        if table.legal(row).contains(action) {
            let value = number.ok_or_else(|| fault(format!("the action {} has no value", quoted(name))))?;
            table.set(row, action, checked(value).map_err(|cause| fault(cause.to_owned()))?);
        }
    }
    Ok(())
}

/// People write −∞ for an action that they forbid.
fn checked(value: f64) -> Result<f64, &'static str> {
    if value <= QTable::MAX_VALUE {
        Ok(value.max(-QTable::MAX_VALUE))
    } else {
        Err("the value is not a number, or has grown without bound")
    }
}
