//! Where each panel goes: side by side on a laptop or projector, and stacked on a phone.

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align, CentralPanel, Context, Frame, Id, Label, LayerId, Layout, Margin, Panel, ScrollArea, Ui, UiBuilder,
    vec2,
};

use super::{
    Interface,
    context::{PanelContext, scene_switched},
    course, help, hooks,
    interface::UiRequest,
    lesson,
    parts::Part,
    scene_bar, side, stage, theme, transport,
    widgets::{self, GAP},
};
use crate::{render::Palette, sim::RequestSystems};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, forget_choices.run_if(scene_switched).after(RequestSystems));
}

const SIDE_WIDTH: f32 = 316.0;
/// Below this width in points, the side panel goes under the stage.
pub const NARROW: f32 = 860.0;

/// Draws the panels, and the map of the course or the sheet of keys over them.
pub fn show(context: &Context, cx: &PanelContext) {
    let window = context.viewport_rect();
    let mut ui =
        Ui::new(context.clone(), Id::new("window"), UiBuilder::new().layer_id(LayerId::background()).max_rect(window));
    let palette = Palette::of(&ui);
    let frame = |x: i8, y: i8| Frame::new().fill(palette.card).inner_margin(Margin::symmetric(x, y));

    let Interface { narrow, embed, takes_picture, side_hidden, .. } = *cx.interface();
    if takes_picture {
        theme::hide_scroll_bars(&mut ui);
    } else if !embed {
        Panel::top("scenes").frame(frame(12, 7)).show(&mut ui, |ui| scene_bar::show(ui, cx));
    }
    let has_controls = !takes_picture && !side_hidden && !hooks::is_taken_over(cx);
    let column = lesson_width(window.size()).filter(|_| has_controls && cx.interface().is_simple());
    if let Some(width) = column {
        let margin = if width < 340.0 { frame(12, 10) } else { frame(24, 20) };
        let panel = Panel::left("lesson").frame(margin).resizable(false).exact_size(width);
        panel.show(&mut ui, |ui| lesson::guide::column(ui, cx, &question(cx)));
    } else if has_controls && cx.interface().is_simple() {
        let bar = Panel::bottom("lesson bar").frame(frame(12, 10)).show(&mut ui, |ui| lesson::guide::bar(ui, cx));
        // A bar that has just shrunk is still where it was, and would leave a gap for one frame.
        let gap = window.with_min_y(bar.response.rect.bottom());
        context.layer_painter(LayerId::background()).rect_filled(gap, 0, palette.card);
    } else if has_controls && narrow {
        Panel::bottom("lead").frame(frame(12, 8)).show(&mut ui, |ui| bottom_bar(ui, cx));
    } else if has_controls {
        Panel::right("side").frame(frame(0, 0)).resizable(false).exact_size(SIDE_WIDTH).show(&mut ui, |ui| {
            Frame::new()
                .inner_margin(Margin { left: 14, right: 14, top: 12, bottom: 0 })
                .show(ui, |ui| transport::main_buttons(ui, cx));
            ScrollArea::vertical().id_salt(cx.lab().entity).auto_shrink(false).show(ui, |ui| {
                Frame::new()
                    .inner_margin(Margin { left: 14, right: 14, top: 0, bottom: 12 })
                    .show(ui, |ui| side::show(ui, cx));
                widgets::reveal_focus(ui);
            });
        });
    }
    CentralPanel::default()
        .frame(Frame::new().fill(palette.page))
        .show(&mut ui, |ui| main_area(ui, cx, column.is_none()));

    course::show(context, cx);
    help::show(context, cx);
}

/// The width of the simple view's lesson beside the stage, in a `window` that is wide enough for its height.
fn lesson_width(window: egui::Vec2) -> Option<f32> {
    (window.x >= NARROW || window.x >= 480.0 && window.x > window.y * 1.2)
        .then(|| (window.x * 0.31).clamp(250.0, 410.0).min(window.x * 0.45).round())
}

/// With the side panel far below, the main buttons and the lesson's next step stay in view here.
fn bottom_bar(ui: &mut Ui, cx: &PanelContext) {
    if cx.interface().embed {
        transport::main_buttons(ui, cx);
    } else if ui.available_width() >= 640.0 {
        ui.columns_const(|[left, right]| {
            transport::main_buttons(left, cx);
            let margin = Margin { left: 10, top: 6, ..Margin::ZERO };
            Frame::new().inner_margin(margin).show(right, |ui| lesson::show_next(ui, cx));
        });
    } else {
        lesson::show_next(ui, cx);
        transport::main_buttons(ui, cx);
    }
}

/// After a switch of scene, chart its lesson's metric, and leave any tab that would hide the scene.
fn forget_choices(cx: PanelContext) {
    cx.send(UiRequest::Metric(None));
    cx.send(UiRequest::Plot(None));
    if hooks::is_taken_over(&cx) {
        cx.show_tab(None);
    }
}

fn main_area(ui: &mut Ui, cx: &PanelContext, has_question: bool) {
    const MARGIN: i8 = 12;
    let (visible, tab) = (ui.max_rect(), hooks::open_tab(cx));
    ScrollArea::vertical().id_salt((cx.lab().entity, tab.map(|tab| tab.id))).auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(MARGIN).show(ui, |ui| {
            let top = ui.cursor().top();
            heading(ui, cx, has_question);
            lesson::show_setup(ui, cx);
            let taken = ui.cursor().top() - top + 2.0 * f32::from(MARGIN);
            let room = vec2(ui.available_width(), (visible.height() - taken).floor().max(120.0));
            tab.map_or(stage::show as fn(&mut Ui, &PanelContext, egui::Vec2), |tab| tab.show)(ui, cx, room);
            let Interface { narrow, takes_picture, .. } = *cx.interface();
            if narrow && !takes_picture && !cx.interface().is_simple() && !tab.is_some_and(|tab| tab.takes_over) {
                let palette = Palette::of(ui);
                ui.add_space(GAP - ui.spacing().item_spacing.y);
                Frame::new()
                    .fill(palette.card)
                    .stroke((1.0, palette.line))
                    .corner_radius(12)
                    .inner_margin(12)
                    .show(ui, |ui| side::show(ui, cx));
            }
        });
        // This comes last, or a scroll area within the tab would consume the scroll.
        if !cx.interface().is_covered() {
            widgets::scroll_by_pages(ui, visible.height());
        }
        widgets::reveal_focus(ui);
    });
}

fn question(cx: &PanelContext) -> String {
    let scene = cx.lab().scene();
    match hooks::open_tab(cx) {
        Some(tab) if tab.takes_over => tab.name,
        _ => scene.question(),
    }
    .to_owned()
}

/// The tabs and, if it `has_question`, the scene's question.
fn heading(ui: &mut Ui, cx: &PanelContext, has_question: bool) {
    let question = question(cx);
    if cx.interface().takes_picture {
        ui.add(Label::new(widgets::strong(question, 24.0)).wrap());
        return;
    }
    let mut options = vec![(None, "Stage")];
    let tabs = hooks::tabs(cx).into_iter().filter(|tab| cx.interface().shows(Part::Tab(tab.id)));
    options.extend(tabs.map(|tab| (Some(tab.id), tab.name)));
    let mut chosen = hooks::open_tab(cx).map(|tab| tab.id);

    let spare = ui.available_width() - widgets::row_width(ui, &options) - 20.0;
    let size = (21.0 * spare / widgets::text_width(ui, &question, crate::render::text::bold(21.0))).min(21.0).floor();
    let changed = if !has_question {
        options.len() > 1 && widgets::tabs(ui, &mut chosen, &options, None)
    } else if size < 14.0 || options.len() == 1 {
        ui.add(Label::new(widgets::strong(question, 18.0)).wrap());
        options.len() > 1 && widgets::tabs(ui, &mut chosen, &options, Some(ui.available_width()))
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
        cx.show_tab(chosen);
    }
}
