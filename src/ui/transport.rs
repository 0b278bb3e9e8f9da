//! The buttons that start and stop things, and the speed.

use bevy_egui::egui::{Align2, Button, ScrollArea, Sense, Ui, vec2};

use super::{context::PanelContext, hooks, parts::Part, spoken, widgets};
use crate::{
    experiment::{ControlId, Run, TabId},
    learn::Behaviour,
    render::{Palette, Pane, text},
    sim::{Activity, Pace, Request, Speed},
    words::{count, plural},
};

/// With more actions than this, their buttons scroll within [`ACTIONS_HEIGHT`], so that the other controls stay in view.
const MOST_UNSCROLLED: usize = 16;
const ACTIONS_HEIGHT: f32 = 132.0;
const SPEEDS: [(Speed, &str, ControlId); 5] = [
    (Speed::Reading, "Slow", ControlId::SlowSpeed),
    (Speed::Steps, "Steps", ControlId::StepSpeed),
    (Speed::Episodes, "Episodes", ControlId::EpisodeSpeed),
    (Speed::Batches, "Batches", ControlId::BatchSpeed),
    (Speed::Full, "Max", ControlId::MaxSpeed),
];
const PACES: [(Pace, &str, ControlId); 3] = [
    (Pace::Slow, "Slow", ControlId::SlowSpeed),
    (Pace::Normal, "Normal", ControlId::NormalSpeed),
    (Pace::Fast, "Fast", ControlId::FastSpeed),
];

/// Train, Run agent and Play. One of them is highlighted: Train until the budget is spent, and then Run agent.
pub fn main_buttons(ui: &mut Ui, cx: &PanelContext) {
    let (playback, trained) = (cx.playback(), cx.lab().is_trained());
    let going = |activity: Activity| playback.activity == activity && playback.is_going();
    let width = ui.available_width() - 12.0;
    ui.horizontal(|ui| {
        let mut button = |label: &str, leads: bool, share: f32, hint: &str| {
            widgets::lead_button(ui, label, leads, vec2(width * share, 38.0)).on_hover_text(hint).clicked()
        };
        let idle_label = if trained { "Train again" } else { "Train" };
        let label = if going(Activity::Train) { "Pause" } else { idle_label };
        if button(label, !trained && !going(Activity::Run), 0.39, "Learn until the budget of episodes is spent (Space)")
        {
            if going(Activity::Train) {
                cx.request(Request::Pause);
            } else {
                train(cx);
            }
        }
        let label = if going(Activity::Run) { "Pause" } else { "Run agent" };
        if button(label, trained || going(Activity::Run), 0.37, "Follow the greedy policy, without learning (R)") {
            cx.request(if going(Activity::Run) { Request::Pause } else { Request::Run });
        }
        if button("Play", false, 0.24, "Take the controls yourself (P)") {
            cx.request(Request::Play);
        }
    });
    if playback.activity == Activity::Play {
        actions(ui, cx);
    }
}

/// Trains on or, if the budget is spent, from the start.
pub fn train(cx: &PanelContext) {
    if cx.lab().is_trained() {
        cx.request(Request::Reset);
    }
    cx.request(Request::Train);
}

/// Whether the agents are learning now.
pub fn is_training(cx: &PanelContext) -> bool {
    let playback = cx.playback();
    playback.is_catching_up() || playback.activity == Activity::Train && playback.running
}

/// For the simple view: the buttons for what the stage is doing, and no others.
pub fn simple_controls(ui: &mut Ui, cx: &PanelContext) {
    let (playback, lab) = (cx.playback(), cx.lab());
    let button = |ui: &mut Ui, label: &str, request: Request| {
        if ui.add(Button::new(label).min_size(vec2(68.0, 28.0))).clicked() {
            cx.request(request);
        }
    };
    match playback.activity {
        Activity::Preview => {}
        Activity::Play if hooks::open_tab(cx).is_some() => {}
        Activity::Play => actions(ui, cx),
        // Of the tabs, only Memory shows a rollout.
        Activity::Run if hooks::open_tab(cx).is_some_and(|tab| tab.id != TabId::Memory) => {}
        Activity::Run => {
            ui.horizontal(|ui| {
                let (label, request) =
                    if playback.is_going() { ("Pause", Request::Pause) } else { ("Run", Request::Run) };
                button(ui, label, request);
                pace(ui, cx);
            });
        }
        Activity::Train if lab.is_trained() || lab.is_untouched() && !playback.is_going() => {}
        Activity::Train => {
            ui.horizontal(|ui| {
                if playback.is_going() {
                    button(ui, "Pause", Request::Pause);
                } else if cx.interface().shows(Part::SmallSteps) {
                    button(ui, "Step", Request::Step);
                    button(ui, "Episode", Request::Episode);
                } else {
                    button(ui, "Train on", Request::Train);
                }
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 3.0;
                    ui.add_space(3.0);
                    progress(ui, cx);
                });
            });
        }
    }
    if cx.interface().shows(Part::Speeds) && playback.activity != Activity::Run {
        speed(ui, cx);
    }
}

/// A button for each action, for fingers and for worlds with more actions than arrows.
fn actions(ui: &mut Ui, cx: &PanelContext) {
    let description = &cx.lab().experiment.world.description;
    let Some(pane) = Pane::live(cx, 0, Palette::of(ui)) else { return };
    let is_over = pane.rollout.is_some_and(|rollout| rollout.ending.is_some());
    let legal = cx.lab().experiment.world.model().zip(pane.state.index()).map(|(model, state)| model.legal(state));
    let (mut held, is_real_time) = (None, description.is_real_time());
    let buttons = |ui: &mut Ui| {
        if is_over && !cx.playback().running {
            if ui.add(Button::new("Play again").min_size(vec2(0.0, 32.0))).clicked() {
                cx.request(Request::Act(0));
            }
            return;
        }
        for (action, name) in description.actions.iter().enumerate() {
            let sense = if is_real_time { Sense::click_and_drag() } else { Sense::click() };
            let button = Button::new(name).min_size(vec2(56.0, 32.0)).sense(sense);
            let button = ui.add_enabled(is_over || legal.is_none_or(|legal| legal.contains(action)), button);
            held = held.or(button.is_pointer_button_down_on().then_some(action));
            if button.clicked() && !(is_real_time && cx.playback().running) || (is_real_time && held == Some(action)) {
                cx.request(Request::Act(action));
            }
        }
    };
    if description.actions.len() > MOST_UNSCROLLED {
        let area =
            ScrollArea::vertical().id_salt("actions").max_height(ACTIONS_HEIGHT).min_scrolled_height(ACTIONS_HEIGHT);
        area.show(ui, |ui| ui.horizontal_wrapped(buttons));
    } else {
        ui.horizontal_wrapped(buttons);
    }
}

/// The smaller steps, the speed, and how far training has come.
pub fn show(ui: &mut Ui, cx: &PanelContext) {
    let (playback, lab) = (cx.playback(), cx.lab());
    ui.columns(4, |uis| {
        let buttons = [
            ("Step", "One update, with its numbers (S)", Request::Step, !lab.is_trained()),
            ("Episode", "To the end of the episode (E)", Request::Episode, !lab.is_trained()),
            ("Batch", "To the next point of the curve (B)", Request::Batch, !lab.is_trained()),
            ("Reset", "Forget all training (X)", Request::Reset, !lab.is_untouched()),
        ];
        for (ui, (label, hint, request, enabled)) in uis.iter_mut().zip(buttons) {
            ui.spacing_mut().button_padding.x = 2.0;
            let size = vec2(ui.available_width(), 26.0);
            let button = ui.add_enabled_ui(enabled, |ui| ui.add_sized(size, Button::new(label))).inner;
            if button.on_hover_text(hint).clicked() {
                cx.request(request);
            }
        }
    });

    if playback.activity == Activity::Run {
        pace(ui, cx)
    } else {
        speed(ui, cx)
    }
    progress(ui, cx);
}

fn speed(ui: &mut Ui, cx: &PanelContext) {
    let mut speed = cx.playback().speed;
    if widgets::segmented(ui, &mut speed, &SPEEDS, Some(ui.available_width())) {
        cx.request(Request::Speed(speed));
    }
}

fn pace(ui: &mut Ui, cx: &PanelContext) {
    let mut pace = cx.playback().pace;
    if widgets::segmented(ui, &mut pace, &PACES, Some(ui.available_width())) {
        cx.request(Request::Pace(pace));
    }
}

/// How far training has come and, in the full lab, the rates that it has reached.
fn progress(ui: &mut Ui, cx: &PanelContext) {
    let lab = cx.lab();
    let Some(run) = lab.runs().min_by_key(|run| (run.is_finished(), run.episodes())) else { return };
    let (done, budget) = (run.episodes(), run.agent.settings.episodes);
    widgets::progress_bar(ui, vec2(ui.available_width(), 5.0), done as f32 / budget.max(1) as f32);
    let randomness = match run.trainer.behaviour() {
        _ if run.agent.settings.algorithm.is_gradient() => {
            format!("β {}", text::number(run.agent.settings.critic_alpha, 4))
        }
        _ if run.agent.settings.algorithm.predicts() => "a fixed policy".to_owned(),
        Behaviour::EpsilonGreedy(epsilon) => format!("ε {}", text::number(epsilon, 3)),
        Behaviour::Softmax(temperature) => format!("τ {}", text::number(temperature, 3)),
        Behaviour::Ucb(c) => format!("c {}", text::number(c, 3)),
    };
    let schedules = |run: &Run| (run.agent.settings.alpha, run.agent.settings.epsilon, run.agent.settings.episodes);
    let is_typical = lab.runs().all(|other| schedules(other) == schedules(run));

    let alpha =
        if run.agent.settings.averages() { "1/n".to_owned() } else { text::number(run.trainer.rates().alpha, 4) };
    let done = count(done);
    let episodes = plural!(budget, "{done} of 1 episode", "{done} of {n} episodes");
    let words = if cx.interface().is_simple() {
        episodes
    } else if is_typical {
        format!("{episodes} · α {alpha} · {randomness}")
    } else {
        format!("{}: {episodes} · α {alpha} · {randomness}", run.agent.name)
    };
    // It keeps to one line, or all beneath it would jump as the numbers change.
    let line = widgets::strip(ui, 15.0);
    spoken::painted(ui, line, || words.clone());
    let (font, colour) = (text::regular(12.0), Palette::of(ui).faint);
    text::within(ui.painter(), line.left_center(), Align2::LEFT_CENTER, &words, font, line.width(), colour);
}

/// Goes so many `notches` faster, in training or in rollouts.
pub fn shift_speed(cx: &PanelContext, notches: isize) {
    let playback = cx.playback();
    let shifted = |index: usize, count: usize| index.saturating_add_signed(notches).min(count - 1);
    if playback.activity == Activity::Run {
        return cx.request(Request::Pace(PACES[shifted(playback.pace as usize, PACES.len())].0));
    }
    let (speed, name, _) = SPEEDS[shifted(playback.speed as usize, SPEEDS.len())];
    cx.request(Request::Speed(speed));
    if !cx.interface().shows(Part::Speeds) {
        cx.tell(format!("Speed of training: {name}"));
    }
}
