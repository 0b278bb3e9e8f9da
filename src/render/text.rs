//! Fonts, and text drawn straight onto the stage.

use std::sync::Arc;

use bevy_egui::egui::{
    Align2, Color32, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Painter, Pos2, Rect,
    epaint::text::VariationCoords,
};

use crate::words;

/// Inter in two weights and Hack, as `build.rs` cut them down.
pub fn fonts() -> FontDefinitions {
    let weight = |weight: f32| {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        FontData::from_static(include_bytes!(concat!(env!("OUT_DIR"), "/text.ttf")) as &[u8]).tweak(tweak)
    };
    let code = FontData::from_static(include_bytes!(concat!(env!("OUT_DIR"), "/code.ttf")));
    let mut fonts = FontDefinitions::empty();
    for (name, data, family) in [
        ("regular", weight(430.0), FontFamily::Proportional),
        ("bold", weight(640.0), bold(1.0).family),
        ("code", code, FontFamily::Monospace),
    ] {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
        fonts.families.insert(family, vec![name.to_owned()]);
    }
    fonts.families.entry(FontFamily::Monospace).or_default().push("regular".to_owned());
    fonts
}

/// Every size fills the glyph atlas anew, so sizes that follow the window's are kept to a few.
fn stepped(size: f32) -> f32 {
    (size * 2.0).round().clamp(2.0, 400.0) / 2.0
}

/// The text font.
pub fn regular(size: f32) -> FontId {
    FontId::proportional(stepped(size))
}

/// The text font, in its heavier weight.
pub fn bold(size: f32) -> FontId {
    FontId::new(stepped(size), FontFamily::Name("bold".into()))
}

/// Draws `text` centred on `centre`.
pub fn centred(painter: &Painter, centre: Pos2, text: impl ToString, font: FontId, colour: Color32) -> Rect {
    painter.text(centre, Align2::CENTER_CENTER, text, font, colour)
}

/// `value` with up to so many `decimals`, and a true minus sign.
pub fn number(value: f64, decimals: usize) -> String {
    words::decimal(value, decimals).replace('-', "−")
}

/// `value` to about three digits, with a true minus sign.
pub fn figure(value: f64) -> String {
    words::figure(value).replace('-', "−")
}

/// `value` in at most four or five characters, for inside a cell.
pub fn brief(value: f64) -> String {
    number(value, [10.0, 100.0].iter().filter(|&&bound| value.abs() < bound).count())
}

/// A reward, with its sign.
pub fn signed(value: f64) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, figure(value))
}
