//! Fonts, and text drawn straight onto the stage.

use std::sync::Arc;

use bevy_egui::egui::{
    Align, Align2, Color32, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Galley, Painter, Pos2, Rect,
    TextFormat, Vec2, epaint::text::VariationCoords, text::LayoutJob, vec2,
};

use super::Palette;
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

/// Each font size adds its own glyphs to the atlas, so sizes are rounded to half points.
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

/// The text font, in bold if it `is_bold`.
pub fn bold_if(is_bold: bool, size: f32) -> FontId {
    if is_bold { bold(size) } else { regular(size) }
}

/// Draws `text` centred on `centre`.
pub fn centred(painter: &Painter, centre: Pos2, text: impl ToString, font: FontId, colour: Color32) -> Rect {
    painter.text(centre, Align2::CENTER_CENTER, text, font, colour)
}

/// `font`, made smaller if `words` would be wider than `width` in it.
pub fn fitted(painter: &Painter, words: &str, font: FontId, width: f32) -> FontId {
    const SMALLEST: f32 = 8.0;
    let needed = painter.layout_no_wrap(words.to_owned(), font.clone(), Color32::PLACEHOLDER).size().x;
    if needed <= width {
        return font;
    }
    FontId { size: stepped((font.size * width / needed - 0.25).max(SMALLEST)), ..font }
}

/// Draws `words` at a point, in a smaller `font` if they would be wider than `width`.
pub fn within(
    painter: &Painter,
    at: Pos2,
    align: Align2,
    words: &str,
    font: FontId,
    width: f32,
    colour: Color32,
) -> Rect {
    painter.text(at, align, words, fitted(painter, words, font, width), colour)
}

/// The same, centred on `centre`.
pub fn centred_within(painter: &Painter, centre: Pos2, words: &str, font: FontId, width: f32, colour: Color32) -> Rect {
    within(painter, centre, Align2::CENTER_CENTER, words, font, width, colour)
}

/// Draws `words` around `centre` on a rounded patch, which hides what is behind them.
pub fn tag(painter: &Painter, centre: Pos2, words: Arc<Galley>, patch: Color32) -> Rect {
    padded_tag(painter, centre, words, patch, vec2(4.0, 0.5), 6.0)
}

/// A [`tag`] with its own `padding` and `rounding`.
pub fn padded_tag(
    painter: &Painter,
    centre: Pos2,
    words: Arc<Galley>,
    patch: Color32,
    padding: Vec2,
    rounding: f32,
) -> Rect {
    let rect = Rect::from_center_size(centre, words.size());
    painter.rect_filled(rect.expand2(padding), rounding, patch);
    painter.galley(rect.min - words.rect.min.to_vec2(), words, patch);
    rect
}

/// Draws a key, in which `●` stands for the yellow dots on the stage.
pub fn key(painter: &Painter, at: Pos2, align: Align2, words: &str, format: TextFormat, palette: &Palette) {
    let mut job = LayoutJob::default();
    for (index, part) in words.split('●').enumerate() {
        let dot = TextFormat { valign: Align::Center, ..TextFormat::simple(regular(9.0), palette.spark) };
        job.append(if index > 0 { "●" } else { "" }, 0.0, dot);
        job.append(part, 0.0, format.clone());
    }
    let words = painter.layout_job(job);
    painter.galley(align.anchor_size(at, words.size()).min, words, format.color);
}

/// `value` with up to so many `decimals`, and a true minus sign.
pub fn number(value: f64, decimals: usize) -> String {
    words::decimal(value, decimals).replace('-', "−")
}

/// A `value` that a person chose, such as γ: whole if it is short, and otherwise rounded, but never to a whole number.
pub fn setting(value: f64) -> String {
    let is_near = |decimals: usize, other: f64| {
        words::decimal(value, decimals).parse().is_ok_and(|read: f64| (read - other).abs() < 1e-13)
    };
    let enough = (4..13).find(|&decimals| !is_near(decimals, value.round()));
    number(value, if is_near(7, value) { 7 } else { enough.unwrap_or(0) })
}

/// An `entry` of a Q-table, or a term of its update.
pub fn entry(entry: f64) -> String {
    number(entry, if entry.abs() < 10.0 { 3 } else { 1 })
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
