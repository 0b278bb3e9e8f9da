//! The Map tab, where a grid world is painted. The scene is the only lasting copy: each edit goes into it at once.

mod brushes;
mod canvas;
mod edits;
mod foot;
mod keys;
mod lens;
mod options;
mod paste;
mod status;

use bevy::prelude::*;
use bevy_egui::egui::{self, ScrollArea, Ui};

pub use keys::{MAP_KEYS, press};

use crate::{
    experiment::TabId,
    sim::Requests,
    ui::{
        context::{PanelContext, StateApp},
        hooks::{self, Hooks, Tab},
        widgets::{self, GAP},
    },
    worlds::grid::{
        Grid, Position, Tile,
        draft::{Draft, Stroke, Survey},
    },
};

const OPTIONS_WIDTH: f32 = 244.0;
const STATUS_HEIGHT: f32 = 106.0;

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<Editor>();
    let applies = |cx: &PanelContext| edits::grid(cx.lab().scene()).is_some();
    Hooks::of(app).tabs.push(Tab { id: TabId::Map, name: "Map", takes_over: false, applies, show });
    Hooks::of(app).unkept.push(typed_text);
}

fn typed_text(cx: &PanelContext) -> Vec<String> {
    let Editor { sheet, tools } = &*cx.state::<Editor>();
    let typed = tools.text.as_ref().zip(sheet.as_ref()).filter(|(text, sheet)| !text.is_map_of(&sheet.draft));
    Vec::from_iter(typed.map(|_| "You would lose the map that you were typing.".to_owned()))
}

/// Whether the Map tab is on show.
pub fn shows_map(cx: &PanelContext) -> bool {
    hooks::open_tab(cx).is_some_and(|tab| tab.id == TabId::Map)
}

/// Shows how `text` is understood as a map, for the person to accept.
pub fn paste_map(cx: &PanelContext, text: &str) {
    let Editor { sheet, tools } = &mut *cx.state_mut::<Editor>();
    if let (Some(sheet), None) = (sheet, &tools.text) {
        tools.text = Some(paste::Text::new(text.to_owned(), &sheet.draft));
    }
}

/// What the tab remembers from frame to frame.
#[derive(Default)]
struct Editor {
    sheet: Option<Sheet>,
    tools: Tools,
}

/// What outlasts a change of the world.
struct Tools {
    brush: Tile,
    /// Where the keys paint. It may lie outside a map that has shrunk.
    cursor: Position,
    /// Whether a key has just been used, so that the cursor must come into view.
    is_keyed: bool,
    lens: lens::Lens,
    /// The map as text, while that is being edited.
    text: Option<paste::Text>,
}

/// The scene's world, and the edit that is being made to it while a button is held.
struct Sheet {
    /// The lab's generation, until an edit is sent, which may be refused.
    generation: Option<crate::sim::Revision>,
    committed: Draft,
    survey: Survey,
    draft: Draft,
    stroke: Option<Stroke>,
}

impl Default for Tools {
    fn default() -> Self {
        Self { brush: Tile::Wall, cursor: Position { column: 0, row: 0 }, is_keyed: false, lens: default(), text: None }
    }
}

impl Sheet {
    fn of(cx: &PanelContext) -> Option<Self> {
        let body = cx.lab().experiment.world.body::<Grid>()?;
        let (draft, survey) = (Draft::new(&body.rule.spec).ok()?, Survey::new(body)?);
        Some(Self { generation: Some(cx.lab().revision()), committed: draft.clone(), survey, draft, stroke: None })
    }
}

fn show(ui: &mut Ui, cx: &PanelContext, room: egui::Vec2) {
    let editor = &mut *cx.state_mut::<Editor>();
    let Editor { sheet, tools } = editor;
    let is_current = |sheet: &Sheet| match sheet.generation {
        Some(generation) => generation == cx.lab().revision(),
        None => cx.resource::<Requests>().is_waiting(),
    };
    *sheet = sheet.take().filter(is_current).or_else(|| Sheet::of(cx));
    let Some(sheet) = sheet else { return };

    ui.spacing_mut().item_spacing.y = GAP;
    if cx.interface().posing {
        let rect = widgets::strip(ui, room.y);
        return card(ui, rect, |ui| canvas::pose(ui, sheet));
    } else if room.x >= 780.0 {
        // In a low window the map takes all that can be seen, and its status is a scroll away.
        let height = if room.y >= 440.0 { room.y } else { room.y.max(270.0) + GAP + STATUS_HEIGHT };
        side_by_side(ui, cx, sheet, tools, height);
    } else {
        stacked(ui, cx, sheet, tools, room.y);
    }
    paste::show(ui, sheet, &mut tools.text);

    if sheet.draft != sheet.committed && !ui.input(|input| input.pointer.any_down()) {
        edits::commit(cx, &sheet.draft);
        (sheet.committed, sheet.generation) = (sheet.draft.clone(), None);
    }
}

fn side_by_side(ui: &mut Ui, cx: &PanelContext, sheet: &mut Sheet, tools: &mut Tools, height: f32) {
    let all = widgets::strip(ui, height);
    let (left, right) = all.split_left_right_at_x(all.right() - OPTIONS_WIDTH);
    let (top, status) = left.with_max_x(left.right() - GAP).split_top_bottom_at_y(all.bottom() - STATUS_HEIGHT);
    card(ui, top.with_max_y(top.bottom() - GAP), |ui| {
        easel(ui, cx, sheet, tools, |ui| ui.available_height() - foot::HEIGHT);
    });
    card(ui, status, |ui| status::show(ui, cx, sheet));
    card(ui, right, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, |ui| options::show(ui, cx, sheet, tools)));
}

/// The brushes, the map at the `height` that is left for it, and the foot.
fn easel(ui: &mut Ui, cx: &PanelContext, sheet: &mut Sheet, tools: &mut Tools, height: impl FnOnce(&Ui) -> f32) {
    brushes::show(ui, sheet, &mut tools.brush);
    canvas::show(ui, sheet, tools, height(ui));
    foot::show(ui, cx, tools);
    if std::mem::take(&mut tools.is_keyed) {
        ui.scroll_to_rect(ui.min_rect().expand(GAP), None);
    }
}

fn card<R>(ui: &mut Ui, rect: egui::Rect, contents: impl FnOnce(&mut Ui) -> R) {
    widgets::card(ui, rect, |ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        contents(ui);
    });
}

fn stacked(ui: &mut Ui, cx: &PanelContext, sheet: &mut Sheet, tools: &mut Tools, height: f32) {
    widgets::sheet(ui, |ui| {
        // The height does not follow the map's, or resizing would move its own buttons from under the finger.
        easel(ui, cx, sheet, tools, |ui| (height - 290.0).clamp(150.0, ui.available_width().max(150.0)));
    });
    widgets::sheet(ui, |ui| options::size(ui, sheet));
    widgets::sheet(ui, |ui| status::show(ui, cx, sheet));
    widgets::sheet(ui, |ui| options::rest(ui, cx, sheet, tools));
}
