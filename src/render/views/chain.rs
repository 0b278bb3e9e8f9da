//! A chain of states: a plot of their values, over the states themselves, over the walk so far.

use bevy_egui::egui::{Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use crate::{
    learn::{ActionValues, ValueFunction},
    render::{
        Overlay, Pane, View,
        art::{AGENT, Pose},
        board, explain,
        legend::{self, Mark},
        plot::Plot,
        shapes, text,
    },
    worlds::{AgentState, CompiledRule, chain::Chain},
};

/// States closer together than this have no room for their values in figures.
const ROOM_FOR_FIGURES: f32 = 44.0;

impl View for Chain {
    const LEGEND: bool = false;

    fn height(&self, width: f32) -> f32 {
        (width * 0.75).clamp(260.0, 420.0)
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let Some(walker) = pane.part::<AgentState<u32>>() else { return };
        let (painter, last) = (ui.painter(), compiled.rule.right_end());
        let radius = ((room.width() - 40.0) / (last + 1) as f32 * 0.42).min(room.height() * 0.06).min(21.0);
        let (walker_size, has_plot) = ((radius * 1.5).max(18.0), pane.overlay != Overlay::Nothing);
        let walk_height =
            if has_plot { ((room.height() - 190.0) * 0.3).clamp(0.0, 110.0) } else { room.height() * 0.55 };
        let y = room.bottom() - walk_height - radius.max(9.0) - 2.0;

        let states = Vec::from_iter((1..last).map(|place| Estimate::at(compiled, place, pane)));
        let mut plot = Plot::new(room, -0.5..=f64::from(last) + 0.5, range(&compiled.rule, &states));
        plot.rect.max.y = (y - radius - walker_size - 4.0).max(plot.rect.top() + 1.0);
        let row = Row { painter, pane, plot, y, radius };

        if has_plot && row.plot.rect.height() > 30.0 {
            row.values(&states);
        }
        let places = pane.trail.iter().map(|step| step.from).chain([pane.state]);
        row.walk(&Vec::from_iter(places.filter_map(|state| compiled.typed(state))), room.bottom() - 3.0);
        row.states(&compiled.rule, &states);
        for state in &states {
            let column =
                Rect::from_x_y_ranges(row.plot.cell(state.place.into(), 0.0).x_range(), room.top()..=y + radius);
            explain(ui, column, pane, |_| state.values.clone());
        }

        let hop = walker_size * 0.3 * (pane.blend * std::f32::consts::PI).sin();
        let at = walker.map(|AgentState(place)| row.centre(place)).eased().point();
        let at = at - vec2(0.0, radius + walker_size * 0.42 + hop);
        AGENT.draw(painter, Pose::new(at, walker_size, pane.colour));
        board::reward_pop(painter, at, walker_size * 1.5, pane, compiled.rule.step);
    }
}

/// What is known of the state at one place.
struct Estimate<'a> {
    place: u32,
    values: Option<ActionValues<'a>>,
    /// Its value before the updates that are on show.
    before: Option<f64>,
    /// The value that the agent is trying to learn.
    truth: Option<f64>,
}

impl<'a> Estimate<'a> {
    fn at(compiled: &CompiledRule<Chain>, place: u32, pane: &'a Pane) -> Self {
        let (state, agent) = (compiled.untyped(place, false), &pane.experiment.agents[pane.agent]);
        let exact = agent.prediction.as_deref().map(|prediction| &prediction.exact).or(agent.exact.as_deref());
        let truth = || Some(exact.filter(|_| pane.is_own)?.values()?.v(state?.index()?));
        Self {
            place,
            values: state.and_then(|state| pane.values.at(state)),
            before: state.and_then(|state| Some(pane.moved_from.as_ref()?.at(state)?.value)),
            truth: truth(),
        }
    }

    fn value(&self) -> Option<f64> {
        self.values.as_ref().map(|values| values.value)
    }
}

/// The values that the plot spans. What the ends pay is always among them, so that it holds still while values move.
fn range(chain: &Chain, states: &[Estimate]) -> std::ops::RangeInclusive<f64> {
    let values =
        states.iter().flat_map(|state| [state.value(), state.truth]).flatten().chain([chain.left, chain.right]);
    let (low, high) = values.fold((0.0, 0.0), |(low, high): (f64, f64), value| (low.min(value), high.max(value)));
    low..=if high > low { high } else { low + 1.0 }
}

/// The row of states, under a plot whose horizontal axis is their places.
struct Row<'a> {
    painter: &'a Painter,
    pane: &'a Pane<'a>,
    plot: Plot,
    y: f32,
    radius: f32,
}

impl Row<'_> {
    fn centre(&self, place: u32) -> Pos2 {
        pos2(self.plot.at(place.into(), 0.0).x, self.y)
    }

    fn spacing(&self) -> f32 {
        self.centre(1).x - self.centre(0).x
    }

    /// The estimates as a line, against the true values.
    fn values(&self, states: &[Estimate]) {
        let Self { painter, pane, plot, .. } = self;
        let (palette, dot) = (pane.palette, (self.spacing() * 0.17).clamp(1.5, 5.5));
        let at = |state: &Estimate, value: Option<f64>| Some(plot.at(state.place.into(), value?));
        plot.vertical_axis(painter, palette);
        let truths = Vec::from_iter(states.iter().filter_map(|state| at(state, state.truth)));
        self.key(!truths.is_empty());

        let quiet = Stroke::new(1.4, palette.faint);
        painter.extend(Shape::dashed_line(&truths, quiet, 5.0, 4.0));
        for state in states {
            let Some((truth, estimate)) = at(state, state.truth).zip(at(state, state.value())) else { continue };
            painter.line_segment([truth, estimate], Stroke::new(dot * 1.3, pane.colour.gamma_multiply(0.16)));
            painter.circle(truth, dot * 0.75, palette.card, quiet);
        }
        let estimates = states.iter().filter_map(|state| at(state, state.value()));
        painter.line(estimates.collect(), Stroke::new(2.4, pane.colour));

        for state in states {
            let (Some(values), Some(point)) = (&state.values, at(state, state.value())) else { continue };
            let before = state.before.filter(|&before| before != values.value);
            if before.is_some() || pane.changed_in(values.observation).is_some() {
                painter.circle_filled(point, dot * 2.1, palette.spark.gamma_multiply(0.6));
            }
            if let Some(from) = at(state, before).filter(|from| from.distance(point) > 2.0 * dot) {
                painter.line_segment([from, point], Stroke::new(2.0, palette.spark));
                painter.hline(from.x - dot..=from.x + dot, from.y, Stroke::new(2.0, palette.spark));
            }
            let fill = if values.is_visited() { pane.colour } else { palette.card };
            painter.circle(point, dot, fill, Stroke::new(dot.min(2.0), pane.colour));
            if self.spacing() >= ROOM_FOR_FIGURES {
                self.figure(point, values.value, state.truth, before);
            }
        }
    }

    /// Writes a `value` by its `point`, on the side away from the `truth`, with how far it has moved from `before`.
    fn figure(&self, point: Pos2, value: f64, truth: Option<f64>, before: Option<f64>) {
        let (Self { painter, pane, plot, .. }, palette) = (self, self.pane.palette);
        let way = if truth.is_none_or(|truth| value >= truth) { Vec2::UP } else { Vec2::DOWN };
        let words = painter.layout_no_wrap(text::brief(value), text::bold(12.5), pane.colour);
        text::tag(painter, point + way * 19.0, words, palette.card.gamma_multiply(0.75));
        if let Some(before) = before {
            let words = painter.layout_no_wrap(text::signed(value - before), text::bold(11.5), palette.ink);
            let has_room = plot.rect.expand(14.0).y_range().contains(point.y + way.y * 36.0);
            text::tag(
                painter,
                point + way * if has_room { 36.0 } else { -21.0 },
                words,
                palette.spark.gamma_multiply(0.35),
            );
        }
    }

    /// Says above the plot what its lines are.
    fn key(&self, has_truth: bool) {
        let Self { painter, pane, plot, .. } = self;
        let own = if pane.is_own { "estimated value" } else { pane.caption };
        let truth = if pane.predicts() { "true value" } else { "optimal value" };
        let entries = [(Mark::Line, pane.colour, own)].into_iter();
        let entries = entries.chain(has_truth.then_some((Mark::Dashes, pane.palette.faint, truth)));
        let room = Rect::from_min_size(plot.rect.left_top() - vec2(0.0, 20.0), vec2(plot.rect.width(), legend::LINE));
        legend::draw(painter, room, entries, pane.palette);
    }

    /// A disc for each state, and at each end a square with what it pays.
    fn states(&self, chain: &Chain, states: &[Estimate]) {
        let Self { painter, pane, radius, .. } = *self;
        let (palette, names) = (pane.palette, &pane.experiment.world.description.features[0].labels);
        let plain = Stroke::new(1.0, palette.faint.gamma_multiply(0.6));
        painter.line_segment([self.centre(0), self.centre(chain.right_end())], plain);
        for Estimate { place, values, .. } in states {
            let known = values.as_ref().filter(|values| values.is_visited() && pane.overlay != Overlay::Nothing);
            let is_updated = pane.changed_in(values.as_ref().and_then(|values| values.observation)).is_some();
            let (centre, outline) =
                (self.centre(*place), if is_updated { Stroke::new(3.0, palette.spark) } else { plain });
            painter.circle(centre, radius, known.map_or(palette.blank, |it| pane.value_colour(it.value)), outline);
            if radius >= 5.5 {
                let font = text::bold((radius * 1.25).min(16.0));
                text::centred_within(painter, centre, &names[*place as usize], font, radius * 1.7, palette.ink);
            }
            // The way that the policy prefers, where there is room between two states.
            let (start, length) = (radius + 3.0, (self.spacing() / 2.0 - radius - 4.0).min(14.0));
            for action in known.iter().filter(|it| it.best.len() == 1 && length >= 6.0).flat_map(|it| it.best.iter()) {
                let way = [Vec2::LEFT, Vec2::RIGHT][action];
                shapes::arrow(painter, centre + way * start, centre + way * (start + length), 1.6, palette.faint);
            }
        }
        for (place, reward, way) in [(0, chain.left, Vec2::LEFT), (chain.right_end(), chain.right, Vec2::RIGHT)] {
            let half = (radius * 0.92).max(9.0);
            let square =
                Rect::from_center_size(self.centre(place) + way * (half - radius).max(0.0), Vec2::splat(2.0 * half));
            let (words, colour) = (text::signed(reward), palette.of_reward(reward));
            painter.rect(square, half * 0.25, palette.wash(colour), Stroke::new(1.5, colour), StrokeKind::Inside);
            text::centred_within(
                painter,
                square.center(),
                &words,
                text::bold((half * 1.2).min(15.0)),
                half * 1.75,
                colour,
            );
        }
    }

    /// The `places` of the episode so far, with time running down from the states to `bottom`.
    fn walk(&self, places: &[u32], bottom: f32) {
        let (top, pane) = (self.y + self.radius.max(9.0) + 6.0, self.pane);
        if places.len() < 2 || bottom < top + 12.0 {
            return;
        }
        let pace = ((bottom - top) / (places.len() - 1) as f32).min(11.0);
        let points =
            places.iter().zip(0u16..).map(|(&place, time)| pos2(self.centre(place).x, top + pace * f32::from(time)));
        let mut points = Vec::from_iter(points);
        let last = points.len() - 1;
        points[last] = points[last - 1].lerp(points[last], shapes::ease(pane.blend));
        let stroke = Stroke::new(if pace > 2.0 { 1.8 } else { 1.0 }, pane.colour.gamma_multiply(0.6));
        // Joined as one line, the sharp turns would grow spikes.
        self.painter.extend(points.windows(2).map(|ends| Shape::line_segment([ends[0], ends[1]], stroke)));
        self.painter.circle(points[0], 2.6, pane.palette.card, stroke);
        self.painter.circle_filled(points[last], 3.0, pane.colour);
    }
}
