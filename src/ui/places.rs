//! Where the stage's panes, its chart and the card beside that go.

use bevy_egui::egui::{Rect, Ui, Vec2, vec2};

use super::{
    context::PanelContext,
    parts::Part,
    update_card,
    widgets::{self, GAP},
};
use crate::render::{Views, shapes};

/// The height of a pane's title and foot, with its margins.
const TRIM: f32 = 86.0;
/// The least height at which a pane can be read.
const LEAST_PANE: f32 = 240.0;
/// The same in the simple view, where it matters more that all panes are in sight.
const LEAST_FITTED_PANE: f32 = 130.0;
/// The least width of such a pane.
const LEAST_FITTED_WIDTH: f32 = 160.0;
/// The height of a chart that shares a small window with the panes.
const LOW_CHART: f32 = 180.0;
/// The height that the card beside the curves needs.
const CARD_HEIGHT: f32 = 205.0;

/// In the simple view there may be no chart, or neither a chart nor a card.
pub struct Places {
    pub panes: Vec<Rect>,
    pub chart: Option<Rect>,
    pub card: Option<Rect>,
}

impl Places {
    fn new(panes: Vec<Rect>, chart: Rect, card: Rect) -> Self {
        Self { panes, chart: Some(chart), card: Some(card) }
    }
}

/// Takes the places from `ui`, which has so much `room` in sight.
pub fn share_out(ui: &mut Ui, cx: &PanelContext, room: Vec2) -> Places {
    if cx.interface().is_simple() { of_simple_view(ui, cx, room) } else { of_full_lab(ui, cx, room) }
}

/// About how wide the world comes out in a pane of this `size`.
pub fn world_width(cx: &PanelContext, size: Vec2) -> f32 {
    let (views, shown) = (cx.resource::<Views>(), &cx.lab().experiment.world);
    // A view that is narrower than it likes loses its labels, which counts as being smaller.
    let (width, legible) = (size.x - 26.0, (size.x / views.narrowest(shown)).min(1.0));
    width * ((size.y - TRIM) / views.height(shown, width)).min(1.0) * legible
}

/// A grid that holds all panes of the simple view within some room.
#[derive(Clone, Copy)]
struct Fit {
    columns: usize,
    rows: usize,
    /// The height of a pane.
    height: f32,
    /// How wide its world comes out.
    world: f32,
}

impl Fit {
    /// The grid within `room` in which the worlds come out largest.
    fn best(cx: &PanelContext, room: Vec2) -> Self {
        let (views, shown, agents) = (cx.resource::<Views>(), &cx.lab().experiment.world, cx.lab().runs().len());
        let lowest = if cx.interface().shows(Part::Values) { views.lowest(shown) } else { 0.0 };
        let least = LEAST_FITTED_PANE.max(lowest + TRIM);
        let grid = |columns: usize| {
            let rows = agents.div_ceil(columns);
            let (width, share) = ((room.x + GAP) / columns as f32 - GAP, (room.y + GAP) / rows as f32 - GAP);
            let suited = views.height(shown, width - 26.0);
            let world = world_width(cx, vec2(width, share));
            Self { columns, rows, height: share.min(suited * 1.4 + TRIM).max(least), world }
        };
        let most = ((room.x + GAP) / (LEAST_FITTED_WIDTH + GAP)) as usize;
        (1..=agents.min(most)).map(grid).max_by(|a, b| a.world.total_cmp(&b.world)).unwrap_or(grid(1))
    }

    fn whole_height(self) -> f32 {
        ((self.height + GAP) * self.rows as f32 - GAP).floor()
    }

    fn place(self, ui: &mut Ui, cx: &PanelContext) -> Vec<Rect> {
        let all = widgets::strip(ui, self.whole_height());
        shapes::tiles(all, self.columns, self.rows, GAP).take(cx.lab().runs().len()).collect()
    }
}

/// Shares out the `room` of the simple view. Its panes are all in sight at once, beside the lesson's words.
fn of_simple_view(ui: &mut Ui, cx: &PanelContext, room: Vec2) -> Places {
    let (interface, alone) = (cx.interface(), Fit::best(cx, room));
    let has_chart = interface.shows(Part::Chart);
    if !interface.shows(Part::Card) {
        ui.add_space(((room.y - alone.whole_height()) / 2.0).max(0.0).floor());
        return Places { panes: alone.place(ui, cx), chart: None, card: None };
    }
    if has_chart && room.x >= 640.0 && room.y >= 480.0 {
        return of_full_lab(ui, cx, room);
    }
    // The card or the chart is in sight too if that takes little from the panes, or not too much where the step is
    // about it. Otherwise it is a scroll away.
    let leads_with_card = !has_chart || update_card::applies(cx);
    let next = if leads_with_card { CARD_HEIGHT } else { LOW_CHART };
    let shared = Fit::best(cx, vec2(room.x, room.y - next - GAP));
    let is_subject = leads_with_card || interface.shows(Part::ChartInSight);
    let keeps_enough = shared.world > alone.world * if is_subject { 0.65 } else { 0.8 };
    let is_readable = shared.height >= 170.0 && shared.whole_height() + next <= room.y;
    let shares = keeps_enough && is_readable || leads_with_card && cx.lab().runs().len() == 1;
    let panes = if shares { shared } else { alone }.place(ui, cx);
    let first = Some(widgets::strip(ui, next));
    let second = has_chart.then(|| widgets::strip(ui, CARD_HEIGHT));
    let (chart, card) = if leads_with_card { (second, first) } else { (first, second) };
    Places { panes, chart, card }
}

/// Shares out the `room`. Where that is too small for everything, panes keep a readable size and the rest scrolls.
fn of_full_lab(ui: &mut Ui, cx: &PanelContext, room: Vec2) -> Places {
    let (views, shown, agents) = (cx.resource::<Views>(), &cx.lab().experiment.world, cx.lab().runs().len());
    let suited = |width: f32| views.height(shown, width - 26.0) + TRIM;

    // The curves go beside a lone square pane, or beside flat ones that can all stand one above another.
    let column = (room.x * 0.37).clamp(330.0, 470.0).round();
    let stack = (suited(room.x - column - GAP) + GAP) * agents as f32 - GAP;
    if room.x >= 690.0 && if agents == 1 { views.is_compact(shown) } else { stack <= room.y } {
        let all = widgets::strip(ui, room.y.max(LEAST_PANE));
        let (panes, column) = all.split_left_right_at_x(all.right() - column);
        let panes = shapes::tiles(panes.with_max_x(panes.right() - GAP), 1, agents, GAP).collect();
        if all.height() < 2.0 * CARD_HEIGHT {
            return Places::new(panes, column, widgets::strip(ui, CARD_HEIGHT));
        }
        let (chart, card) = column.split_top_bottom_at_y(all.bottom() - CARD_HEIGHT);
        return Places::new(panes, chart.with_max_y(chart.bottom() - GAP), card);
    }

    let (side_by_side, card_width) = (room.x >= 640.0, (room.x * 0.42).clamp(330.0, 470.0).round());
    let rows = agents.div_ceil(((room.x / views.narrowest(shown)) as usize).clamp(1, agents));
    let columns = agents.div_ceil(rows);
    let below = (room.y * 0.33).clamp(190.0, 300.0).round();
    let suited = suited((room.x + GAP) / columns as f32 - GAP);
    let shared = (room.y - below) / rows as f32 - GAP;
    let height = match side_by_side {
        true if shared >= 270.0 => shared,
        false if room.x < 500.0 => suited,
        _ => suited.min(room.y.max(LEAST_PANE)),
    };
    let panes = widgets::strip(ui, ((height + GAP) * rows as f32 - GAP).floor());
    let panes = shapes::tiles(panes, columns, rows, GAP).take(agents).collect();
    if side_by_side {
        let strip = widgets::strip(ui, below);
        let (chart, card) = strip.split_left_right_at_x(strip.right() - card_width);
        Places::new(panes, chart.with_max_x(chart.right() - GAP), card)
    } else {
        Places::new(panes, widgets::strip(ui, 250.0), widgets::strip(ui, CARD_HEIGHT))
    }
}
