//! A game against a policy, a move at a time: B is random, or a person.

use bevy::prelude::{App, Entity, Resource};
use bevy_egui::egui::{Button, Color32, Label, Ui, Vec2, vec2};

use super::odds;
use crate::{
    experiment::ControlId,
    learn::replay::Appraisal,
    mdp::{Stream, Streams},
    render::{
        Palette,
        tic_tac_toe::{self, Drawing},
    },
    ui::{
        theme,
        versus::Versus,
        widgets::{self, GAP},
    },
    worlds::{
        Game, GameOrder,
        tic_tac_toe::{ACTIONS, Board, Ending, Mark, TicTacToe},
    },
};

const MOVE_SECONDS: f64 = 0.45;

pub(super) fn plugin(app: &mut App) {
    let [scene, log] = [(); 2].map(|()| Game::spawn(app.world_mut(), TicTacToe {}));
    app.insert_resource(GameStages { scene, log });
}

/// What a policy knows of each move on a board.
type Appraise<'a> = &'a dyn Fn(Board) -> Appraisal;

/// The stages of the two games: against the scene's agent, and against the one that learned from a log.
#[derive(Resource)]
pub struct GameStages {
    pub scene: Entity,
    pub log: Entity,
}

/// Who plays B. A new one clears the stage.
pub struct Match {
    has_begun: bool,
    person_is_b: bool,
    draws: Stream,
}

impl Default for Match {
    fn default() -> Self {
        Self { has_begun: false, person_is_b: false, draws: Streams::Display.of(0) }
    }
}

/// How far the latest move has been drawn by `now`, from 0 to 1.
fn blend(versus: &Versus<TicTacToe>, now: f64) -> f32 {
    versus.game.moves.last().map_or(1.0, |last| ((now - last.at) / MOVE_SECONDS).min(1.0) as f32)
}

fn play(versus: &mut Versus<TicTacToe>, cell: Option<usize>, now: f64) {
    if let Some(action) = cell {
        versus.order(GameOrder::Play { action, at: now });
    }
}

impl Match {
    /// Draws the game and the odds of the player who can `appraise` boards, and who has this `colour`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        mut versus: Versus<TicTacToe>,
        room: Vec2,
        colour: Color32,
        appraise: Appraise,
    ) {
        ui.spacing_mut().item_spacing.y = GAP;
        let (top, now, versus) = (ui.cursor().top(), ui.input(|input| input.time), &mut versus);
        if !std::mem::replace(&mut self.has_begun, true) {
            versus.order(GameOrder::Start(TicTacToe {}));
        }
        ui.horizontal_wrapped(|ui| self.buttons(ui, versus, now, appraise));
        if blend(versus, now) >= 1.0 {
            self.answer(versus, now, appraise);
        }
        if blend(versus, now) < 1.0 {
            ui.ctx().request_repaint();
        }

        let spare = room.y - (ui.cursor().top() - top) - odds::HEIGHT - GAP;
        let rect = widgets::strip(ui, spare.min(520.0).max(tic_tac_toe::height(room.x - 26.0) + 64.0).floor());
        widgets::card(ui, rect, |ui| self.board(ui, versus, now, colour, appraise));
        let rect = widgets::strip(ui, odds::HEIGHT);
        widgets::card(ui, rect, |ui| odds::show(ui, &[("this policy", Appraisal::odds(appraise))]));
    }

    /// The side that the person moves for.
    fn side(&self) -> Mark {
        if self.person_is_b { Mark::B } else { Mark::X }
    }

    /// Moves for the other side, if it is its turn.
    fn answer(&mut self, versus: &mut Versus<TicTacToe>, now: f64, appraise: Appraise) {
        let board = versus.state;
        let cell = match versus.game.to_move(versus.state).filter(|&mark| mark != self.side()) {
            Some(Mark::X) => appraise(board).choice(board),
            Some(Mark::B) => Some(board.moves().pick(self.draws.draw().pick())),
            None => None,
        };
        play(versus, cell, now);
    }

    fn buttons(&mut self, ui: &mut Ui, versus: &mut Versus<TicTacToe>, now: f64, appraise: Appraise) {
        let options = [(false, "Random B", ControlId::RandomB), (true, "You play B", ControlId::YouPlayB)];
        let switched = widgets::segmented(ui, &mut self.person_is_b, &options, None);
        let (board, to_move) = (versus.state, versus.game.to_move(versus.state));
        if !self.person_is_b {
            let next = ui.add_enabled_ui(to_move.is_some(), |ui| {
                widgets::lead_button(ui, "Next move", to_move.is_some(), vec2(104.0, 26.0))
            });
            if next.inner.clicked() {
                // A quick second click must not wait for B.
                self.answer(versus, now, appraise);
                let board = versus.state;
                play(versus, appraise(board).choice(board), now);
            }
        }
        if ui.add_enabled(board.0.contains(&Some(self.side())), Button::new("Take back")).clicked() {
            versus.order(GameOrder::TakeBack(self.person_is_b.into()));
        }
        if widgets::lead_button(ui, "New game", to_move.is_none(), vec2(100.0, 26.0)).clicked() || switched {
            versus.order(GameOrder::Start(TicTacToe {}));
        }
    }

    fn board(&self, ui: &mut Ui, versus: &mut Versus<TicTacToe>, now: f64, colour: Color32, appraise: Appraise) {
        let (palette, board, to_move) = (Palette::of(ui), versus.state, versus.game.to_move(versus.state));
        let values = (to_move == Some(Mark::X) && !self.person_is_b).then(|| appraise(board));
        let (headline, hint) = self.status(versus, appraise);
        let ink = match board.ending() {
            Some(Ending::Win) => palette.good,
            Some(Ending::Loss) => palette.bad,
            _ => palette.ink,
        };
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.label(widgets::strong(headline, 16.0).color(ink));
        ui.add(Label::new(widgets::quiet(hint)).truncate());
        ui.add_space(6.0);

        let (main, listed, _) = tic_tac_toe::arrange(ui.available_rect_before_wrap(), false);
        let before = versus.game.moves.last().map_or(board, |last| last.from);
        let blend = if theme::is_motion_reduced(ui.ctx()) { 1.0 } else { blend(versus, now) };
        let drawing = Drawing { before, blend, values, ..Drawing::new(board, colour, palette) };
        drawing.paint(ui.painter(), main);
        if let Some(rect) = listed {
            tic_tac_toe::rows(ui.painter(), rect, &versus.game.turns(board), colour, palette);
        }
        if to_move == Some(self.side())
            && let Some(cell) = drawing.clicked(ui, main)
        {
            play(versus, Some(cell), now);
            ui.ctx().request_repaint();
        }
    }

    /// How the game stands, and what to know or do.
    fn status(&self, versus: &Versus<TicTacToe>, appraise: Appraise) -> (String, &'static str) {
        let board = versus.state;
        let is_known = |board: Board| appraise(board).0.iter().flatten().any(|entry| entry.1 > 0);
        let guessed = versus.game.turns(board).last().is_some_and(|turn| !is_known(turn.from));
        let (headline, hint) = match (board.ending(), versus.game.to_move(versus.state), self.person_is_b) {
            (Some(Ending::Win), ..) => ("X wins", "The game is over."),
            (Some(Ending::Loss), _, true) => ("You win", "The game is over."),
            (Some(Ending::Loss), ..) => ("B wins", "The game is over."),
            (Some(Ending::Draw), ..) => ("A draw", "The game is over."),
            (_, Some(Mark::B), true) if guessed => ("Your move", "X had never seen that board, so it only guessed."),
            (_, Some(Mark::B), true) => ("Your move", "You are the rings. Click a free cell."),
            (_, Some(Mark::B), false) => ("B moves at random", " "),
            (.., true) => ("X to move", " "),
            _ if !is_known(board) => ("X to move", "It has never seen this board, so it can only guess."),
            _ => {
                let cell = appraise(board).choice(board).map_or("", |cell| ACTIONS[cell]);
                return (format!("X would play {cell}"), "Cells show value and count. Click one to overrule X.");
            }
        };
        (headline.to_owned(), hint)
    }
}
