//! The Search tab: a tree growing from one pile, beside the Q-table's row for it.

mod costs;
mod tree;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, ComboBox, Rect, Ui, vec2};

use super::{AutoPlay, WORK, game::is_stones, gamma, solution::Solution};
use crate::{
    experiment::{ControlId, TabId, questions::SearchEffort},
    learn::QTable,
    mdp::{Model, Observed},
    plan::{Backup, Effort, Leaf, Search, SearchSettings},
    sim::{Background, Revision},
    ui::{
        context::{PanelContext, StateApp},
        cue,
        hooks::{Hooks, Tab},
        spoken,
        widgets::{self, GAP},
    },
};

/// The simulations of a whole search.
const BUDGET: u32 = 10_000;

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<SearchTab>();
    Hooks::of(app).tabs.push(Tab { id: TabId::Search, name: "Search", takes_over: false, applies: is_stones, show });
}

/// What the person has chosen.
#[derive(Clone, Copy, Default, PartialEq)]
struct Choices {
    /// The stones at the root. `None`, or a pile that cannot occur, means the start.
    pile: Option<u32>,
    learned_leaves: bool,
    mean_backups: bool,
}

#[derive(Default)]
struct SearchTab {
    choices: Choices,
    /// The simulation that has been asked for.
    until: u32,
    is_playing: bool,
    playing: AutoPlay,
    analysis: Option<Analysis>,
}

/// All that is computed for one position.
struct Analysis {
    /// The scene's revision, its steps of training, and the choices that it is for.
    about: (Revision, u64, Choices),
    model: Arc<Model>,
    settings: SearchSettings,
    search: Search,
    exact: Solution,
    /// With playouts, and with the learned table. Each begins once what comes before it is known.
    efforts: [Option<Background<Effort>>; 2],
}

/// The first agent's table.
#[derive(Clone, Copy)]
struct Learned<'a> {
    observed: &'a Observed,
    table: &'a QTable,
    steps: u64,
}

impl Learned<'_> {
    fn row(&self, state: u32) -> Option<u32> {
        self.table.most_visited(self.observed.rows_of(state))
    }

    fn value(&self, state: u32) -> f64 {
        self.row(state).map_or(0.0, |row| self.table.max(row))
    }
}

fn show(ui: &mut Ui, cx: &PanelContext, room: egui::Vec2) {
    let (tab, top, run) = (&mut *cx.state_mut::<SearchTab>(), ui.cursor().top(), cx.lab().run(0));
    let Some(observed) = run.agent.process.finite() else { return };
    let steps = run.trainer.progress().steps + u64::from(run.trainer.progress().episode.steps);
    let learned = Learned { observed, table: cx.lab().agent(0).table, steps };
    ui.spacing_mut().item_spacing.y = GAP;
    ui.horizontal_wrapped(|ui| tab.controls(ui, &observed.world));
    tab.advance(ui, cx, learned);
    let Some(analysis) = &tab.analysis else { return };

    let (left, right) = if room.x >= 760.0 {
        // The tree stays whole in sight, even if the card beside it runs on below.
        let height = (room.y - (ui.cursor().top() - top)).max(260.0);
        let strip = widgets::strip(ui, height.max(costs::height(&analysis.model)));
        (
            Rect::from_min_size(strip.min, vec2(strip.width() - 310.0 - GAP, height)),
            strip.with_min_x(strip.right() - 310.0),
        )
    } else {
        (widgets::strip(ui, 460.0), widgets::strip(ui, costs::height(&analysis.model)))
    };
    cue::reveal(ui, cue::Subject::Main, left);
    widgets::card(ui, left, |ui| tree::show(ui, &analysis.model, &analysis.search));
    widgets::card(ui, right, |ui| costs::show(ui, cx, analysis, learned));
}

impl SearchTab {
    fn root(&self, model: &Model) -> u32 {
        let is_chosen = |&state: &u32| Some(model.features(state)[0]) == self.choices.pile;
        (0..model.states() as u32).find(is_chosen).unwrap_or(model.start_weights()[0].1)
    }

    fn controls(&mut self, ui: &mut Ui, model: &Model) {
        let done = self.analysis.as_ref().map_or(0, |analysis| analysis.search.simulations());
        let (label, id) = match self.is_playing {
            true => ("Pause", ControlId::PauseSearch),
            false => (if done >= BUDGET { "Again" } else { "Search" }, ControlId::StartSearch),
        };
        if widgets::lead_button(ui, label, !self.is_playing, vec2(76.0, 26.0)).clicked() || cue::take(ui, id.into()) {
            (self.until, self.is_playing) = (done % BUDGET, !self.is_playing);
        }
        for more in [1, 10, 100] {
            let button = ui.add_enabled(done < BUDGET, Button::new(format!("+{more}"))).on_hover_text("Simulations");
            if button.clicked() {
                (self.until, self.is_playing) = ((done + more).min(BUDGET), false);
            }
        }
        if ui.add_enabled(done > 0, Button::new("Clear")).clicked() {
            (self.until, self.is_playing) = (0, false);
        }
        if ui.available_size_before_wrap().x < 110.0 {
            ui.end_row();
        }
        let list = ComboBox::from_id_salt("root")
            .width(90.0)
            .selected_text(format!("from {}", model.label(self.root(model))))
            .show_ui(ui, |ui| {
                let mut piles: Vec<u32> = (0..model.states() as u32).map(|state| model.features(state)[0]).collect();
                piles.sort_unstable();
                for &pile in piles.iter().rev().filter(|&&pile| pile > 0) {
                    ui.selectable_value(&mut self.choices.pile, Some(pile), pile.to_string());
                }
            });
        spoken::name(&list.response, "The pile to search from");
        let leaves = [
            (false, "Random playouts", ControlId::RandomPlayouts),
            (true, "Learned Q at leaves", ControlId::LearnedLeaves),
        ];
        widgets::segmented(ui, &mut self.choices.learned_leaves, &leaves, None);
        let backups = [(false, "Back up the best", ControlId::BestBackups), (true, "the mean", ControlId::MeanBackups)];
        widgets::segmented(ui, &mut self.choices.mean_backups, &backups, None);
    }

    /// Does a frame's work. After a change the search is run again to the same count, so the two can be compared.
    fn advance(&mut self, ui: &Ui, cx: &PanelContext, learned: Learned) {
        let (lab, model, root) = (cx.lab(), &learned.observed.world, self.root(&learned.observed.world));
        let about = (lab.revision(), learned.steps, self.choices);
        let backup = if self.choices.mean_backups { Backup::Mean } else { Backup::Best };
        let settings = SearchSettings { backup, ..SearchSettings::new(gamma(cx), lab.run(0).agent.settings.max_steps) };
        let earlier =
            self.analysis.take_if(|analysis| analysis.about != about || analysis.search.simulations() > self.until);
        let analysis = self.analysis.get_or_insert_with(|| {
            let is_alike = |analysis: &Analysis| {
                (analysis.about.0, analysis.about.1, analysis.settings, analysis.search.nodes[0].state)
                    == (about.0, about.1, settings, root)
            };
            let (search, exact) =
                (Search::new(model, root, settings, lab.scene().seed), Solution::new(model, settings.gamma, None));
            let efforts = earlier.filter(is_alike).map(|analysis| analysis.efforts).unwrap_or_default();
            Analysis { about, model: model.clone(), settings, search, exact, efforts }
        });

        let (done, value) = (analysis.search.simulations(), |state: u32| learned.value(state));
        if self.is_playing {
            self.until = self.until.max((done + self.playing.steps(ui.ctx(), done.into()) as u32).min(BUDGET));
            self.is_playing = done < BUDGET;
        }
        let mut is_done =
            analysis.search.advance(model, self.choices.learned_leaves.then_some(&value as Leaf), self.until, WORK);
        analysis.exact.advance(ui.ctx());
        if let Some(Ok(exact)) = analysis.exact.result() {
            let effort = |leaves| {
                let (experiment, best) = (lab.experiment.clone(), exact.best(model, root).iter().collect());
                Background::ask(SearchEffort { experiment, state: root, best, settings, budget: BUDGET, leaves })
            };
            let leaves = || Some((0..model.states() as u32).map(value).collect());
            let [alone, joined] = &mut analysis.efforts;
            is_done &= alone.get_or_insert_with(|| effort(None)).poll()
                && (learned.steps == 0 || joined.get_or_insert_with(|| effort(leaves())).poll());
        }
        if !is_done || self.is_playing {
            ui.ctx().request_repaint();
        }
    }
}
