//! The Markov check of the open log, which the Markov tab shows too.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::state::{LogAction, LogTab, OpenLog};
use crate::{
    experiment::TabId,
    ui::{
        context::PanelContext,
        markov::{self, LogSource},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(LogSource { name, show: show_in_markov_tab });
}

fn name(cx: &PanelContext) -> Option<String> {
    let tab = cx.state::<LogTab>();
    let open = tab.open.as_ref()?;
    open.rows.as_ref().map(|_| open.source.file.name.clone())
}

fn show_in_markov_tab(ui: &mut Ui, cx: &PanelContext) {
    let tab = &mut *cx.state_mut::<LogTab>();
    if let Some(action) = tab.open.as_mut().and_then(|open| show(ui, open)) {
        tab.carry_out(action);
        cx.show_tab(Some(TabId::Log));
    }
}

pub fn show(ui: &mut Ui, open: &mut OpenLog) -> Option<LogAction> {
    let before = (open.method.frames, open.memory.clone());
    let repair = markov::log_check(ui, &open.rows.as_ref()?.whole, &mut open.method.frames, &mut open.memory);
    if (open.method.frames, &open.memory) != (before.0, &before.1) {
        open.learn_again();
    }
    repair.map(LogAction::Add)
}
