//! What is laid over the stage.

use std::sync::Arc;

use bevy::prelude::*;

use crate::learn::{Process, QTable};

/// How a table shows on the stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overlay {
    /// Each state's value as a colour, and its best actions as arrows.
    #[default]
    Values,
    /// The value of every action.
    Actions,
    /// The bare world.
    Nothing,
}

/// A table to draw in place of an agent's own, such as the exact values.
#[derive(Clone, Debug)]
pub struct Substitute {
    /// What its rows are.
    pub process: Arc<Process>,
    /// The values. Rows with no visits are drawn as unknown.
    pub table: QTable,
    /// What the legend calls them.
    pub caption: String,
    /// Their colours, where the usual scale would mislead.
    pub scale: Option<super::Scale>,
    /// Some of the tables that led up to this one, each with its caption.
    pub earlier: Vec<Arc<(String, QTable)>>,
}

/// The choices that all views follow. The lists are in the order of the scene's agents, and may be shorter.
#[derive(Resource, Default)]
pub struct Display {
    /// How tables show.
    pub overlay: Overlay,
    /// Tables to draw in place of the agents' own.
    pub substitutes: Vec<Option<Substitute>>,
    /// For each row of an agent's own table, whether to hatch it.
    pub shaded: Vec<Vec<bool>>,
    /// Whether parts jump from one state to the next, and nothing floats or swings.
    pub reduced_motion: bool,
}

impl Display {
    /// The table to draw in place of that of `agent`, if any.
    pub fn substitute(&self, agent: usize) -> Option<&Substitute> {
        self.substitutes.get(agent)?.as_ref()
    }
}
