//! Where a move takes the agent: slip, walls, the edge and the wind.

use super::{Direction, Effect, Grid, GridState, Position, Tile, Wind};

/// One way that an action may go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// How likely it is.
    pub probability: f64,
    /// The agent's own move, after any slip.
    pub direction: Direction,
    /// Whether that move was at a wall, a shut door or the edge.
    pub bumped: bool,
    /// The wind, after any gust.
    pub wind: Option<Wind>,
    /// The cell where it ends. Cells that are passed on the way have no effect.
    pub landing: Position,
}

impl Grid {
    /// The ways that `action` may go, in the order of its outcomes. An exit or a teleport has one, with no move in it.
    pub fn motions(&self, state: GridState, action: usize) -> Vec<Motion> {
        self.map_motions(state, action, |motion| motion)
    }

    /// What `convert` makes of each of the [`Self::motions`].
    pub(super) fn map_motions<T>(&self, state: GridState, action: usize, convert: impl Fn(Motion) -> T) -> Vec<T> {
        let still =
            Motion { probability: 1.0, direction: Direction::Stay, bumped: false, wind: None, landing: state.position };
        match self.pieces.effect(state.position) {
            Some(Effect::Exit(_)) => return vec![convert(still)],
            Some(Effect::Teleport(_, landing)) => return vec![convert(Motion { landing, ..still })],
            Some(Effect::Reward(_)) | None => {}
        }
        let (mut converted, winds) = (Vec::with_capacity(4), self.winds(state.position));
        for &(slip, direction) in self.spec.slip.ways(self.spec.actions[action]).iter().filter(|way| way.0 > 0.0) {
            let stepped = self.step(state, state.position, direction.offset());
            for &(gust, wind) in winds.iter().filter(|wind| wind.0 > 0.0) {
                let landing =
                    stepped.filter(|_| wind.is_none()).unwrap_or_else(|| self.landing(state, direction, wind));
                converted.push(convert(Motion {
                    probability: slip * gust,
                    direction,
                    bumped: stepped.is_none(),
                    wind,
                    landing,
                }));
            }
        }
        converted
    }

    /// The winds that may blow in `cell`, with their probabilities, which may be 0.
    fn winds(&self, cell: Position) -> [(f64, Option<Wind>); 3] {
        let usual = self.pieces.wind(cell);
        let gusts = if usual.is_some() { self.spec.gusts } else { 0.0 };
        let changed = |change: i8| {
            let wind = usual.map(|wind| Wind { strength: wind.strength.saturating_add_signed(change), ..wind });
            wind.filter(|wind| wind.strength > 0)
        };
        [(gusts / 2.0, changed(-1)), (1.0 - gusts, usual), (gusts / 2.0, changed(1))]
    }

    /// A move and the wind add up, as in Sutton and Barto's example 6.5, and the edge cuts the sum short on each axis.
    fn landing(&self, state: GridState, direction: Direction, wind: Option<Wind>) -> Position {
        let (from, (right, down)) = (state.position, direction.offset());
        let Some(Wind { to, strength }) = wind else {
            let inside = |right: i32, down: i32| self.map.contains(from.moved(right, down));
            let along_the_edge = (if inside(right, 0) { right } else { 0 }, if inside(0, down) { down } else { 0 });
            return self.step(state, from, along_the_edge).unwrap_or(from);
        };
        // First across the wind, and then cell by cell along it, so that nothing is blown through a wall.
        let (across, along) = if to.offset().0 == 0 { ((right, 0), down) } else { ((0, down), right) };
        let mut at = self.step(state, from, across).unwrap_or(from);
        let downwind = along * (to.offset().0 + to.offset().1) + i32::from(strength);
        for _ in 0..downwind.abs() {
            at = self.step(state, at, if downwind > 0 { to } else { to.turned(2) }.offset()).unwrap_or(at);
        }
        at
    }

    /// The cell one step `from` another, unless it is shut. A diagonal may cut a corner, but not pass between two.
    #[inline]
    fn step(&self, state: GridState, from: Position, (right, down): (i32, i32)) -> Option<Position> {
        let is_open = |right: i32, down: i32| {
            let cell = from.moved(right, down);
            self.map.contains(cell)
                && self.map.tile(cell) != Tile::Wall
                && (state.key || self.map.tile(cell) != Tile::Door)
        };
        (is_open(right, down) && (is_open(right, 0) || is_open(0, down))).then(|| from.moved(right, down))
    }
}
