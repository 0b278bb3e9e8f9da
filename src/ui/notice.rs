//! The message at the foot of the window.

use bevy_egui::egui::{Align2, Area, Context, Frame, Id, Key, Label, Margin, Order, RichText, Sense, vec2};

use super::{context::PanelContext, interface::UiRequest, spoken};
use crate::{render::Palette, sim::Notices, words::with_quotation_marks};

/// A notice that is no error stays for at least so long, and longer if its text is long.
const SECONDS: f32 = 4.0;
const LETTERS_A_SECOND: f32 = 12.0;

pub fn show(context: &Context, cx: &PanelContext) {
    let Some(notice) = cx.resource::<Notices>().0.clone() else { return };
    // Counted frame by frame, because the clock leaps when the window wakes from a sleep.
    let (id, frame) = (Id::new(("notice", &notice.text)), context.input(|input| input.unstable_dt.min(0.1)));
    let shown = context.data(|data| data.get_temp(id)).unwrap_or(0.0) + frame;
    context.data_mut(|data| data.insert_temp(id, shown));
    let seconds = SECONDS.max(notice.text.len() as f32 / LETTERS_A_SECOND);
    let mut done = context.input(|input| input.key_pressed(Key::Escape)) || (!notice.is_error && shown > seconds);

    // It keeps clear of the buttons at the foot of a narrow window.
    let (side, offset) = match (cx.interface().narrow, cx.interface().is_simple()) {
        (true, true) => (Align2::CENTER_TOP, 50.0),
        (true, false) => (Align2::CENTER_BOTTOM, -64.0),
        (false, _) => (Align2::CENTER_BOTTOM, -14.0),
    };
    Area::new(id).order(Order::Foreground).sense(Sense::CLICK).anchor(side, vec2(0.0, offset)).show(context, |ui| {
        let palette = Palette::of(ui);
        let colour = if notice.is_error { palette.bad } else { palette.good };
        Frame::popup(ui.style())
            .fill(palette.wash(colour))
            .stroke((1.0, colour))
            .inner_margin(Margin::symmetric(14, 10))
            .show(ui, |ui| {
                ui.set_max_width((context.viewport_rect().width() - 60.0).min(560.0));
                let words = RichText::new(with_quotation_marks(&notice.text).chars().take(700).collect::<String>());
                spoken::announce(&ui.add(Label::new(words).wrap()));
                done |= notice.is_error && ui.button("Dismiss").clicked();
            });
    });
    if done {
        context.data_mut(|data| data.remove::<f32>(id));
        cx.send(UiRequest::Dismiss);
    }
    if done || !notice.is_error {
        context.request_repaint();
    }
}
