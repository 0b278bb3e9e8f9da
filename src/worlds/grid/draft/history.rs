//! Undo and redo.

use std::collections::VecDeque;

use super::Spec;

/// The worlds that a scene has had.
#[derive(Clone, Debug)]
pub struct History {
    worlds: VecDeque<Spec>,
    present: usize,
}

impl History {
    /// How many edits can be undone.
    pub const DEPTH: usize = 200;

    /// Begins at `world`.
    pub fn new(world: Spec) -> Self {
        Self { worlds: [world].into(), present: 0 }
    }

    /// Notes that the scene now has `world`. If that is a change, what was undone can no longer be redone.
    pub fn follow(&mut self, world: &Spec) {
        if self.worlds[self.present] != *world {
            self.worlds.truncate(self.present + 1);
            if self.present == Self::DEPTH {
                self.worlds.pop_front();
            }
            self.present = self.worlds.len();
            self.worlds.push_back(world.clone());
        }
    }

    /// Whether there is a world so many `edits` on: −1 to undo, 1 to redo.
    pub fn can_go(&self, edits: isize) -> bool {
        self.present.checked_add_signed(edits).is_some_and(|index| index < self.worlds.len())
    }

    /// Goes to the world so many `edits` on, if there is one.
    pub fn go(&mut self, edits: isize) -> Option<&Spec> {
        self.can_go(edits).then(|| {
            self.present = self.present.saturating_add_signed(edits);
            &self.worlds[self.present]
        })
    }
}
