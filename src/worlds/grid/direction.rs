//! The moves on a grid.

use serde::{Deserialize, Serialize};

/// A move on the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from column 0.
    Right,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
    /// Up and right at once.
    UpRight,
    /// Down and right at once.
    DownRight,
    /// Down and left at once.
    DownLeft,
    /// Up and left at once.
    UpLeft,
    /// No move. The wind still blows.
    Stay,
}

impl Direction {
    /// The four straight moves, clockwise.
    pub const STRAIGHT: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];
    /// The four diagonal moves, clockwise.
    pub const DIAGONAL: [Self; 4] = [Self::UpRight, Self::DownRight, Self::DownLeft, Self::UpLeft];

    /// Every move.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::STRAIGHT.into_iter().chain(Self::DIAGONAL).chain([Self::Stay])
    }

    /// The direction so many `quarters` of a turn clockwise.
    #[must_use]
    pub fn turned(self, quarters: usize) -> Self {
        let kind = [Self::STRAIGHT, Self::DIAGONAL].get(self as usize / 4).copied();
        kind.map_or(self, |kind| kind[(self as usize + quarters) % 4])
    }

    /// The change of column and of row.
    pub fn offset(self) -> (i32, i32) {
        [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1), (0, 0)][self as usize]
    }

    /// The action's name.
    pub fn name(self) -> &'static str {
        ["up", "right", "down", "left", "up-right", "down-right", "down-left", "up-left", "stay"][self as usize]
    }
}
