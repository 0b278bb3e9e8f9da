//! The strategy charts: the player's sum against the dealer's card, for hard hands and for soft ones.

use bevy_egui::egui::{Align2, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::deal::Deal;
use crate::{
    learn::ActionValues,
    render::{Overlay, Pane, board, explain, shapes, text},
    worlds::{
        CompiledRule,
        blackjack::{BEST, Blackjack, Dealer, HIT, Hand, Player},
    },
};

/// The dealer's card in each column. Tradition puts the ace last.
const COLUMNS: [u32; 10] = [2, 3, 4, 5, 6, 7, 8, 9, 10, 1];
/// Sums from 21 down to 4.
const HARD_ROWS: usize = 18;
/// Sums from 21 down to 12.
const SOFT_ROWS: usize = 10;
const LETTERS: [&str; 2] = ["S", "H"];

struct Chart<'a> {
    soft: bool,
    corner: Pos2,
    cell: Vec2,
    /// The size of its small text.
    size: f32,
    /// The values of each cell.
    rows: Vec<[Option<ActionValues<'a>>; COLUMNS.len()]>,
}

pub fn draw(compiled: &CompiledRule<Blackjack>, ui: &Ui, room: Rect, pane: &Pane, deal: &Deal) {
    let size = (room.height() / 27.0).min(room.width() / 34.0).clamp(6.0, 15.0);
    for (room, soft) in shapes::tiles(room, 2, 1, size * 0.8).zip([false, true]) {
        let margin = vec2(1.8, 3.0) * size;
        let cell = ((room.size() - margin) / vec2(COLUMNS.len() as f32, HARD_ROWS as f32)).max(Vec2::splat(1.0));
        let row = |sum: u32, showing: u32| {
            // A natural shares the cell of a soft 21, and shows there while it is held.
            let hand = Hand { sum, usable_ace: soft, natural: soft && sum == BEST && deal.hand.natural };
            pane.values.at(compiled.untyped((Player(hand), Dealer { showing, finish: None }), false)?)
        };
        let sums = (0..=BEST).rev().take(if soft { SOFT_ROWS } else { HARD_ROWS });
        let rows = sums.map(|sum| COLUMNS.map(|showing| row(sum, showing))).collect();
        let chart = Chart { soft, corner: (room.min + margin).round(), cell, size, rows };
        chart.draw(ui, pane, deal);
        if soft {
            chart.key(ui.painter(), pane);
        }
    }
}

impl Chart<'_> {
    fn place(&self, line: usize, column: usize) -> Rect {
        let min = self.corner + vec2(column as f32, line as f32) * self.cell;
        Rect::from_min_max(min.round(), (min + self.cell).round())
    }

    fn values(&self, line: usize, column: usize) -> Option<&ActionValues<'_>> {
        self.rows.get(line)?.get(column)?.as_ref()
    }

    fn draw(&self, ui: &Ui, pane: &Pane, deal: &Deal) {
        let painter = ui.painter();
        let cells = (0..self.rows.len()).flat_map(|line| (0..COLUMNS.len()).map(move |column| (line, column)));
        for (line, column) in cells.clone() {
            let (rect, values) = (self.place(line, column).shrink(0.5), self.values(line, column));
            self.fill(painter, rect, pane, values);
            pane.hatch(painter, rect, values.and_then(|values| values.observation));
        }

        let choice =
            |line, column| self.values(line, column).filter(|values| values.is_visited()).map(|values| values.best);
        let border = Stroke::new((self.size * 0.16).round().max(1.5), pane.palette.ink);
        for (line, column) in cells.clone() {
            let (rect, own) = (self.place(line, column), choice(line, column));
            for (other, from) in
                [(choice(line + 1, column), rect.left_bottom()), (choice(line, column + 1), rect.right_top())]
            {
                if own.zip(other).is_some_and(|(own, other)| own.len() == 1 && other.len() == 1 && own != other) {
                    painter.rect_filled(Rect::from_min_max(from, rect.max).expand(border.width / 2.0), 0, border.color);
                }
            }
        }

        let held = cells.clone().find(|&(line, column)| {
            (BEST - line as u32, self.soft, COLUMNS[column])
                == (deal.hand.sum, deal.hand.usable_ace, deal.dealer.showing)
        });
        let changed = cells.filter(|&(line, column)| {
            self.values(line, column).is_some_and(|it| pane.changed_in(it.observation).is_some())
        });
        let marks = held.map(|cell| (cell, pane.colour, 1.0)).into_iter();
        for ((line, column), colour, inset) in marks.chain(changed.map(|cell| (cell, pane.palette.spark, -1.5))) {
            painter.rect_stroke(self.place(line, column).expand(inset), 3, (2.5, colour), StrokeKind::Middle);
        }
        self.label(painter, pane, held);

        let area = self.place(0, 0).union(self.place(self.rows.len() - 1, COLUMNS.len() - 1));
        explain(ui, area, pane, |point| {
            let at = (point - self.corner) / self.cell;
            self.values(at.y as usize, at.x as usize).cloned()
        });
    }

    fn fill(&self, painter: &Painter, rect: Rect, pane: &Pane, values: Option<&ActionValues>) {
        let palette = pane.palette;
        let Some(values) = values.filter(|values| values.is_visited()) else {
            return board::unvisited(painter, rect.shrink(0.5), palette);
        };
        let font = |action| text::bold_if(action == HIT, self.size);
        let ink = |action| palette.ink.gamma_multiply(if action == HIT { 1.0 } else { 0.88 });
        if pane.overlay == Overlay::Actions {
            for (action, at) in board::stripes(painter, rect.shrink2(vec2(1.0, 0.0)), pane, values) {
                text::centred(painter, at, LETTERS[action], font(action), ink(action));
            }
        } else {
            painter.rect_filled(rect, 2, pane.value_colour(values.value));
            let best = values.best;
            let (letters, action): (String, _) = (best.iter().map(|action| LETTERS[action]).collect(), best.pick(0));
            text::centred(painter, rect.center(), letters, font(action), ink(action));
        }
    }

    /// The title and both axes, with the line and column of the hand that is `held` picked out.
    fn label(&self, painter: &Painter, pane: &Pane, held: Option<(usize, usize)>) {
        let tick = |at: Pos2, align: Align2, label: String, picked: bool| {
            let ink = if picked { pane.colour } else { pane.palette.faint };
            painter.text(at, align, label, text::bold_if(picked, self.size), ink);
        };
        for line in 0..self.rows.len() {
            let (at, sum) = (self.place(line, 0).left_center() - vec2(self.size * 0.4, 0.0), BEST - line as u32);
            tick(at, Align2::RIGHT_CENTER, sum.to_string(), held.is_some_and(|held| held.0 == line));
        }
        for (column, card) in COLUMNS.into_iter().enumerate() {
            let label = if card == 1 { "A".to_owned() } else { card.to_string() };
            let at = self.place(0, column).center_top() - vec2(0.0, 2.0);
            tick(at, Align2::CENTER_BOTTOM, label, held.is_some_and(|held| held.1 == column));
        }
        let (left, right) = (self.corner.x, self.place(0, COLUMNS.len()).left());
        let (y, title) = (self.corner.y - self.size * 1.55, if self.soft { "Soft sum" } else { "Hard sum" });
        painter.text(pos2(left, y), Align2::LEFT_BOTTOM, title, text::bold(self.size * 1.15), pane.palette.ink);
        tick(pos2(right, y), Align2::RIGHT_BOTTOM, "dealer shows".to_owned(), false);
    }

    /// What the marks mean, in the room that the shorter chart leaves.
    fn key(&self, painter: &Painter, pane: &Pane) {
        let colour = if pane.overlay == Overlay::Actions {
            "Each cell shows stick on the left and hit on the right."
        } else {
            "The colour is what the hand is worth."
        };
        let words =
            format!("H is hit and S is stick, with a line where they meet. {colour} A soft sum counts an ace as 11.");
        let (font, width) = (text::regular(self.size * 1.12), self.cell.x * COLUMNS.len() as f32);
        let at = self.place(SOFT_ROWS, 0).min + vec2(0.0, self.size);
        painter.galley(at, painter.layout(words, font, pane.palette.faint, width), pane.palette.faint);
    }
}
