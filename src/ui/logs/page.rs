//! The Log tab: a log's policy on the board or as a table, beside what it rests on.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Label, Layout, Ui, vec2};

use super::{
    columns,
    controls::{self, Wish},
    desk::{Arrival, Desk, Face, OpenLog},
    q_table,
};
use crate::{
    experiment::TabId,
    files::log,
    render::{Palette, agent_colour},
    ui::{
        Opened,
        access::Access,
        hooks::{Hooks, Tab},
        markov,
        widgets::{self, GAP},
    },
};

const SIDE_WIDTH: f32 = 310.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Desk>();
    let applies =
        |world: &World| world.get_resource::<Desk>().is_some_and(|desk| desk.open.is_some() || desk.arrival.is_some());
    let mut hooks = Hooks::of(app);
    hooks.tabs.push(Tab { id: TabId::Log, name: "Log", takes_over: true, applies, show });
    hooks.openers.push(open);
    hooks.savers.push((TabId::Log, controls::save_agent));
    hooks.unkept.push(|world| {
        let Desk { open, arrival } = world.resource();
        let source = open.as_ref().map(|open| &open.source).or(arrival.as_ref().filter(|it| it.options != default()));
        Vec::from_iter(source.map(|source| format!("the open log {}", source.file.name)))
    });
}

fn open(world: &mut World, file: &Opened) -> bool {
    let is_ours = !file.is_ron() || file.reader().is_ok_and(|source| log::agent::is_in(source.0));
    if is_ours {
        world.resource_mut::<Desk>().arrival = Some(Arrival::new(file.clone()));
        world.interface_mut().tab = Some(TabId::Log);
    }
    is_ours
}

fn show(ui: &mut Ui, world: &mut World, room: egui::Vec2) {
    world.resource_scope(|world, desk: Mut<Desk>| {
        let desk = desk.into_inner();
        ui.spacing_mut().item_spacing.y = GAP;
        match (&mut desk.arrival, &mut desk.open) {
            (Some(arrival), _) => {
                let stays = ui.vertical_centered(|ui| {
                    ui.add_space(if arrival.work.is_some() { room.y * 0.25 } else { 0.0 });
                    ui.set_max_width(room.x.min(680.0));
                    ui.with_layout(Layout::top_down(Align::Min), |ui| {
                        widgets::sheet(ui, |ui| arriving(ui, world, arrival))
                    })
                    .inner
                });
                desk.arrival.take_if(|_| !stays.inner);
            }
            (None, Some(open)) => match opened(ui, world, open, room) {
                Some(Wish::Columns) => desk.arrival = Some(open.again()),
                Some(Wish::Close) => desk.open = None,
                None => {}
            },
            (None, None) => {}
        }
        if desk.poll() {
            ui.ctx().request_repaint();
        }
    });
}

/// Says whether the file is still wanted.
fn arriving(ui: &mut Ui, world: &mut World, arrival: &mut Arrival) -> bool {
    let Some(work) = &arrival.work else { return columns::show(ui, world, arrival) };
    ui.add(Label::new(widgets::strong(format!("Reading {}", arrival.file.name), 16.0)).truncate());
    let bar = widgets::strip(ui, 8.0);
    widgets::meter(ui, bar, work.share(), Palette::of(ui).accent);
    !ui.button("Cancel").clicked()
}

fn opened(ui: &mut Ui, world: &mut World, open: &mut OpenLog, room: egui::Vec2) -> Option<Wish> {
    if world.interface().narrow {
        // The table scrolls by itself, so it must leave some of the page to take hold of.
        main(ui, open, vec2(room.x, room.y * 0.85));
        return controls::show(ui, world, open);
    }
    let columns = ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (left, layout) = (vec2(room.x - SIDE_WIDTH - GAP, room.y), Layout::top_down(Align::Min));
        let column = |ui: &mut Ui, width: f32| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.x = 6.0;
        };
        ui.allocate_ui_with_layout(left, layout, |ui| {
            column(ui, left.x);
            main(ui, open, left);
        });
        ui.add_space(GAP);
        let side = ui.allocate_ui_with_layout(vec2(SIDE_WIDTH, room.y), layout, |ui| {
            column(ui, SIDE_WIDTH);
            controls::show(ui, world, open)
        });
        side.inner
    });
    columns.inner
}

fn main(ui: &mut Ui, open: &mut OpenLog, room: egui::Vec2) {
    let top = ui.cursor().top();
    let faces = [
        (open.learned.plays_tic_tac_toe, Face::Board, "Board"),
        (true, Face::Table, "Q-table"),
        (open.rows.is_some(), Face::Check, "Is its state Markov?"),
    ];
    let faces: Vec<(Face, &str)> = faces.into_iter().filter(|face| face.0).map(|face| (face.1, face.2)).collect();
    if faces.iter().all(|face| face.0 != open.face) {
        open.face = Face::Table;
    }
    if faces.len() > 1 {
        widgets::segmented(ui, &mut open.face, &faces, Some(room.x));
    }
    let room = room - vec2(0.0, ui.cursor().top() - top);
    match (open.face, &open.rows) {
        (Face::Board, _) => {
            open.game.show(ui, room, agent_colour(0, Palette::of(ui)), &|board| open.learned.agent.appraise(board));
        }
        (Face::Check, Some(rows)) => {
            if markov::log_check(ui, &rows.whole, &mut open.method.frames) {
                open.learn_again();
            }
        }
        _ => q_table::show(ui, &open.learned, &mut open.search, room.y),
    }
}
