//! The versions of a scene that its lesson knows: the one it was written for, and the one after each step.

use crate::{
    experiment::{AgentSpec, LessonStep, Scene},
    files::{builtin, work::KeptWork},
    mdp::Invalid,
    sim::Lab,
};

/// The built-in scene that has the name of `scene`.
pub fn builtin_of(scene: &Scene) -> Option<Scene> {
    builtin::find(&scene.name).map(|builtin| builtin.scene())
}

/// The scene that the lesson of `lab` was written for. That is the scene as it was opened or, if it was opened as an
/// edited copy of a built-in scene with that lesson, the built-in scene.
pub fn written_for(lab: &Lab) -> Scene {
    let now = lab.scene();
    let builtin =
        builtin_of(now).filter(|it| [now, &lab.original].iter().any(|own| own.lesson.notice == it.lesson.notice));
    let has_that_lesson = |scene: &&Scene| scene.lesson.id == now.lesson.id;
    let mut taught = builtin.iter().chain([&lab.original]).find(has_that_lesson).unwrap_or(now).clone();
    // Renaming an agent also renames it in the lesson, so the agents that it was written for take the new names.
    if taught.lesson != now.lesson && taught.agents.len() == now.agents.len() {
        taught.agents.iter_mut().zip(&now.agents).for_each(|(agent, renamed)| agent.name.clone_from(&renamed.name));
    }
    Scene { lesson: now.lesson.clone(), ..taught }
}

/// `scene` with the settings of `steps`. An agent that is not in the scene `taught` was added by a person, and stays as
/// it is.
pub fn after_steps(scene: &Scene, steps: &[LessonStep], taught: &Scene) -> Result<Scene, Invalid> {
    with_settings(scene, steps.iter().flat_map(LessonStep::settings).collect(), taught)
}

/// The same, for any keys and values.
pub fn with_settings(scene: &Scene, settings: Vec<(&str, &str)>, taught: &Scene) -> Result<Scene, Invalid> {
    let mut after = scene.clone();
    settings.into_iter().try_for_each(|(key, value)| after.set(None, key, value))?;
    for (index, agent) in scene.agents.iter().enumerate().filter(|(_, agent)| !is_of_lesson(agent, scene, taught)) {
        after.agents[index] = AgentSpec { training: scene.settings(index).beyond(&after.training), ..agent.clone() };
    }
    Ok(after)
}

/// Whether an `agent` of `scene` is also in the scene `taught`, perhaps under another name.
fn is_of_lesson(agent: &AgentSpec, scene: &Scene, taught: &Scene) -> bool {
    let was_renamed = |former: &AgentSpec| {
        scene.agent(&former.name).is_err() && *former == AgentSpec { name: former.name.clone(), ..agent.clone() }
    };
    taught.agents.iter().any(|former| former.name == agent.name || was_renamed(former))
}

/// The index of each step that sets something, with `scene` as it is after that step.
pub fn after_each_step<'a>(scene: &'a Scene, taught: &'a Scene) -> impl Iterator<Item = (usize, Scene)> + 'a {
    let steps = scene.lesson.steps.iter().enumerate().filter(|(_, step)| !step.settings().is_empty());
    steps.scan(scene.clone(), |scene, (index, step)| {
        *scene = after_steps(scene, std::slice::from_ref(step), taught).ok()?;
        Some((index, scene.clone()))
    })
}

/// The scene that the lesson of `lab` starts from. That is the scene as it was opened, unless it was opened with the
/// settings of a step, as a link that was made after that step has them.
pub fn before_steps(lab: &Lab) -> Scene {
    let taught = Scene { seed: lab.original.seed, seeds: lab.original.seeds, ..written_for(lab) };
    let has_step_settings = after_each_step(&taught, &taught).any(|(_, scene)| scene == lab.original);
    if has_step_settings { taught } else { lab.original.clone() }
}

/// The step after which the scene of `lab` is as it is now, if a person has made no other edit.
pub fn made_by_step(lab: &Lab) -> Option<usize> {
    after_each_step(&before_steps(lab), &written_for(lab))
        .find(|(_, scene)| scene == lab.scene())
        .map(|(index, _)| index)
}

/// The step of its lesson after which the `builtin` scene is `scene`.
pub fn step_that_gives(builtin: &Scene, scene: &Scene) -> Option<usize> {
    after_each_step(builtin, builtin).find(|(_, after)| after == scene).map(|(index, _)| index)
}

/// Whether `work` is a built-in scene under its own name, which nothing but its lesson has changed.
pub fn is_only_progress(work: &KeptWork) -> bool {
    let KeptWork { slot, path, original, scene, .. } = work;
    let is_builtin = path.is_none() && *slot == original.name && builtin_of(original).as_ref() == Some(original);
    is_builtin && (scene == original || step_that_gives(original, scene).is_some())
}

/// Whether a person has edited the scene of `lab`. Edits made by a lesson's steps do not count.
pub fn has_own_edits(lab: &Lab) -> bool {
    *lab.scene() != lab.original && *lab.scene() != before_steps(lab) && made_by_step(lab).is_none()
}
