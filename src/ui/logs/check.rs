//! Lends the open log to the Markov tab.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::state::LogTab;
use crate::ui::{
    context::PanelContext,
    markov::{self, LogSource},
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(LogSource { name, show });
}

fn name(cx: &PanelContext) -> Option<String> {
    let tab = cx.state::<LogTab>();
    let open = tab.open.as_ref()?;
    open.rows.as_ref().map(|_| open.source.file.name.clone())
}

fn show(ui: &mut Ui, cx: &PanelContext) {
    if let Some(open) = &mut cx.state_mut::<LogTab>().open
        && let Some(rows) = &open.rows
        && markov::log_check(ui, &rows.whole, &mut open.method.frames)
    {
        open.learn_again();
    }
}
