//! The Markov check in the window: a badge on each pane, a tab with the evidence, and a summary of the experiments.

mod badge;
mod checks;
mod cost;
mod job;
mod logged;
mod parts;
mod replay;
mod summary;
mod tab;

use bevy::prelude::*;

pub use logged::log_check;

use super::{
    chart,
    hooks::{Hooks, Tab},
};
use crate::{experiment::TabId, sim::RequestSystems};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<checks::Checks>()
        .init_resource::<summary::Experiments>()
        .add_systems(Update, chart::metric.pipe(checks::follow).after(RequestSystems));
    let mut hooks = Hooks::of(app);
    hooks.tabs.push(Tab { id: TabId::Markov, name: "Markov", takes_over: false, applies: |_| true, show: tab::show });
    hooks.tabs.push(Tab {
        id: TabId::Summary,
        name: "Summary",
        takes_over: false,
        applies: summary::applies,
        show: summary::show,
    });
    hooks.badges.push(badge::show);
    hooks.stage_tools.push(badge::shading_switch);
    hooks.levels.push(cost::levels);
}
