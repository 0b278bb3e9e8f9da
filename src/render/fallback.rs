//! What stands in for the view of a world that has none yet.

use bevy_egui::egui::{Rect, Ui};

use super::{Overlay, Pane, sheet, text};
use crate::mdp::State;

/// Draws the Q-table, or where only the world is wanted, its state in words.
pub(super) fn draw(ui: &mut Ui, room: Rect, pane: &Pane) {
    let Some((model, state)) = pane.experiment.world.model().zip(pane.state.index()) else { return };
    if pane.overlay == Overlay::Nothing {
        text::centred(ui.painter(), room.center(), model.label(state), text::bold(18.0), pane.colour);
        return;
    }
    let mut acting: Vec<u32> = (0..model.states() as u32).filter(|&state| !model.legal(state).is_empty()).collect();
    acting.sort_by_key(|&state| model.features(state));
    let width = acting.last().map_or(0, |&last| model.label(last).len()).max(5) as f32 * 7.5;
    let row = |index: usize| (model.label(acting[index]), Some(State::Finite(acting[index])));
    sheet::draw(ui, room, pane, ("state", width), acting.len(), row);
}
