//! The Log tab: a log's policy on the board or as a table, beside what it rests on.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Label, Layout, Ui, vec2};

use super::{
    check, columns, controls, gain,
    game::GameStages,
    lesson, memory, q_table,
    state::{Import, LogAction, LogTab, LogView, OpenLog},
};
use crate::{
    experiment::TabId,
    files::log::{self, example},
    render::{Palette, agent_colour},
    ui::{
        Contents, Opened,
        context::{PanelContext, StateApp},
        hooks::{Hooks, Tab},
        versus::Versus,
        widgets::{self, GAP},
    },
};

const SIDE_WIDTH: f32 = 310.0;

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<LogTab>();
    let applies = |cx: &PanelContext| {
        let LogTab { open, import } = &*cx.state();
        open.is_some() || import.is_some()
    };
    let mut hooks = Hooks::of(app);
    hooks.tabs.push(Tab { id: TabId::Log, name: "Log", takes_over: true, applies, show });
    hooks.openers.push(open);
    hooks.savers.push((TabId::Log, controls::save_agent));
    hooks.losses.push(|cx| {
        let LogTab { open, import } = &*cx.state();
        let source = open.as_ref().map(|open| &open.source).or(import.as_ref().filter(|it| it.options != default()));
        Vec::from_iter(source.map(|source| format!("You would lose the open log {}.", source.file.name)))
    });
}

fn open(cx: &PanelContext, file: &Opened) -> bool {
    let is_ours = !file.is_ron() || file.reader().is_ok_and(|source| log::agent::is_in(source.0));
    if is_ours {
        cx.state_mut::<LogTab>().import = Some(Import::new(file.clone(), default()));
        cx.show_tab(Some(TabId::Log));
    }
    is_ours
}

/// Opens the made-up log that comes with a lesson.
pub fn open_example(cx: &PanelContext) {
    let file =
        Opened { name: example::NAME.to_owned(), contents: Contents::Memory(example::text().into_bytes().into()) };
    cx.state_mut::<LogTab>().import = Some(Import::new(file, example::options()));
    cx.show_tab(Some(TabId::Log));
}

fn show(ui: &mut Ui, cx: &PanelContext, room: egui::Vec2) {
    let tab = &mut *cx.state_mut::<LogTab>();
    ui.spacing_mut().item_spacing.y = GAP;
    match (&mut tab.import, &mut tab.open) {
        (Some(import), _) => {
            let stays = ui.vertical_centered(|ui| {
                ui.add_space(if import.progress().is_some() { room.y * 0.25 } else { 0.0 });
                ui.set_max_width(room.x.min(680.0));
                ui.with_layout(Layout::top_down(Align::Min), |ui| widgets::sheet(ui, |ui| importing(ui, cx, import)))
                    .inner
            });
            tab.import.take_if(|_| !stays.inner);
        }
        (None, Some(open)) => {
            if let Some(action) = opened(ui, cx, open, room) {
                tab.carry_out(action);
            }
        }
        (None, None) => {}
    }
    if tab.poll() {
        ui.ctx().request_repaint();
    }
}

/// Says whether the file is still wanted.
fn importing(ui: &mut Ui, cx: &PanelContext, import: &mut Import) -> bool {
    let Some(share) = import.progress() else { return columns::show(ui, cx, import) };
    ui.add(Label::new(widgets::strong(format!("Reading {}", import.file.name), 16.0)).truncate());
    widgets::progress_bar(ui, vec2(ui.available_width(), 8.0), share);
    !ui.button("Cancel").clicked()
}

fn opened(ui: &mut Ui, cx: &PanelContext, open: &mut OpenLog, room: egui::Vec2) -> Option<LogAction> {
    if cx.interface().narrow {
        // The table scrolls by itself, so it must leave some of the page to take hold of.
        let action = main(ui, cx, open, vec2(room.x, room.y * 0.85));
        return controls::show(ui, cx, open).or(action);
    }
    let columns = ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (left, layout) = (vec2(room.x - SIDE_WIDTH - GAP, room.y), Layout::top_down(Align::Min));
        let column = |ui: &mut Ui, width: f32| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.x = 6.0;
        };
        let main = ui.allocate_ui_with_layout(left, layout, |ui| {
            column(ui, left.x);
            main(ui, cx, open, left)
        });
        ui.add_space(GAP);
        let side = ui.allocate_ui_with_layout(vec2(SIDE_WIDTH, room.y), layout, |ui| {
            column(ui, SIDE_WIDTH);
            controls::show(ui, cx, open)
        });
        side.inner.or(main.inner)
    });
    columns.inner
}

fn main(ui: &mut Ui, cx: &PanelContext, open: &mut OpenLog, room: egui::Vec2) -> Option<LogAction> {
    let top = ui.cursor().top();
    lesson::show(ui, open);
    let views = [
        (open.learned.plays_tic_tac_toe, LogView::Board, "Board"),
        (true, LogView::Advice, "Policy"),
        (true, LogView::Table, "Q-table"),
        (open.rows.is_some(), LogView::Check, "Is its state Markov?"),
        (open.rows.is_some() || open.learned.agent.coding.memory.is_some(), LogView::Memory, "Memory"),
    ];
    let views: Vec<(LogView, &str)> = views.into_iter().filter(|view| view.0).map(|view| (view.1, view.2)).collect();
    if views.iter().all(|view| view.0 != open.view) {
        open.view = LogView::Table;
    }
    if views.len() > 1 {
        widgets::segmented(ui, &mut open.view, &views, Some(room.x));
    }
    let (bottom, room) = (top + room.y, room - vec2(0.0, ui.cursor().top() - top));
    match open.view {
        LogView::Board => {
            let versus = Versus::of(cx, cx.resource::<GameStages>().log)?;
            open.game
                .show(ui, versus, room, agent_colour(0, Palette::of(ui)), &|board| open.learned.agent.appraise(board));
        }
        LogView::Advice => {
            let action = gain::show(ui, &open.learned.advice, &mut open.view);
            match &open.learned.grid {
                Some(grid) => grid.show(ui, &open.learned.agent),
                None => q_table::show(ui, &open.learned, &mut open.search, bottom - ui.cursor().top()),
            }
            return action;
        }
        LogView::Check => return check::show(ui, open),
        LogView::Memory => memory::show(ui, cx, open),
        LogView::Table => q_table::show(ui, &open.learned, &mut open.search, room.y),
    }
    None
}
