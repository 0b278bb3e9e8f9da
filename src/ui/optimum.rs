//! The best that any policy can do, as a reference line on the charts.

use bevy::prelude::*;

use super::{
    Interface,
    context::PanelContext,
    hooks::{Hooks, Level},
};
use crate::{
    experiment::{Metric, Run},
    plan::Optimum,
    sim::{Background, CurrentScene, RequestSystems},
    worlds::WorldSpec,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Best>().add_systems(Update, find.after(RequestSystems));
    Hooks::of(app).levels.push(levels);
}

#[derive(Resource, Default)]
struct Best {
    /// What it was found for. `None` where agents have different limits, and so no common best.
    question: Option<(WorldSpec, crate::mdp::Limit)>,
    search: Option<Background<Optimum>>,
    found: Option<Optimum>,
}

fn find(mut best: ResMut<Best>, scene: CurrentScene, interface: Res<Interface>) {
    if scene.experiment.is_changed() {
        let (agents, scene) = (&scene.experiment.agents, &scene.experiment.scene);
        let limit = scene.settings(0).limit();
        let question = agents.iter().all(|agent| agent.settings.limit() == limit).then(|| (scene.world.clone(), limit));
        if best.question != question {
            let search = agents[0].optimum().filter(|_| question.is_some());
            best.search = search.map(|mut search| Background::spawn(move || search(5 * Run::SLICE)));
            (best.question, best.found) = (question, None);
        }
    }
    if let Some(search) = &mut best.search {
        interface.context.request_repaint();
        if let Some(optimum) = search.poll() {
            (best.search, best.found) = (None, Some(optimum));
        }
    }
}

fn levels(cx: &PanelContext, metric: Metric) -> Vec<Level> {
    let value = cx.resource::<Best>().found.as_ref().and_then(|optimum| match metric {
        Metric::Success => optimum.success_rate,
        Metric::Return | Metric::TrainingReturn => Some(optimum.mean_return),
        Metric::Steps | Metric::Distance => None,
    });
    Vec::from_iter(value.map(|value| Level { label: "best possible".to_owned(), value, agent: None }))
}
