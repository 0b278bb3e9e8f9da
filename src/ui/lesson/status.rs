//! How much of a lesson is still true of a scene that may have been edited.

use bevy::prelude::*;

use super::versions::{after_each_step, before_steps, builtin_of, has_own_edits, with_settings, written_for};
use crate::{
    experiment::{LessonStep, Scene},
    mdp::{Description, Observer},
    sim::Lab,
    ui::context::PanelContext,
};

/// What the lesson can still say about the current scene. It is worked out again after each edit.
#[derive(Resource, Default)]
pub struct LessonStatus {
    /// The conclusion to show once the scene is trained. It is empty if an edit may have made every conclusion untrue.
    pub conclusion: String,
    /// The agents that the conclusion is about.
    pub needs: Vec<String>,
    /// The step that the conclusion belongs to, unless it is the notice.
    pub reached: Option<usize>,
    /// Whether the lesson describes other agents than these.
    pub has_other_agents: bool,
    /// Whether the scene differs from how it was opened, seeds aside.
    pub is_edited: bool,
    /// Whether a person has edited it, other than by the lesson's steps.
    pub has_own_edits: bool,
    /// Whether it came from a file, or from a link to an edited scene.
    is_own: bool,
    /// The built-in scene, if an edited copy from a link or file has replaced it in the scene bar.
    pub replaced_builtin: Option<Scene>,
}

pub fn follow(cx: PanelContext, mut commands: Commands) {
    commands.insert_resource(LessonStatus::of(&cx.lab()));
}

/// Whether the current scene is someone's own, and not one that is as its lesson was written for.
pub fn is_own_scene(cx: &PanelContext) -> bool {
    cx.resource::<LessonStatus>().is_own
}

impl LessonStatus {
    fn of(lab: &Lab) -> Self {
        let (now, taught) = (lab.scene(), &written_for(lab));
        let holds = |needs: &[String], meant: &Scene| holds(needs, meant, now, &lab.experiment.world.description);
        let as_taught = [(None, &taught.lesson.notice, &taught.lesson.needs, taught.clone())];
        let found =
            as_taught.into_iter().chain(step_conclusions(taught)).find(|(.., needs, meant)| holds(needs, meant));
        let (reached, conclusion, needs) =
            found.map(|(step, text, needs, _)| (step, text.clone(), needs.clone())).unwrap_or_default();
        let is_painted_over =
            |builtin: Scene| builtin.world != lab.original.world && builtin.lesson != lab.original.lesson;
        Self {
            has_other_agents: conclusion.is_empty() && now.agents != taught.agents,
            conclusion,
            needs,
            reached,
            is_edited: Scene { seed: lab.original.seed, seeds: lab.original.seeds, ..now.clone() } != lab.original,
            has_own_edits: has_own_edits(lab) && reached.is_none(),
            is_own: lab.path.is_some()
                || lab.slot.trim_end_matches('′') != lab.original.name
                || builtin_of(&lab.original).is_some_and(is_painted_over)
                || Scene { seed: taught.seed, seeds: taught.seeds, lesson: taught.lesson.clone(), ..before_steps(lab) }
                    != *taught,
            replaced_builtin: builtin_of(now).filter(|builtin| builtin.name == lab.slot && *builtin != lab.original),
        }
    }
}

/// Each conclusion of a step or of its alternatives: the step's index, the text, its `needs`, and the scene it describes.
fn step_conclusions(taught: &Scene) -> Vec<(Option<usize>, &String, &Vec<String>, Scene)> {
    let (mut conclusions, mut before) = (Vec::new(), taught.clone());
    for (index, after) in after_each_step(taught, taught) {
        let step = &taught.lesson.steps[index];
        conclusions.push((Some(index), &step.then, &step.needs, after.clone()));
        for other in &step.or {
            let changed = with_settings(&before, other.settings(), taught);
            conclusions.extend(changed.map(|changed| (Some(index), &other.then, &other.needs, changed)));
        }
        before = after;
    }
    conclusions
}

/// Whether a conclusion that describes the scene `meant` holds of the scene as it is `now`, given what it `needs`.
fn holds(needs: &[String], meant: &Scene, now: &Scene, description: &Description) -> bool {
    // Agents are compared by what they do: a scene can write one observation or setting in several ways.
    let agents = |scene: &Scene| {
        let described = scene.agents.iter().enumerate().map(|(index, agent)| {
            let observer = Observer::new(description, agent.observe.as_deref(), agent.frames).ok();
            let observer = (observer, agent.memory.clone());
            let cuts = (agent.resolution.or(description.resolution), agent.tilings, agent.tiles);
            (agent.name.clone(), observer, cuts, scene.settings(index))
        });
        Vec::from_iter(described)
    };
    let (meant_agents, agents) = (agents(meant), agents(now));
    let mut named = meant_agents.iter().filter(|agent| needs.contains(&agent.0)).peekable();
    let has_agents =
        if named.peek().is_some() { named.all(|agent| agents.contains(agent)) } else { meant_agents == agents };
    has_agents && meant.world == now.world
}

/// The current scene, for a link. The person who opens the link does not have the unedited scene, and so cannot tell
/// which conclusions still hold. The link therefore carries only the one that is shown here.
pub fn scene_to_share(cx: &PanelContext) -> Scene {
    let (lab, status) = (Lab::current(cx), cx.resource::<LessonStatus>());
    let mut scene = lab.scene().clone();
    // A built-in lesson can stay whole, since everyone has the scene that it was written for.
    let is_known = builtin_of(&scene).is_some_and(|builtin| builtin.lesson == scene.lesson);
    if !is_known && (status.reached.is_some() || status.conclusion != scene.lesson.notice) {
        scene.lesson.notice.clone_from(&status.conclusion);
        scene.lesson.needs.clone_from(&status.needs);
        for step in &mut scene.lesson.steps {
            *step = LessonStep { say: step.say.clone(), press: step.press.take(), ..default() };
        }
    }
    if !is_known && status.has_other_agents {
        scene.lesson.setup.clear();
    }
    scene
}
