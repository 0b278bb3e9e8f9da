//! Typesetting for equations: limits under ∑ and max, raised marks, and terms that answer the pointer.

use std::{ops::Range, sync::Arc};

use bevy_egui::egui::{Color32, Galley, Pos2, Rect, Ui, Vec2, vec2};

use crate::render::{Palette, text};

/// A part of a backup diagram.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// The node at the top.
    Root,
    /// Every choice of an action.
    Actions,
    /// Every outcome, with its probability and reward.
    Outcomes,
    /// Every value at the bottom.
    Leaves,
    /// One branch, and all that hangs from it.
    Branch(usize),
    /// One branch, and one of its leaves.
    Leaf(usize, usize),
}

/// An equation, as pieces between which a line may break.
#[derive(Default)]
pub struct Formula {
    pieces: Vec<Piece>,
    part: Option<Part>,
}

struct Piece {
    main: String,
    /// What stands under it, as a limit.
    under: &'static str,
    /// What stands raised after it, and what then follows.
    raised: (&'static str, String),
    is_strong: bool,
    part: Option<Part>,
}

impl Formula {
    /// Makes the pieces that follow stand for `part`.
    pub fn of(&mut self, part: impl Into<Option<Part>>) -> &mut Self {
        self.part = part.into();
        self
    }

    /// Adds plain `words`.
    pub fn words(&mut self, words: impl Into<String>) -> &mut Self {
        self.push(words.into(), "", ("", String::new()), false)
    }

    /// Adds a result.
    pub fn strong(&mut self, words: impl Into<String>) -> &mut Self {
        self.push(words.into(), "", ("", String::new()), true)
    }

    /// Adds an `operator` with a `limit` under it.
    pub fn under(&mut self, operator: &str, limit: &'static str) -> &mut Self {
        self.push(operator.to_owned(), limit, ("", String::new()), false)
    }

    /// Adds a function such as V*(s).
    pub fn function(&mut self, letter: &str, mark: &'static str, of: &str) -> &mut Self {
        self.push(letter.to_owned(), "", (mark, format!("({of})")), false)
    }

    fn push(
        &mut self,
        main: String,
        under: &'static str,
        raised: (&'static str, String),
        is_strong: bool,
    ) -> &mut Self {
        self.pieces.push(Piece { main, under, raised, is_strong, part: self.part });
        self
    }

    /// Sets it in type of this `size`, in centred lines no wider than `width`.
    pub fn set(&self, ui: &Ui, size: f32, width: f32) -> Set {
        let galley = |words: &str, font| ui.painter().layout_no_wrap(words.to_owned(), font, Color32::PLACEHOLDER);
        let has_limits = self.pieces.iter().any(|piece| !piece.under.is_empty());
        let (line, space) = (size * if has_limits { 2.5 } else { 1.55 }, size * 0.27);
        let pieces = self.pieces.iter().map(|Piece { main, under, raised, is_strong, part }| {
            let grown = if main == "∑" { 1.35 } else { 1.0 };
            let is_comma = main == ",";
            let main = galley(main, if *is_strong { text::bold(size) } else { text::regular(size * grown) });
            let (under, after) = (galley(under, text::regular(size * 0.68)), galley(&raised.1, text::regular(size)));
            // An asterisk is drawn small and high already.
            let (mark_size, lift) = if raised.0 == "*" { (size, 0.0) } else { (size * 0.72, size * 0.32) };
            let mark = galley(raised.0, text::regular(mark_size));
            let stem = main.size().x.max(under.size().x);
            let own = stem + mark.size().x + after.size().x + if is_comma { 0.0 } else { space };
            let (middle, left) =
                (size * if has_limits { 0.85 } else { 0.72 }, if is_comma { -space / 2.0 } else { space / 2.0 });
            let at = |x: f32, y: f32, galley: Arc<Galley>| (vec2(left + x, middle + y - galley.size().y / 2.0), galley);
            let runs = [
                at(stem + mark.size().x, 0.0, after),
                at(stem, -lift, mark),
                at((stem - main.size().x) / 2.0, 0.0, main),
                at((stem - under.size().x) / 2.0, size * (0.72 + 0.7 * (grown - 1.0)), under),
            ];
            Placed { rect: Rect::from_min_size(Pos2::ZERO, vec2(own, line - size * 0.1)), runs, part: *part }
        });
        let mut placed: Vec<Placed> = pieces.collect();
        let lines = self.lines(&placed, width);
        for (index, range) in lines.iter().enumerate() {
            let mut x = (width - span(&placed[range.clone()])) / 2.0;
            for piece in &mut placed[range.clone()] {
                piece.rect = piece.rect.translate(vec2(x, line * index as f32));
                x = piece.rect.right();
            }
        }
        Set { placed, height: line * lines.len() as f32 }
    }

    /// Shares the pieces out to lines. A branch's term stays whole, with the sign before it, if any line can hold it.
    fn lines(&self, placed: &[Placed], width: f32) -> Vec<Range<usize>> {
        let (mut lines, mut first) = (Vec::new(), 0);
        for (index, piece) in self.pieces.iter().enumerate().skip(1).filter(|piece| piece.1.main != ",") {
            let begins_term = piece.part.is_none() && piece.main == "+"
                || self.pieces[index - 1].part.is_none() && self.pieces[index - 1].main == ",";
            let end = index + 1 + self.pieces[index + 1..].iter().take_while(|next| next.part.is_some()).count();
            let end = if begins_term && span(&placed[index..end]) <= width { end } else { index + 1 };
            if span(&placed[first..end]) > width {
                lines.push(std::mem::replace(&mut first, index)..index);
            }
        }
        lines.push(first..placed.len());
        lines
    }
}

fn span(pieces: &[Placed]) -> f32 {
    pieces.iter().map(|piece| piece.rect.width()).sum()
}

/// A formula that has been set in type.
pub struct Set {
    placed: Vec<Placed>,
    /// How tall it is.
    pub height: f32,
}

struct Placed {
    rect: Rect,
    runs: [(Vec2, Arc<Galley>); 4],
    part: Option<Part>,
}

impl Set {
    /// Draws it from the top of `room` with the terms of one part `lit`, and gives the part that is pointed at.
    pub fn draw(&self, ui: &Ui, room: Rect, lit: Option<Part>) -> Option<Part> {
        let (painter, palette, mut pointed) = (ui.painter(), Palette::of(ui), None);
        for Placed { rect, runs, part } in &self.placed {
            let rect = rect.translate(room.min.to_vec2());
            let is_lit = match (lit, *part) {
                (Some(Part::Branch(lit)), Some(Part::Leaf(branch, _))) => lit == branch,
                (lit, part) => lit.is_some() && lit == part,
            };
            if is_lit {
                painter.rect_filled(rect.expand2(vec2(0.6, 0.0)), 0, palette.wash(palette.accent));
            }
            for (offset, galley) in runs {
                painter.galley(rect.min + *offset, galley.clone(), if is_lit { palette.accent } else { palette.ink });
            }
            pointed = pointed.or(part.filter(|_| ui.rect_contains_pointer(rect)));
        }
        pointed
    }
}

/// `value` with enough digits to check a sum by hand.
pub fn number(value: f64) -> String {
    match value.abs() {
        size if size > 0.0 && size < 0.001 => format!("{value:.1e}").replace('-', "−"),
        size => text::number(value, [0.1, 1.0, 100.0, 1000.0].iter().filter(|&&bound| size < bound).count()),
    }
}

/// A `probability` as a [`number`], which reads as 1 only if it is.
pub fn probability(probability: f64) -> String {
    if probability > 0.99 { text::setting(probability) } else { number(probability) }
}

/// A [`number`] that follows an operator, and so is bracketed if it is negative.
pub fn factor(value: f64) -> String {
    if value < 0.0 { format!("({})", number(value)) } else { number(value) }
}
