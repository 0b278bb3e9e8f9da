//! The colours of the light and dark themes.

use bevy_egui::egui::{Color32, Ui};

use crate::files::chart::COLOURS;

/// One theme's colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    /// Whether this is the dark theme.
    pub dark: bool,
    /// Behind everything.
    pub page: Color32,
    /// Cards and panels.
    pub card: Color32,
    /// Buttons at rest, and other quiet fills.
    pub well: Color32,
    /// Borders and grid lines.
    pub line: Color32,
    /// Text and arrows.
    pub ink: Color32,
    /// Secondary text.
    pub faint: Color32,
    /// The one obvious button, and what is selected.
    pub accent: Color32,
    /// Text on the accent.
    pub on_accent: Color32,
    /// What has just changed, and exploring moves.
    pub spark: Color32,
    /// Success, as text.
    pub good: Color32,
    /// Failure, as text.
    pub bad: Color32,
    /// Walls.
    pub wall: Color32,
    /// A state that was never visited.
    pub blank: Color32,
    /// The value scale: lowest, middle and highest.
    pub values: [Color32; 3],
}

impl Palette {
    /// The light theme.
    pub const LIGHT: Self = Self {
        dark: false,
        page: rgb(0xf3f4f7),
        card: rgb(0xffffff),
        well: rgb(0xe9ecf2),
        line: rgb(0xdde1e8),
        ink: rgb(0x1f2633),
        faint: rgb(0x646d7d),
        accent: rgb(0x4a48d8),
        on_accent: rgb(0xffffff),
        spark: rgb(0xd99a00),
        good: rgb(0x0b8378),
        bad: rgb(0xc73a3f),
        wall: rgb(0x7f899d),
        blank: rgb(0xf9fafc),
        values: [rgb(0xe8665e), rgb(0xdcdee2), rgb(0x2db5b8)],
    };

    /// The dark theme.
    pub const DARK: Self = Self {
        dark: true,
        page: rgb(0x11141b),
        card: rgb(0x1b2029),
        well: rgb(0x272e3a),
        line: rgb(0x323a48),
        ink: rgb(0xe9edf4),
        faint: rgb(0x9ba5b6),
        accent: rgb(0x8f92ff),
        on_accent: rgb(0x11141b),
        spark: rgb(0xffc83d),
        good: rgb(0x45d1c2),
        bad: rgb(0xff8280),
        wall: rgb(0x0c0f15),
        blank: rgb(0x222834),
        values: [rgb(0xc04642), rgb(0x474e5b), rgb(0x129498)],
    };

    /// The palette of the theme that `ui` is in.
    pub fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &Self::DARK } else { &Self::LIGHT }
    }

    /// The colour in which to write a `reward`.
    pub fn of_reward(&self, reward: f64) -> Color32 {
        [self.bad, self.faint, self.good][usize::from(reward >= 0.0) + usize::from(reward > 0.0)]
    }

    /// A wash of `colour` over a card, for behind text of that colour.
    pub fn wash(&self, colour: Color32) -> Color32 {
        mix(self.card, colour, if self.dark { 0.2 } else { 0.11 })
    }
}

pub(super) const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// The colour of the agent at `index`, which it keeps on the stage and on every chart.
pub fn agent_colour(index: usize, palette: &Palette) -> Color32 {
    let [red, green, blue] = COLOURS[index % COLOURS.len()];
    mix(Color32::from_rgb(red, green, blue), Color32::WHITE, if palette.dark { 0.22 } else { 0.0 })
}

/// The colour a `share` of the way `from` one `to` another.
pub fn mix(from: Color32, to: Color32, share: f32) -> Color32 {
    from.lerp_to_gamma(to, share.clamp(0.0, 1.0))
}
