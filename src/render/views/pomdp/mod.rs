//! A world with noisy observations: the belief over its hidden states, beside the agent's table.

mod belief;
mod line;
mod optima;
mod tiger;

use bevy::app::App;
use bevy_egui::egui::{Rect, Ui};

pub(super) use optima::plugin;

use crate::{
    mdp::State,
    render::{Overlay, Pane, View, sheet, tween},
    worlds::{
        CompiledRule,
        pomdp::{HiddenState, Observation, Pomdp, Scenery},
    },
};

/// From this width on, a pane has its two halves side by side.
const WIDE: f32 = 620.0;
/// The height of the belief, where it stands above the table.
const BELIEF_HEIGHT: f32 = 260.0;
const GAP: f32 = 14.0;

impl View for Pomdp {
    const LOWEST: f32 = BELIEF_HEIGHT;

    fn height(&self, width: f32) -> f32 {
        match (width >= WIDE, self.scenery) {
            (true, _) => 340.0,
            (false, Some(Scenery::Tiger)) => 400.0,
            (false, None) => BELIEF_HEIGHT + 50.0 + 19.0 * (self.observations.len() + 1).clamp(5, 24) as f32,
        }
    }

    fn least_bare_width(&self) -> f32 {
        sheet::least_width(
            label_width(self.observations.iter().map(String::as_str).chain(["start"])),
            self.actions.len(),
        )
    }

    fn tweens(app: &mut App) {
        tween::<HiddenState>(app);
        tween::<Observation>(app);
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        // With no agent there is no episode, and so no belief.
        if !pane.has_agent {
            return table(compiled, ui, room, pane);
        }
        let belief = belief::shown(compiled, pane);
        if compiled.rule.scenery == Some(Scenery::Tiger) {
            return tiger::draw(compiled, ui, room, pane, belief.as_deref());
        }
        if pane.overlay == Overlay::Nothing {
            return belief::draw(compiled, ui, room, pane, belief.as_deref());
        }
        let (first, second) =
            halves(room, if room.height() > room.width() { (BELIEF_HEIGHT / room.height()).min(0.6) } else { 0.45 });
        if let ([_, name], true) = (&compiled.rule.states[..], first.height() >= 230.0) {
            let (bars, plot) = (first.with_max_y(first.top() + 86.0), first.with_min_y(first.top() + 96.0));
            belief::draw(compiled, ui, bars, pane, belief.as_deref());
            let axis = format!("belief that the state is {name}");
            line::draw(compiled, ui, plot, pane, belief.map(|belief| belief[1]), &axis);
        } else {
            belief::draw(compiled, ui, first, pane, belief.as_deref());
        }
        table(compiled, ui, second, pane);
    }
}

/// `room` cut in two, of which the first has this `share`.
fn halves(room: Rect, share: f32) -> (Rect, Rect) {
    if room.width() >= WIDE || room.width() >= 1.9 * room.height() {
        let (left, right) = room.split_left_right_at_fraction(share);
        (left.with_max_x(left.right() - GAP / 2.0), right.with_min_x(right.left() + GAP / 2.0))
    } else {
        let (top, bottom) = room.split_top_bottom_at_fraction(share);
        (top.with_max_y(top.bottom() - GAP / 4.0), bottom.with_min_y(bottom.top() + GAP / 4.0))
    }
}

/// The agent's table, with a row for each observation. Exact values belong to the hidden states, and get a row for each.
fn table(compiled: &CompiledRule<Pomdp>, ui: &mut Ui, room: Rect, pane: &Pane) {
    let Some(model) = &compiled.model else { return };
    let index = usize::from(pane.is_own);
    let feature = &model.description.features[index];
    let mut examples = vec![None; feature.labels.len()];
    for state in (0..model.states() as u32).chain(pane.state.index()).filter(|&state| !model.legal(state).is_empty()) {
        examples[model.features(state)[index] as usize] = Some(State::Finite(state));
    }
    let rows = Vec::from_iter(feature.labels.iter().zip(examples).filter(|row| row.1.is_some()));
    let heading = (if pane.is_own { "seen" } else { "state" }, label_width(rows.iter().map(|row| row.0.as_str())));
    sheet::draw(ui, room, pane, heading, rows.len(), |index| (rows[index].0.clone(), rows[index].1));
}

fn label_width<'a>(labels: impl Iterator<Item = &'a str>) -> f32 {
    12.0 + 7.0 * labels.map(|label| label.chars().count()).max().unwrap_or(0).clamp(4, 16) as f32
}
