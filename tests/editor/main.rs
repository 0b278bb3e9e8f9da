//! Editing grid worlds: painting, pasting, undoing, and what the editor says of a map.

#![allow(clippy::unwrap_used)]

mod history;
mod painting;
mod pasting;
mod pieces;
mod routes;

use markov_lab::worlds::grid::{Direction, Position, Rewards, Slip, Spec, Tile, draft::Draft};
use proptest::{prelude::*, test_runner::RngSeed};

/// The world of a map whose rows stand between spaces.
fn spec(map: &str) -> Spec {
    Spec {
        map: map.split(' ').map(str::to_owned).collect(),
        actions: vec![Direction::Left, Direction::Right, Direction::Up, Direction::Down],
        slip: Slip::default(),
        gusts: 0.0,
        pieces: Vec::new(),
        rewards: Rewards::default(),
        gymnasium: None,
    }
}

fn draft(map: &str) -> Draft {
    Draft::new(&spec(map)).unwrap()
}

fn text(draft: &Draft) -> String {
    draft.rows().join(" ")
}

fn at((column, row): (i32, i32)) -> Position {
    Position { column, row }
}

fn tile(symbol: char) -> Tile {
    Tile::from_symbol(symbol).unwrap()
}

fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Small maps made of these `symbols`, with a start and a key put on them.
fn maps(symbols: &str) -> impl Strategy<Value = String> + use<> {
    let symbol = prop::sample::select(symbols.chars().collect::<Vec<_>>());
    let cells = (2..7usize, 2..7usize)
        .prop_flat_map(move |(width, height)| (Just(width), prop::collection::vec(symbol.clone(), width * height)));
    (cells, any::<[prop::sample::Index; 2]>()).prop_map(|((width, mut cells), [key, start])| {
        (*key.get_mut(&mut cells)) = 'K';
        (*start.get_mut(&mut cells)) = 'S';
        cells.chunks(width).map(String::from_iter).collect::<Vec<_>>().join(" ")
    })
}
