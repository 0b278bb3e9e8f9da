//! A game against a policy, a move at a time: B is random, or a person.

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
    ui::widgets::{self, GAP},
    worlds::tic_tac_toe::{ACTIONS, Board, Ending, Game, Mark},
};

const MOVE_SECONDS: f64 = 0.45;

/// The game on show.
pub struct Match {
    game: Game,
    person_is_b: bool,
    draws: Stream,
    /// The board before the latest move, and the time of that move.
    latest: (Board, f64),
}

impl Default for Match {
    fn default() -> Self {
        Self { game: Game::default(), person_is_b: false, draws: Streams::Display.of(0), latest: Default::default() }
    }
}

impl Match {
    /// Draws the game and the odds of the player who can `appraise` boards, and who has this `colour`.
    pub fn show(&mut self, ui: &mut Ui, room: Vec2, colour: Color32, appraise: &dyn Fn(Board) -> Appraisal) {
        ui.spacing_mut().item_spacing.y = GAP;
        let (top, now) = (ui.cursor().top(), ui.input(|input| input.time));
        ui.horizontal_wrapped(|ui| self.buttons(ui, now, appraise));
        let blend = ((now - self.latest.1) / MOVE_SECONDS).min(1.0) as f32;
        if blend >= 1.0 {
            self.answer(now, appraise);
        }
        let blend = ((now - self.latest.1) / MOVE_SECONDS).min(1.0) as f32;
        if blend < 1.0 {
            ui.ctx().request_repaint();
        }

        let spare = room.y - (ui.cursor().top() - top) - odds::HEIGHT - GAP;
        let rect = widgets::strip(ui, spare.min(520.0).max(tic_tac_toe::height(room.x - 26.0) + 64.0).floor());
        widgets::card(ui, rect, |ui| self.board(ui, now, blend, colour, appraise));
        let rect = widgets::strip(ui, odds::HEIGHT);
        widgets::card(ui, rect, |ui| odds::show(ui, &[("this policy", Appraisal::odds(appraise))]));
    }

    fn play(&mut self, cell: usize, now: f64) {
        let before = self.game.board();
        if self.game.play(cell) {
            self.latest = (before, now);
        }
    }

    /// The side that the person moves for.
    fn side(&self) -> Mark {
        if self.person_is_b { Mark::B } else { Mark::X }
    }

    /// Moves for the other side, if it is its turn.
    fn answer(&mut self, now: f64, appraise: &dyn Fn(Board) -> Appraisal) {
        let board = self.game.board();
        let cell = match self.game.to_move().filter(|&mark| mark != self.side()) {
            Some(Mark::X) => appraise(board).choice(board),
            Some(Mark::B) => Some(board.moves().pick(self.draws.draw().pick())),
            None => None,
        };
        cell.into_iter().for_each(|cell| self.play(cell, now));
    }

    fn buttons(&mut self, ui: &mut Ui, now: f64, appraise: &dyn Fn(Board) -> Appraisal) {
        let switched = widgets::segmented(
            ui,
            &mut self.person_is_b,
            &[(false, "Random B", ControlId::RandomB), (true, "You play B", ControlId::YouPlayB)],
            None,
        );
        let (board, to_move) = (self.game.board(), self.game.to_move());
        if !self.person_is_b {
            let next = ui.add_enabled_ui(to_move.is_some(), |ui| {
                widgets::lead_button(ui, "Next move", to_move.is_some(), vec2(104.0, 26.0))
            });
            if next.inner.clicked() {
                // A quick second click must not wait for B.
                self.answer(now, appraise);
                let board = self.game.board();
                appraise(board).choice(board).into_iter().for_each(|cell| self.play(cell, now));
            }
        }
        if ui.add_enabled(board.0.contains(&Some(self.side())), Button::new("Take back")).clicked() {
            self.game.take_back(self.side());
        }
        if widgets::lead_button(ui, "New game", to_move.is_none(), vec2(100.0, 26.0)).clicked() || switched {
            self.game = Game::default();
        }
    }

    fn board(&mut self, ui: &mut Ui, now: f64, blend: f32, colour: Color32, appraise: &dyn Fn(Board) -> Appraisal) {
        let (palette, board, to_move) = (Palette::of(ui), self.game.board(), self.game.to_move());
        let values = (to_move == Some(Mark::X) && !self.person_is_b).then(|| appraise(board));
        let (headline, hint) = self.status(board, appraise);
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
        let drawing = Drawing { before: self.latest.0, blend, values, ..Drawing::new(board, colour, palette) };
        drawing.paint(ui.painter(), main);
        listed.into_iter().for_each(|rect| tic_tac_toe::rows(ui.painter(), rect, &self.game.turns(), colour, palette));
        if to_move == Some(self.side())
            && let Some(cell) = drawing.clicked(ui, main)
        {
            self.play(cell, now);
            ui.ctx().request_repaint();
        }
    }

    /// How the game stands, and what to know or do.
    fn status(&self, board: Board, appraise: &dyn Fn(Board) -> Appraisal) -> (String, &'static str) {
        let is_known = |board: Board| appraise(board).0.iter().flatten().any(|entry| entry.1 > 0);
        let guessed = self.game.turns().last().is_some_and(|turn| !is_known(turn.from));
        let (headline, hint) = match (board.ending(), self.game.to_move(), self.person_is_b) {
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
