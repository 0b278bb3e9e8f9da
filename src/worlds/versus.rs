//! Games between two players, on a stage of their own.
//!
//! For learning, the opponent's reply is part of the rule's step. Here each player's move is made on its own, so that
//! a person can take either side.

use bevy::prelude::*;

use super::{HasParts, Part, Parts, stage::AllParts};

/// A world in which two players move in turn.
pub trait TwoPlayer: HasParts + Clone {
    /// The state before the first move.
    fn opening(&self) -> Self::State;

    /// The state after `action` as the move of this `turn`, counted from 0, if that is allowed.
    fn play(&self, state: Self::State, turn: usize, action: usize) -> Option<Self::State>;
}

/// The stage of a game. Its children are the parts, as on any stage.
#[derive(Component, Clone)]
pub struct Game<W: TwoPlayer> {
    /// The game's settings.
    pub rule: W,
    /// The moves so far.
    pub moves: Vec<Move<W::State>>,
}

/// One player's move.
#[derive(Clone, Copy, Debug)]
pub struct Move<S> {
    /// The state before it.
    pub from: S,
    /// The action.
    pub action: usize,
    /// When it was made, in seconds on the player's clock.
    pub at: f64,
}

/// Something to do in a game.
#[derive(Clone, Debug)]
pub enum GameOrder<W> {
    /// Begin again, with these settings.
    Start(W),
    /// Make the next move, if it is allowed.
    Play {
        /// The action.
        action: usize,
        /// See [`Move::at`].
        at: f64,
    },
    /// Take back the last move of the first player (0) or the second (1), and any reply to it.
    TakeBack(usize),
}

/// Gives an order to the stage of a game.
#[derive(EntityEvent)]
pub struct GameEvent<W: TwoPlayer> {
    /// The stage.
    #[event_target]
    pub stage: Entity,
    /// The order.
    pub order: GameOrder<W>,
}

impl<W: TwoPlayer> Game<W> {
    /// Spawns the stage of a game that has not begun.
    pub fn spawn(world: &mut World, rule: W) -> Entity {
        let mut stage = world.spawn(Self { rule: rule.clone(), moves: Vec::new() });
        stage.with_children(|parts| rule.spawn(parts, rule.opening())).observe(carry_out::<W>).id()
    }

    /// Carries out `order` from `state`, and gives the state that follows.
    pub fn apply(&mut self, state: W::State, order: &GameOrder<W>) -> W::State {
        match *order {
            GameOrder::Start(ref rule) => {
                *self = Self { rule: rule.clone(), moves: Vec::new() };
                rule.opening()
            }
            GameOrder::Play { action, at } => {
                let next = self.rule.play(state, self.moves.len(), action);
                self.moves.extend(next.map(|_| Move { from: state, action, at }));
                next.unwrap_or(state)
            }
            GameOrder::TakeBack(player) => {
                let last = (player..self.moves.len()).step_by(2).next_back();
                last.map_or(state, |last| self.moves.split_off(last)[0].from)
            }
        }
    }
}

/// Reads the parts, applies the order, and writes back.
fn carry_out<W: TwoPlayer>(event: On<GameEvent<W>>, mut games: Query<&mut Game<W>, Without<Part>>, mut all: AllParts) {
    let (Ok(mut game), mut parts) = (games.get_mut(event.stage), Parts::of_mut(&mut all, event.stage)) else { return };
    if let Some(state) = game.rule.read(&parts) {
        let next = game.apply(state, &event.order);
        game.rule.write(&mut parts, next);
    }
}
