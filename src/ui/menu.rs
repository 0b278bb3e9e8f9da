//! The menu of files, links and looks.

use bevy::prelude::World;
use bevy_egui::egui::{Button, Popup, Response, Sense, Stroke, Ui, containers::menu::SubMenuButton, vec2};

use super::{
    access::Access,
    closing::ClosingScene,
    command::{self, Command},
    documents, widgets,
};
use crate::{
    experiment::Run,
    files::{builtin, export},
    render::{Palette, text},
    sim::AgentRef,
};

const GROUPS: [&[Command]; 4] = [
    &[Command::Open, Command::SaveAgent, Command::SaveScene],
    &[Command::Undo, Command::Redo, Command::Restore],
    &[Command::CopyLink, Command::Picture],
    &[Command::SidePanel, Command::Theme, Command::Larger, Command::Smaller],
];

/// The menu's button and the help button, from right to left.
pub fn show(ui: &mut Ui, world: &mut World) {
    let ink = Palette::of(ui).ink;
    let button = round_button(ui).on_hover_text("Files, links and looks");
    for offset in [-5.0, 0.0, 5.0] {
        let middle = button.rect.center() + vec2(0.0, offset);
        ui.painter().line_segment([middle - vec2(7.0, 0.0), middle + vec2(7.0, 0.0)], Stroke::new(1.6, ink));
    }
    Popup::menu(&button).show(|ui| {
        ui.set_width(270.0);
        for (index, group) in GROUPS.into_iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &command in group {
                let (keys, label) = command::describe(command);
                if ui.add(Button::new(label).shortcut_text(widgets::quiet(keys))).clicked() {
                    command.carry_out(world);
                }
            }
            if index == 0 {
                // egui's own arrow for a submenu is not in our font.
                let button = Button::new("Export a Q-table").right_text(widgets::quiet("→"));
                SubMenuButton::from_button(button).ui(ui, |ui| exports(ui, world));
                let is_built_in = builtin::ALL.iter().any(|builtin| builtin.name == world.lab().slot);
                if !is_built_in && ui.button("Close this scene").clicked() {
                    world.insert_resource(ClosingScene);
                }
            }
        }
    });

    let help = round_button(ui).on_hover_text("Every key");
    text::centred(ui.painter(), help.rect.center(), "?", text::bold(15.0), ink);
    if help.clicked() {
        world.interface_mut().help = true;
    }
}

fn exports(ui: &mut Ui, world: &World) {
    let lab = world.lab();
    let description = &lab.experiment.world.description;
    for AgentRef { run: Run { agent, .. }, table, .. } in lab.agents() {
        let name = format!("{}-{}", lab.scene().name, agent.name);
        if ui.button(format!("{}, for NumPy…", agent.name)).clicked() {
            documents::save(world, &format!("{name}.npy"), export::npy(description, &agent.process, table).1);
        }
        if ui.button(format!("{}, as CSV…", agent.name)).clicked() {
            documents::save(world, &format!("{name}.csv"), export::csv(description, &agent.process, table));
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
