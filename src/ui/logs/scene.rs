//! What the tic-tac-toe scene adds to the window: how it learns, its odds, and the Game tab.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{
    game::{GameStages, Match},
    odds,
};
use crate::{
    experiment::{ControlId, TabId},
    learn::{
        Overrides,
        replay::{Appraisal, Recorder, by_playing},
    },
    render::{Palette, agent_colour},
    sim::Request,
    ui::{
        command::Command,
        context::{PanelContext, StateApp},
        documents,
        hooks::{Card, Hooks, Tab},
        parts::Part,
        update_card,
        versus::Versus,
        widgets,
    },
    worlds::tic_tac_toe::{Board, TicTacToe},
};

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<Match>();
    let mut hooks = Hooks::of(app);
    hooks.tabs.push(Tab { id: TabId::Game, name: "Game", takes_over: false, applies: is_on_stage, show: game });
    hooks.cards.push(Card { applies: has_odds, show: odds_card });
    hooks.stage_tools.push((Part::LogOrPlay, source));
}

fn is_on_stage(cx: &PanelContext) -> bool {
    cx.lab().experiment.world.downcast::<TicTacToe>().is_some()
}

/// What an `agent` knows of `board`. Where it has several rows for that, the most visited speaks for them.
fn appraise(cx: &PanelContext, agent: usize, board: Board) -> Appraisal {
    let (experiment, table) = (&cx.lab().experiment, cx.lab().agent(agent).table);
    let row = || {
        let state = experiment.world.downcast::<TicTacToe>()?.untyped(board, false)?.index()?;
        table.most_visited(experiment.agents[agent].process.finite()?.rows_of(state))
    };
    row().map_or_else(Appraisal::default, |row| Appraisal::of_row(table, row))
}

fn game(ui: &mut Ui, cx: &PanelContext, room: egui::Vec2) {
    let colour = agent_colour(0, Palette::of(ui));
    let game = &mut *cx.state_mut::<Match>();
    let Some(versus) = Versus::of(cx, cx.resource::<GameStages>().scene) else { return };
    game.show(ui, versus, room, colour, &|board| appraise(cx, 0, board));
}

/// The odds are exact only for a policy that goes by the board alone.
fn has_odds(cx: &PanelContext) -> bool {
    let agents = &cx.lab().experiment.agents;
    let by_board = agents.iter().map(|agent| agent.process.observer()).all(|sees| sees.is_plain());
    is_on_stage(cx) && by_board && agents.len() <= 3 && !update_card::applies(cx)
}

fn odds_card(ui: &mut Ui, cx: &PanelContext) {
    let agents = &cx.lab().experiment.agents;
    let policies = agents.iter().enumerate().map(|(index, agent)| {
        let name = if agents.len() == 1 { "this policy" } else { &agent.name };
        (name, Appraisal::odds(|board| appraise(cx, index, board)))
    });
    odds::show(ui, &policies.collect::<Vec<_>>());
}

/// The choice between a log of random games and the agent's own play.
fn source(ui: &mut Ui, cx: &PanelContext) {
    if !is_on_stage(cx) {
        return;
    }
    let (settings, original) = (cx.lab().scene().settings(0), cx.lab().original.training);
    let mut plays = Recorder::at_random(settings) != settings;
    let options =
        [(false, "Learn from a log", ControlId::LearnFromLog), (true, "Learn by playing", ControlId::LearnByPlaying)];
    if widgets::tool(ui, &mut plays, &options) {
        cx.edit(|scene| {
            scene.training = if plays { by_playing(original) } else { Recorder::at_random(original) };
            scene.agents.iter_mut().for_each(|agent| agent.training = Overrides::default());
        });
        cx.request(Request::Reset);
        cx.request(Request::Train);
    }
    if !cx.interface().embed && ui.button("Open a log…").on_hover_text("Learn from a CSV file of your own").clicked()
    {
        documents::pick(cx);
    }
    if !cx.interface().embed && ui.button("Example log").on_hover_text("Learn when to service machines").clicked() {
        cx.send(Command::OpenExample);
    }
}
