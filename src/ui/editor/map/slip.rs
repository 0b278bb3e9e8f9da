//! The fields for slip, beside a picture of where a move goes.

use bevy_egui::egui::{Rect, Ui, Vec2, vec2};

use crate::{
    render::{
        Palette,
        art::{AGENT, Pose},
        shapes, text,
    },
    ui::{
        field::{Number, Slider},
        widgets,
    },
    words::percent,
    worlds::grid::Slip,
};

const PICTURE_HEIGHT: f32 = 78.0;

/// Shows one slider or, if the slip is uneven or `is_split`, a field for each way.
pub fn show(ui: &mut Ui, slip: &mut Slip, is_split: &mut bool) {
    let mut is_uneven = *is_split || !slip.is_even();
    ui.horizontal(|ui| {
        ui.label(widgets::strong("Slip", 14.0));
        if widgets::checkbox(ui, &mut is_uneven, "uneven").changed() {
            (*is_split, *slip) = (is_uneven, Slip::sideways(slip.total().min(1.0)));
        }
    });
    if is_uneven {
        let labels = ["to its left", "to its right", "backwards", "nowhere"];
        for ((key, probability), label) in slip.named().into_iter().zip(labels) {
            widgets::labelled(ui, label, |ui| ui.add(Number::new(key, probability, 0.0..=1.0).width(104.0)));
        }
        let room = widgets::strip(ui, PICTURE_HEIGHT);
        return picture(ui, room, *slip);
    }
    let mut total = slip.total();
    ui.add(Slider::new("slip", &mut total, 0.0..=1.0).unlabelled())
        .on_hover_text("The probability that a move goes sideways. FrozenLake's is 2/3");
    *slip = Slip::sideways(total);
}

/// An agent that means to go right, with an arrow for each way that it may go, as bold as that is likely.
fn picture(ui: &Ui, room: Rect, slip: Slip) {
    let (painter, palette, centre) = (ui.painter(), Palette::of(ui), room.center());
    AGENT.draw(painter, Pose::new(centre, 22.0, palette.faint));
    let ways = [
        (1.0 - slip.total(), vec2(62.0, 0.0), vec2(20.0, 0.0), palette.accent),
        (slip.back, vec2(-48.0, 0.0), vec2(-20.0, 0.0), palette.faint),
        (slip.left, vec2(0.0, -37.0), vec2(25.0, 7.0), palette.faint),
        (slip.right, vec2(0.0, 37.0), vec2(25.0, -7.0), palette.faint),
    ];
    for (probability, tip, to_label, colour) in ways.into_iter().filter(|way| way.0 > 1e-9) {
        let width = 1.5 + 3.5 * probability as f32;
        shapes::arrow(painter, centre + Vec2::normalized(tip) * 14.0, centre + tip, width, colour);
        text::centred(painter, centre + tip + to_label, percent(probability), text::bold(12.0), colour);
    }
}
