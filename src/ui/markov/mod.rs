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
use crate::sim::RequestSystems;

const TAB: &str = "Markov";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<checks::Checks>()
        .init_resource::<summary::Experiments>()
        .add_systems(Update, chart::metric.pipe(checks::follow).after(RequestSystems));
    let mut hooks = Hooks::of(app);
    hooks.tabs.push(Tab { name: TAB, order: 5, takes_over: false, applies: |_| true, show: tab::show });
    hooks.tabs.push(Tab {
        name: "Summary",
        order: 90,
        takes_over: false,
        applies: summary::applies,
        show: summary::show,
    });
    hooks.badges.push(badge::show);
    hooks.stage_tools.push(badge::shading_switch);
    hooks.levels.push(cost::levels);
}
