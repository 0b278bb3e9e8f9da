//! A panel's access to the stage of a two-player game.

use bevy::prelude::*;

use super::context::PanelContext;
use crate::worlds::{Game, GameEvent, GameOrder, Parts, TwoPlayer};

/// A game as its stage has it on this frame.
pub struct Versus<'a, W: TwoPlayer> {
    pub game: Game<W>,
    /// The state that its parts are in.
    pub state: W::State,
    stage: Entity,
    cx: &'a PanelContext<'a, 'a>,
}

impl<'a, W: TwoPlayer> Versus<'a, W> {
    pub fn of(cx: &'a PanelContext, stage: Entity) -> Option<Self> {
        let game = cx.get::<Game<W>>(stage)?.clone();
        Some(Self { state: game.rule.read(&Parts::of(cx, stage))?, game, stage, cx })
    }

    /// Sends `order` to the stage. This copy follows at once, so the rest of the frame sees the result.
    pub fn order(&mut self, order: GameOrder<W>) {
        self.state = self.game.apply(self.state, &order);
        self.cx.send(GameEvent { stage: self.stage, order });
    }
}
