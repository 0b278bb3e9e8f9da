//! The list of the recorded episodes.

use bevy_egui::egui::{Button, RichText, Ui};

use super::ReplayTab;
use crate::{
    experiment::Recording,
    learn::Step,
    render::{Palette, text},
    ui::widgets,
    words::plural,
};

/// So many episodes are listed at a time.
const PAGE: usize = 10;
/// An episode whose states take more letters than this is listed by its first few and its last.
const MOST_LETTERS: usize = 22;

/// Gives how many episodes to replay, if the person chose one.
pub fn show(ui: &mut Ui, tab: &ReplayTab) -> Option<usize> {
    let (recording, palette) = (&tab.rules.first()?.recording, Palette::of(ui));
    let (count, replayed) = (recording.episodes.len(), tab.replayed);

    let heading = match replayed {
        _ if tab.is_repeating => plural!(
            count,
            "The same recorded episode, again and again",
            "The same {n} recorded episodes, again and again"
        ),
        0 => plural!(count, "1 recorded episode, and its return", "{n} recorded episodes, and the return of each"),
        _ => plural!(count, "Episode 1 of 1 recorded episode", "Episode {replayed} of {n} recorded episodes"),
    };
    ui.label(widgets::strong(heading, 14.0));

    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        let first = replayed.saturating_sub(1) / PAGE * PAGE;
        for (steps, number) in recording.episodes.iter().zip(1..).skip(first).take(PAGE) {
            let is_shown = number == replayed || tab.is_repeating;
            let colour = if number <= replayed { palette.ink } else { palette.faint };
            let button = Button::new(RichText::new(summary(recording, steps)).font(text::regular(12.5)).color(colour));
            let button = if is_shown { button.fill(palette.spark.gamma_multiply(0.3)) } else { button };
            let tip = plural!(steps.len(), "Episode {number}: 1 step", "Episode {number}: {n} steps");
            if ui.add(button.truncate()).on_hover_text(tip).clicked() {
                chosen = Some(number);
            }
        }
        if count > first + PAGE {
            ui.label(widgets::quiet(format!("and {} more", count - first - PAGE)));
        }
    });
    chosen
}

/// The states that an episode went through and its return, as in `C D E → +1`.
fn summary(recording: &Recording, steps: &[Step]) -> String {
    let name = |step: &Step| recording.agent.process.reading(step.from.observation);
    let (mut words, Some((last, earlier))) = (String::new(), steps.split_last()) else { return String::new() };
    for name in earlier.iter().map(name) {
        if words.chars().count() + name.chars().count() > MOST_LETTERS {
            words += "… ";
            break;
        }
        words += &format!("{name} ");
    }
    let earned = steps.iter().rev().fold(0.0, |later, step| step.outcome.reward + step.rates.gamma * later);
    format!("{words}{} → {}", name(last), text::signed(earned))
}
