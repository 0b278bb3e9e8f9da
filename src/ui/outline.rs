//! The scene as plain text and buttons. A screen reader cannot read a canvas, so the page shows this beside it.

use serde::{Deserialize, Serialize};

use super::{
    command::Command,
    comparison,
    context::PanelContext,
    lesson::{self, plain},
    markov, scene_list, stage, transport,
};
use crate::{
    render::{Palette, Pane},
    sim::{Activity, Notices, Request},
};

/// What the page says and offers. `web/outline.js` shows it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outline {
    /// The scene's question.
    pub question: String,
    /// What one needs to know first.
    pub setup: String,
    /// The lesson's steps.
    pub steps: Vec<OutlineButton>,
    /// What to conclude, once that is known.
    pub conclusion: String,
    /// Train, Run agent and Reset.
    pub controls: Vec<OutlineButton>,
    /// What each agent sees, whether that is Markov, and how its rollouts go.
    pub agents: Vec<String>,
    /// What the results rest on.
    pub basis: String,
    /// Each agent's result.
    pub results: Vec<String>,
    /// What is worth saying aloud whenever it changes. It changes only a few times in a run.
    pub news: String,
    /// The message on show.
    pub notice: String,
    /// The scenes that one can go to.
    pub scenes: Vec<OutlineButton>,
}

/// A button of the outline.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OutlineButton {
    /// Its words.
    pub label: String,
    /// Whether it is the step to take next, or the scene on stage.
    pub current: bool,
    /// What it does.
    pub action: OutlineAction,
}

/// What a button of the outline does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum OutlineAction {
    /// Takes the lesson's step at this index.
    Step(usize),
    /// Trains, from the start if the budget is spent.
    Train,
    /// Runs the agents.
    Run,
    /// Stops either.
    Pause,
    /// Forgets the training.
    Reset,
    /// Goes to the scene with this name in the scene bar.
    Scene(String),
}

impl Outline {
    /// The current scene, as it stands.
    pub fn of(cx: &PanelContext) -> Self {
        let (lab, playback) = (cx.lab(), cx.playback());
        let going = Some(playback.activity).filter(|_| playback.running || playback.is_catching_up());
        let button = |label: &str, action| OutlineButton { label: label.to_owned(), current: false, action };
        let control = |activity: Activity, label: &str, action| match going == Some(activity) {
            true => button("Pause", OutlineAction::Pause),
            false => button(label, action),
        };
        let steps = lab.scene().lesson.steps.iter().enumerate().map(|(index, step)| OutlineButton {
            label: match lab.is_ticked(index) {
                true => format!("{} (taken)", plain(&step.say)),
                false => plain(&step.say),
            },
            current: index == lab.steps_taken(),
            action: OutlineAction::Step(index),
        });
        let scenes = if cx.interface().embed { Vec::new() } else { scene_list::entries(cx) };
        let scenes = scenes.into_iter().map(|entry| OutlineButton {
            current: entry.slot == lab.slot,
            ..button(&entry.title, OutlineAction::Scene(entry.slot.clone()))
        });
        let (basis, results) = comparison::in_words(cx);
        let conclusion = plain(&lesson::conclusion_now(cx).unwrap_or_default());
        Self {
            question: lab.scene().question().to_owned(),
            setup: plain(lesson::setup_now(cx)),
            steps: steps.collect(),
            controls: vec![
                control(Activity::Train, if lab.is_trained() { "Train again" } else { "Train" }, OutlineAction::Train),
                control(Activity::Run, "Run agent", OutlineAction::Run),
                button("Reset", OutlineAction::Reset),
            ],
            agents: agents(cx),
            news: match going {
                Some(Activity::Train) => "Training.".to_owned(),
                _ if !lab.is_trained() => lab.scene().question().to_owned(),
                _ if conclusion.is_empty() => "Training is over. The results are ready.".to_owned(),
                _ => conclusion.clone(),
            },
            conclusion,
            basis,
            results,
            notice: cx.resource::<Notices>().as_ref().map(|notice| notice.text.clone()).unwrap_or_default(),
            scenes: scenes.collect(),
        }
    }
}

fn agents(cx: &PanelContext) -> Vec<String> {
    let experiment = cx.lab().experiment;
    let lines = experiment.agents.iter().enumerate().map(|(index, agent)| {
        let seen = agent.process.observer().summary(&experiment.world.description);
        let verdict = markov::verdict_in_words(cx, index);
        let pane = (cx.playback().activity == Activity::Run).then(|| Pane::live(cx, index, &Palette::LIGHT)).flatten();
        let tally = pane.map(|pane| format!("Running: {}.", stage::status(&pane)));
        Vec::from_iter([Some(format!("{} sees {seen}.", agent.name)), verdict, tally].into_iter().flatten()).join(" ")
    });
    lines.collect()
}

impl OutlineAction {
    /// Does it.
    pub fn carry_out(self, cx: &PanelContext) {
        match self {
            // The scene may have changed since the button was shown.
            Self::Step(index) if index >= cx.lab().scene().lesson.steps.len() => {}
            Self::Step(index) => lesson::take(cx, index),
            Self::Train => transport::train(cx),
            Self::Run => cx.request(Request::Run),
            Self::Pause => cx.request(Request::Pause),
            Self::Reset => cx.send(Command::Reset),
            Self::Scene(slot) => scene_list::go_to(cx, &slot),
        }
    }
}
