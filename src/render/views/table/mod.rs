//! A table world: its transition graph, and any scenery that it has.

mod casino;
mod corridor;
mod graph;
mod layout;
mod robot;

use bevy_egui::egui::{Rect, Ui};

use crate::{
    render::{Pane, View, sheet},
    worlds::{
        CompiledRule,
        table::{Place, Scenery, Table},
    },
};

/// A graph with more outcomes than this is unreadable, so the Q-table is drawn in its place.
const MOST_OUTCOMES: usize = 24;
const MOST_STATES: usize = 8;

impl View for Table {
    fn height(&self, width: f32) -> f32 {
        if width < 600.0 && matches!(self.spec.scenery, None | Some(Scenery::Robot)) { 500.0 } else { 320.0 }
    }

    fn has_legend(&self) -> bool {
        !corridor::fits(self)
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let spec = &compiled.rule.spec;
        if let Some(casino) = casino::Casino::of(&compiled.rule).filter(|_| spec.scenery == Some(Scenery::Casino)) {
            return casino.draw(compiled, ui, room, pane);
        }
        if corridor::fits(&compiled.rule) {
            return corridor::draw(compiled, ui, room, pane);
        }
        let (scenery, rest) = match spec.scenery {
            Some(Scenery::Robot) if room.width() >= 740.0 => room.split_left_right_at_fraction(0.3),
            Some(Scenery::Robot) if room.height() >= 420.0 => room.split_top_bottom_at_y(room.top() + 120.0),
            _ => (Rect::NOTHING, room),
        };
        if scenery.is_positive() {
            robot::draw(compiled, ui.painter(), scenery, pane);
        }
        let outcomes = spec.states.0.iter().flat_map(|state| &state.1.0).map(|action| action.1.len());
        if spec.states.0.len() <= MOST_STATES && outcomes.sum::<usize>() <= MOST_OUTCOMES {
            return graph::draw(compiled, ui, rest, pane);
        }
        let acting: Vec<Place> = compiled.rule.places().filter(|&place| !compiled.rule.row(place).is_empty()).collect();
        let row = |index: usize| (compiled.rule.name(acting[index]).to_owned(), compiled.untyped(acting[index], false));
        sheet::draw(ui, rest, pane, ("state", 76.0), acting.len(), row);
    }
}
