//! One step of training: the algorithm's few lines with the current one lit, and the update with its numbers filled in.

use bevy_egui::egui::{Align, Align2, Id, Layout, Rect, Ui, pos2, vec2};

use super::{context::PanelContext, spoken, widgets};
use crate::{
    learn::{Algorithm, Behaviour, Process, Step, Update, update::Rates},
    render::{Palette, Pane, mix, text},
    sim::Activity,
    words::{percent, plural},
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
    let agent = ui.data(|data| data.get_temp(id)).filter(|&agent| agent < lab.runs().len()).unwrap_or(0);
    let (run, algorithm) = (lab.run(agent), lab.run(agent).agent.settings.algorithm);
    let step = lab.agent(agent).history.trail.back();
    let since =
        Pane::live(cx, agent, palette).filter(|_| !cx.reduces_motion()).map_or(f32::INFINITY, |pane| pane.since);

    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        ui.label(widgets::strong(format!("One step of {algorithm}"), 14.0));
        // The rest of this frame is still about the agent that was chosen before.
        let (names, mut chosen) = (widgets::agents(lab.scene()), agent);
        let choose = |ui: &mut Ui| widgets::segmented(ui, &mut chosen, &names, None);
        if names.len() > 1 && ui.with_layout(Layout::right_to_left(Align::Center), choose).inner {
            ui.data_mut(|data| data.insert_temp(id, chosen));
        }
    });
    let Some(step) = step else { return };

    let (process, choice) = (&run.agent.process, step.decision.choice);
    let after = match (step.outcome.ended, step.over) {
        (true, _) => "the end".to_owned(),
        (false, true) => format!("{} (cut short)", reading(process, step.outcome.next.observation)),
        (false, false) => reading(process, step.outcome.next.observation),
    };
    let action = &lab.experiment.world.description.actions[choice.action];
    let likelihood =
        || run.trainer.policy(process, lab.agent(agent).table)(step.from.observation).probability(choice.action);
    let chosen = match run.trainer.behaviour() {
        _ if algorithm.predicts() => format!("{action}, by the policy"),
        _ if algorithm.is_gradient() => format!("{action}, now {} likely", percent(likelihood())),
        _ if !choice.explored => format!("{action}, exploiting"),
        Behaviour::EpsilonGreedy(1.0) => format!("{action}, at random"),
        _ => format!("{action}, exploring"),
    };
    let rule = match process.tiled().map(|tiled| tiled.tiling().tilings()).zip(formula(algorithm).split_once('[')) {
        Some((tilings, (_, error))) => format!("each active w ← w + α/{tilings} [{error}"),
        None => formula(algorithm).to_owned(),
    };
    let mut lines = vec![
        ("Observe s", reading(process, step.from.observation)),
        ("Choose a", chosen),
        ("Get r and s′", format!("{}  and  {after}", text::signed(step.outcome.reward))),
        (&rule, String::new()),
    ];
    if algorithm.is_gradient() {
        lines.push(("H(s, b) ← H(s, b) + α γᵗ δ [ (b is a) − π(b | s) ], for each b", String::new()));
    }
    let lit = ((since / LINE_SECONDS) as usize).min(lines.len() - 1);
    let replays = run.agent.settings.planning_steps;
    let replayed = match algorithm {
        Algorithm::PrioritisedSweeping => format!("up to {replays}, the largest error first"),
        _ => plural!(replays, "1 earlier step, at random", "{n} earlier steps, at random"),
    };
    let then = (algorithm.plans() && replays > 0).then_some(("Then replay", replayed));
    let height = if then.is_some() { 15.5 } else { 18.0 };
    for (index, (code, value)) in lines.into_iter().chain(then).enumerate() {
        let rect = widgets::strip(ui, height);
        spoken::painted(ui, rect, || format!("{code} {value}"));
        if index == lit {
            ui.painter().rect_filled(rect.expand2(vec2(5.0, 0.5)), 5, palette.spark.gamma_multiply(0.22));
        }
        let write = |rect: Rect, words: &str, font, colour| {
            text::within(ui.painter(), rect.left_center(), Align2::LEFT_CENTER, words, font, rect.width(), colour);
        };
        write(rect, code, text::regular(13.0), palette.ink);
        // Yellow alone is too pale to read on white.
        let colour = if index == 1 && choice.explored { mix(palette.spark, palette.ink, 0.25) } else { palette.ink };
        write(rect.with_min_x(rect.left() + 92.0), &value, text::bold(13.0), colour);
    }

    let room = ui.available_rect_before_wrap();
    let (updated, n) = (lab.agent(agent).history.updated(run), run.agent.settings.n_steps);
    match step.update {
        Some(update) => {
            let state = updated.map(|updated| process.reading(updated.from.observation)).unwrap_or_default();
            // At the end of an episode every step that waits is updated, and the card shows the last.
            let steps = if algorithm.is_n_step() && !step.over { n } else { 1 };
            if algorithm.is_gradient() {
                let rates = Rates { alpha: run.agent.settings.critic_alpha, ..step.rates };
                let terms = terms(&Step { rates, ..*step }, update, algorithm, steps, &state);
                return numbers(ui, room, &terms, &format!("δ {}", text::entry(update.error)));
            }
            let error = format!("TD error {}", text::entry(update.error));
            numbers(ui, room, &terms(step, update, algorithm, steps, &state), &error);
        }
        None if algorithm.is_n_step() => {
            drop(ui.label(widgets::quiet(format!("Nothing changes until {n} rewards are known."))))
        }
        None => drop(ui.label(widgets::quiet("Nothing changes until the episode is over and its returns are known."))),
    }
}

/// How `observation` reads. More than two real numbers fit on a line only without their names.
fn reading(process: &Process, observation: u32) -> String {
    let whole = process.reading(observation);
    let numbers = Vec::from_iter(whole.split(" ≈ ").skip(1).filter_map(|rest| rest.split(' ').next()));
    if process.finite().is_none() && numbers.len() > 2 { format!("≈ ({})", numbers.join(", ")) } else { whole }
}

fn formula(algorithm: Algorithm) -> &'static str {
    match algorithm {
        Algorithm::QLearning | Algorithm::DynaQ | Algorithm::PrioritisedSweeping => {
            "Q(s, a) ← Q(s, a) + α [ r + γ max Q(s′, ·) − Q(s, a) ]"
        }
        Algorithm::Sarsa => "Q(s, a) ← Q(s, a) + α [ r + γ Q(s′, a′) − Q(s, a) ]",
        Algorithm::ExpectedSarsa => "Q(s, a) ← Q(s, a) + α [ r + γ ∑ π(a′ | s′) Q(s′, a′) − Q(s, a) ]",
        Algorithm::DoubleQ => "A(s, a) ← A(s, a) + α [ r + γ B(s′, argmax A(s′, ·)) − A(s, a) ]",
        Algorithm::SarsaLambda => "Q ← Q + α [ r + γ Q(s′, a′) − Q(s, a) ] × trace",
        Algorithm::MonteCarlo => "Q(s, a) ← Q(s, a) + α [ r + γ (return from s′) − Q(s, a) ]",
        Algorithm::NStepSarsa => "Q ← Q + α [ n rewards + γⁿ Q(s′, a′) − Q ], for n steps ago",
        Algorithm::Td => "V(s) ← V(s) + α [ r + γ V(s′) − V(s) ]",
        Algorithm::NStepTd => "V ← V + α [ n rewards + γⁿ V(s′) − V ], for n steps ago",
        Algorithm::TdLambda => "V ← V + α [ r + γ V(s′) − V(s) ] × trace",
        Algorithm::Reinforce => "δ = r + γ (return from s′) − V(s),  V(s) ← V(s) + β δ",
        Algorithm::ActorCritic => "δ = r + γ V(s′) − V(s),  V(s) ← V(s) + β δ",
        Algorithm::McPrediction => "V(s) ← V(s) + α [ r + γ (return from s′) − V(s) ]",
    }
}

/// A number or a sign of the update, and the name beneath it.
type Term = (String, String);

/// The `update` that `step` made to the value of `state`, from the rewards of so many `steps`.
fn terms(step: &Step, update: Update, algorithm: Algorithm, steps: u32, state: &str) -> Vec<Term> {
    let shown = text::entry;
    let term = |value: f64| if shown(value).starts_with('−') { format!("({})", shown(value)) } else { shown(value) };
    let next = match algorithm {
        _ if step.outcome.ended => "ended",
        Algorithm::QLearning | Algorithm::DynaQ | Algorithm::PrioritisedSweeping => "best next",
        _ => "next",
    };
    let letter = if algorithm.explores() { "Q" } else { "V" };
    let new = if steps > 1 { format!("new {letter} of {state}") } else { format!("new {letter}") };
    let (reward, discount) =
        if steps > 1 { (format!("{steps} rewards"), "γⁿ") } else { ("reward".to_owned(), "γ") };
    let gamma = step.rates.gamma.powi(steps as i32);
    // A state that is visited again has a trace above 1, and under α = 1/n an earlier step has an α of its own.
    let (size, size_name) = match (update.new - update.old) / update.error {
        size if algorithm == Algorithm::TdLambda && size.is_finite() => (text::entry(size), "α × trace"),
        size if steps > 1 && size.is_finite() => (text::entry(size), "α"),
        _ => (text::setting(step.rates.alpha), if algorithm.is_gradient() { "β" } else { "α" }),
    };
    let terms = [
        (shown(update.new), &*new),
        ("=".to_owned(), ""),
        (shown(update.old), "old"),
        ("+".to_owned(), ""),
        (size, size_name),
        ("[".to_owned(), ""),
        (shown(update.reward), &reward),
        ("+".to_owned(), ""),
        (if steps > 1 { shown(gamma) } else { text::setting(gamma) }, discount),
        ("×".to_owned(), ""),
        (term(update.next_value), next),
        ("−".to_owned(), ""),
        (term(update.old), "old"),
        ("]".to_owned(), ""),
    ];
    terms.into_iter().map(|(sign, name)| (sign, name.to_owned())).collect()
}

/// The update as one line of `parts`, each with its name beneath, and the TD `error` under its bracket.
fn numbers(ui: &mut Ui, room: Rect, parts: &[Term], error: &str) {
    spoken::painted(ui, room, || {
        let terms = parts.iter().map(|part| format!("{} {}", part.1, part.0).trim().to_owned());
        format!("{}. {error}", Vec::from_iter(terms).join(" "))
    });
    let (palette, painter) = (Palette::of(ui), ui.painter());
    let width = |part: &Term, size: f32| {
        let name = widgets::text_width(ui, &part.1, text::regular(size * 0.68));
        widgets::text_width(ui, &part.0, text::bold(size)).max(name) + size * 0.3
    };
    let size = (16.0 * room.width() / parts.iter().map(|part| width(part, 16.0)).sum::<f32>() - 0.3).min(16.0);
    let (mut x, y, mut brackets) = (room.left(), room.top() + (room.height() - 52.0).max(0.0) / 2.0 + 12.0, Vec::new());
    for (index, part) in parts.iter().enumerate() {
        let middle = x + width(part, size) / 2.0;
        let font = if part.1.is_empty() { text::regular(size) } else { text::bold(size) };
        text::centred(painter, pos2(middle, y), &part.0, font, if index == 0 { palette.accent } else { palette.ink });
        text::centred(painter, pos2(middle, y + 15.0), &part.1, text::regular(size * 0.68), palette.faint);
        brackets.extend(matches!(part.0.as_str(), "[" | "]").then_some(middle));
        x += width(part, size);
    }
    let (left, right, under) = (brackets[0], brackets[1], y + 26.0);
    let brace = vec![pos2(left, under - 4.0), pos2(left, under), pos2(right, under), pos2(right, under - 4.0)];
    painter.line(brace, (1.0, palette.faint));
    text::centred(painter, pos2((left + right) / 2.0, under + 9.0), error, text::bold(11.5), palette.ink);
}
