//! A slot machine for each action of a state, under the rewards that it pays and the agent's estimate of them.

use bevy_egui::egui::{Align2, Color32, CursorIcon, Mesh, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use crate::{
    learn::{ActionValues, Exploration, ucb},
    mdp::State,
    render::{
        Overlay, Pane, ShownStep,
        art::{Art, Pose, art},
        explain, mix,
        plot::Plot,
        shapes, text,
    },
    sim::{Activity, Request},
    worlds::bandit::Arm,
};

static MACHINE: Art = art!("slot-machine");
/// The text in a machine's window, which is white in both themes.
const DIGITS: Color32 = Color32::from_rgb(0x1f, 0x26, 0x33);
const KNOB: Color32 = Color32::from_rgb(0xe0, 0x45, 0x45);
/// A distribution is drawn out to so many standard deviations.
const REACH: f64 = 2.4;
/// The height of the key above the plot.
const KEY: f32 = 15.0;

/// Draws the `arms` of `state`, each after the number of its action.
pub fn draw(ui: &Ui, room: Rect, pane: &Pane, state: State, arms: &[(usize, Arm)]) {
    let values = pane.values.at(state);
    // A player is to find the best arm, and so is shown nothing of them.
    let is_playing = pane.activity == Activity::Play;
    let shown = values.clone().filter(|_| pane.overlay != Overlay::Nothing && !is_playing);
    let row = Row::new(ui.painter(), room, arms, shown, pane, state);
    row.plot.vertical_axis(ui.painter(), pane.palette);
    let means = || arms.iter().map(|(_, arm)| arm.mean);
    let best = means().reduce(f64::max).filter(|&best| means().any(|mean| mean < best));
    for (column, &(action, arm)) in arms.iter().enumerate() {
        if !is_playing {
            row.distribution(column, arm, Some(arm.mean) == best);
        }
        row.machine(column, action);
        if is_playing && pane.state == state {
            let area = Rect::from_x_y_ranges(row.plot.cell(column as f64, 0.0).x_range(), room.y_range());
            let response = ui.interact(area, ui.id().with(("arm", pane.agent, action)), Sense::CLICK);
            if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                pane.request(Request::Act(action));
            }
        }
    }
    if best.is_none() {
        row.highest_estimate();
    }
    arms.iter().enumerate().for_each(|(column, arm)| row.estimate(column, arm.0));
    row.last_reward(arms);
    if !is_playing {
        row.key(room, best.is_some());
        explain(ui, room, pane, |_| values);
    }
}

/// The row of machines, and the plot of rewards above it.
struct Row<'a> {
    painter: &'a Painter,
    pane: &'a Pane<'a>,
    plot: Plot,
    /// The last step, if it pulled one of these arms.
    pull: Option<&'a ShownStep>,
    /// The values to draw, if any.
    values: Option<ActionValues<'a>>,
    /// UCB's c, if the agent adds a bonus to those values.
    ucb_c: Option<f64>,
    /// The width of one arm's column.
    pitch: f32,
    /// The side of a machine.
    size: f32,
}

impl<'a> Row<'a> {
    fn new(
        painter: &'a Painter,
        room: Rect,
        arms: &[(usize, Arm)],
        values: Option<ActionValues<'a>>,
        pane: &'a Pane,
        state: State,
    ) -> Self {
        let room = room.with_min_x(room.left() + 20.0);
        let pitch = room.width() / arms.len().max(1) as f32;
        let size = (pitch * 0.86).min(room.height() * 0.24).min(64.0);
        let low = arms.iter().map(|(_, arm)| arm.mean - REACH * arm.deviation).fold(0.0, f64::min);
        let high = arms.iter().map(|(_, arm)| arm.mean + REACH * arm.deviation).fold(low + 1e-6, f64::max);
        let top = (room.top() + KEY + 6.0).min(room.center().y);
        let rect = Rect::from_x_y_ranges(room.x_range(), top..=room.bottom() - size - 2.0);
        let plot = Plot { rect, x: -0.5..=arms.len() as f64 - 0.5, y: low..=high };
        let settings = &pane.experiment.agents[pane.agent].settings;
        let ucb_c = (settings.exploration == Exploration::Ucb && pane.is_own).then_some(settings.ucb_c);
        let pull = pane.trail.last().filter(|last| last.from == state);
        Self { painter, pane, plot, pull, values, ucb_c, pitch, size }
    }

    /// Where a `reward` is in the column of an `arm`, or the edge of the plot if it is beyond.
    fn at(&self, arm: usize, reward: f64) -> Pos2 {
        self.plot.at(arm as f64, reward.clamp(*self.plot.y.start(), *self.plot.y.end()))
    }

    /// A line through the highest estimate. Where no arm is better than another, that is what the agent is fooled by.
    fn highest_estimate(&self) {
        let Some(values) = self.values.as_ref().filter(|values| values.is_visited()) else { return };
        let (y, edges) = (self.at(0, values.value).y, self.plot.rect.x_range());
        let ends = [pos2(edges.min, y), pos2(edges.max, y)];
        self.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.2, self.pane.colour), 5.0, 4.0));
    }

    /// The bell of an arm's rewards on its side and mirrored, with a line at its mean.
    fn distribution(&self, column: usize, arm: Arm, is_best: bool) {
        let palette = self.pane.palette;
        let colour = if is_best { palette.spark } else { palette.faint };
        let (fill, half) = (mix(palette.card, colour, if is_best { 0.34 } else { 0.2 }), (self.pitch * 0.42).min(30.0));
        let sides = Vec::from_iter((-12..=12).map(|step| {
            let z = f64::from(step) / 12.0 * REACH;
            let (middle, width) = (self.at(column, arm.mean + z * arm.deviation), half * (-z * z / 2.0).exp() as f32);
            [middle - vec2(width, 0.0), middle + vec2(width, 0.0)]
        }));
        let mut mesh = Mesh::default();
        sides.iter().flatten().for_each(|&point| mesh.colored_vertex(point, fill));
        (2..mesh.vertices.len() as u32).for_each(|last| mesh.add_triangle(last - 2, last - 1, last));
        self.painter.add(mesh);
        // A mesh has no smooth edges of its own.
        for side in [0, 1] {
            self.painter.add(Shape::line(sides.iter().map(|pair| pair[side]).collect(), Stroke::new(1.0, fill)));
        }
        self.painter.line_segment(sides[12], Stroke::new(1.5, colour));
    }

    /// The agent's estimate as a dot, hollow until the arm is tried, and UCB's bonus as a whisker on it.
    fn estimate(&self, column: usize, action: usize) {
        let Some(values) = self.values.as_ref().filter(|values| action < values.actions()) else { return };
        let (Self { painter, pane, .. }, value) = (self, values.q(action));
        let (dot, radius) = (self.at(column, value), (self.pitch * 0.15).clamp(1.5, 6.0));
        if let Some(c) = self.ucb_c {
            let bound = value + ucb::bonus(&values.entries, c)(&values.entries[action]);
            let (top, stroke) = (self.at(column, bound), Stroke::new(1.6, pane.colour));
            painter.line_segment([dot, top], stroke);
            if bound <= *self.plot.y.end() {
                painter.hline(top.x - radius..=top.x + radius, top.y, stroke);
            }
        }
        if pane.changed_in(values.observation) == Some(action) {
            painter.circle_stroke(dot, radius + 3.0, Stroke::new(2.0, pane.palette.spark));
        }
        let fill = if values.visits(action) > 0 { pane.colour } else { pane.palette.card };
        if self.plot.y.contains(&value) {
            painter.circle(dot, radius, fill, Stroke::new(1.4, pane.colour));
        } else {
            // Beyond the plot, an arrow points the way.
            let way = vec2(0.0, if value > *self.plot.y.end() { radius } else { -radius });
            let corners = vec![dot - way, dot + way - way.rot90(), dot + way + way.rot90()];
            painter.add(Shape::convex_polygon(corners, fill, Stroke::new(1.4, pane.colour)));
        }
    }

    /// The machine, which takes on the agent's colour the more it is played. Its window counts the pulls.
    fn machine(&self, column: usize, action: usize) {
        let Self { painter, pane, size, .. } = *self;
        let at = pos2(self.at(column, 0.0).x - size * 0.06, self.plot.rect.bottom() + 2.0 + size / 2.0);
        let own = self.values.as_ref().filter(|values| pane.is_own && action < values.actions());
        let share = own.map_or(0.0, |values| values.visits(action) as f32 / values.total_visits().max(1) as f32);
        let is_pulled = self.pull.is_some_and(|last| last.action == action);
        let down = if is_pulled { 1.0 - shapes::ease((2.0 * pane.blend - 1.0).abs()) } else { 0.0 };
        let (pivot, knob) = (at + vec2(0.38, 0.12) * size, at + vec2(0.52, -0.3 + 0.62 * down) * size);
        painter.line(vec![pivot, pivot + vec2(0.12 * size, 0.0), knob], Stroke::new(0.05 * size, pane.palette.faint));
        painter.circle_filled(knob, 0.075 * size, KNOB);
        let idle = mix(pane.palette.card, pane.palette.faint, 0.55);
        MACHINE.draw(painter, Pose::new(at, size, mix(idle, pane.colour, share.sqrt())));
        let number = own.map_or_else(|| (column + 1).to_string(), |values| short_count(values.visits(action)));
        if size >= 18.0 {
            let font = text::fitted(painter, &number, text::bold(size * 0.36), size * 0.64);
            text::centred(painter, at - vec2(0.0, size * 0.03), number, font, DIGITS);
        }
    }

    /// A coin for the last reward, which rises from its machine.
    fn last_reward(&self, arms: &[(usize, Arm)]) {
        let Self { painter, pane, .. } = *self;
        let Some(last) = self.pull.filter(|_| pane.since.is_finite()) else { return };
        let Some(column) = arms.iter().position(|arm| arm.0 == last.action) else { return };
        let (reward, palette) = (last.outcome.reward, pane.palette);
        let to = self.at(column, reward);
        let coin = pos2(to.x, self.plot.rect.bottom()).lerp(to, shapes::ease(pane.blend));
        painter.circle(coin, 4.0, palette.spark, Stroke::new(1.0, palette.ink));
        let words = painter.layout_no_wrap(text::signed(reward), text::bold(12.0), palette.of_reward(reward));
        let side = (words.size().x / 2.0 + 11.0).copysign(self.plot.rect.center().x - coin.x);
        text::tag(painter, coin + vec2(side, 0.0), words, palette.card.gamma_multiply(0.9));
    }

    /// Says what the marks mean, as far as there is room.
    fn key(&self, room: Rect, has_best: bool) {
        let (palette, colour, is_own) = (self.pane.palette, self.pane.colour, self.pane.is_own);
        let highest = self.values.as_ref().filter(|values| values.is_visited() && !has_best);
        let highest = highest.map(|values| format!("– – highest {}", text::entry(values.value))).unwrap_or_default();
        let entries = [
            (self.values.is_some(), "● estimate", colour),
            (self.values.is_some() && self.ucb_c.is_some(), "+ bonus", colour),
            (!highest.is_empty(), &highest, colour),
            (true, "— true mean", palette.faint),
            (has_best, "— best", mix(palette.spark, palette.ink, 0.15)),
            (self.values.is_some() && is_own, "pulls below", palette.faint),
        ];
        let mut left = room.left();
        for (_, words, colour) in entries.into_iter().filter(|entry| entry.0) {
            let words = self.painter.layout_no_wrap(words.to_owned(), text::regular(11.0), colour);
            let rect = Align2::LEFT_TOP.anchor_size(pos2(left, room.top()), words.size());
            if rect.right() <= room.right() {
                self.painter.galley(rect.min, words, colour);
            }
            left = rect.right() + 10.0;
        }
    }
}

/// `count` in at most four characters.
fn short_count(count: u64) -> String {
    match count {
        ..10_000 => count.to_string(),
        10_000..1_000_000 => format!("{}k", count / 1000),
        _ => format!("{}M", count / 1_000_000),
    }
}
