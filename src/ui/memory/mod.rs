//! The Memory tab: the least that an agent must remember, drawn beside its stage.

mod controllers;
mod finding;
mod places;
pub mod rules;
mod tab;
mod tables;

use bevy::prelude::*;

use super::{
    context::{PanelContext, StateApp},
    hooks::{Hooks, Tab},
};
use crate::experiment::TabId;

pub(super) fn plugin(app: &mut App) {
    app.init_scene_state::<tab::Page>();
    let tab = Tab { id: TabId::Memory, name: "Memory", takes_over: false, applies, show: tab::show };
    Hooks::of(app).tabs.push(tab);
}

/// Opens the tab on `agent`.
pub fn open(cx: &PanelContext, agent: usize) {
    cx.scene_state::<tab::Page>().agent = Some(agent);
    cx.show_tab(Some(TabId::Memory));
}

fn applies(cx: &PanelContext) -> bool {
    tab::first_in_need(cx).is_some()
}
