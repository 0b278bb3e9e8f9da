//! The search for the optimum under beliefs, which the stage plots for a world with two hidden states.

use std::sync::Arc;

use bevy::prelude::*;

use crate::{
    experiment::{Experiment, questions::SolveBeliefs},
    mdp::Model,
    plan::belief::BeliefOptimum,
    render::RenderSystems,
    sim::{Background, CurrentScene},
    worlds::pomdp::Pomdp,
};

/// The work allowed for one line, which settles most to far less than a pixel.
const WORK: u64 = 10_000_000;

pub fn plugin(app: &mut App) {
    app.init_resource::<Optima>().add_systems(PostUpdate, solve.in_set(RenderSystems));
}

/// The optimum of the current scene's world under each γ that its agents have, if it has two hidden states.
#[derive(Resource, Default)]
pub struct Optima {
    model: Option<Arc<Model>>,
    searches: Vec<(f64, Background<Option<BeliefOptimum>>)>,
}

impl Optima {
    /// The answer under `gamma`, once the search has ended. It is `None` if a belief has no finite value.
    pub fn under(&self, gamma: f64) -> Option<&Option<BeliefOptimum>> {
        self.searches.iter().find(|search| search.0 == gamma)?.1.answer()
    }
}

fn solve(mut optima: ResMut<Optima>, scene: CurrentScene) {
    let Optima { model: solved, searches } = &mut *optima;
    if scene.experiment.is_changed() {
        let compiled = scene.experiment.world.downcast::<Pomdp>().filter(|compiled| compiled.rule.states.len() == 2);
        let model = compiled.and_then(|compiled| compiled.model.as_ref());
        if model.map(Arc::as_ptr) != solved.as_ref().map(Arc::as_ptr) {
            searches.clear();
            *solved = model.cloned();
        }
        let gammas = Vec::from_iter(scene.experiment.agents.iter().map(|agent| agent.settings.gamma));
        searches.retain(|search| gammas.contains(&search.0));
        for gamma in gammas {
            if model.is_some() && searches.iter().all(|search| search.0 != gamma) {
                let experiment = Experiment::clone(&scene.experiment);
                searches.push((gamma, Background::ask(SolveBeliefs { experiment, gamma, work: WORK })));
            }
        }
    }
    searches.iter_mut().for_each(|search| _ = search.1.poll());
}
