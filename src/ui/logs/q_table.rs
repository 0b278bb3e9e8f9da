//! A log agent's Q-table, which can be searched.

use bevy_egui::egui::{Align2, FontId, Label, Rect, ScrollArea, Sense, Stroke, StrokeKind, TextEdit, Ui, pos2, vec2};

use super::{
    cells::{best_of, details, label},
    work::Learned,
};
use crate::{
    learn::replay::{Entry, FEW_ROWS},
    render::{Palette, board, shapes, text},
    ui::{spoken, widgets},
    words::{count, plural},
};

const ROW: f32 = 38.0;
/// The narrowest cell under an action's name, and the narrowest that holds the name itself.
const CELL: f32 = 62.0;
const NAMED_CELL: f32 = 112.0;
/// How many states are searched on one frame.
const SLICE: usize = 30_000;
/// How many are listed. A longer list could not be scrolled smoothly.
const MOST_LISTED: usize = 100_000;

/// A search, and how far it has come.
#[derive(Default)]
pub struct Search {
    typed: String,
    only_thin: bool,
    searched: usize,
    found: Vec<u32>,
}

impl Search {
    pub fn restart(&mut self) {
        (self.searched, self.found) = Default::default();
    }

    /// Searches on, and says whether all states have been.
    fn advance(&mut self, Learned { agent, states, .. }: &Learned) -> bool {
        let wanted = self.typed.trim().to_lowercase();
        for &state in states[self.searched..].iter().take(SLICE) {
            let label = agent.states.get(state).to_lowercase();
            let is_thin = || agent.best(state).is_some_and(|best| best.count < FEW_ROWS);
            if label.contains(&wanted) && (!self.only_thin || is_thin()) {
                self.found.insert(if label == wanted { 0 } else { self.found.len() }, state);
            }
        }
        self.searched = states.len().min(self.searched + SLICE);
        self.searched == states.len()
    }
}

/// Where the parts of a row lie.
#[derive(Clone, Copy)]
struct Columns {
    /// The width of the state's label.
    label: f32,
    /// The size of its text, which is smaller where it must wrap.
    size: f32,
    cells: usize,
    /// Whether there are too many actions for a column each, so that a row shows its best ones by name.
    ranks: bool,
}

impl Columns {
    fn cells(self, row: Rect) -> impl Iterator<Item = Rect> {
        let left = row.left() + self.label;
        let cells = Rect::from_x_y_ranges(left..=row.right().min(left + 190.0 * self.cells as f32), row.y_range());
        shapes::tiles(cells.shrink2(vec2(0.0, 1.5)), self.cells, 1, 3.0)
    }
}

pub fn show(ui: &mut Ui, learned: &Learned, search: &mut Search, height: f32) {
    let rect = widgets::strip(ui, height.clamp(360.0, 1200.0).floor());
    widgets::card(ui, rect, |ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        let searching = ui.horizontal_wrapped(|ui| {
            let field = TextEdit::singleline(&mut search.typed).hint_text("Search the states");
            let field = ui.add(field.desired_width(170.0).margin(vec2(8.0, 4.0)));
            spoken::name(&field, "Search the states");
            if field.changed() | widgets::checkbox(ui, &mut search.only_thin, "Little evidence").changed() {
                search.restart();
            }
            let is_done = search.advance(learned);
            let (found, all) = (count(search.found.len() as u64), learned.states.len() as u64);
            let tally = if search.found.len() > MOST_LISTED {
                format!("{found} of {} states, the first {} listed", count(all), count(MOST_LISTED as u64))
            } else {
                plural!(all, "{found} of 1 state", "{found} of {n} states")
            };
            ui.add(Label::new(widgets::quiet(tally)).extend());
            !is_done
        });
        if searching.inner {
            ui.ctx().request_repaint();
        }

        let columns = spoken::read_out(ui, |ui| header(ui, learned));
        if search.found.is_empty() && !searching.inner {
            ui.label(widgets::quiet("No state matches."));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().id_salt((&search.typed, search.only_thin)).auto_shrink(false);
        list.show_rows(ui, ROW, search.found.len().min(MOST_LISTED), |ui, range| {
            search.found[range].iter().for_each(|&state| spoken::read_out(ui, |ui| row(ui, learned, state, columns)));
        });
    });
}

fn header(ui: &mut Ui, Learned { agent, states, .. }: &Learned) -> Columns {
    let (rect, palette) = (without_scroll_bar(widgets::strip(ui, 18.0)), Palette::of(ui));
    let longest = states.iter().take(500).map(|&state| agent.states.get(state).chars().count()).max().unwrap_or(0);
    let wanted = (longest as f32 * 7.9 + 16.0).max(60.0);
    let width = wanted.min(rect.width() * 0.56);
    let (spare, actions) = (rect.width() - width, agent.actions.len());
    let ranks = actions as f32 * CELL > spare;
    let cells = if ranks { ((spare / NAMED_CELL) as usize).clamp(1, actions) } else { actions };
    let columns = Columns { label: width, size: if wanted > width { 10.5 } else { 13.0 }, cells, ranks };

    label(ui, rect, Align2::LEFT_CENTER, "State", text::regular(12.0), palette.faint);
    if ranks {
        let (at, title) =
            (rect.with_min_x(rect.left() + width), if cells > 1 { "Best actions" } else { "Best action" });
        label(ui, at, Align2::LEFT_CENTER, title, text::regular(12.0), palette.faint);
    } else {
        for (cell, name) in columns.cells(rect).zip(agent.actions.iter()) {
            label(ui, cell, Align2::CENTER_CENTER, name, text::bold(12.5), palette.ink);
        }
    }
    columns
}

fn without_scroll_bar(rect: Rect) -> Rect {
    rect.with_max_x(rect.right() - 12.0)
}

fn row(ui: &mut Ui, learned: &Learned, state: u32, columns: Columns) {
    let (agent, palette) = (&learned.agent, Palette::of(ui));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let name = rect.with_max_x(rect.left() + columns.label - 8.0);
    label(ui, name, Align2::LEFT_CENTER, agent.states.get(state), FontId::monospace(columns.size), palette.ink);
    ui.painter().hline(without_scroll_bar(rect).x_range(), rect.top(), Stroke::new(1.0, palette.well));

    let entries: Vec<Option<Entry>> = if columns.ranks {
        best_of(agent.offered(state), columns.cells).into_iter().map(Some).collect()
    } else {
        (0..columns.cells as u32).map(|action| agent.entry(state, action)).collect()
    };
    let best = agent.best(state).map(|best| best.value);
    for (cell, entry) in columns.cells(without_scroll_bar(rect)).zip(entries) {
        let Some(entry) = entry else { continue };
        if entry.count == 0 {
            board::unvisited(ui.painter(), cell, palette);
        } else {
            ui.painter().rect_filled(cell, 6, learned.scale.colour(entry.value, palette));
        }
        let is_best = best == Some(entry.value);
        if is_best {
            ui.painter().rect_stroke(cell, 6, Stroke::new(1.6, palette.ink), StrokeKind::Inside);
        }
        if is_best && agent.is_clear(state) {
            let tick = [vec2(-11.0, 9.0), vec2(-9.0, 11.5), vec2(-5.0, 6.0)].map(|corner| cell.right_top() + corner);
            ui.painter().line(tick.to_vec(), Stroke::new(1.5, palette.ink));
        }
        let font = if is_best { text::bold(13.0) } else { text::regular(13.0) };
        let (value, rows) = (text::figure(entry.value), format!("×{}", count(entry.count)));
        let (upper, lower) =
            if columns.ranks { (agent.actions.get(entry.action), format!("{value}  {rows}")) } else { (&*value, rows) };
        let line =
            |y: f32| Rect::from_center_size(pos2(cell.center().x, cell.top() + y), vec2(cell.width() - 6.0, 14.0));
        label(ui, line(11.5), Align2::CENTER_CENTER, upper, font, palette.ink);
        label(ui, line(25.0), Align2::CENTER_CENTER, &lower, text::regular(10.5), palette.ink.gamma_multiply(0.8));
    }
    response.on_hover_ui_at_pointer(|ui| details(ui, agent, state));
}
