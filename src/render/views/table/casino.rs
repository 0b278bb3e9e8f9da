//! A fork with a casino down one of its ways: the first state above, and the second as a row of slot machines.

use bevy_egui::egui::{Align2, Pos2, Rect, Stroke, StrokeKind, Ui, pos2, vec2};

use crate::{
    learn::ActionValues,
    mdp::Rule,
    render::{
        Overlay, Pane,
        art::{AGENT, Pose},
        explain, shapes, text,
        views::bandit::row,
    },
    sim::Activity,
    worlds::{
        AgentState, CompiledRule,
        bandit::Arm,
        table::{Place, Table},
    },
};

const FORK: Place = Place(0);
const CASINO: Place = Place(1);

/// A table that has the shape of this picture.
pub(super) struct Casino {
    /// The action of the fork that leads to the casino, and the one that ends the episode.
    ways: [usize; 2],
    /// The casino's actions.
    arms: Vec<(usize, Arm)>,
}

impl Casino {
    /// `None` unless `table` has two states, and every action one outcome that ends the episode, but for one that leads
    /// from the first state to the second.
    pub fn of(table: &Table) -> Option<Self> {
        let sole = |place: Place| -> Option<Vec<_>> {
            let row = table.row(place).iter();
            row.map(|(action, outcomes)| if let [only] = outcomes[..] { Some((*action, only)) } else { None }).collect()
        };
        let (mut ways, arms) = (sole(FORK).filter(|_| table.places().len() == 2)?, sole(CASINO)?);
        ways.sort_by_key(|way| way.1.ended);
        let [(enter, inside), (leave, outside)] = ways[..] else { return None };
        let fits = !inside.ended && inside.next == CASINO && outside.ended && arms.iter().all(|arm| arm.1.ended);
        let arm = |action, mean| (action, Arm { mean, deviation: table.deviation(CASINO, action, 0) });
        let arms = arms.iter().map(|(action, outcome)| arm(*action, outcome.reward)).collect();
        fits.then_some(Self { ways: [enter, leave], arms })
    }

    pub fn draw(&self, compiled: &CompiledRule<Table>, ui: &Ui, room: Rect, pane: &Pane) {
        let (painter, palette) = (ui.painter(), pane.palette);
        let (street, hall) =
            room.split_top_bottom_at_y(room.top() + (room.height() * 0.3).clamp(58.0, 110.0).min(room.height()));
        let radius = (street.height() * 0.36).min(street.width() * 0.07);
        let y = street.center().y + 2.0;
        let [door, fork, exit] = [0.08, 0.5, 0.92].map(|share| pos2(street.left() + street.width() * share, y));

        // The casino's disc opens into its hall.
        let wall = Stroke::new(1.0, palette.line);
        painter.line_segment([door, pos2(door.x, hall.top())], Stroke::new(radius * 0.7, palette.blank));
        painter.rect(hall, 10, palette.blank, wall, StrokeKind::Inside);
        if let Some(state) = compiled.untyped(CASINO, false).filter(|_| hall.size().min_elem() > 60.0) {
            row::draw(ui, hall.shrink2(vec2(8.0, 6.0)), pane, state, &self.arms);
        }
        for side in [-1.0, 1.0] {
            painter.vline(door.x + side * radius * 0.35, door.y..=hall.top(), wall);
        }
        let sign = Rect::from_center_size(exit, vec2(2.0, 1.15) * radius);
        painter.rect(sign, radius * 0.2, palette.good, Stroke::NONE, StrokeKind::Inside);
        text::centred(painter, exit, "EXIT", text::bold(radius * 0.6), palette.card);

        let values = |place: Place| {
            let state = compiled.untyped(place, false).filter(|_| pane.overlay != Overlay::Nothing);
            state.and_then(|state| pane.values.at(state))
        };
        for (action, to) in self.ways.into_iter().zip([door, exit]) {
            let clear = (to - fork).normalized() * (radius + 4.0);
            way(ui, [fork + clear, to - clear], action, values(FORK).as_ref(), compiled, pane);
        }
        for (place, at) in [(FORK, fork), (CASINO, door)] {
            let (values, disc) = (values(place), Rect::from_center_size(at, vec2(2.0, 2.0) * radius));
            let known = values.as_ref().filter(|values| values.is_visited());
            let fill = known.map_or(palette.blank, |values| pane.value_colour(values.value));
            painter.circle(at, radius, fill, Stroke::new(1.0, palette.faint));
            let (name, font) = (compiled.rule.name(place), text::bold(radius * 0.8));
            text::centred_within(&painter.with_clip_rect(disc), at, name, font, radius * 1.7, palette.ink);
            explain(ui, disc, pane, |_| values.clone());
        }

        let Some(walker) = pane.part::<AgentState<Place>>() else { return };
        let mut walk = walker.map(|AgentState(place)| if place == FORK { fork } else { door });
        if pane.ended_from().and_then(|state| compiled.typed(state)) == Some(FORK) {
            walk.to = exit;
        }
        let at = walk.eased().point() + vec2(0.6, 0.72) * radius;
        AGENT.draw(painter, Pose::new(at, radius * 1.05, pane.colour));
    }
}

/// The arrow of an `action` of the fork, under its name and over its value. The way that looks best is bold.
fn way(
    ui: &Ui,
    [from, to]: [Pos2; 2],
    action: usize,
    values: Option<&ActionValues>,
    compiled: &CompiledRule<Table>,
    pane: &Pane,
) {
    let (painter, palette, middle) = (ui.painter(), pane.palette, from.lerp(to, 0.5));
    let known = values.filter(|values| values.is_visited());
    let is_best = known.is_some_and(|values| values.best.contains(action));
    let (width, colour) = if is_best { (4.5, pane.colour) } else { (2.0, palette.faint) };
    shapes::arrow(painter, from, to, width, colour);
    let name = &pane.experiment.world.description.actions[action];
    let above = middle - vec2(0.0, 6.0);
    text::within(painter, above, Align2::CENTER_BOTTOM, name, text::bold(13.0), from.distance(to), palette.ink);
    if let Some(values) = known {
        let words = format!("Q {}", text::entry(values.q(action)));
        let is_changed = pane.changed_in(values.observation) == Some(action);
        let colour = if is_changed { palette.spark } else { palette.of_reward(values.q(action)) };
        painter.text(middle + vec2(0.0, 6.0), Align2::CENTER_TOP, words, text::bold(13.0), colour);
    }
    if pane.activity == Activity::Play && compiled.typed(pane.state) == Some(FORK) {
        let area = Rect::from_two_pos(from, to).expand2(vec2(0.0, 22.0));
        pane.act_on_click(ui, area, ui.id().with(("way", pane.agent, action)), action);
    }
}
