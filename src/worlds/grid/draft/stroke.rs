//! One press of a brush, from where it comes down to where it lifts.

use std::mem::discriminant;

use super::{Draft, Effect, Position, Tile};
use crate::worlds::grid::Wind;

/// What a stroke puts on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Brush {
    /// A tile. Floor also rubs out pieces.
    Tile(Tile),
    /// A reward of this size.
    Reward(f64),
    /// An exit that pays this.
    Exit(f64),
    /// A teleport that pays this, from where the stroke begins to where it ends.
    Teleport(f64),
    /// This wind.
    Wind(Wind),
}

impl From<Tile> for Brush {
    fn from(tile: Tile) -> Self {
        Self::Tile(tile)
    }
}

impl Brush {
    /// Whether `cell` already holds what this brush paints. Any checkpoint counts, and a teleport to anywhere.
    pub fn is_on(self, draft: &Draft, cell: Position) -> bool {
        let (effect, wind) = (draft.pieces.effect(cell), draft.pieces.wind(cell));
        match self {
            Self::Tile(Tile::Floor) if effect.is_some() || wind.is_some() => false,
            Self::Tile(tile) => draft.tile(cell).is_some_and(|under| discriminant(&under) == discriminant(&tile)),
            Self::Reward(reward) => effect == Some(Effect::Reward(reward)),
            Self::Exit(reward) => effect == Some(Effect::Exit(reward)),
            Self::Teleport(_) => matches!(effect, Some(Effect::Teleport(..))),
            Self::Wind(own) => wind == Some(own),
        }
    }
}

/// A stroke under way.
///
/// Ground (floor, walls, traps, holes, cliffs), rewards, exits and wind are painted on every cell that is passed. A
/// thing (a start, goal, key, door or checkpoint) is carried along, and leaves the cells on its way as they were.
#[derive(Clone, Debug)]
pub struct Stroke {
    before: Draft,
    draft: Draft,
    brush: Brush,
    from: Position,
    last: Position,
    /// Whether it came down on what it carries or paints.
    on_its_own: bool,
    has_moved: bool,
}

impl Stroke {
    /// Brings a `brush` down on `cell`. A checkpoint's brush gives the next turn, whichever it holds itself.
    /// The only start cannot be painted over, so the brush of any tile picks it up.
    pub fn begin(draft: &Draft, brush: impl Into<Brush>, cell: Position) -> Self {
        let (brush, under) = (brush.into(), draft.tile(cell));
        let rubs_out =
            brush == Tile::Floor.into() && (draft.pieces.effect(cell).is_some() || draft.pieces.wind(cell).is_some());
        let is_only_start = under == Some(Tile::Start) && draft.count(Tile::Start) == 1;
        let on_its_own = brush.is_on(draft, cell) || matches!(brush, Brush::Tile(_)) && is_only_start && !rubs_out;
        let brush = match (brush, under) {
            (Brush::Tile(_), Some(held)) if on_its_own => held.into(),
            (Brush::Tile(Tile::Checkpoint(_)), _) => Tile::Checkpoint(draft.checkpoints()).into(),
            _ => brush,
        };
        let (before, draft) = (draft.clone(), draft.clone());
        let mut stroke = Self { before, draft, brush, from: cell, last: cell, on_its_own, has_moved: false };
        stroke.visit(cell);
        stroke
    }

    /// The cell of a new teleport that leads nowhere yet. If the brush lifts now, a second click can say where to.
    pub fn entrance(&self) -> Option<Position> {
        let is_new = matches!(self.brush, Brush::Teleport(_)) && !self.on_its_own && !self.has_moved;
        is_new.then_some(self.from)
    }

    /// Goes on to `cell` in a straight line. It steps along rows and columns, so a quick stroke leaves no gaps.
    pub fn extend(&mut self, cell: Position) {
        let (origin, right, down) = (self.last, cell.column - self.last.column, cell.row - self.last.row);
        while self.last != cell {
            let (across, along) = ((self.last.column - origin.column).abs(), (self.last.row - origin.row).abs());
            if (2 * across + 1) * down.abs() < (2 * along + 1) * right.abs() {
                self.last.column += right.signum();
            } else {
                self.last.row += down.signum();
            }
            self.has_moved = true;
            self.visit(self.last);
        }
    }

    /// The world so far.
    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// Lifts the brush. A click with the brush of what is already there takes that off.
    pub fn finish(mut self) -> Draft {
        if self.on_its_own && !self.has_moved {
            match self.brush {
                Brush::Tile(_) => _ = self.draft.put(self.from, Tile::Floor),
                Brush::Wind(_) => _ = self.draft.pieces.winds.remove(&self.from),
                _ => _ = self.draft.pieces.effects.remove(&self.from),
            }
        }
        self.draft.tidy();
        self.draft
    }

    fn visit(&mut self, cell: Position) {
        let draft = &mut self.draft;
        match self.brush {
            Brush::Tile(Tile::Floor) => {
                draft.put(cell, Tile::Floor);
                draft.pieces.effects.remove(&cell);
                draft.pieces.winds.remove(&cell);
            }
            Brush::Tile(tile @ (Tile::Wall | Tile::Trap | Tile::Hole | Tile::Cliff)) => {
                if draft.put(cell, tile) {
                    draft.uncover(cell);
                }
            }
            Brush::Tile(Tile::Checkpoint(Tile::CHECKPOINTS..)) => {}
            Brush::Tile(tile) => self.carry(tile, cell),
            Brush::Teleport(reward) => {
                *draft = self.before.clone();
                if cell != self.from && draft.tile(cell).is_some_and(Tile::is_bare) {
                    lay(draft, self.from, Effect::Teleport(reward, cell));
                }
            }
            _ if draft.tile(cell).is_none() => {}
            Brush::Exit(reward) => lay(draft, cell, Effect::Exit(reward)),
            _ if draft.tile(cell) == Some(Tile::Wall) => {}
            Brush::Reward(reward) => lay(draft, cell, Effect::Reward(reward)),
            Brush::Wind(wind) => _ = draft.pieces.winds.insert(cell, wind),
        }
    }

    fn carry(&mut self, tile: Tile, cell: Position) {
        let mut draft = self.before.clone();
        let is_single = matches!(tile, Tile::Start | Tile::Key) && draft.count(tile) == 1;
        let old = match draft.index(self.from) {
            from if self.on_its_own => from,
            _ => draft.tiles.iter().position(|&other| is_single && other == tile),
        };
        if let Some(old) = old {
            draft.tiles[old] = Tile::Floor;
        }
        if draft.put(cell, tile) {
            if tile != Tile::Start {
                draft.uncover(cell);
            }
            self.draft = draft;
        }
    }
}

/// Puts `effect` on `cell`, in place of a tile that it cannot stand on.
fn lay(draft: &mut Draft, cell: Position, effect: Effect) {
    if draft.tile(cell).is_some_and(|tile| effect.suits(tile)) || draft.put(cell, Tile::Floor) {
        draft.pieces.effects.insert(cell, effect);
    }
}
