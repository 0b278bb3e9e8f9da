//! A slot machine for each action of a state, under the rewards that it pays and the agent's estimate of them.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2, remap_clamp, vec2};

use crate::{
    learn::{ActionValues, Exploration, ucb},
    mdp::State,
    render::{
        Overlay, Palette, Pane, ShownStep,
        art::{Art, Pose, art},
        explain,
        legend::{self, Mark},
        mix, plot, shapes, text,
    },
    sim::Activity,
    worlds::bandit::Arm,
};

static MACHINE: Art = art!("slot-machine");
/// The text in a machine's window, which is white in both themes.
const DIGITS: Color32 = Palette::LIGHT.ink;
const KNOB: Color32 = Color32::from_rgb(0xe0, 0x45, 0x45);

/// Draws the `arms` of `state`, each after the number of its action.
pub fn draw(ui: &Ui, room: Rect, pane: &Pane, state: State, arms: &[(usize, Arm)]) {
    let values = pane.values.at(state);
    // A player is to find the best arm, and so is shown nothing of them.
    let is_playing = pane.activity == Activity::Play;
    let shown = values.clone().filter(|_| pane.overlay != Overlay::Nothing && !is_playing);
    let means = || arms.iter().map(|(_, arm)| arm.mean);
    let best = means().reduce(f64::max).filter(|&best| means().any(|mean| mean < best));
    // Among equal arms the estimates differ little, so the plot shows only the middle of each distribution.
    let reach = if best.is_some() { 2.4 } else { 1.2 };
    let row = Row { values: shown, ..Row::new(ui.painter(), room, arms, reach, pane, state) };
    row.axis();
    for (column, &(action, arm)) in arms.iter().enumerate() {
        if !is_playing {
            row.distribution(column, arm, Some(arm.mean) == best);
        }
        row.machine(column, action);
        if is_playing && pane.state == state {
            pane.act_on_click(ui, row.lane(column), ui.id().with(("arm", pane.agent, action)), action);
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

/// The machines, each at the low end of a lane that plots its rewards. In a tall pane the lanes run from left to right.
struct Row<'a> {
    painter: &'a Painter,
    pane: &'a Pane<'a>,
    /// The lanes, without the machines.
    rect: Rect,
    /// The rewards at their two ends.
    rewards: RangeInclusive<f64>,
    /// On screen, the direction of higher rewards, and that of the next lane.
    up: Vec2,
    side: Vec2,
    /// A distribution is drawn out to so many standard deviations.
    reach: f64,
    /// The last step, if it pulled one of these arms.
    pull: Option<&'a ShownStep>,
    /// The values to draw, if any.
    values: Option<ActionValues<'a>>,
    /// UCB's c, if the agent adds a bonus to those values.
    ucb_c: Option<f64>,
    /// The width of a lane.
    pitch: f32,
    /// The side of a machine.
    size: f32,
}

impl<'a> Row<'a> {
    fn new(painter: &'a Painter, room: Rect, arms: &[(usize, Arm)], reach: f64, pane: &'a Pane, state: State) -> Self {
        let (count, is_tall) = (arms.len().max(1) as f32, room.height() > room.width());
        let (up, side) = if is_tall { (Vec2::RIGHT, Vec2::DOWN) } else { (Vec2::UP, Vec2::RIGHT) };
        let (rect, pitch, size) = if is_tall {
            let lanes = Rect::from_min_max(room.min + vec2(0.0, 2.0 * legend::LINE + 2.0), room.max - vec2(4.0, 12.0));
            let (pitch, longest) = (lanes.height() / count, lanes.width() * 0.24);
            let size = (pitch * 1.02).min(longest).min(64.0);
            (lanes.with_min_x(lanes.left() + size * 1.25), pitch, size)
        } else {
            let lanes = Rect::from_min_max(room.min + vec2(26.0, legend::LINE + 8.0), room.max);
            let (pitch, longest) = (lanes.width() / count, room.height() * 0.24);
            let size = (pitch * 0.86).min(longest).min(64.0);
            (lanes.with_max_y(lanes.bottom() - size - 2.0), pitch, size)
        };
        let low = arms.iter().map(|(_, arm)| arm.mean - reach * arm.deviation.max(0.1)).fold(0.0, f64::min);
        let high = arms.iter().map(|(_, arm)| arm.mean + reach * arm.deviation.max(0.1)).fold(0.0, f64::max);
        let settings = &pane.experiment.agents[pane.agent].settings;
        let ucb_c = (settings.exploration == Exploration::Ucb && settings.algorithm.explores() && pane.is_own)
            .then_some(settings.ucb_c);
        let (pull, rewards) = (pane.trail.last().filter(|last| last.from == state), low..=high);
        let (pitch, size) = (pitch.max(0.0), size.max(0.0));
        Self { painter, pane, rect, rewards, up, side, reach, pull, values: None, ucb_c, pitch, size }
    }

    /// Where a `reward` is in the lane of a `column`, or the end of the lane if it is beyond.
    fn at(&self, column: usize, reward: f64) -> Pos2 {
        let origin = if self.up == Vec2::UP { self.rect.left_bottom() } else { self.rect.left_top() };
        let share = remap_clamp(reward, self.rewards.clone(), 0.0..=1.0) as f32;
        origin + self.side * self.pitch * (column as f32 + 0.5) + self.up * self.rect.size() * share
    }

    /// The centre of the machine of a `column`.
    fn foot(&self, column: usize) -> Pos2 {
        let gap = if self.up == Vec2::UP { 2.0 } else { self.size * 0.2 };
        self.at(column, f64::MIN) - self.up * (self.size / 2.0 + gap) - vec2(self.size * 0.06, 0.0)
    }

    /// The lane of a `column`, with its machine.
    fn lane(&self, column: usize) -> Rect {
        let half = self.side * self.pitch / 2.0;
        Rect::from_two_pos(
            self.at(column, f64::MIN) - self.up * self.size * 1.2 - half,
            self.at(column, f64::MAX) + half,
        )
    }

    /// The line across all lanes at a `reward`.
    fn level(&self, reward: f64) -> [Pos2; 2] {
        let first = self.at(0, reward) - self.side * self.pitch / 2.0;
        [first, first + self.side * self.rect.size()]
    }

    fn axis(&self) {
        let palette = self.pane.palette;
        for reward in plot::ticks(&self.rewards, (self.up * self.rect.size()).length() / 17.0) {
            let [first, last] = self.level(reward);
            self.painter.line_segment([first, last], Stroke::new(1.0, palette.line));
            let (at, align) = if self.up == Vec2::UP {
                (first - vec2(4.0, 0.0), Align2::RIGHT_CENTER)
            } else {
                (last + vec2(0.0, 1.0), Align2::CENTER_TOP)
            };
            self.painter.text(at, align, text::figure(reward), text::regular(11.0), palette.faint);
        }
    }

    /// A line through the highest estimate. Where no arm is better than another, that is what the agent is fooled by.
    fn highest_estimate(&self) {
        let Some(values) = self.values.as_ref().filter(|values| values.is_visited()) else { return };
        let ends = self.level(values.value);
        self.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.2, self.pane.colour), 5.0, 4.0));
    }

    /// The bell of an arm's rewards mirrored about its lane, with a line at its mean.
    fn distribution(&self, column: usize, arm: Arm, is_best: bool) {
        let palette = self.pane.palette;
        let colour = if is_best { palette.spark } else { palette.faint };
        let (fill, half) = (colour.gamma_multiply(if is_best { 0.38 } else { 0.22 }), (self.pitch * 0.44).min(30.0));
        let mut mesh = Mesh::default();
        for step in -12..=12i8 {
            let z = f64::from(step) / 12.0 * self.reach;
            let (middle, width) = (self.at(column, arm.mean + z * arm.deviation), half * (-z * z / 2.0).exp() as f32);
            // It fades out where it is cut off. A mesh has no smooth edges of its own, so its sides fade over a point.
            let fill = fill.gamma_multiply((f32::from(12 - step.abs()) / 3.0).min(1.0));
            let clear = Color32::TRANSPARENT;
            for (offset, colour) in [(-width - 1.0, clear), (-width, fill), (width, fill), (width + 1.0, clear)] {
                mesh.colored_vertex(middle + self.side * offset, colour);
            }
        }
        for corner in (0..mesh.vertices.len() as u32 - 4).filter(|corner| corner % 4 < 3) {
            mesh.add_triangle(corner, corner + 1, corner + 4);
            mesh.add_triangle(corner + 1, corner + 4, corner + 5);
        }
        self.painter.add(mesh);
        let mean = self.at(column, arm.mean);
        self.painter.line_segment([mean - self.side * half, mean + self.side * half], Stroke::new(1.5, colour));
    }

    /// The agent's estimate as a dot, hollow until the arm is tried, and UCB's bonus as a whisker on it.
    fn estimate(&self, column: usize, action: usize) {
        let Some(values) = self.values.as_ref().filter(|values| action < values.actions()) else { return };
        let (Self { painter, pane, .. }, value) = (self, values.q(action));
        let (dot, radius) = (self.at(column, value), (self.pitch * 0.15).clamp(1.5, 5.0));
        if let Some(c) = self.ucb_c {
            let bound = value + ucb::bonus(&values.entries, c)(&values.entries[action]);
            let (top, stroke) = (self.at(column, bound), Stroke::new(1.6, pane.colour));
            painter.line_segment([dot, top], stroke);
            if bound <= *self.rewards.end() {
                painter.line_segment([top - self.side * radius, top + self.side * radius], stroke);
            }
        }
        if pane.changed_in(values.observation) == Some(action) {
            painter.circle_stroke(dot, radius + 3.0, Stroke::new(2.0, pane.palette.spark));
        }
        let fill = if values.visits(action) > 0 { pane.colour } else { pane.palette.card };
        if self.rewards.contains(&value) {
            painter.circle(dot, radius, fill, Stroke::new(1.4, pane.colour));
        } else {
            // Beyond the plot, an arrow points the way.
            let way = self.up * if value > *self.rewards.end() { -radius } else { radius };
            let corners = vec![dot - way, dot + way - way.rot90(), dot + way + way.rot90()];
            painter.add(Shape::convex_polygon(corners, fill, Stroke::new(1.4, pane.colour)));
        }
    }

    /// The machine, which takes on the agent's colour the more it is played. Its window counts the pulls.
    fn machine(&self, column: usize, action: usize) {
        let Self { painter, pane, size, .. } = *self;
        let at = self.foot(column);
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
        if size >= 16.0 {
            let window = at - vec2(0.0, size * 0.03);
            text::centred_within(painter, window, &number, text::bold(size * 0.36), size * 0.64, DIGITS);
        }
    }

    /// A coin for the last reward, which rises from its machine.
    fn last_reward(&self, arms: &[(usize, Arm)]) {
        let Self { painter, pane, .. } = *self;
        let Some(last) = self.pull.filter(|_| pane.since.is_finite()) else { return };
        let Some(column) = arms.iter().position(|arm| arm.0 == last.action) else { return };
        let (reward, palette) = (last.outcome.reward, pane.palette);
        let to = self.at(column, reward);
        let coin = self.foot(column).lerp(to, shapes::ease(pane.blend));
        painter.circle(coin, 4.0, palette.spark, Stroke::new(1.0, palette.ink));
        let words = painter.layout_no_wrap(text::signed(reward), text::bold(12.0), palette.of_reward(reward));
        let side = (words.size().x / 2.0 + 11.0).copysign(self.rect.center().x - coin.x);
        let above = if self.up == Vec2::UP { 0.0 } else { -10.0 };
        text::tag(painter, coin + vec2(side, above), words, palette.card.gamma_multiply(0.9));
    }

    /// Says what the marks mean, as far as there is room.
    fn key(&self, room: Rect, has_best: bool) {
        let (&Pane { palette, colour, is_own, .. }, has_values) = (self.pane, self.values.is_some());
        let is_gradient = self.pane.experiment.agents[self.pane.agent].settings.algorithm.is_gradient();
        let highest = self.values.as_ref().filter(|values| values.is_visited() && !has_best);
        let highest = highest.map(|values| format!("highest {}", text::entry(values.value)));
        let entries = [
            has_values.then_some((Mark::Dot, colour, if is_own && is_gradient { "preference" } else { "estimate" })),
            (has_values && self.ucb_c.is_some()).then_some((Mark::Whisker, colour, "bonus")),
            highest.as_deref().map(|words| (Mark::Dashes, colour, words)),
            Some((Mark::Line, palette.faint, "mean")),
            has_best.then_some((Mark::Line, palette.spark, "best")),
            (has_values && is_own).then_some((Mark::Frame, palette.faint, "pulls")),
        ];
        let lines = if self.up == Vec2::UP { 1.0 } else { 2.0 };
        let room = room.with_max_y(room.top() + lines * legend::LINE);
        legend::draw(self.painter, room, entries.into_iter().flatten(), palette);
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
