//! Undo and redo.

use std::collections::VecDeque;

use super::Scene;
use crate::worlds::WorldSpec;

/// The most table outcomes that a history holds in all, which bounds its memory.
const MOST_OUTCOMES: usize = 1_000_000;

/// The versions that a scene has had.
#[derive(Clone, Debug)]
pub struct UndoStack {
    scenes: VecDeque<Scene>,
    present: usize,
}

impl UndoStack {
    /// How many edits can be undone. A table world of over 5,000 outcomes keeps fewer.
    pub const DEPTH: usize = 200;

    /// Begins at `scene`.
    pub fn new(scene: Scene) -> Self {
        Self { scenes: [scene].into(), present: 0 }
    }

    /// Notes that `scene` is the present version. If that is a change, what was undone can no longer be redone.
    pub fn follow(&mut self, scene: &Scene) {
        if self.scenes[self.present] != *scene {
            self.scenes.truncate(self.present + 1);
            self.scenes.drain(..self.scenes.len().saturating_sub(depth(scene)));
            self.present = self.scenes.len();
            self.scenes.push_back(scene.clone());
        }
    }

    /// Whether there is a version at this offset from the present one: −1 to undo, 1 to redo.
    pub fn can_go(&self, edits: isize) -> bool {
        self.present.checked_add_signed(edits).is_some_and(|index| index < self.scenes.len())
    }

    /// Goes to the version so many `edits` on, if there is one.
    pub fn go(&mut self, edits: isize) -> Option<&Scene> {
        self.can_go(edits).then(|| {
            self.present = self.present.saturating_add_signed(edits);
            &self.scenes[self.present]
        })
    }
}

fn depth(scene: &Scene) -> usize {
    let WorldSpec::Table(table) = &scene.world else { return UndoStack::DEPTH };
    let outcomes: usize = table.states.0.iter().flat_map(|state| &state.1.0).map(|action| action.1.len()).sum();
    (MOST_OUTCOMES / outcomes.max(1)).clamp(1, UndoStack::DEPTH)
}
