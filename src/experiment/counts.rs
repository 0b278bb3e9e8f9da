//! How often training takes a best action, or the one that a scene counts. Both are read from the table's visits, so
//! they cost the training loop nothing.

use serde::{Deserialize, Serialize};

use crate::{
    learn::{Process, QTable},
    mdp::{ActionSet, Invalid, Observed, unknown_name},
    plan::Values,
};

/// The action that [`super::Metric::CountedAction`] counts, as a scene file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CountedAction {
    /// The action's name.
    pub action: String,
    /// The state in which it counts, as a row of an agent's table reads. Left out, wherever it is on offer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
}

/// A [`CountedAction`], as one agent's table numbers it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counter {
    action: usize,
    row: Option<u32>,
}

impl CountedAction {
    /// Refuses an action that the world does not have. Gives `None` for an agent with no row for the state, as when
    /// it observes something else.
    pub(super) fn counter(&self, process: &Process) -> Result<Option<Counter>, Invalid> {
        let names = process.description().actions.iter().map(String::as_str);
        let action = names.clone().position(|name| name == self.action);
        let action =
            action.ok_or_else(|| Invalid::new(unknown_name("unknown action `{name}`", &self.action, names)))?;
        let Some(state) = &self.state else { return Ok(Some(Counter { action, row: None })) };
        let row = (0..process.rows() as u32).find(|&row| process.label(row) == *state);
        Ok(row.map(|row| Counter { action, row: Some(row) }))
    }
}

impl Counter {
    /// How often the action was taken, and how often it could have been.
    pub(super) fn count(self, table: &QTable) -> (u64, u64) {
        let rows = self.row.map_or(0..table.rows() as u32, |row| row..row + 1);
        rows.filter(|&row| table.legal(row).contains(self.action)).fold((0, 0), |(taken, chances), row| {
            (taken.saturating_add(table.visits(row, self.action)), chances.saturating_add(table.row_visits(row)))
        })
    }
}

/// The optimal actions of each row of a table.
#[derive(Clone, Debug)]
pub(super) struct BestActions(Vec<ActionSet>);

impl BestActions {
    /// `None` if two states behind one row differ in their best actions: visits then cannot say who was right.
    pub fn of(observed: &Observed, optimal: &Values) -> Option<Self> {
        let mut rows = vec![None; observed.rows()];
        for node in 0..observed.nodes.states() as u32 {
            if let Some(row) = rows.get_mut(observed.observation(node) as usize) {
                let best = optimal.best(&observed.world, observed.state(node));
                if *row.get_or_insert(best) != best {
                    return None;
                }
            }
        }
        rows.into_iter().collect::<Option<_>>().map(Self)
    }

    /// How many steps took one of them.
    pub fn count(&self, table: &QTable) -> u64 {
        let visits =
            (0..).zip(&self.0).flat_map(|(row, best)| best.iter().map(move |action| table.visits(row, action)));
        visits.fold(0, u64::saturating_add)
    }
}
