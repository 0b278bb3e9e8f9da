//! A lesson's sentences as they are set on screen.

use bevy_egui::egui::{TextFormat, text::LayoutJob};

use crate::{
    render::{Palette, agent_colour, text},
    sim::Lab,
};

/// The size of the lesson's type in the full lab.
pub const SMALL: f32 = 13.5;

/// `words` in type of this `size`, with what stands between backticks in bold, and in its colour if it names an agent.
pub fn prose(words: &str, lab: &Lab, palette: &Palette, size: f32) -> LayoutJob {
    let (mut job, line_height) = (LayoutJob::default(), Some((size * 2.75).round() / 2.0));
    for (index, part) in words.split('`').enumerate() {
        let agent = lab.scene().agents.iter().position(|agent| agent.name == part).filter(|_| index % 2 == 1);
        let font_id = if index % 2 == 1 { text::bold(size) } else { text::regular(size) };
        let color = agent.map_or(palette.ink, |agent| agent_colour(agent, palette));
        job.append(part, 0.0, TextFormat { font_id, color, line_height, ..TextFormat::default() });
    }
    job
}

/// `words` without their backticks.
pub fn plain(words: &str) -> String {
    words.replace('`', "")
}
