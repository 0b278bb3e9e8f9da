//! The Pong court, and beside it what the agent thinks of each move.

use bevy::app::App;
use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::{
    render::{
        Boards, Overlay, Pane, Tween, View,
        board::{self, Board, Cells},
        shapes, text, tween,
    },
    worlds::{
        CompiledRule,
        pong::{Ball, Paddle, Pong},
    },
};

const WAYS: [Option<Vec2>; 3] = [Some(Vec2::LEFT), None, Some(Vec2::RIGHT)];
/// The width that the Q-values take beside the court, or else the height that they take under it.
const METER: Vec2 = vec2(96.0, 50.0);

impl View for Pong {
    fn height(&self, width: f32) -> f32 {
        (width - METER.x) * self.height as f32 / self.width as f32
    }

    fn tweens(app: &mut App) {
        tween::<Ball>(app);
        tween::<Paddle>(app);
    }

    /// Each cell shows the value of the ball being there, with its present heading and the paddle where it is.
    fn boards(compiled: &CompiledRule<Self>, Tween { to: (ball, paddle), .. }: Tween<Self::State>, _: bool) -> Boards {
        let cells =
            (0..compiled.rule.height).flat_map(|y| (0..compiled.rule.width).map(move |x| Ball { x, y, ..ball }));
        vec![cells.map(|ball| compiled.untyped((ball, paddle), false)).collect()]
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let (Some(ball), Some(paddle)) = (pane.part::<Ball>(), pane.part::<Paddle>()) else { return };
        let (court, painter) = (compiled.rule, ui.painter());
        let board_in = |room: Rect| Board::new(room.shrink(5.0), court.width as usize, court.height as usize, 80.0);
        let beside = board_in(room.with_max_x(room.right() - METER.x));
        let above = board_in(room.with_max_y(room.bottom() - METER.y));
        let (board, meter) = match pane.overlay {
            Overlay::Nothing => (board_in(room), None),
            _ if room.width() < 230.0 => (board_in(room), None),
            _ if beside.cell >= above.cell => {
                let size = vec2(METER.x - 16.0, beside.rect.height().min(170.0));
                (beside, Some(Align2::LEFT_CENTER.anchor_size(beside.rect.right_center() + vec2(18.0, 0.0), size)))
            }
            _ => {
                let size = vec2(room.width().min(280.0), METER.y - 4.0);
                (above, Some(Align2::CENTER_TOP.anchor_size(above.rect.center_bottom() + vec2(0.0, 8.0), size)))
            }
        };

        let arrow_at = |cell| pane.arrows().at(0, board.index(cell)?);
        let mut cells = Cells::new(painter, board);
        for (x, y) in (0..court.width).flat_map(|x| (0..court.height - 1).map(move |y| (x, y))) {
            let (square, arrow) = (board.square(x, y), arrow_at((x, y)));
            match (pane.overlay, arrow.filter(|arrow| arrow.is_visited)) {
                (Overlay::Values, Some(known)) => {
                    cells.fill(square, pane.value_colour(known.value).gamma_multiply(0.8));
                    pane.hatch(painter, square.shrink(1.5), known.observation);
                }
                (Overlay::Actions, Some(known)) => {
                    if let Some(values) = pane.values.at(known.state)
                        && let [(_, best)] = board::stripes(painter, square.shrink(0.5), pane, &values)[..]
                    {
                        painter.circle_filled(best, board.cell * 0.06, pane.palette.ink.gamma_multiply(0.7));
                    }
                    painter.rect_stroke(square, 2, Stroke::new(1.0, pane.palette.line), StrokeKind::Inside);
                    pane.hatch(painter, square.shrink(1.5), known.observation);
                }
                _ => cells.paint(square, pane, arrow, &WAYS),
            }
        }
        drop(cells);
        walls(painter, board, pane);
        board::explain_cells(ui, board, pane, 0);

        let place = |ball: Ball| board.centre(ball.x, ball.y);
        let at = ball.map(place).point();
        let steps = pane.trail.iter().rev().take(court.height as usize - 2);
        let path = steps.filter_map(|step| Some(place(compiled.typed(step.from)?.0)));
        let mut ahead = at;
        for (age, point) in path.enumerate() {
            let fade = 0.78f32.powi(age as i32);
            let colour = pane.palette.ink.gamma_multiply(0.3 * fade);
            painter.line_segment([ahead, point], Stroke::new(board.cell * (0.06 + 0.16 * fade), colour));
            ahead = point;
        }
        let paddle = paddle.map(|Paddle(x)| board.centre(x, court.height - 1)).point();
        let bat =
            Rect::from_center_size(paddle + vec2(0.0, board.cell * 0.42), vec2(board.cell * 1.08, board.cell * 0.3));
        painter.rect_filled(bat, board.cell * 0.15, pane.colour);
        self::ball(painter, at, board.cell, ball.to, pane);
        board::reward_pop(painter, at, board.cell * 1.6, pane, 0.0);

        meter.into_iter().for_each(|room| moves(painter, room, pane));
    }
}

fn walls(painter: &Painter, board: Board, pane: &Pane) {
    let (frame, stroke) = (board.rect.expand(2.0), Stroke::new(3.0, pane.palette.faint));
    // The floor is open, so the bottom of the frame is cut off.
    let painter = painter.with_clip_rect(frame.expand(4.0).with_max_y(frame.bottom()));
    painter.rect_stroke(frame.with_max_y(frame.bottom() + 20.0), 6, stroke, StrokeKind::Outside);
}

/// The ball, with its heading as an arrow if the agent sees it, and otherwise every heading that it might have.
fn ball(painter: &Painter, at: Pos2, cell: f32, ball: Ball, pane: &Pane) {
    let guesses = |name: &str, actual: i32| if pane.observes(name) { vec![actual] } else { vec![-1, 1] };
    let (across, down) = (guesses("vx", ball.vx), guesses("vy", ball.vy));
    let observer = pane.experiment.agents[pane.agent].process.observer();
    let infers = (observer.frames > 1 || observer.memory.is_some()) && !pane.trail.is_empty();
    let (across, down) = if infers { (vec![ball.vx], vec![ball.vy]) } else { (across, down) };
    let is_known = across.len() * down.len() == 1;
    for way in across.iter().flat_map(|&x| down.iter().map(move |&y| vec2(x as f32, y as f32) * cell)) {
        let (reach, width, opacity) = if is_known { (0.95, 0.12, 1.0) } else { (0.62, 0.07, 0.85) };
        shapes::arrow(painter, at, at + way * reach, cell * width, pane.colour.gamma_multiply(opacity));
    }
    painter.circle(at, cell * 0.31, pane.palette.ink, Stroke::new(1.5, pane.palette.card));
    if !is_known {
        text::centred(painter, at, "?", text::bold(cell * 0.48), pane.palette.card);
    }
}

/// The Q-value of each move in the present observation.
fn moves(painter: &Painter, room: Rect, pane: &Pane) {
    let (palette, values) = (pane.palette, pane.current_values().or_else(|| pane.values.at(pane.ended_from()?)));
    painter.text(room.center_top(), Align2::CENTER_TOP, "Q now", text::regular(11.5), palette.faint);
    let names = &pane.experiment.world.description.actions;
    let (columns, rows) = if room.width() > 2.0 * METER.x { (names.len(), 1) } else { (1, names.len()) };
    let tiles = shapes::tiles(room.with_min_y(room.top() + 17.0), columns, rows, 5.0);
    for (action, (name, rect)) in names.iter().zip(tiles).enumerate() {
        let known = values.as_ref().filter(|values| values.is_visited());
        let is_best = known.is_some_and(|values| values.best.contains(action));
        let fill = known.map_or(palette.blank, |values| pane.value_colour(values.q(action)));
        let outline = if is_best {
            Stroke::new(2.0, palette.ink)
        } else {
            Stroke::new(1.0, known.map_or(palette.line, |_| Color32::TRANSPARENT))
        };
        painter.rect(rect, 7, fill, outline, StrokeKind::Inside);
        let value = values.as_ref().map_or(String::new(), |values| text::brief(values.q(action)));
        let font = text::bold_if(is_best, 13.0);
        painter.text(rect.left_center() + vec2(7.0, 0.0), Align2::LEFT_CENTER, name, text::regular(11.5), palette.ink);
        painter.text(rect.right_center() - vec2(6.0, 0.0), Align2::RIGHT_CENTER, value, font, palette.ink);
    }
}
