//! Two-player games on their stages.

use bevy::prelude::*;
use markov_lab::worlds::{
    AgentState, Game, GameEvent, GameOrder, Parts, TwoPlayer,
    stones::{Pile, Stones},
    tic_tac_toe::{Cell, Mark, TicTacToe, Turn},
};

fn state<W: TwoPlayer>(world: &World, stage: Entity) -> W::State {
    world.get::<Game<W>>(stage).unwrap().rule.read(&Parts::of(world, stage)).unwrap()
}

/// Plays `action`, and says whether that was allowed.
fn play<W: TwoPlayer>(world: &mut World, stage: Entity, action: usize) -> bool {
    let moves = |world: &World| world.get::<Game<W>>(stage).unwrap().moves.len();
    let before = moves(world);
    world.trigger(GameEvent::<W> { stage, order: GameOrder::Play { action, at: 0.0 } });
    moves(world) > before
}

#[test]
fn a_game_refuses_taken_cells_and_moves_after_its_end() {
    let mut world = World::new();
    let (stage, other) = (Game::spawn(&mut world, TicTacToe {}), Game::spawn(&mut world, TicTacToe {}));
    let allowed = [0, 0, 3, 1, 4, 2, 5].map(|cell| play::<TicTacToe>(&mut world, stage, cell));
    assert_eq!(allowed, [true, false, true, true, true, true, false]);
    let standing = |world: &World| {
        let (game, board) = (world.get::<Game<TicTacToe>>(stage).unwrap(), state::<TicTacToe>(world, stage));
        (board.to_string(), Vec::from_iter(game.turns(board).into_iter().map(Turn::reward)), game.to_move(board))
    };
    assert_eq!(standing(&world), ("XXXBB....".to_owned(), vec![Some(0.0), Some(0.0), Some(1.0)], None));

    world.trigger(GameEvent::<TicTacToe> { stage, order: GameOrder::TakeBack(1) });
    assert_eq!(standing(&world), ("XX.B.....".to_owned(), vec![Some(0.0), None], Some(Mark::B)));
    assert_eq!(state::<TicTacToe>(&world, other).to_string(), ".........");
}

#[test]
fn a_move_starts_from_the_parts() {
    let mut world = World::new();
    let stage = Game::spawn(&mut world, TicTacToe {});
    world.query::<&mut Cell>().iter_mut(&mut world).find(|cell| cell.index == 4).unwrap().mark = Some(Mark::B);
    assert!(!play::<TicTacToe>(&mut world, stage, 4));

    let stage = Game::spawn(&mut world, Stones::default());
    assert!(!play::<Stones>(&mut world, stage, 3), "4 stones are more than the largest take");
    world.query::<&mut AgentState<Pile>>().single_mut(&mut world).unwrap().0 = Pile(2);
    assert_eq!([2, 1, 0].map(|action| play::<Stones>(&mut world, stage, action)), [false, true, false]);
    assert_eq!(state::<Stones>(&world, stage), Pile(0));

    world.trigger(GameEvent { stage, order: GameOrder::Start(Stones { pile: 7, ..default() }) });
    assert_eq!(state::<Stones>(&world, stage), Pile(7));
}
