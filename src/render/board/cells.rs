//! A table laid over the cells of a board, as colours, arrows and numbers.

use bevy_egui::egui::{
    Align2, Color32, Id, LayerId, Mesh, Order, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2,
};

use super::{Board, unvisited};
use crate::render::{Arrow, Overlay, Palette, Pane, mix, shapes, text};

/// Paints cells. Small ones are gathered into one mesh, which goes to the screen when this is dropped.
pub struct Cells<'a> {
    painter: &'a Painter,
    board: Board,
    mesh: Mesh,
}

impl<'a> Cells<'a> {
    /// Begins painting `board`.
    pub fn new(painter: &'a Painter, board: Board) -> Self {
        Self { painter, board, mesh: Mesh::default() }
    }

    /// Fills a `square` with one colour.
    pub fn fill(&mut self, square: Rect, colour: Color32) {
        if self.board.is_detailed() {
            self.painter.rect_filled(square, self.board.rounding(), colour);
        } else {
            self.mesh.add_colored_rect(square, colour);
        }
    }

    /// Paints a state's value and `arrow` on a `square`. Each action has the way it points, in columns and rows, or
    /// none if it stays put. With no `ways` at all, only the value is shown.
    pub fn paint(&mut self, square: Rect, pane: &Pane, arrow: Option<&Arrow>, ways: &[Option<Vec2>]) {
        let (painter, palette, observation) = (self.painter, pane.palette, arrow.and_then(|arrow| arrow.observation));
        let (known, is_detailed) = (arrow.filter(|arrow| arrow.is_visited), self.board.is_detailed());
        let shows_actions = pane.overlay == Overlay::Actions && is_detailed && !ways.is_empty();
        match known {
            _ if pane.overlay == Overlay::Nothing => self.fill(square, palette.well),
            None if is_detailed => unvisited(painter, square, palette),
            None => self.fill(square, palette.blank),
            Some(arrow) if shows_actions && ways.iter().flatten().any(|way| way.x * way.y != 0.0) => {
                self.ninths(square, pane, arrow, ways)
            }
            Some(arrow) if shows_actions => self.wedges(square, pane, arrow, ways),
            Some(arrow) => self.fill(square, pane.value_colour(arrow.value)),
        }
        if is_detailed {
            pane.hatch(painter, square.shrink(1.5), observation);
        }
        if let Some(arrow) = known.filter(|_| pane.overlay != Overlay::Nothing && !shows_actions) {
            self.arrows(square, pane, arrow, ways);
        }
        if let Some(action) = pane.changed_in(observation).filter(|_| is_detailed) {
            let stroke = Stroke::new((self.board.cell * 0.05).clamp(2.0, 4.0), palette.spark);
            painter.rect_stroke(square, self.board.rounding(), stroke, StrokeKind::Inside);
            if let Some(way) =
                ways.get(action).copied().flatten().filter(|_| !self.board.has_entries(pane) && !pane.predicts())
            {
                mark_side(painter, square, way, Stroke::new(stroke.width * 2.0, palette.spark));
            }
        }
    }

    /// An arrow for every best action, which grows with the lead that it has over the rest.
    fn arrows(&mut self, square: Rect, pane: &Pane, arrow: &Arrow, ways: &[Option<Vec2>]) {
        let (best, cell, ink) = (arrow.best, self.board.cell, pane.palette.ink);
        let confidence = pane.scale.confidence(arrow.lead);
        // Without a number to make room for, an arrow can take more of its cell.
        let (centre, has_number) = (square.center() + self.board.lift(pane), self.board.has_numbers(pane));
        let reach = cell * (if has_number { 0.15 } else { 0.22 } + 0.1 * confidence);
        let colour = ink.gamma_multiply(0.6 + 0.35 * confidence);
        for way in best.iter().filter_map(|action| Some(ways.get(action)?.map(Vec2::normalized))) {
            match way {
                Some(way) if !self.board.is_detailed() => {
                    let (first, reach) = (self.mesh.vertices.len() as u32, reach * 1.1);
                    for corner in [way, way.rot90() * 0.7 - way * 0.6, -way.rot90() * 0.7 - way * 0.6] {
                        self.mesh.colored_vertex(centre + corner * reach, colour);
                    }
                    self.mesh.add_triangle(first, first + 1, first + 2);
                }
                Some(way) if best.len() == 1 => {
                    let width = (cell * (0.034 + 0.024 * confidence)).max(1.6);
                    shapes::arrow(self.painter, centre - way * reach, centre + way * reach, width, colour);
                }
                Some(way) => shapes::arrow(
                    self.painter,
                    centre + way * cell * 0.04,
                    centre + way * cell * 0.22,
                    (cell * 0.024).max(1.0),
                    colour,
                ),
                None if self.board.is_detailed() => {
                    self.painter.circle_stroke(centre, reach * 0.45, Stroke::new((cell * 0.04).max(1.2), colour));
                }
                None => {}
            }
        }
        if !has_number {
            return;
        }
        let at = square.center_bottom() - vec2(0.0, cell * 0.045);
        let size = (cell * 0.19).clamp(9.5, 14.0);
        if let Some(action) = pane.changed_in(arrow.observation)
            && let Some(values) = pane.values.at(arrow.state)
        {
            // The step changed one entry, which need not be the largest. Its label tells it from the state's value.
            let name = if pane.predicts() {
                "V".to_owned()
            } else {
                format!("Q{}", sign(pane, action, ways.get(action).copied().flatten()))
            };
            let words = format!("{name} {}", text::entry(values.q(action)));
            self.changed_entry(at - vec2(0.0, size * 0.55), words, size, pane);
        } else {
            let value = text::brief(arrow.value);
            self.painter.text(at, Align2::CENTER_BOTTOM, value, text::regular(size), ink.gamma_multiply(0.85));
        }
    }

    /// Writes `words` on a yellow patch, above whatever is later drawn on the board.
    fn changed_entry(&self, centre: Pos2, words: String, size: f32, pane: &Pane) {
        let above = self.painter.clone().with_layer_id(LayerId::new(Order::Middle, Id::new("changed entry")));
        let font = text::fitted(&above, &words, text::bold(size), self.board.cell * 1.2);
        let words = above.layout_no_wrap(words, font, Palette::LIGHT.ink);
        text::tag(&above, centre, words, mix(pane.palette.spark, Color32::WHITE, 0.55));
    }

    /// With diagonal moves: a ninth of the cell for each action, on the side that it points to, in the colour of its value.
    fn ninths(&mut self, square: Rect, pane: &Pane, arrow: &Arrow, ways: &[Option<Vec2>]) {
        let (painter, palette, third) = (self.painter, pane.palette, square.width() * 0.3);
        let Some(values) = pane.values.at(arrow.state) else { return };
        self.fill(square, palette.line);
        for action in values.legal().iter() {
            let (way, is_best) = (ways[action].unwrap_or_default(), arrow.best.contains(action));
            let ninth = Rect::from_center_size(square.center() + way * third, Vec2::splat(third - 0.7));
            painter.rect_filled(ninth, third * 0.15, pane.entry_fill(&values, action));
            if self.board.has_entries(pane) && pane.changed_in(arrow.observation) == Some(action) {
                self.changed_entry(ninth.center(), text::entry(values.q(action)), 11.0, pane);
            } else if third >= 24.0 {
                let words = text::brief(values.q(action));
                let font = text::bold_if(is_best, third * 0.4);
                text::centred_within(painter, ninth.center(), &words, font, third - 2.0, palette.ink);
            } else if is_best && way == Vec2::ZERO {
                painter.circle_filled(ninth.center(), third * 0.2, palette.ink);
            } else if is_best {
                let reach = way.normalized() * third * 0.42;
                shapes::arrow(painter, ninth.center() - reach, ninth.center() + reach, third * 0.12, palette.ink);
            }
        }
    }

    /// A wedge for each action that points somewhere, in the colour of its value, and a disc if it is best to stay put.
    fn wedges(&mut self, square: Rect, pane: &Pane, arrow: &Arrow, ways: &[Option<Vec2>]) {
        let (centre, half, palette, cell) = (square.center(), square.width() / 2.0, pane.palette, self.board.cell);
        let Some(values) = pane.values.at(arrow.state) else { return };
        let (painter, best) = (self.painter, arrow.best);
        self.fill(square, palette.blank);
        let pointing = || values.legal().iter().filter_map(|action| Some((action, ways[action]?)));
        for (action, way) in pointing() {
            let corners = vec![centre, centre + (way + way.rot90()) * half, centre + (way - way.rot90()) * half];
            painter.add(Shape::convex_polygon(corners, pane.entry_fill(&values, action), Stroke::NONE));
        }
        for corners in [[square.left_top(), square.right_bottom()], [square.right_top(), square.left_bottom()]] {
            painter.line_segment(corners, Stroke::new(1.0, palette.card.gamma_multiply(0.55)));
        }
        if let Some(action) = best.iter().find(|&action| ways[action].is_none()) {
            let fill = pane.entry_fill(&values, action);
            painter.circle(centre, cell * 0.08, fill, Stroke::new(2.0, palette.ink));
        }
        for (action, way) in pointing() {
            let (value, at) = (values.q(action), centre + way * half * vec2(0.56, 0.66));
            let size = (cell * 0.165).min(14.0);
            let shortened = |words: String| words.replacen("0.", ".", usize::from(value.abs() < 1.0));
            if self.board.has_entries(pane) && pane.changed_in(arrow.observation) == Some(action) {
                self.changed_entry(centre + way * half * 0.7, shortened(text::entry(value)), size, pane);
            } else if self.board.has_entries(pane) {
                let words = shortened(text::brief(value));
                let font = text::bold_if(best.contains(action), size);
                let ink = if best.contains(action) { palette.ink } else { palette.ink.gamma_multiply(0.75) };
                text::centred_within(painter, at, &words, font, half * 0.78, ink);
            } else if best.contains(action) {
                shapes::arrow(painter, at - way * cell * 0.08, at + way * cell * 0.1, cell * 0.05, palette.ink);
            }
        }
    }
}

/// Marks the side of `square` that lies this `way`, or the corner if that is diagonal.
fn mark_side(painter: &Painter, square: Rect, way: Vec2, stroke: Stroke) {
    let (edge, reach) = (square.center() + way * (square.width() - stroke.width) / 2.0, square.width() * 0.3);
    let points = match way.x * way.y {
        0.0 => vec![edge - way.rot90() * reach, edge + way.rot90() * reach],
        _ => vec![edge - vec2(way.x * reach, 0.0), edge, edge - vec2(0.0, way.y * reach)],
    };
    painter.line(points, stroke);
}

/// An arrow for an `action` that points some `way`, and otherwise its name.
fn sign(pane: &Pane, action: usize, way: Option<Vec2>) -> String {
    let arrows = [["↖", "↑", "↗"], ["←", "", "→"], ["↙", "↓", "↘"]];
    let arrow =
        way.and_then(|way| Some((*arrows.get((way.y + 1.0) as usize)?.get((way.x + 1.0) as usize)?).to_owned()));
    arrow.unwrap_or_else(|| format!("({})", pane.experiment.world.description.actions[action]))
}

impl Drop for Cells<'_> {
    fn drop(&mut self) {
        self.painter.add(std::mem::take(&mut self.mesh));
    }
}
