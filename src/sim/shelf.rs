//! Scenes that are off stage, with their training and edits.

use bevy::prelude::*;

use super::{Lab, QTables};

/// Every lab that was left for another.
#[derive(Resource, Default)]
pub struct Shelf(Vec<(Lab, QTables)>);

impl Shelf {
    /// The labs on the shelf.
    pub fn labs(&self) -> impl Iterator<Item = &Lab> {
        self.0.iter().map(|shelved| &shelved.0)
    }

    pub(super) fn labs_mut(&mut self) -> impl Iterator<Item = &mut Lab> {
        self.0.iter_mut().map(|shelved| &mut shelved.0)
    }

    pub(super) fn take(&mut self, slot: &str) -> Option<(Lab, QTables)> {
        self.0.iter().position(|shelved| shelved.0.slot == slot).map(|index| self.0.remove(index))
    }

    pub(super) fn put(&mut self, lab: Lab, tables: QTables) {
        self.0.push((lab, tables));
    }
}
