//! A Q-table as a coloured table: a row for each state and a column for each action.

use bevy_egui::egui::{
    Align2, Color32, Painter, Rect, ScrollArea, Stroke, StrokeKind, TextFormat, Ui, UiBuilder, pos2, vec2,
};

use super::{Display, Palette, Pane, explain, shapes, text};
use crate::{
    learn::ActionValues,
    mdp::State,
    sim::{Activity, Lab},
};

const LEAST_ROW: f32 = 16.0;
const LEAST_COLUMN: f32 = 36.0;
const GUTTER: f32 = 12.0;

/// One entry of a table.
pub struct Cell {
    /// Its value.
    pub value: f64,
    /// Its colour. `None` if it was never tried.
    pub fill: Option<Color32>,
    /// Whether it is the single best of its row.
    pub starred: bool,
}

impl Cell {
    /// The entry of `action` among `values`, in the colours of `pane`.
    pub fn of(values: &ActionValues, action: usize, pane: &Pane) -> Self {
        let starred = values.is_visited() && values.best.len() == 1 && values.best.contains(action);
        Self { value: values.q(action), fill: pane.entry_colour(values, action), starred }
    }

    /// Paints it over `rect`, with as many decimals as fit.
    pub fn draw(&self, painter: &Painter, rect: Rect, palette: &Palette) {
        let outline = match (self.starred, self.fill) {
            (true, _) => Stroke::new(1.6, palette.ink),
            (false, None) => Stroke::new(1.0, palette.line),
            (false, Some(_)) => Stroke::NONE,
        };
        painter.rect(rect, 4, self.fill.unwrap_or(palette.blank), outline, StrokeKind::Inside);
        let size = (rect.height() * 0.62).min(rect.width() / 3.9).clamp(8.5, 14.0);
        let value = if rect.width() >= 60.0 && self.value.abs() < 1.0 {
            text::number(self.value, 3)
        } else {
            text::brief(self.value)
        };
        let (words, font) =
            if self.starred { (format!("★{value}"), text::bold(size)) } else { (value, text::regular(size)) };
        let ink = if self.fill.is_some() { palette.ink } else { palette.faint };
        text::centred(painter, rect.center(), words, font, ink);
    }
}

/// Draws the pane's table, and the agent's own beside it if that is another. `row` names each of `count` rows and
/// gives its state, if an episode can reach it. Their column has this `heading` and width.
pub fn draw(
    ui: &mut Ui,
    room: Rect,
    pane: &Pane,
    heading: (&str, f32),
    count: usize,
    row: impl Fn(usize) -> (String, Option<State>),
) {
    let mut own = Pane::still(pane.world, pane.agent, pane.state, pane.palette);
    (own.caption, own.scale, own.activity) = ("learned", pane.scale, pane.activity);
    let panes = if is_doubled(pane) && room.width() >= 300.0 { vec![&own, pane] } else { vec![pane] };
    let actions = &pane.experiment.world.description.actions;
    let top = if panes.len() > 1 { 34.0 } else { 18.0 };
    let foot = if room.height() > 200.0 && pane.activity == Activity::Train { 18.0 } else { 0.0 };

    // Long tables are cut into blocks side by side: enough for tall rows if they fit, and at least enough for legible ones.
    let (height, columns) = (room.height() - top - foot, (actions.len() * panes.len()) as f32);
    let trim = heading.1 + GUTTER * panes.len() as f32;
    let needed = |row_height: f32| count.div_ceil(((height / row_height) as usize).max(1));
    let blocks = needed(27.0).min((room.width() / (trim + 42.0 * columns)) as usize).max(needed(LEAST_ROW));
    let rows = count.div_ceil(blocks);
    // A table that must scroll sideways in any case gets columns wide enough for the names of its actions.
    let fitting = (room.width() / blocks as f32 - trim) / columns;
    let longest = actions.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let width = if fitting >= LEAST_COLUMN { fitting } else { 7.0 * longest as f32 - 6.0 };
    let cell = vec2(width.clamp(LEAST_COLUMN, 76.0), (height / rows as f32).min(40.0));
    let (cell, pitch) = (cell.floor(), trim + cell.x.floor() * columns);
    let size = vec2(pitch * blocks as f32, top + cell.y * rows as f32 + foot);

    let window = shapes::at_most(room, size);
    ScrollArea::horizontal().show(&mut ui.new_child(UiBuilder::new().max_rect(window)), |ui| {
        let corner = ui.allocate_space(size).1.min.round();
        for block in 0..blocks {
            let left = corner.x + pitch * block as f32;
            if !ui.is_rect_visible(Rect::from_min_size(pos2(left, corner.y), vec2(pitch, size.y))) {
                continue;
            }
            let (painter, faint) = (ui.painter(), pane.palette.faint);
            let strip = |side: usize, line: usize| {
                let width = cell.x * actions.len() as f32;
                let at = pos2(left + heading.1 + (width + GUTTER) * side as f32, corner.y + top + cell.y * line as f32);
                Rect::from_min_size(at, vec2(width, cell.y))
            };
            let above = corner.y + top - 9.0;
            let at = pos2(left + heading.1 - 7.0, above);
            painter.text(at, Align2::RIGHT_CENTER, heading.0, text::regular(11.0), faint);
            for (side, shown) in panes.iter().enumerate() {
                for (name, rect) in actions.iter().zip(shapes::tiles(strip(side, 0), actions.len(), 1, 0.0)) {
                    let painter = painter.with_clip_rect(rect.with_min_y(corner.y));
                    text::centred(&painter, pos2(rect.center().x, above), name, text::regular(11.0), faint);
                }
                if panes.len() > 1 {
                    let at = pos2(strip(side, 0).center().x, corner.y + 8.0);
                    text::centred(painter, at, shown.caption, text::bold(12.0), pane.palette.ink);
                }
            }
            for (line, (name, state)) in (block * rows..count.min((block + 1) * rows)).map(&row).enumerate() {
                label(painter, strip(0, line), heading.1, &name, state == Some(pane.state), pane);
                for (side, shown) in panes.iter().enumerate() {
                    entries(ui, strip(side, line), shown, state.and_then(|state| shown.values.at(state)));
                }
            }
        }
    });
    if foot > 0.0 {
        let words = "★ single best    ● changed in the last episode";
        let format = TextFormat::simple(text::regular(11.0), pane.palette.faint);
        text::key(ui.painter(), window.center_bottom(), Align2::CENTER_BOTTOM, words, format, pane.palette);
    }
}

/// The least width at which a table of so many `actions` need not scroll, beside row names of this `label_width`.
pub fn least_width(label_width: f32, actions: usize) -> f32 {
    label_width + GUTTER + LEAST_COLUMN * actions as f32
}

/// Whether the pane shows a substitute on the stage, which the agent's own table then stands beside.
pub fn is_doubled(pane: &Pane) -> bool {
    !pane.is_own && !pane.world.resource::<Display>().substitutes.is_empty()
}

fn label(painter: &Painter, strip: Rect, width: f32, name: &str, is_current: bool, pane: &Pane) {
    let rect = Rect::from_x_y_ranges(strip.left() - width..=strip.left() - 3.0, strip.shrink(1.0).y_range());
    if is_current {
        painter.rect_filled(rect, 5, pane.colour);
    }
    let (font, colour) =
        if is_current { (text::bold(12.5), pane.palette.card) } else { (text::regular(12.5), pane.palette.ink) };
    painter.with_clip_rect(rect).text(rect.right_center() - vec2(4.0, 0.0), Align2::RIGHT_CENTER, name, font, colour);
}

fn entries(ui: &Ui, strip: Rect, pane: &Pane, values: Option<ActionValues>) {
    let (painter, palette) = (ui.painter(), pane.palette);
    let Some(values) = values else {
        text::centred(painter, strip.center(), "never faced", text::regular(11.0), palette.faint.gamma_multiply(0.7));
        return;
    };
    let history = Lab::current(pane.world).agent(pane.agent).history;
    // Monte Carlo reports no updates along the way, but updates every step of an episode at its end.
    let is_over = history.trail.back().is_some_and(|step| step.over);
    let steps = history.trail.iter().filter(|step| step.update.map_or(is_over, |update| update.new != update.old));
    let changed = steps.filter(|step| {
        Some(step.from.observation) == values.observation && pane.is_own && pane.activity == Activity::Train
    });

    let cells: Vec<Rect> = shapes::tiles(strip.shrink(1.0), values.actions(), 1, 2.0).collect();
    for action in values.legal().iter() {
        Cell::of(&values, action, pane).draw(painter, cells[action], palette);
    }
    for rect in changed.map(|step| cells[step.decision.choice.action]) {
        painter.circle(rect.right_top() + vec2(-3.0, 3.0), 4.5, palette.spark, Stroke::new(1.5, palette.card));
    }
    if let Some(action) = pane.changed_in(values.observation) {
        painter.rect_stroke(cells[action], 4, Stroke::new(2.5, palette.spark), StrokeKind::Middle);
    }
    pane.hatch(painter, strip, values.observation);
    explain(ui, strip, pane, |_| Some(values));
}
