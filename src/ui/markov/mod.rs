//! The Markov check in the window: a badge on each pane, a tab with the evidence, and a summary of the experiments.

mod badge;
mod checks;
mod cost;
mod logged;
mod parts;
mod replay;
mod subject;
mod summary;
mod tab;

use bevy::prelude::*;

pub use badge::{verdict_in_words, verdict_pill};
pub use logged::log_check;
pub use parts::{bar, columns};
pub use subject::LogSource;

use super::{
    context::{StateApp, scene_switched},
    hooks::{Hooks, Tab},
};
use crate::{experiment::TabId, sim::RequestSystems};

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<checks::Checks>()
        .init_panel_state::<summary::Experiments>()
        .init_panel_state::<subject::Choice>()
        .add_systems(
            Update,
            (subject::follow_scene.run_if(scene_switched), subject::follow_tab).chain().after(RequestSystems),
        )
        .add_systems(Update, (checks::forget.run_if(scene_switched), checks::follow).chain().after(RequestSystems));
    let mut hooks = Hooks::of(app);
    // One tab with two pages, of which one applies at a time. The log's has no use for the scene's controls.
    let log =
        Tab { id: TabId::Markov, name: "Markov", takes_over: true, applies: subject::is_log, show: subject::show_log };
    let scene = Tab { takes_over: false, applies: |cx| !subject::is_log(cx), show: tab::show, ..log };
    let summary = Tab { id: TabId::Summary, name: "Summary", applies: summary::applies, show: summary::show, ..scene };
    hooks.tabs.extend([log, scene, summary]);
    hooks.badges.push(badge::show);
    hooks.stage_tools.push((super::parts::Part::Verdicts, badge::shading_switch));
    hooks.levels.push(cost::levels);
}

/// Each agent's verdict, once it is in.
pub fn verdicts(cx: &super::context::PanelContext) -> Vec<Option<crate::markov::Verdict>> {
    cx.state::<checks::Checks>().agents.iter().map(checks::Check::verdict).collect()
}
