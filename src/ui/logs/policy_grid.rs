//! The policy as a grid, for a state of one or two features.

use bevy_egui::egui::{Align2, Color32, FontId, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::cells::{self, details};
use crate::{
    files::log::Features,
    learn::replay::{LogAgent, natural_order},
    render::{Palette, agent_colour, board, mix, text},
    ui::{spoken, widgets},
};

/// The most values of a feature, and the most states of a grid with only one.
const LONGEST: usize = 40;
const MOST_STATES: usize = 120;
/// The narrowest cell that holds words.
const WORDY: f32 = 64.0;

/// Where each state of an agent lies.
pub struct PolicyGrid {
    /// The name and the values of the feature that runs across, and of any that runs down.
    axes: Vec<(String, Vec<String>)>,
    /// The state in each cell, row by row.
    cells: Vec<Option<u32>>,
}

impl PolicyGrid {
    /// The grid of an `agent` whose states have one or two features of few values.
    pub fn of(agent: &LogAgent) -> Option<Self> {
        let states = Vec::from_iter(agent.acted().take(LONGEST * LONGEST + 1));
        let features = Features::new(&agent.coding, agent.states.get(*states.first()?));
        if agent.method.frames > 1 || features.columns.len() > 2 || states.len() > LONGEST * LONGEST {
            return None;
        }
        let values =
            states.iter().map(|&state| features.values(agent.states.get(state))).collect::<Option<Vec<_>>>()?;
        let axis = |(feature, name): (usize, &String)| {
            let mut labels = Vec::from_iter(values.iter().map(|values| values[feature]));
            labels.sort_by_cached_key(|label| natural_order(label));
            labels.dedup();
            (feature, name.clone(), Vec::from_iter(labels.into_iter().map(str::to_owned)))
        };
        let mut axes = Vec::from_iter(features.columns.iter().map(|column| &column.name).enumerate().map(axis));
        axes.sort_by_key(|axis| std::cmp::Reverse(axis.2.len()));
        if axes.first()?.2.len() > if axes.len() == 1 { MOST_STATES } else { LONGEST } {
            return None;
        }
        let mut cells = vec![None; axes.iter().map(|axis| axis.2.len()).product()];
        for (&state, values) in states.iter().zip(&values) {
            let index = |axis: &(usize, String, Vec<String>)| axis.2.iter().position(|it| it == values[axis.0]);
            cells[axes.iter().rev().try_fold(0, |cell, axis| Some(cell * axis.2.len() + index(axis)?))?] = Some(state);
        }
        Some(Self { axes: axes.into_iter().map(|axis| (axis.1, axis.2)).collect(), cells })
    }

    pub fn show(&self, ui: &mut Ui, agent: &LogAgent) {
        widgets::sheet(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            legend(ui, agent, &self.cells);
            let (across, down) = (&self.axes[0], self.axes.get(1));
            let margin = if down.is_some() { (ui.available_width() * 0.2).min(96.0) } else { 0.0 };
            let room = ui.available_width() - margin;
            // One feature alone wraps, as text does.
            let columns =
                if down.is_some() { across.1.len() } else { across.1.len().min((room / WORDY).max(1.0) as usize) };
            let width = (room / columns as f32).min(170.0);
            let height = if width < WORDY {
                width.clamp(14.0, 30.0)
            } else {
                (300.0 / self.cells.len().div_ceil(columns) as f32).clamp(38.0, 60.0)
            };
            let place = |strip: Rect, column: usize| {
                Rect::from_min_size(
                    pos2(strip.left() + margin + column as f32 * width, strip.top()),
                    vec2(width, strip.height()),
                )
            };
            let left_of = |strip: Rect| strip.with_max_x(strip.left() + margin - 6.0);
            let (palette, strip) = (Palette::of(ui), widgets::strip(ui, 16.0));
            let title = place(strip, 0).union(place(strip, columns - 1));
            words(ui, title, Align2::CENTER_CENTER, &across.0, text::bold(12.5), palette.ink);
            ui.spacing_mut().item_spacing.y = 0.0;
            for (row, cells) in self.cells.chunks(columns).enumerate() {
                if row == 0 || down.is_none() {
                    let (strip, every) = (widgets::strip(ui, 18.0), (34.0 / width).ceil() as usize);
                    let corner = down.map_or("", |down| &down.0);
                    words(ui, left_of(strip), Align2::RIGHT_CENTER, corner, text::bold(12.5), palette.ink);
                    for (column, label) in across.1.iter().skip(row * columns).take(columns).enumerate().step_by(every)
                    {
                        let at = place(strip, column).expand2(vec2(width * (every - 1) as f32 / 2.0, 0.0));
                        words(ui, at, Align2::CENTER_CENTER, label, text::regular(12.0), palette.faint);
                    }
                }
                let strip = widgets::strip(ui, height);
                let label = down.map_or("", |down| &down.1[row]);
                words(ui, left_of(strip), Align2::RIGHT_CENTER, label, text::regular(12.0), palette.faint);
                for (column, &state) in cells.iter().enumerate() {
                    cell(ui, place(strip, column).shrink(if width < WORDY { 0.75 } else { 2.0 }), agent, state);
                }
            }
        });
    }
}

/// A user's `label` on one line, in smaller type or cut off if it would not fit.
fn words(ui: &Ui, rect: Rect, align: Align2, label: &str, font: FontId, colour: Color32) {
    if !label.is_empty() {
        cells::label(ui, Rect::from_center_size(rect.center(), vec2(rect.width(), 15.0)), align, label, font, colour);
    }
}

/// A clear recommendation is filled with its action's colour, and any other only outlined in it.
fn swatch(ui: &Ui, rect: Rect, colour: Color32, is_clear: bool) {
    let (palette, rounding) = (Palette::of(ui), (rect.height() / 6.0).min(7.0));
    let (fill, outline) = if is_clear { (0.42, 0.42) } else { (0.06, 0.75) };
    let [fill, outline] = [fill, outline].map(|share| mix(palette.card, colour, share));
    ui.painter().rect(rect, rounding, fill, Stroke::new(1.3, outline), StrokeKind::Inside);
}

fn legend(ui: &mut Ui, agent: &LogAgent, cells: &[Option<u32>]) {
    const LISTED: usize = 8;
    let mut actions = Vec::from_iter(cells.iter().filter_map(|&state| Some(agent.best(state?)?.action)));
    actions.sort_unstable();
    actions.dedup();
    ui.horizontal_wrapped(|ui| {
        ui.label(widgets::strong("What to do", 14.0));
        let palette = Palette::of(ui);
        let named =
            actions.iter().take(LISTED).map(|&it| (agent.actions.get(it), agent_colour(it as usize, palette), true));
        for (name, colour, is_clear) in named.chain([("not clear", palette.faint, false)]) {
            // One piece, so that no line breaks between a swatch and its name.
            let name = String::from_iter(name.chars().take(24));
            let words = ui.painter().layout_no_wrap(name.clone(), text::regular(12.0), palette.faint);
            let rect = ui.allocate_space(vec2(26.0 + words.size().x, 14.0)).1;
            swatch(ui, Rect::from_min_size(rect.min + vec2(6.0, 0.0), vec2(14.0, 14.0)), colour, is_clear);
            ui.painter().galley(rect.right_center() - words.size() * vec2(1.0, 0.5), words, palette.faint);
            spoken::painted(ui, rect, || name);
        }
    });
}

fn cell(ui: &mut Ui, rect: Rect, agent: &LogAgent, state: Option<u32>) {
    let palette = Palette::of(ui);
    let Some((state, best)) = state.and_then(|state| Some((state, agent.best(state)?))) else {
        return board::unvisited(ui.painter(), rect, palette);
    };
    swatch(ui, rect, agent_colour(best.action as usize, palette), agent.is_clear(state));
    if rect.width() >= WORDY - 4.0 {
        let line = |down: f32| rect.shrink2(vec2(3.0, 0.0)).translate(vec2(0.0, down));
        words(ui, line(-7.0), Align2::CENTER_CENTER, agent.actions.get(best.action), text::bold(13.5), palette.ink);
        let margin = agent.margin(state).map_or("no rival".to_owned(), |margin| format!("by {}", text::figure(margin)));
        words(ui, line(8.0), Align2::CENTER_CENTER, &margin, text::regular(11.0), palette.ink.gamma_multiply(0.8));
    }
    ui.interact(rect, ui.id().with(state), Sense::hover()).on_hover_ui_at_pointer(|ui| details(ui, agent, state));
}
