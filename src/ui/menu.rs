//! The menu of files, links and looks.

use bevy_egui::egui::{Button, Popup, Response, ScrollArea, Sense, Stroke, Ui, containers::menu::SubMenuButton, vec2};

use super::{
    command::{self, Command},
    context::PanelContext,
    documents,
    interface::UiRequest,
    preferences::{Prefer, Switch},
    widgets,
};
use crate::{
    experiment::Run,
    files::{builtin, export},
    render::{Palette, text},
    sim::AgentRef,
};

const GROUPS: [&[Command]; 4] = [
    &[Command::Open, Command::OpenExample, Command::SaveAgent, Command::SaveScene],
    &[Command::Undo, Command::Redo, Command::Restore],
    &[Command::CopyLink, Command::Picture, Command::RolloutGif, Command::TrainingGif],
    &[Command::SidePanel, Command::Theme, Command::Larger, Command::Smaller],
];

/// The menu's button and the help button, from right to left.
pub fn show(ui: &mut Ui, cx: &PanelContext) {
    let ink = Palette::of(ui).ink;
    let button = round_button(ui).on_hover_text("Files, links and looks");
    widgets::name_button(&button, "Menu");
    for offset in [-5.0, 0.0, 5.0] {
        let middle = button.rect.center() + vec2(0.0, offset);
        ui.painter().line_segment([middle - vec2(7.0, 0.0), middle + vec2(7.0, 0.0)], Stroke::new(1.6, ink));
    }
    Popup::menu(&button).sense(Sense::CLICK).show(|ui| {
        ui.set_width(270.0);
        let height = (ui.ctx().viewport_rect().bottom() - button.rect.bottom() - 28.0).max(60.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            items(ui, cx);
            widgets::reveal_focus(ui);
        });
    });

    let help = round_button(ui).on_hover_text("Every key");
    widgets::name_button(&help, "Every key");
    text::centred(ui.painter(), help.rect.center(), "?", text::bold(15.0), ink);
    if help.clicked() {
        cx.send(UiRequest::Help(true));
    }
}

fn items(ui: &mut Ui, cx: &PanelContext) {
    for (index, group) in GROUPS.into_iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|&command| item(ui, cx, command));
        if index == 0 {
            // egui's own arrow for a submenu is not in our font.
            let button = Button::new("Export a Q-table").right_text(widgets::quiet("→"));
            SubMenuButton::from_button(button).ui(ui, |ui| exports(ui, cx));
            let is_built_in = builtin::ALL.iter().any(|builtin| builtin.name == cx.lab().slot);
            if !is_built_in {
                item(ui, cx, Command::CloseScene);
            }
        }
    }
    let mut reduces_motion = cx.reduces_motion();
    if widgets::checkbox(ui, &mut reduces_motion, "Reduce motion").changed() {
        cx.send(Prefer(Switch::ReducedMotion, reduces_motion));
    }
}

fn item(ui: &mut Ui, cx: &PanelContext, command: Command) {
    let (keys, label) = command::describe(command);
    if ui.add(Button::new(label).shortcut_text(widgets::quiet(keys.text()))).clicked() {
        cx.send(command);
        // By itself, a menu closes only after a pointer's click.
        ui.close();
    }
}

fn exports(ui: &mut Ui, cx: &PanelContext) {
    let lab = cx.lab();
    for AgentRef { run: Run { agent, .. }, table, .. } in lab.agents() {
        let name = format!("{}-{}", lab.scene().name, agent.name);
        if ui.button(format!("{}, for NumPy…", agent.name)).clicked() {
            documents::save(cx, &format!("{name}.npy"), export::agent_npy(agent, table).1);
        }
        if ui.button(format!("{}, as CSV…", agent.name)).clicked() {
            documents::save(cx, &format!("{name}.csv"), export::agent_csv(agent, table));
        }
    }
}

fn round_button(ui: &mut Ui) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(30.0, 30.0), Sense::click());
    if response.hovered() {
        ui.painter().rect_filled(rect, 8, Palette::of(ui).well);
    }
    widgets::focus_ring(ui, &response);
    response
}
