//! The text map of a grid world.

use super::{Direction, Position};
use crate::{mdp::Invalid, words::plural};

/// The most rows, and the most columns.
pub const MAX_SIDE: usize = 256;

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    /// `.`, or FrozenLake's `F`.
    Floor,
    /// `#`
    Wall,
    /// `S`
    Start,
    /// `G`
    Goal,
    /// `X`
    Trap,
    /// `H`
    Hole,
    /// `~`
    Cliff,
    /// `K`
    Key,
    /// `D`: a wall until the key is held.
    Door,
    /// `A`, `B`, `C`, then `4` to `9`, with its turn counted from 0. `1`, `2` and `3` also name the first three.
    Checkpoint(u8),
}

const SYMBOLS: [(char, Tile); 10] = [
    ('.', Tile::Floor),
    ('#', Tile::Wall),
    ('S', Tile::Start),
    ('G', Tile::Goal),
    ('X', Tile::Trap),
    ('H', Tile::Hole),
    ('~', Tile::Cliff),
    ('K', Tile::Key),
    ('D', Tile::Door),
    ('F', Tile::Floor),
];

impl Tile {
    /// The most checkpoints that a map may have.
    pub const CHECKPOINTS: u8 = 9;

    /// The tile that `symbol` stands for, in either letter case.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        match symbol.to_ascii_uppercase() {
            letter @ 'A'..='C' => Some(Self::Checkpoint(letter as u8 - b'A')),
            digit @ '1'..='9' => Some(Self::Checkpoint(digit as u8 - b'1')),
            symbol => SYMBOLS.iter().find(|known| known.0 == symbol).map(|known| known.1),
        }
    }

    /// Whether entering it does nothing.
    pub fn is_bare(self) -> bool {
        matches!(self, Self::Floor | Self::Start)
    }

    /// The character that stands for this tile.
    pub fn symbol(self) -> char {
        match self {
            Self::Checkpoint(turn @ 0..3) => char::from(b'A' + turn),
            Self::Checkpoint(turn) => char::from(b'1' + turn),
            tile => SYMBOLS.iter().find(|known| known.1 == tile).map_or('.', |known| known.0),
        }
    }
}

/// A rectangle of tiles with at least one start.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    width: usize,
    height: usize,
    tiles: Vec<Tile>,
    starts: Vec<Position>,
    checkpoints: u8,
    has_goal: bool,
    has_key: bool,
}

impl Map {
    /// Reads and checks the `rows` of a map. Blank rows mean nothing, and neither do indents or even gaps between cells.
    /// Spaces that could be meant as floor are refused.
    pub fn parse(rows: &[String]) -> Result<Self, Invalid> {
        let (mut width, mut tiles) = (0, Vec::new());
        let drawn = row_with_spaces_as_cells(rows);
        for (index, text) in rows.iter().enumerate().filter(|(_, text)| !text.trim().is_empty()) {
            let number = index + 1;
            let fault = |cause: String| {
                rows[..=index]
                    .iter()
                    .filter(|row| !row.trim().is_empty())
                    .rfold(Invalid::new(cause), |fault, row| fault.within_text(row))
            };
            if drawn == Some(index) {
                return Err(fault(format!(
                    "row {number} of the map has spaces that could be cells: write . for floor, or take them out"
                )));
            }
            let symbols = text.chars().filter(|symbol| !symbol.is_whitespace());
            let cells = symbols.clone().count();
            if tiles.is_empty() {
                width = cells;
            }
            if cells > MAX_SIDE || tiles.len() == MAX_SIDE * width {
                return Err(fault(format!("a map may be at most {MAX_SIDE} × {MAX_SIDE} cells")));
            }
            if cells != width {
                return Err(fault(plural!(
                    cells,
                    "the map is ragged: row {number} has 1 cell, but the first has {width}",
                    "the map is ragged: row {number} has {n} cells, but the first has {width}"
                )));
            }
            for symbol in symbols {
                let known =
                    ". floor, # wall, S start, G goal, X trap, H hole, ~ cliff, K key, D door, A B C checkpoints";
                let unknown =
                    || fault(format!("row {number} of the map has the unknown symbol `{symbol}`. Use {known}"));
                tiles.push(Tile::from_symbol(symbol).ok_or_else(unknown)?);
            }
        }
        Self::new(width, tiles)
    }

    fn new(width: usize, tiles: Vec<Tile>) -> Result<Self, Invalid> {
        let count = |wanted: Tile| tiles.iter().filter(|&&tile| tile == wanted).count();
        if count(Tile::Start) == 0 {
            return Err(Invalid::new("the map has no start: put an S in it"));
        }
        if count(Tile::Key) > 1 {
            return Err(Invalid::new("the map has more than one key: keep a single K, which opens every door"));
        }
        let checkpoints =
            (0..Tile::CHECKPOINTS).rfind(|&turn| count(Tile::Checkpoint(turn)) > 0).map_or(0, |last| last + 1);
        if let Some(missing) = (0..checkpoints).map(Tile::Checkpoint).find(|&tile| count(tile) == 0) {
            let last = Tile::Checkpoint(checkpoints - 1).symbol();
            return Err(Invalid::new(format!("the map has checkpoint {last} but no {} before it", missing.symbol())));
        }
        let mut map = Self {
            width,
            height: tiles.len() / width,
            has_goal: count(Tile::Goal) > 0,
            has_key: count(Tile::Key) > 0,
            tiles,
            starts: Vec::new(),
            checkpoints,
        };
        map.starts = map.cells().filter(|cell| cell.1 == Tile::Start).map(|cell| cell.0).collect();
        Ok(map)
    }

    /// Columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The start cells, row by row.
    pub fn starts(&self) -> &[Position] {
        &self.starts
    }

    /// How many checkpoints are to be passed.
    pub fn checkpoints(&self) -> u8 {
        self.checkpoints
    }

    /// Whether any cell is a goal.
    pub fn has_goal(&self) -> bool {
        self.has_goal
    }

    /// Whether any cell holds the key.
    pub fn has_key(&self) -> bool {
        self.has_key
    }

    /// The number of a cell, counted row by row as Gymnasium does.
    pub fn index(&self, cell: Position) -> usize {
        cell.row as usize * self.width + cell.column as usize
    }

    /// What `cell` holds.
    pub fn tile(&self, cell: Position) -> Tile {
        self.tiles[self.index(cell)]
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Position, Tile)> {
        let cell = |index: usize| Position { column: (index % self.width) as i32, row: (index / self.width) as i32 };
        self.tiles.iter().enumerate().map(move |(index, &tile)| (cell(index), tile))
    }

    /// Whether `cell` is on the map.
    pub fn contains(&self, cell: Position) -> bool {
        (0..self.width as i32).contains(&cell.column) && (0..self.height() as i32).contains(&cell.row)
    }

    /// The cell next to `cell`, unless that is off the map.
    pub fn neighbour(&self, cell: Position, direction: Direction) -> Option<Position> {
        let (right, down) = direction.offset();
        Some(cell.moved(right, down)).filter(|&cell| self.contains(cell))
    }

    /// The map as text, with each key, door and checkpoint taken off and these `things` put on.
    pub fn rows_with(&self, things: impl Iterator<Item = (Position, Tile)>) -> Vec<String> {
        let bare = |&tile: &Tile| {
            if matches!(tile, Tile::Key | Tile::Door | Tile::Checkpoint(_)) { Tile::Floor } else { tile }
        };
        let mut tiles: Vec<Tile> = self.tiles.iter().map(bare).collect();
        for (cell, tile) in things.filter(|thing| self.contains(thing.0)) {
            tiles[self.index(cell)] = tile;
        }
        tiles.chunks(self.width).map(|row| row.iter().map(|tile| tile.symbol()).collect()).collect()
    }
}

/// The first of some `rows` whose spaces look like cells of their own: `S  G` or `#S G#`, but not `S . G`.
pub fn row_with_spaces_as_cells(rows: &[impl AsRef<str>]) -> Option<usize> {
    let rows = rows.iter().map(AsRef::as_ref).enumerate().filter(|(_, row)| !row.trim().is_empty());
    let shape = |row: &str| (row.chars().count(), row.len() - row.trim_start().len());
    let (length, indent) = shape(rows.clone().next()?.1);
    // Where the spaces complete a rectangle, as in `S. ` over ` .G`, a change of indent is no accident.
    let is_rectangle = rows.clone().all(|(_, row)| shape(row).0 == length);
    rows.clone().find(|(_, row)| !is_evenly_spaced(row) || is_rectangle && shape(row).1 != indent).map(|row| row.0)
}

/// Whether the same gap stands between every two cells of `row`. A wide gap must recur to count as spacing.
fn is_evenly_spaced(row: &str) -> bool {
    let places: Vec<usize> = (0..).zip(row.chars()).filter(|cell| !cell.1.is_whitespace()).map(|cell| cell.0).collect();
    match places[..] {
        [first, second] => second - first <= 2,
        _ => places.windows(3).all(|three| three[1] - three[0] == three[2] - three[1]),
    }
}
