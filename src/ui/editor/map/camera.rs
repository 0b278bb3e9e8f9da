//! Zooming and panning, for a map whose cells are too small to hit.

use bevy_egui::egui::{Button, PointerButton, Rect, Response, Ui, Vec2, vec2};

use crate::{
    render::{
        board::Board,
        grid::{NOTE_HEIGHT, bump_reward},
    },
    ui::widgets,
    worlds::grid::{Position, draft::Draft},
};

/// The side of a cell on a map that has room to spare.
const LARGEST_CELL: f32 = 72.0;
/// Zooming stops when a cell is this large.
const ZOOMED_CELL: f32 = 40.0;

/// Which part of the map is on show.
pub struct Camera {
    zoom: f32,
    most: f32,
    /// How far the middle of the view is from the middle of the map, in cells.
    offset: Vec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, most: 1.0, offset: Vec2::ZERO }
    }
}

impl Camera {
    /// Follows the wheel, the middle button and two fingers over the `canvas`, and gives where the cells then lie.
    /// A `wanted` cell is brought into view.
    pub fn board(&mut self, ui: &Ui, canvas: &Response, draft: &Draft, wanted: Option<Position>) -> Board {
        let (room, shape) = (canvas.rect, vec2(draft.width() as f32, draft.height() as f32));
        // The frame and the note that show what a bump pays lie outside the cells.
        let framed = room.shrink(2.0).with_max_y(room.bottom() - NOTE_HEIGHT);
        let inner = if bump_reward(&draft.rewards).is_some() { framed } else { room };
        let whole = Board::new(inner, draft.width(), draft.height(), LARGEST_CELL);
        let fitting = whole.cell.max(0.01);
        self.most = (ZOOMED_CELL / fitting).max(1.0);
        self.zoom = self.zoom.min(self.most);

        let fingers = ui.input(|input| input.multi_touch()).filter(|touch| room.contains(touch.start_pos));
        if let Some(point) = fingers.map(|touch| touch.center_pos).or(canvas.hover_pos()) {
            let zoom = (self.zoom * ui.input(|input| input.zoom_delta())).clamp(1.0, self.most);
            self.offset += (point - room.center()) / fitting * (1.0 / self.zoom - 1.0 / zoom);
            self.zoom = zoom;
        }
        if self.zoom == 1.0 {
            self.offset = Vec2::ZERO;
            return whole;
        }

        let mut pan = fingers.map_or(Vec2::ZERO, |touch| touch.translation_delta);
        if canvas.dragged_by(PointerButton::Middle) {
            pan += canvas.drag_delta();
        } else if canvas.hovered() {
            pan += ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta));
        }
        let cell = fitting * self.zoom;
        if let Some(Position { column, row }) = wanted {
            let middle = vec2(column as f32 + 0.5, row as f32 + 0.5) - shape / 2.0;
            let slack = (room.size() / cell / 2.0 - Vec2::splat(1.5)).max(Vec2::ZERO);
            self.offset = self.offset.clamp(middle - slack, middle + slack);
        }
        let reach = ((shape - room.size() / cell) / 2.0).max(Vec2::ZERO);
        self.offset = (self.offset - pan / cell).clamp(-reach, reach);
        Board { rect: Rect::from_center_size(room.center() - self.offset * cell, shape * cell), cell }
    }

    /// Buttons to zoom in and out, from right to left, if the map is large enough to need them.
    pub fn buttons(&mut self, ui: &mut Ui) {
        if self.most < 1.5 && self.zoom == 1.0 {
            return;
        }
        let hint = "Or pinch, or Ctrl and the wheel. To pan: the wheel, the middle button or two fingers";
        for (sign, factor, enabled) in [("+", 1.6, self.zoom < self.most), ("−", 1.0 / 1.6, self.zoom > 1.0)] {
            if ui.add_enabled(enabled, Button::new(sign)).on_hover_text(hint).clicked() {
                self.zoom = Some(self.zoom * factor).filter(|&zoom| zoom > 1.05).unwrap_or(1.0);
            }
        }
        ui.label(widgets::quiet("zoom"));
    }
}
