//! The Map tab, where a grid world is painted. The scene is the only lasting copy: each edit goes into it at once.

mod brushes;
mod budget;
mod camera;
mod canvas;
mod drawing;
mod edits;
mod foot;
mod keys;
mod options;
mod paste;
mod slip;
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
        Grid, Position,
        draft::{Draft, Stroke, Survey},
    },
};

const OPTIONS_WIDTH: f32 = 244.0;
const STATUS_HEIGHT: f32 = 106.0;

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<Editor>();
    let applies = |cx: &PanelContext| edits::grid(cx.lab().scene()).is_some();
    Hooks::of(app).tabs.push(Tab { id: TabId::Map, name: "Map", takes_over: false, applies, show });
    Hooks::of(app).losses.push(typed_text);
}

fn typed_text(cx: &PanelContext) -> Vec<String> {
    let Editor { map, tools } = &*cx.state::<Editor>();
    let typed = tools.text.as_ref().zip(map.as_ref()).filter(|(text, map)| !text.is_map_of(&map.draft));
    Vec::from_iter(typed.map(|_| "You would lose the map that you were typing.".to_owned()))
}

/// Whether the Map tab is on show.
pub fn shows_map(cx: &PanelContext) -> bool {
    hooks::open_tab(cx).is_some_and(|tab| tab.id == TabId::Map)
}

/// Shows how `text` is understood as a map, for the person to accept.
pub fn paste_map(cx: &PanelContext, text: &str) {
    let Editor { map, tools } = &mut *cx.state_mut::<Editor>();
    if let (Some(map), None) = (map, &tools.text) {
        tools.text = Some(paste::Text::new(text.to_owned(), &map.draft));
    }
}

/// What the tab remembers from frame to frame.
#[derive(Default)]
struct Editor {
    map: Option<EditedMap>,
    tools: Tools,
}

/// The editor's choices, which stay the same when the map changes.
struct Tools {
    brushes: brushes::Brushes,
    /// Where the keys paint. It may lie outside a map that has shrunk.
    cursor: Position,
    /// Whether a key has just been used, so that the cursor must come into view.
    follows_cursor: bool,
    camera: camera::Camera,
    /// Whether slip has a field for each way, though one number would say it all.
    splits_slip: bool,
    /// The map as text, while that is being edited.
    text: Option<paste::Text>,
}

/// The scene's world, and the edit that is being made to it while a button is held.
struct EditedMap {
    /// The revision of the scene that this was read from. `None` once an edit was sent, since that may be refused.
    revision: Option<crate::sim::Revision>,
    committed: Draft,
    survey: Survey,
    draft: Draft,
    stroke: Option<Stroke>,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            brushes: default(),
            cursor: Position { column: 0, row: 0 },
            follows_cursor: false,
            camera: default(),
            splits_slip: false,
            text: None,
        }
    }
}

impl EditedMap {
    fn of(cx: &PanelContext) -> Option<Self> {
        let compiled = cx.lab().experiment.world.downcast::<Grid>()?;
        let (draft, survey) = (Draft::new(&compiled.rule.spec).ok()?, Survey::new(compiled)?);
        Some(Self { revision: Some(cx.lab().revision()), committed: draft.clone(), survey, draft, stroke: None })
    }
}

fn show(ui: &mut Ui, cx: &PanelContext, room: egui::Vec2) {
    let editor = &mut *cx.state_mut::<Editor>();
    let Editor { map, tools } = editor;
    let is_current = |map: &EditedMap| match map.revision {
        Some(revision) => revision == cx.lab().revision(),
        None => cx.resource::<Requests>().is_waiting(),
    };
    *map = map.take().filter(is_current).or_else(|| EditedMap::of(cx));
    let Some(map) = map else { return };
    tools.brushes.entrance.take_if(|cell| map.draft.tile(*cell).is_none());

    ui.spacing_mut().item_spacing.y = GAP;
    if cx.interface().takes_picture {
        let rect = widgets::strip(ui, room.y);
        return card(ui, rect, |ui| canvas::picture(ui, map));
    } else if room.x >= 780.0 {
        // In a low window the map takes all that can be seen, and its status is a scroll away.
        let height = if room.y >= 440.0 { room.y } else { room.y.max(270.0) + GAP + STATUS_HEIGHT };
        side_by_side(ui, cx, map, tools, height);
    } else {
        stacked(ui, cx, map, tools, room.y);
    }
    paste::show(ui, map, &mut tools.text);

    if map.draft != map.committed && !ui.input(|input| input.pointer.any_down()) {
        edits::commit(cx, &map.draft);
        (map.committed, map.revision) = (map.draft.clone(), None);
    }
}

fn side_by_side(ui: &mut Ui, cx: &PanelContext, map: &mut EditedMap, tools: &mut Tools, height: f32) {
    let all = widgets::strip(ui, height);
    let (left, right) = all.split_left_right_at_x(all.right() - OPTIONS_WIDTH);
    let (top, status) = left.with_max_x(left.right() - GAP).split_top_bottom_at_y(all.bottom() - STATUS_HEIGHT);
    card(ui, top.with_max_y(top.bottom() - GAP), |ui| {
        painting_area(ui, cx, map, tools, |ui| ui.available_height() - foot::HEIGHT);
    });
    card(ui, status, |ui| status::show(ui, cx, map));
    card(ui, right, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, |ui| options::show(ui, cx, map, tools)));
}

/// The brushes, the map at the `height` that is left for it, and the foot.
fn painting_area(
    ui: &mut Ui,
    cx: &PanelContext,
    map: &mut EditedMap,
    tools: &mut Tools,
    height: impl FnOnce(&Ui) -> f32,
) {
    tools.brushes.show(ui, map);
    canvas::show(ui, map, tools, height(ui));
    foot::show(ui, cx, tools);
    if std::mem::take(&mut tools.follows_cursor) {
        ui.scroll_to_rect(ui.min_rect().expand(GAP), None);
    }
}

fn card<R>(ui: &mut Ui, rect: egui::Rect, contents: impl FnOnce(&mut Ui) -> R) {
    widgets::card(ui, rect, |ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        contents(ui);
    });
}

fn stacked(ui: &mut Ui, cx: &PanelContext, map: &mut EditedMap, tools: &mut Tools, height: f32) {
    widgets::sheet(ui, |ui| {
        // The height does not follow the map's, or resizing would move its own buttons from under the finger.
        painting_area(ui, cx, map, tools, |ui| (height - 290.0).clamp(150.0, ui.available_width().max(150.0)));
    });
    widgets::sheet(ui, |ui| options::size(ui, map));
    widgets::sheet(ui, |ui| status::show(ui, cx, map));
    widgets::sheet(ui, |ui| options::rest(ui, cx, map, tools));
}
