//! How much of a lesson is still true of a scene that may have been edited.

use bevy::prelude::*;

use crate::{
    experiment::{AgentSpec, LessonStep, Scene},
    files::builtin,
    mdp::Invalid,
    sim::Lab,
};

/// How the scene on stage stands to its lesson.
#[derive(Resource, Default)]
pub struct Standing {
    /// What the lesson concludes once the scene is trained. Empty where its words might be untrue.
    pub conclusion: String,
    /// The step whose settings the scene has.
    pub reached: Option<usize>,
    /// Whether the lesson describes other agents than these.
    pub has_other_agents: bool,
    /// Whether the scene differs from how it was opened, seeds aside.
    pub is_edited: bool,
    /// The built-in scene whose place an edited copy from a link has taken.
    pub displaced: Option<Scene>,
}

pub fn follow(lab: Res<Lab>, mut standing: ResMut<Standing>, mut generation: Local<Option<u64>>) {
    if generation.replace(lab.generation) != *generation {
        *standing = Standing::of(&lab);
    }
}

impl Standing {
    fn of(lab: &Lab) -> Self {
        let (now, builtin) = (lab.scene(), builtin::find(&lab.scene().name).map(|builtin| builtin.scene()));
        let taught = &taught(lab, builtin.as_ref());
        let is_reached = |step: &LessonStep| {
            !step.settings().is_empty() && after(taught, step).is_ok_and(|meant| is_true(&step.then, &meant, now))
        };
        let is_as_taught = is_true(&taught.lesson.notice, taught, now);
        let reached = taught.lesson.steps.iter().position(is_reached).filter(|_| !is_as_taught);
        let conclusion = match reached {
            Some(index) => taught.lesson.steps[index].then.clone(),
            None if is_as_taught => taught.lesson.notice.clone(),
            None => String::new(),
        };
        let differs = |other: &Scene| Scene { seed: other.seed, seeds: other.seeds, ..now.clone() } != *other;
        Self {
            has_other_agents: conclusion.is_empty() && now.agents != taught.agents,
            conclusion,
            reached,
            is_edited: differs(&lab.original),
            displaced: builtin.filter(|builtin| builtin.name == lab.slot && differs(builtin)),
        }
    }
}

/// The scene that the lesson on stage was written for. An edited copy from a file or link may carry the `builtin` one's.
fn taught(lab: &Lab, builtin: Option<&Scene>) -> Scene {
    let now = lab.scene();
    let builtin = builtin.filter(|it| [now, &lab.original].iter().any(|own| own.lesson.notice == it.lesson.notice));
    let asks_the_same = |scene: &&Scene| scene.lesson.question == now.lesson.question;
    let mut taught = builtin.into_iter().chain([&lab.original]).find(asks_the_same).unwrap_or(now).clone();
    // Renaming an agent rewords the lesson.
    if taught.lesson != now.lesson && taught.agents.len() == now.agents.len() {
        taught.agents.iter_mut().zip(&now.agents).for_each(|(agent, renamed)| agent.name.clone_from(&renamed.name));
    }
    Scene { lesson: now.lesson.clone(), ..taught }
}

/// `scene` with the settings of `step`.
pub fn after(scene: &Scene, step: &LessonStep) -> Result<Scene, Invalid> {
    let mut scene = scene.clone();
    step.settings().into_iter().try_for_each(|(key, value)| scene.set(None, key, value)).map(|()| scene)
}

/// Whether `words` that were `meant` for one scene hold of the scene as it is `now`. Where they name agents, others may differ.
fn is_true(words: &str, meant: &Scene, now: &Scene) -> bool {
    let is_named = |agent: &&AgentSpec| {
        [format!("`{}`", agent.name), format!("{{{}.", agent.name)].iter().any(|mention| words.contains(mention))
    };
    let mut named = meant.agents.iter().filter(is_named).peekable();
    let has_agents =
        if named.peek().is_some() { named.all(|agent| now.agents.contains(agent)) } else { meant.agents == now.agents };
    has_agents && (&meant.world, meant.training) == (&now.world, now.training)
}

/// The step of its lesson that made the scene of `lab` what it is, if nothing else did. Such an edit is no one's work.
pub fn made_by_step(lab: &Lab) -> Option<usize> {
    let makes_it = |step: &LessonStep| {
        !step.settings().is_empty() && after(&lab.original, step).is_ok_and(|scene| scene == *lab.scene())
    };
    lab.original.lesson.steps.iter().position(makes_it)
}

/// The scene on stage for someone else, with no more of its lesson than is on show here.
pub fn as_seen(world: &World) -> Scene {
    let (lab, standing) = (world.resource::<Lab>(), world.resource::<Standing>());
    let mut scene = lab.scene().clone();
    // Of a built-in lesson, their lab knows by itself which scene it was written for.
    let is_known = builtin::find(&scene.name).is_some_and(|builtin| builtin.scene().lesson == scene.lesson);
    if !is_known && (standing.reached.is_some() || standing.conclusion != scene.lesson.notice) {
        scene.lesson.notice.clone_from(&standing.conclusion);
        scene.lesson.steps.iter_mut().for_each(|step| step.then.clear());
    }
    if !is_known && standing.has_other_agents {
        scene.lesson.setup.clear();
    }
    scene
}
