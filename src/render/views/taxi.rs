//! The taxi's town, with the slice of the table for the present passenger and destination.

use bevy::app::App;
use bevy_egui::egui::{Color32, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::{
    render::{
        Boards, Pane, Tween, View,
        art::{Art, CAR, FLAG, Pose, art},
        board::{self, Board, Cells},
        tween,
    },
    worlds::{
        CompiledRule,
        taxi::{ABOARD, Cab, Passenger, SIZE, STOPS, Taxi, WALLS},
    },
};

static PASSENGER: Art = art!("passenger");

const WAYS: [Option<Vec2>; 6] = [Some(Vec2::DOWN), Some(Vec2::UP), Some(Vec2::RIGHT), Some(Vec2::LEFT), None, None];
const STOP_COLOURS: [Color32; 4] = [
    Color32::from_rgb(222, 62, 62),
    Color32::from_rgb(46, 160, 67),
    Color32::from_rgb(238, 184, 20),
    Color32::from_rgb(52, 112, 230),
];

/// Every cell, row by row.
fn town() -> impl Iterator<Item = Cab> {
    (0..SIZE * SIZE).map(|cell| Cab { row: cell / SIZE, column: cell % SIZE })
}

impl View for Taxi {
    fn height(&self, width: f32) -> f32 {
        width
    }

    fn is_compact(&self) -> bool {
        true
    }

    fn tweens(app: &mut App) {
        tween::<Cab>(app);
        tween::<Passenger>(app);
    }

    fn boards(compiled: &CompiledRule<Self>, step: Tween<Self::State>, ended: bool) -> Boards {
        // An episode that has ended has no values of its own, so the town keeps those of its last step.
        let (_, passenger) = if ended { step.from } else { step.to };
        vec![town().map(|cab| compiled.untyped((cab, passenger), false)).collect()]
    }

    fn draw(_: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let (Some(cab), Some(Tween { to: passenger, .. })) = (pane.part::<Cab>(), pane.part::<Passenger>()) else {
            return;
        };
        let (painter, board) = (ui.painter(), Board::new(room.shrink(3.0), SIZE as usize, SIZE as usize, 120.0));
        let square = |cab: Cab| board.square(cab.column as i32, cab.row as i32);

        let mut cells = Cells::new(painter, board);
        for (cell, at) in town().enumerate() {
            cells.paint(square(at), pane, pane.arrows().at(0, cell), &WAYS);
        }
        drop(cells);
        board::explain_cells(ui, board, pane, 0);

        for (stop, colour) in STOPS.into_iter().zip(STOP_COLOURS) {
            painter.rect_stroke(
                square(stop),
                board.rounding(),
                Stroke::new(board.cell * 0.05, colour),
                StrokeKind::Inside,
            );
        }
        for wall in WALLS {
            let middle = square(wall).center() + vec2(board.cell / 2.0, 0.0);
            painter.rect_filled(
                Rect::from_center_size(middle, vec2(0.09, 1.04) * board.cell),
                board.cell * 0.05,
                pane.palette.faint,
            );
        }
        let corner = |stop: usize, side: f32| square(STOPS[stop]).center() + vec2(side * 0.28, -0.24) * board.cell;
        FLAG.draw(painter, Pose::new(corner(passenger.destination, 1.0), board.cell * 0.44, pane.colour));

        let (offset, scale) = board.occupant(pane);
        let size = board.cell * scale;
        let at = cab.map(|cab| square(cab).center()).eased().point() + offset;
        let heading = pane.trail.iter().rev().find_map(|step| WAYS[step.action].map(|way| way.x).filter(|&x| x != 0.0));
        let (rider, height) = match passenger.place {
            ABOARD => (at - vec2(0.0, size * 0.2), size * 0.42),
            place => (corner(place, -1.0), board.cell * 0.42),
        };
        PASSENGER.draw(painter, Pose::new(rider, height, STOP_COLOURS[passenger.destination]));
        CAR.draw(
            painter,
            Pose { width: heading.unwrap_or(1.0), ..Pose::new(at + vec2(0.0, size * 0.08), size * 0.7, pane.colour) },
        );
        board::reward_pop(painter, at, board.cell, pane, -1.0);
    }
}
