//! The best that any policy can do, for the reference line on the charts and for the Study tab.

use bevy::prelude::*;

use super::{
    Interface,
    context::PanelContext,
    hooks::{Hooks, Level},
};
use crate::{
    experiment::{Agent, Experiment, Metric, Optima, questions::BestScores},
    mdp::Limit,
    plan::Optimum,
    sim::{Background, CurrentScene, RequestSystems},
    worlds::WorldSpec,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Best>().add_systems(Update, find.after(RequestSystems));
    Hooks::of(app).levels.push(levels);
}

/// The search for the optima of the current scene.
#[derive(Resource, Default)]
struct Best {
    /// The world, any seed that drew it and the agents' distinct limits, which are all that it depends on.
    asked: Option<(WorldSpec, Option<u64>, Vec<Limit>)>,
    search: Option<Background<Optima>>,
}

fn find(mut best: ResMut<Best>, scene: CurrentScene, interface: Res<Interface>) {
    if scene.experiment.is_changed() {
        let mut limits = Vec::from_iter(scene.experiment.agents.iter().map(|agent| agent.settings.limit()));
        limits.dedup();
        let (world, seed) = (&scene.experiment.scene.world, scene.experiment.scene.seed);
        let asked = Some((world.clone(), world.depends_on_seed().then_some(seed), limits));
        if best.asked != asked {
            *best = Best { asked, search: Some(Background::ask(BestScores(Experiment::clone(&scene.experiment)))) };
        }
    }
    if let Some(search) = best.search.as_mut().filter(|search| search.answer().is_none()) {
        search.poll();
        interface.context.request_repaint();
    }
}

/// The optimum of an `agent` of the current scene, once it is found.
pub fn of(cx: &PanelContext, agent: &Agent) -> Option<Optimum> {
    cx.resource::<Best>().search.as_ref()?.answer()?.of(agent)
}

fn levels(cx: &PanelContext, metric: Metric) -> Vec<Level> {
    let agents = &cx.lab().experiment.agents;
    // Agents with different limits have no common best.
    let is_shared = agents.iter().all(|agent| agent.settings.limit() == agents[0].settings.limit());
    let value = of(cx, &agents[0]).filter(|_| is_shared).and_then(|optimum| match metric {
        Metric::Success => optimum.success_rate,
        Metric::Return | Metric::TrainingReturn => Some(optimum.mean_return),
        _ => None,
    });
    Vec::from_iter(value.map(Level::best))
}
