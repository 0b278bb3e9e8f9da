//! Raising the step limit, the episodes and γ to what a painted map needs.

use crate::{
    experiment::Scene,
    learn::{MAX_EPISODES, MAX_STEPS, Schedule, Settings},
    render::text,
    words::{count, plural},
    worlds::grid::draft::{Needs, Survey},
};

/// `settings`, raised to what the surveyed world needs. Schedules stretch with the budget.
pub fn raised(settings: &Settings, survey: &Survey) -> Settings {
    let current = Needs { max_steps: settings.max_steps, episodes: settings.episodes, gamma: settings.gamma };
    let Needs { max_steps, episodes, gamma } = survey.needs(current, settings.alpha.at(0));
    let (max_steps, episodes) = (max_steps.min(MAX_STEPS), episodes.min(MAX_EPISODES));
    let times = episodes as f64 / settings.episodes.max(1) as f64;
    let [alpha, epsilon, temperature] =
        [settings.alpha, settings.epsilon, settings.temperature].map(|schedule| match schedule {
            _ if episodes == settings.episodes => schedule,
            Schedule::Constant(_) | Schedule::Average => schedule,
            Schedule::Linear { from, to, episodes } => {
                Schedule::Linear { from, to, episodes: (episodes as f64 * times).round() as u64 }
            }
            Schedule::Decay { from, factor, floor } => {
                Schedule::Decay { from, factor: libm::pow(factor, 1.0 / times), floor }
            }
        });
    Settings { max_steps, episodes, gamma, alpha, epsilon, temperature, ..*settings }
}

/// Raises the settings of `scene` and of each of its agents.
pub fn raise(scene: &mut Scene, survey: &Survey) {
    let before = scene.training;
    scene.training = raised(&before, survey);
    for agent in &mut scene.agents {
        agent.training = raised(&before.with(&agent.training), survey).beyond(&scene.training);
    }
}

/// What went up from `before` to `after`, in words.
pub fn in_words(before: &Settings, after: &Settings) -> Vec<String> {
    let raises = [
        (after.max_steps > before.max_steps).then(|| format!("a step limit of {}", count(after.max_steps.into()))),
        (after.episodes > before.episodes).then(|| plural!(after.episodes, "1 episode", "{n} episodes")),
        (after.gamma > before.gamma).then(|| format!("γ {}", text::number(after.gamma, 6))),
    ];
    raises.into_iter().flatten().collect()
}
