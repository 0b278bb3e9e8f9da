//! Where each panel goes: side by side on a laptop or projector, and stacked on a phone.

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align, CentralPanel, Context, Frame, Id, Key, Label, LayerId, Layout, Margin, Panel, ScrollArea, Ui,
    UiBuilder, vec2,
};

use super::{
    Interface,
    access::Access,
    closing, field, help, hooks, lesson, notice, scene_bar, side, stage, theme, transport,
    widgets::{self, GAP},
};
use crate::{render::Palette, sim::Requests};

const SIDE_WIDTH: f32 = 316.0;
/// Below this width in points, the side panel goes under the stage.
const NARROW: f32 = 860.0;

/// Draws the whole interface.
pub fn show(context: &Context, world: &mut World) {
    if world.interface().context != *context {
        world.interface_mut().context = context.clone();
        theme::install(context);
        return context.request_repaint();
    }
    theme::follow(context, world.interface());
    let window = context.viewport_rect();
    if window.size().min_elem() < 100.0 {
        return;
    }
    let mut ui =
        Ui::new(context.clone(), Id::new("window"), UiBuilder::new().layer_id(LayerId::background()).max_rect(window));
    let (palette, narrow) = (Palette::of(&ui), window.width() < NARROW);
    world.interface_mut().narrow = narrow;
    follow_scene(context, world);
    let frame = |x: i8, y: i8| Frame::new().fill(palette.card).inner_margin(Margin::symmetric(x, y));

    let Interface { embed, posing, side_hidden, .. } = *world.interface();
    if !embed && !posing {
        Panel::top("scenes").frame(frame(12, 7)).show(&mut ui, |ui| scene_bar::show(ui, world));
    }
    let has_controls = !posing && !side_hidden && !hooks::open_tab(world).is_some_and(|tab| tab.takes_over);
    if has_controls && narrow {
        Panel::bottom("lead").frame(frame(12, 8)).show(&mut ui, |ui| bottom_bar(ui, world));
    } else if has_controls {
        Panel::right("side").frame(frame(0, 0)).resizable(false).exact_size(SIDE_WIDTH).show(&mut ui, |ui| {
            Frame::new()
                .inner_margin(Margin { left: 14, right: 14, top: 12, bottom: 0 })
                .show(ui, |ui| transport::lead(ui, world));
            ScrollArea::vertical().id_salt(&world.lab().slot).auto_shrink(false).show(ui, |ui| {
                Frame::new()
                    .inner_margin(Margin { left: 14, right: 14, top: 0, bottom: 12 })
                    .show(ui, |ui| side::show(ui, world));
                reveal_focus(ui);
            });
        });
    }
    CentralPanel::default().frame(Frame::new().fill(palette.page)).show(&mut ui, |ui| main_area(ui, world, narrow));

    help::show(context, world);
    field::end_pass(context, &mut world.notices());
    if !field::is_busy(context) {
        closing::show(context, world);
    } else if world.contains_resource::<closing::Closing>() {
        field::commit(context);
    }
    notice::show(context, world);
    if world.playback().is_busy() || world.lab().is_scoring() || world.resource::<Requests>().is_waiting() {
        context.request_repaint();
    }
}

/// With the side panel far below, the main buttons and the lesson's next step stay in view here.
fn bottom_bar(ui: &mut Ui, world: &mut World) {
    if world.interface().embed {
        transport::lead(ui, world);
    } else if ui.available_width() >= 640.0 {
        ui.columns_const(|[left, right]| {
            transport::lead(left, world);
            let margin = Margin { left: 10, top: 6, ..Margin::ZERO };
            Frame::new().inner_margin(margin).show(right, |ui| lesson::show_next(ui, world));
        });
    } else {
        lesson::show_next(ui, world);
        transport::lead(ui, world);
    }
}

/// Going to another scene brings back its own chart, and leaves a tab that would hide it.
fn follow_scene(context: &Context, world: &mut World) {
    let (id, slot) = (Id::new("scene on show"), world.lab().slot.clone());
    let before = context.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, slot.clone()), slot.clone()));
    if before != slot {
        world.interface_mut().metric = None;
    }
    if before != slot && hooks::open_tab(world).is_some_and(|tab| tab.takes_over) {
        world.interface_mut().tab = None;
    }
}

fn main_area(ui: &mut Ui, world: &mut World, narrow: bool) {
    const MARGIN: i8 = 12;
    let (visible, tab) = (ui.max_rect(), hooks::open_tab(world));
    ScrollArea::vertical().id_salt((&world.lab().slot, tab.map(|tab| tab.id))).auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(MARGIN).show(ui, |ui| {
            let top = ui.cursor().top();
            heading(ui, world);
            lesson::show_setup(ui, world);
            let taken = ui.cursor().top() - top + 2.0 * f32::from(MARGIN);
            let room = vec2(ui.available_width(), (visible.height() - taken).floor().max(120.0));
            tab.map_or(stage::show as fn(&mut Ui, &mut World, egui::Vec2), |tab| tab.show)(ui, world, room);
            if narrow && !world.interface().posing && !tab.is_some_and(|tab| tab.takes_over) {
                let palette = Palette::of(ui);
                ui.add_space(GAP - ui.spacing().item_spacing.y);
                Frame::new()
                    .fill(palette.card)
                    .stroke((1.0, palette.line))
                    .corner_radius(12)
                    .inner_margin(12)
                    .show(ui, |ui| side::show(ui, world));
            }
        });
        // Asked for last, or a scroll area within the tab would take it.
        let pages = ui.input(|input| input.num_presses(Key::PageUp) as f32 - input.num_presses(Key::PageDown) as f32);
        if pages != 0.0 && !world.interface().help {
            ui.scroll_with_delta(vec2(0.0, pages * visible.height() * 0.6));
        }
        reveal_focus(ui);
    });
}

/// Scrolls to a widget of `ui` that the keyboard has just moved to.
fn reveal_focus(ui: &Ui) {
    let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    let Some(widget) = focused.filter(|widget| ui.min_rect().contains_rect(widget.rect)) else { return };
    let (id, seen) = (Id::new("revealed"), Some(widget.id));
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), seen)) != seen {
        ui.scroll_to_rect(widget.rect.expand(24.0), None);
    }
}

/// The scene's question, and the tabs.
fn heading(ui: &mut Ui, world: &mut World) {
    let scene = world.lab().scene();
    let question = match hooks::open_tab(world) {
        Some(tab) if tab.takes_over => tab.name,
        _ if scene.lesson.question.is_empty() => scene.heading(),
        _ => &scene.lesson.question,
    }
    .to_owned();
    if world.interface().posing {
        ui.add(Label::new(widgets::strong(question, 24.0)).wrap());
        return;
    }
    let mut options = vec![(None, "Stage")];
    options.extend(hooks::tabs(world).iter().map(|tab| (Some(tab.id), tab.name)));
    let mut chosen = hooks::open_tab(world).map(|tab| tab.id);

    let spare = ui.available_width() - widgets::row_width(ui, &options) - 20.0;
    let size = (21.0 * spare / widgets::text_width(ui, &question, crate::render::text::bold(21.0))).min(21.0).floor();
    let changed = if size < 14.0 {
        ui.add(Label::new(widgets::strong(question, 18.0)).wrap());
        widgets::tabs(ui, &mut chosen, &options, Some(ui.available_width()))
    } else {
        let row = ui.horizontal(|ui| {
            ui.set_min_height(28.0);
            ui.label(widgets::strong(question, size));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| widgets::tabs(ui, &mut chosen, &options, None))
                .inner
        });
        row.inner
    };
    if changed {
        world.interface_mut().tab = chosen;
    }
}
