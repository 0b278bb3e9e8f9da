//! Scenes that are off stage, with their training and edits.

use bevy::prelude::*;

use super::{Document, Lab, QTables};
use crate::files::store::free_slot;

/// Every lab that was left for another.
#[derive(Resource, Default)]
pub struct Shelf(Vec<(Lab, QTables)>);

impl Shelf {
    /// The labs on the shelf.
    pub fn labs(&self) -> impl Iterator<Item = &Lab> {
        self.0.iter().map(|shelved| &shelved.0)
    }

    /// The labs on the shelf, to change.
    pub fn labs_mut(&mut self) -> impl Iterator<Item = &mut Lab> {
        self.0.iter_mut().map(|shelved| &mut shelved.0)
    }

    pub(super) fn take(&mut self, slot: &str) -> Option<(Lab, QTables)> {
        self.0.iter().position(|shelved| shelved.0.slot == slot).map(|index| self.0.remove(index))
    }

    pub(super) fn put(&mut self, lab: Lab, tables: QTables) {
        self.0.push((lab, tables));
    }
}

/// Shelves the documents that were `kept` from earlier visits, before the first frame.
///
/// One of them goes on stage if it is the scene or file that is there now, or has the `slot` that was asked for.
/// Otherwise the scene on stage stays, under a name that none of them has.
pub fn resume(world: &mut World, kept: Vec<Document>, slot: Option<&str>) {
    let (mut shelf, stage) = (Shelf(kept.into_iter().map(Lab::open).collect()), world.resource::<Lab>());
    // Saved agents come with training, which no kept scene has.
    let is_same = |lab: &Lab| lab.scene() == stage.scene() && stage.path.is_none() && stage.is_untouched();
    let matches: [&dyn Fn(&Lab) -> bool; 4] = [
        // If two tabs have edited one scene, each reloads its own version, whichever has the slot now.
        &|lab| is_same(lab) && *lab.scene() != lab.original,
        &|lab| Some(&*lab.slot) == slot,
        &|lab| lab.path.is_some() && lab.path == stage.path,
        &is_same,
    ];
    let found = matches.iter().find_map(|matches| shelf.labs().position(matches));
    match found.map(|index| shelf.0.remove(index)) {
        Some((lab, tables)) => {
            world.insert_resource(lab);
            world.insert_resource(tables);
        }
        None => {
            let stage = world.resource_mut::<Lab>().into_inner();
            stage.slot = free_slot(&stage.slot, |slot| shelf.labs().any(|lab| lab.slot == slot));
        }
    }
    world.insert_resource(shelf);
}
