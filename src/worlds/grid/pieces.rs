//! What a map's symbols cannot say, because it takes numbers: rewards, exits, teleports and wind.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Direction, Map, Position, Tile, area::Area};
use crate::mdp::{Invalid, check_reward};

/// The most cells that the pieces of a map may cover, counting a cell once for each piece on it.
const MAX_COVERED: usize = 1_000_000;

/// A piece as a scene file gives it. `at` is a cell such as `r1c2`, a row `r1`, a column `c2` or a block `r0-2c1-5`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Piece {
    /// See [`Effect::Reward`].
    Reward {
        /// Its cells.
        at: String,
        /// What it pays.
        reward: f64,
    },
    /// See [`Effect::Exit`].
    Exit {
        /// Its cells.
        at: String,
        /// What it pays.
        reward: f64,
    },
    /// See [`Effect::Teleport`].
    Teleport {
        /// Its cells.
        at: String,
        /// The cell that it leads to.
        to: String,
        /// What it pays.
        #[serde(default)]
        reward: f64,
    },
    /// See [`Wind`].
    Wind {
        /// Its cells.
        at: String,
        /// The way it blows.
        to: Direction,
        /// By how many cells.
        #[serde(default = "one")]
        strength: u8,
    },
}

fn one() -> u8 {
    1
}

/// What a piece other than wind does. A cell has at most one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// Entering the cell pays this, in place of what its tile would pay.
    Reward(f64),
    /// Any action in the cell pays this and ends the episode. Unless it is negative, that is a success.
    Exit(f64),
    /// Any action in the cell pays this and leads to that cell.
    Teleport(f64, Position),
}

/// A wind, which is added to every move that starts in its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wind {
    /// The way it blows: one of the four straight ones.
    pub to: Direction,
    /// By how many cells.
    pub strength: u8,
}

impl Wind {
    /// The greatest strength.
    pub const STRONGEST: u8 = 9;
}

impl Effect {
    /// What it pays.
    pub fn reward(self) -> f64 {
        let (Self::Reward(reward) | Self::Exit(reward) | Self::Teleport(reward, _)) = self;
        reward
    }

    /// Whether it decides what follows every action in its cell.
    pub fn takes_over(self) -> bool {
        !matches!(self, Self::Reward(_))
    }

    /// Whether it can share a cell with `tile`.
    pub fn suits(self, tile: Tile) -> bool {
        if self.takes_over() { tile.is_bare() } else { tile != Tile::Wall }
    }
}

/// The pieces of a map, cell by cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pieces {
    /// The rewards, exits and teleports.
    pub effects: BTreeMap<Position, Effect>,
    /// The wind.
    pub winds: BTreeMap<Position, Wind>,
}

impl Pieces {
    /// Checks the `listed` pieces and lays them on `map`. They pass over walls, and a later one replaces an earlier.
    pub fn new(listed: &[Piece], map: &Map) -> Result<Self, Invalid> {
        let (mut pieces, mut covered) = (Self::default(), 0);
        for piece in listed {
            let (Piece::Reward { at, .. }
            | Piece::Exit { at, .. }
            | Piece::Teleport { at, .. }
            | Piece::Wind { at, .. }) = piece;
            let area =
                Area::parse(at, map.width(), map.height()).map_err(|cause| Invalid::new(cause).within_text(at))?;
            covered += area.cells().count();
            if covered > MAX_COVERED {
                return Err(Invalid::new(format!(
                    "the pieces cover more than {MAX_COVERED} cells, which is the limit"
                )));
            }
            pieces.lay(piece, &area, map).map_err(|fault| fault.within_text(at))?;
        }
        Ok(pieces)
    }

    fn lay(&mut self, piece: &Piece, area: &Area, map: &Map) -> Result<(), Invalid> {
        let cells = Vec::from_iter(area.cells().filter(|&cell| map.tile(cell) != Tile::Wall));
        if cells.is_empty() {
            let name = area.name(map.width(), map.height());
            return Err(Invalid::new(format!("there is only wall at {name}, so a piece there would do nothing")));
        }
        let effect = match *piece {
            Piece::Reward { reward, .. } => Effect::Reward(reward),
            Piece::Exit { reward, .. } => Effect::Exit(reward),
            Piece::Teleport { ref to, reward, .. } => {
                Effect::Teleport(reward, destination(to, map).map_err(|cause| Invalid::new(cause).within_text(to))?)
            }
            Piece::Wind { to, strength, .. } => {
                if !Direction::STRAIGHT.contains(&to) {
                    return Err(Invalid::new(format!("wind blows Up, Right, Down or Left, not {to:?}")));
                }
                if strength > Wind::STRONGEST {
                    return Err(Invalid::new(format!(
                        "strength must be from 0 to {}, not {strength}",
                        Wind::STRONGEST
                    )));
                }
                for cell in cells {
                    _ = if strength == 0 {
                        self.winds.remove(&cell)
                    } else {
                        self.winds.insert(cell, Wind { to, strength })
                    };
                }
                return Ok(());
            }
        };
        check_reward("reward", effect.reward()).map_err(|fault| Invalid::new(fault.cause))?;
        if let Some(&cell) = cells.iter().find(|&&cell| !effect.suits(map.tile(cell))) {
            let symbol = map.tile(cell).symbol();
            return Err(Invalid::new(format!(
                "an exit or a teleport stands on floor or a start, but {cell} holds `{symbol}`: write . there in the map"
            )));
        }
        self.effects.extend(cells.into_iter().map(|cell| (cell, effect)));
        Ok(())
    }

    /// The pieces as a scene file lists them, for a map of this `width` and `height`.
    pub fn listed(&self, width: usize, height: usize) -> Vec<Piece> {
        let effects = Area::covering(&self.effects).into_iter().map(|(area, effect)| {
            let at = area.name(width, height);
            match effect {
                Effect::Reward(reward) => Piece::Reward { at, reward },
                Effect::Exit(reward) => Piece::Exit { at, reward },
                Effect::Teleport(reward, to) => Piece::Teleport { at, to: to.to_string(), reward },
            }
        });
        let winds = Area::covering(&self.winds).into_iter();
        effects
            .chain(winds.map(|(area, Wind { to, strength })| Piece::Wind {
                at: area.name(width, height),
                to,
                strength,
            }))
            .collect()
    }

    /// The reward, exit or teleport in `cell`.
    pub fn effect(&self, cell: Position) -> Option<Effect> {
        self.effects.get(&cell).copied()
    }

    /// The wind in `cell`.
    pub fn wind(&self, cell: Position) -> Option<Wind> {
        self.winds.get(&cell).copied()
    }
}

fn destination(name: &str, map: &Map) -> Result<Position, String> {
    let area = Area::parse(name, map.width(), map.height())?;
    match Vec::from_iter(area.cells().take(2))[..] {
        [cell] if map.tile(cell).is_bare() => Ok(cell),
        [cell] => Err(format!("a teleport leads to floor or a start, but {cell} holds `{}`", map.tile(cell).symbol())),
        _ => Err(format!(
            "a teleport leads to one cell, such as r1c2, not to all of {}",
            area.name(map.width(), map.height())
        )),
    }
}
