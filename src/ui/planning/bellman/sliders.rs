//! Sliders for γ and, in the chosen state, for the policy and a table's probabilities and rewards.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::{Bellman, Subject};
use crate::{
    experiment::TabId,
    mdp::MAX_REWARD,
    ui::{
        context::PanelContext,
        field::Slider,
        hooks::{self, Hooks, Section, SectionId},
        planning::gamma,
        widgets,
    },
    worlds::{
        WorldSpec,
        table::{Place, Probability, Table},
    },
};

/// The most outcomes of an action that get sliders.
const MOST_OUTCOMES: usize = 12;

pub(super) fn plugin(app: &mut App) {
    let applies = |cx: &PanelContext| hooks::open_tab(cx).is_some_and(|tab| tab.id == TabId::Bellman);
    let section = Section { id: SectionId::Equation, title: "The equation's numbers", open: true, applies, show };
    Hooks::of(app).sections.push(section);
}

fn show(ui: &mut Ui, cx: &PanelContext) {
    let bellman = &mut *cx.state_mut::<Bellman>();
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut gamma = gamma(cx);
    if share(ui, "γ  discount", &mut gamma) {
        cx.edit(|scene| drop(scene.set(None, "gamma", &gamma.to_string())));
    }
    let optimal = bellman.equation.optimal;
    let Some(subject) = bellman.subject(cx) else { return };
    if !optimal {
        policy(ui, cx, subject);
    }
    if let Some(compiled) = cx.lab().experiment.world.downcast::<Table>() {
        outcomes(ui, cx, &compiled.rule, Place(subject.state));
    }
}

/// A slider from 0 to 1. Says whether it was moved.
fn share(ui: &mut Ui, label: &str, value: &mut f64) -> bool {
    ui.add(Slider::new(label, value, 0.0..=1.0)).changed()
}

fn heading(ui: &mut Ui, words: String) {
    ui.add_space(5.0);
    ui.label(widgets::quiet(words));
}

fn policy(ui: &mut Ui, cx: &PanelContext, subject: &Subject) {
    let (model, state) = (&subject.model, subject.state);
    heading(ui, format!("The policy in {}", subject.name(state)));
    let legal: Vec<usize> = model.legal(state).iter().collect();
    let mut shares: Vec<f64> = legal.iter().map(|&action| subject.policy().row(state)[action]).collect();
    for (index, &action) in legal.iter().enumerate() {
        if share(ui, &format!("π  {}", model.description.actions[action]), &mut shares[index]) {
            rebalance(&mut shares, index);
            let names = legal.iter().map(|&action| model.description.actions[action].clone());
            let row = names.zip(shares.iter().copied()).collect();
            cx.edit(|scene| drop(scene.policy.insert(subject.name(state), row)));
        }
    }
    ui.add_space(3.0);
    if ui.button("Uniform in every state").clicked() {
        cx.edit(|scene| scene.policy.clear());
    }
}

fn outcomes(ui: &mut Ui, cx: &PanelContext, table: &Table, place: Place) {
    let Some((name, listed)) = table.spec.states.0.get(place.0 as usize) else { return };
    let opened = if let WorldSpec::Table(spec) = &cx.lab().open.original.world { spec } else { &table.spec };
    // The rail comes from the scene as it was opened, so that it does not grow under a hand that drags to its end.
    let rewards = opened.states.0.iter().flat_map(|state| &state.1.0).flat_map(|action| &action.1);
    let reach = (rewards.fold(1.0, |most, branch| branch.reward.abs().max(most)) * 3.0).ceil();
    for (slot, ((action, _), (_, outcomes))) in listed.0.iter().zip(table.row(place)).enumerate() {
        heading(ui, format!("After {action} in {name}"));
        let mut shares: Vec<f64> = outcomes.iter().map(|outcome| outcome.probability).collect();
        for (index, outcome) in outcomes.iter().enumerate().take(MOST_OUTCOMES) {
            let (next, mut reward) = (
                if outcome.ended && !table.row(outcome.next).is_empty() { "end" } else { table.name(outcome.next) },
                outcome.reward,
            );
            let is_moved = outcomes.len() > 1 && share(ui, &format!("p  → {next}"), &mut shares[index]);
            let label = format!("r  → {next}");
            let has_new_reward =
                ui.add(Slider::new(&label, &mut reward, -MAX_REWARD..=MAX_REWARD).rail(-reach..=reach)).changed();
            if is_moved {
                rebalance(&mut shares, index);
            } else if !has_new_reward {
                continue;
            }
            cx.edit(|scene| {
                let WorldSpec::Table(spec) = &mut scene.world else { return };
                let branches = &mut spec.states.0[place.0 as usize].1.0[slot].1;
                branches[index].reward = reward;
                for (branch, &share) in branches.iter_mut().zip(&shares).filter(|_| is_moved) {
                    branch.probability = Probability::Number(share);
                }
            });
        }
    }
}

/// Makes `shares` sum to 1 again after one was `moved`, keeping the others in proportion.
fn rebalance(shares: &mut [f64], moved: usize) {
    let kept = if shares.len() > 1 { shares[moved].clamp(0.0, 1.0) } else { 1.0 };
    shares[moved] = 0.0;
    let (rest, others) = (shares.iter().sum::<f64>(), shares.len() as f64 - 1.0);
    shares.iter_mut().for_each(|share| *share = (1.0 - kept) * if rest > 0.0 { *share / rest } else { 1.0 / others });
    shares[moved] = kept;
    // A saved scene should read 0.3, and not 0.30000000000000004.
    shares.iter_mut().for_each(|share| *share = (*share * 1e14).round() / 1e14);
}
