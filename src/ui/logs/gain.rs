//! Whether the learned policy beats the logged behaviour: the gain with its interval, or what stands in its way.

use bevy_egui::egui::{Align2, Color32, Label, Rect, Stroke, Ui, pos2, vec2};

use super::state::{LogAction, LogView};
use crate::{
    experiment::Advice,
    learn::replay::{Evaluation, UnusedColumn},
    render::{Palette, text},
    ui::{spoken, widgets},
    words::with_quotation_marks,
};

pub fn show(ui: &mut Ui, advice: &Advice, view: &mut LogView) -> Option<LogAction> {
    let palette = Palette::of(ui);
    let colour = match advice {
        Advice::Compared(it) if it.gain_low > 0.0 => palette.good,
        Advice::Confounded(_) | Advice::NotMarkov => palette.bad,
        _ => palette.ink,
    };
    widgets::sheet(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        ui.label(widgets::strong(advice.title(), 17.0).color(colour));
        ui.add(Label::new(with_quotation_marks(&advice.reason()).replace(" -", " −")).wrap());
        match advice {
            Advice::Compared(evaluation) => chart(ui, evaluation, colour),
            Advice::Confounded(columns) => return choices(ui, columns),
            Advice::NotMarkov if widgets::lead_button(ui, "See what it lacks", true, vec2(150.0, 28.0)).clicked() => {
                *view = LogView::Check;
                ui.ctx().request_repaint();
            }
            _ => {}
        }
        None
    })
}

fn choices(ui: &mut Ui, columns: &[UnusedColumn]) -> Option<LogAction> {
    let buttons = ui.horizontal_wrapped(|ui| {
        let adds = widgets::lead_button(ui, "Add to the state", true, vec2(150.0, 28.0)).clicked();
        let ignores = ui.button("It was only known after the action").clicked();
        adds.then(|| LogAction::Add(columns.to_vec())).or(ignores.then(|| LogAction::Ignore(columns.to_vec())))
    });
    buttons.inner
}

/// The gain and its interval on a line of numbers that includes 0.
fn chart(ui: &mut Ui, &Evaluation { gain, gain_low, gain_high, .. }: &Evaluation, colour: Color32) {
    let (palette, rect) = (Palette::of(ui), widgets::strip(ui, 66.0));
    let [signed, low, high] = [gain, gain_low, gain_high].map(text::signed);
    spoken::painted(ui, rect, || format!("The gain is {signed}, with a 95% interval from {low} to {high}."));
    let (least, most) = (gain_low.min(0.0), gain_high.max(0.0));
    let (line, y) = (rect.shrink2(vec2(58.0, 0.0)), rect.center().y);
    let x = |value: f64| line.left() + line.width() * ((value - least) / (most - least).max(f64::MIN_POSITIVE)) as f32;
    let (painter, small) = (ui.painter(), text::regular(12.0));
    painter.hline(rect.x_range(), y, Stroke::new(1.0, palette.line));
    painter.vline(x(0.0), y - 14.0..=y + 14.0, Stroke::new(1.5, palette.faint));
    painter.text(pos2(x(0.0), y + 17.0), Align2::CENTER_TOP, "no gain", small.clone(), palette.faint);

    let band =
        Rect::from_x_y_ranges(x(gain_low).min(x(gain) - 7.0)..=x(gain_high).max(x(gain) + 7.0), y - 7.0..=y + 7.0);
    painter.rect_filled(band, 7, colour.gamma_multiply(0.28));
    painter.circle(pos2(x(gain), y), 5.5, colour, Stroke::new(1.5, palette.card));
    painter.text(pos2(x(gain), y - 15.0), Align2::CENTER_BOTTOM, signed, text::bold(15.0), colour);
    for (at, align, value) in
        [(band.left() - 5.0, Align2::RIGHT_CENTER, gain_low), (band.right() + 5.0, Align2::LEFT_CENTER, gain_high)]
    {
        let words = painter.layout_no_wrap(text::signed(value), small.clone(), palette.faint);
        let place = align.anchor_size(pos2(at, y), words.size());
        painter.rect_filled(place.expand2(vec2(2.0, 0.0)), 0, palette.card);
        painter.galley(place.min, words, palette.faint);
    }
}
