//! One step of training: the algorithm's few lines with the current one lit, and the update with its numbers filled in.

use bevy_egui::egui::{Align, Align2, Id, Layout, Rect, Ui, pos2, vec2};

use super::{context::PanelContext, widgets};
use crate::{
    learn::{Algorithm, Behaviour, Step, Update},
    render::{Palette, Pane, mix, text},
    sim::Activity,
};

/// How long each line stays lit before the update's own.
const LINE_SECONDS: f32 = 0.22;

pub fn applies(cx: &PanelContext) -> bool {
    cx.playback().activity == Activity::Train
        && !cx.lab().is_trained()
        && cx.lab().agents().any(|agent| agent.history.watched)
}

pub fn show(ui: &mut Ui, cx: &PanelContext) {
    let (lab, palette, id) = (cx.lab(), Palette::of(ui), Id::new("whose update"));
    let mut agent = ui.data(|data| data.get_temp(id)).filter(|&agent| agent < lab.runs().len()).unwrap_or(0);
    let (run, algorithm) = (lab.run(agent), lab.run(agent).agent.settings.algorithm);
    let step = lab.agent(agent).history.trail.back();
    let since = Pane::live(cx, agent, palette).map_or(f32::INFINITY, |pane| pane.since);

    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        ui.label(widgets::strong(format!("One step of {algorithm}"), 14.0));
        let names = widgets::agents(lab.scene());
        if names.len() > 1
            && ui
                .with_layout(Layout::right_to_left(Align::Center), |ui| {
                    widgets::segmented(ui, &mut agent, &names, None)
                })
                .inner
        {
            ui.data_mut(|data| data.insert_temp(id, agent));
        }
    });
    let Some(step) = step else { return };

    let (process, choice) = (&run.agent.process, step.decision.choice);
    let after = match (step.outcome.ended, step.over) {
        (true, _) => "the end".to_owned(),
        (false, true) => format!("{} (cut short)", process.reading(step.outcome.next.observation)),
        (false, false) => process.reading(step.outcome.next.observation),
    };
    let action = &lab.experiment.world.description.actions[choice.action];
    let chosen = match run.trainer.behaviour() {
        _ if !choice.explored => format!("{action}, exploiting"),
        Behaviour::EpsilonGreedy(1.0) => format!("{action}, at random"),
        _ => format!("{action}, exploring"),
    };
    let lines = [
        ("Observe s", process.reading(step.from.observation)),
        ("Choose a", chosen),
        ("Get r and s′", format!("{}  and  {after}", text::signed(step.outcome.reward))),
        (formula(algorithm), String::new()),
    ];
    let lit = ((since / LINE_SECONDS) as usize).min(lines.len() - 1);
    for (index, (code, value)) in lines.into_iter().enumerate() {
        let rect = widgets::strip(ui, 18.0);
        if index == lit {
            ui.painter().rect_filled(rect.expand2(vec2(5.0, 0.5)), 5, palette.spark.gamma_multiply(0.22));
        }
        let write = |rect: Rect, words: &str, font, colour| {
            let font = text::fitted(ui.painter(), words, font, rect.width());
            ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, words, font, colour);
        };
        write(rect, code, text::regular(13.0), palette.ink);
        // Yellow alone is too pale to read on white.
        let colour = if index == 1 && choice.explored { mix(palette.spark, palette.ink, 0.25) } else { palette.ink };
        write(rect.with_min_x(rect.left() + 92.0), &value, text::bold(13.0), colour);
    }

    let room = ui.available_rect_before_wrap();
    match step.update {
        Some(update) => numbers(ui, room, step, update, algorithm),
        None => drop(ui.label(widgets::quiet("Nothing changes until the episode is over and its returns are known."))),
    }
}

fn formula(algorithm: Algorithm) -> &'static str {
    match algorithm {
        Algorithm::QLearning | Algorithm::DynaQ => "Q(s, a) ← Q(s, a) + α [ r + γ max Q(s′, ·) − Q(s, a) ]",
        Algorithm::Sarsa => "Q(s, a) ← Q(s, a) + α [ r + γ Q(s′, a′) − Q(s, a) ]",
        Algorithm::ExpectedSarsa => "Q(s, a) ← Q(s, a) + α [ r + γ ∑ π(a′ | s′) Q(s′, a′) − Q(s, a) ]",
        Algorithm::DoubleQ => "A(s, a) ← A(s, a) + α [ r + γ B(s′, argmax A(s′, ·)) − A(s, a) ]",
        Algorithm::SarsaLambda => "Q ← Q + α [ r + γ Q(s′, a′) − Q(s, a) ] × trace",
        Algorithm::MonteCarlo => "Q(s, a) ← Q(s, a) + α [ r + γ (return from s′) − Q(s, a) ]",
    }
}

/// The update as one line of numbers, each with its name beneath, and the TD error under its bracket.
fn numbers(ui: &Ui, room: Rect, step: &Step, update: Update, algorithm: Algorithm) {
    let (palette, painter) = (Palette::of(ui), ui.painter());
    let shown = text::entry;
    let term = |value: f64| if shown(value).starts_with('−') { format!("({})", shown(value)) } else { shown(value) };
    let next = match algorithm {
        _ if step.outcome.ended => "ended",
        Algorithm::QLearning | Algorithm::DynaQ => "best next",
        _ => "next",
    };
    let parts = [
        (shown(update.new), "new Q"),
        ("=".to_owned(), ""),
        (shown(update.old), "old"),
        ("+".to_owned(), ""),
        (text::setting(step.rates.alpha), "α"),
        ("[".to_owned(), ""),
        (shown(update.reward), "reward"),
        ("+".to_owned(), ""),
        (text::setting(step.rates.gamma), "γ"),
        ("×".to_owned(), ""),
        (term(update.next_value), next),
        ("−".to_owned(), ""),
        (term(update.old), "old"),
        ("]".to_owned(), ""),
    ];
    let width = |part: &(String, &str), size: f32| {
        widgets::text_width(ui, &part.0, text::bold(size)).max(widgets::text_width(
            ui,
            part.1,
            text::regular(size * 0.68),
        )) + size * 0.3
    };
    let size = (16.0 * room.width() / parts.iter().map(|part| width(part, 16.0)).sum::<f32>() - 0.3).min(16.0);
    let (mut x, y, mut brackets) = (room.left(), room.top() + (room.height() - 52.0).max(0.0) / 2.0 + 12.0, Vec::new());
    for (index, part) in parts.iter().enumerate() {
        let middle = x + width(part, size) / 2.0;
        let font = if part.1.is_empty() { text::regular(size) } else { text::bold(size) };
        text::centred(painter, pos2(middle, y), &part.0, font, if index == 0 { palette.accent } else { palette.ink });
        text::centred(painter, pos2(middle, y + 15.0), part.1, text::regular(size * 0.68), palette.faint);
        brackets.extend(matches!(part.0.as_str(), "[" | "]").then_some(middle));
        x += width(part, size);
    }
    let (left, right, under) = (brackets[0], brackets[1], y + 26.0);
    painter.line(
        vec![pos2(left, under - 4.0), pos2(left, under), pos2(right, under), pos2(right, under - 4.0)],
        (1.0, palette.faint),
    );
    text::centred(
        painter,
        pos2((left + right) / 2.0, under + 9.0),
        format!("TD error {}", shown(update.error)),
        text::bold(11.5),
        palette.ink,
    );
}
