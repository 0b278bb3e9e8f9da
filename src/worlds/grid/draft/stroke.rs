//! One press of a brush, from where it comes down to where it lifts.

use std::mem::discriminant;

use super::{Draft, Position, Tile};

/// A stroke under way.
///
/// Ground (floor, walls, traps, holes, cliffs) is painted on every cell that is passed. A thing (a start, goal, key,
/// door or checkpoint) is carried along, and leaves the cells on its way as they were.
#[derive(Clone, Debug)]
pub struct Stroke {
    before: Draft,
    draft: Draft,
    tile: Tile,
    from: Position,
    last: Position,
    /// Whether it came down on the tile that it carries or paints.
    on_its_own: bool,
    has_moved: bool,
}

impl Stroke {
    /// Brings a `brush` down on `cell`. A checkpoint's brush gives the next turn, whichever it holds itself.
    /// The only start cannot be painted over, so any brush picks it up.
    pub fn begin(draft: &Draft, brush: Tile, cell: Position) -> Self {
        let is_held = |&under: &Tile| {
            discriminant(&under) == discriminant(&brush) || under == Tile::Start && draft.count(Tile::Start) == 1
        };
        let held = draft.tile(cell).filter(is_held);
        let fresh = if let Tile::Checkpoint(_) = brush { Tile::Checkpoint(draft.checkpoints()) } else { brush };
        let mut stroke = Self {
            before: draft.clone(),
            draft: draft.clone(),
            tile: held.unwrap_or(fresh),
            from: cell,
            last: cell,
            on_its_own: held.is_some(),
            has_moved: false,
        };
        stroke.visit(cell);
        stroke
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

    /// Lifts the brush. A click on a tile with that tile's own brush takes it off.
    pub fn finish(mut self) -> Draft {
        if self.on_its_own && !self.has_moved {
            self.draft.put(self.from, Tile::Floor);
        }
        self.draft.close_gaps();
        self.draft
    }

    fn visit(&mut self, cell: Position) {
        match self.tile {
            Tile::Floor | Tile::Wall | Tile::Trap | Tile::Hole | Tile::Cliff => drop(self.draft.put(cell, self.tile)),
            Tile::Checkpoint(Tile::CHECKPOINTS..) => {}
            _ => self.carry(cell),
        }
    }

    fn carry(&mut self, cell: Position) {
        let mut draft = self.before.clone();
        let is_single = matches!(self.tile, Tile::Start | Tile::Key) && draft.count(self.tile) == 1;
        let old = match draft.index(self.from) {
            from if self.on_its_own => from,
            _ => draft.tiles.iter().position(|&tile| is_single && tile == self.tile),
        };
        if let Some(old) = old {
            draft.tiles[old] = Tile::Floor;
        }
        if draft.put(cell, self.tile) {
            self.draft = draft;
        }
    }
}
