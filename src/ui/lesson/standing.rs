//! How much of a lesson is still true of a scene that may have been edited.

use bevy::prelude::*;

use crate::{
    experiment::{AgentSpec, LessonStep, Scene},
    files::builtin,
    mdp::{Description, Invalid, Observer},
    sim::Lab,
    ui::context::PanelContext,
};

/// How the scene on stage stands to its lesson.
#[derive(Resource, Default)]
pub struct Standing {
    /// What the lesson concludes once the scene is trained. Empty where its words might be untrue.
    pub conclusion: String,
    /// The agents that the conclusion is about.
    pub needs: Vec<String>,
    /// The step whose settings the scene has.
    pub reached: Option<usize>,
    /// Whether the lesson describes other agents than these.
    pub has_other_agents: bool,
    /// Whether the scene differs from how it was opened, seeds aside.
    pub is_edited: bool,
    /// The built-in scene whose place an edited copy from a link has taken.
    pub displaced: Option<Scene>,
}

pub fn follow(cx: PanelContext, mut commands: Commands) {
    commands.insert_resource(Standing::of(&cx.lab()));
}

impl Standing {
    fn of(lab: &Lab) -> Self {
        let (now, taught) = (lab.scene(), &taught(lab));
        let holds = |needs: &[String], meant: &Scene| holds(needs, meant, now, &lab.experiment.world.description);
        let as_taught = [(None, &taught.lesson.notice, &taught.lesson.needs, taught.clone())];
        let found =
            as_taught.into_iter().chain(step_conclusions(taught)).find(|(.., needs, meant)| holds(needs, meant));
        let (reached, conclusion, needs) =
            found.map(|(step, text, needs, _)| (step, text.clone(), needs.clone())).unwrap_or_default();
        Self {
            has_other_agents: conclusion.is_empty() && now.agents != taught.agents,
            conclusion,
            needs,
            reached,
            is_edited: Scene { seed: lab.original.seed, seeds: lab.original.seeds, ..now.clone() } != lab.original,
            displaced: builtin_of(now).filter(|builtin| builtin.name == lab.slot && *builtin != lab.original),
        }
    }
}

fn builtin_of(scene: &Scene) -> Option<Scene> {
    builtin::find(&scene.name).map(|builtin| builtin.scene())
}

/// The scene that the lesson of `lab` was written for. An edited copy from a file or link may carry the built-in one's.
pub fn taught(lab: &Lab) -> Scene {
    let now = lab.scene();
    let builtin =
        builtin_of(now).filter(|it| [now, &lab.original].iter().any(|own| own.lesson.notice == it.lesson.notice));
    let asks_the_same = |scene: &&Scene| scene.lesson.question == now.lesson.question;
    let mut taught = builtin.iter().chain([&lab.original]).find(asks_the_same).unwrap_or(now).clone();
    // Renaming an agent rewords the lesson.
    if taught.lesson != now.lesson && taught.agents.len() == now.agents.len() {
        taught.agents.iter_mut().zip(&now.agents).for_each(|(agent, renamed)| agent.name.clone_from(&renamed.name));
    }
    Scene { lesson: now.lesson.clone(), ..taught }
}

/// `scene` with the settings of `steps`. Agents that the lesson was not `taught` with stay as they are.
pub fn after(scene: &Scene, steps: &[LessonStep], taught: &Scene) -> Result<Scene, Invalid> {
    with(scene, steps.iter().flat_map(LessonStep::settings).collect(), taught)
}

fn with(scene: &Scene, settings: Vec<(&str, &str)>, taught: &Scene) -> Result<Scene, Invalid> {
    let mut after = scene.clone();
    settings.into_iter().try_for_each(|(key, value)| after.set(None, key, value))?;
    for (index, agent) in scene.agents.iter().enumerate().filter(|(_, agent)| !is_taught(agent, scene, taught)) {
        after.agents[index] = AgentSpec { training: scene.settings(index).beyond(&after.training), ..agent.clone() };
    }
    Ok(after)
}

/// Whether an `agent` of `scene` is one that the lesson was `taught` with, if under another name.
fn is_taught(agent: &AgentSpec, scene: &Scene, taught: &Scene) -> bool {
    let was_renamed = |former: &AgentSpec| {
        scene.agent(&former.name).is_err() && *former == AgentSpec { name: former.name.clone(), ..agent.clone() }
    };
    taught.agents.iter().any(|former| former.name == agent.name || was_renamed(former))
}

/// The place of each step that sets something, with what the lesson has made of `scene` by then.
fn stages<'a>(scene: &'a Scene, taught: &'a Scene) -> impl Iterator<Item = (usize, Scene)> + 'a {
    let steps = scene.lesson.steps.iter().enumerate().filter(|(_, step)| !step.settings().is_empty());
    steps.scan(scene.clone(), |scene, (index, step)| {
        *scene = after(scene, std::slice::from_ref(step), taught).ok()?;
        Some((index, scene.clone()))
    })
}

/// Each conclusion of a step or of its alternatives: the step's index, the text, its `needs`, and the scene it describes.
fn step_conclusions(taught: &Scene) -> Vec<(Option<usize>, &String, &Vec<String>, Scene)> {
    let (mut conclusions, mut before) = (Vec::new(), taught.clone());
    for (index, after) in stages(taught, taught) {
        let step = &taught.lesson.steps[index];
        conclusions.push((Some(index), &step.then, &step.needs, after.clone()));
        for other in &step.or {
            let changed = with(&before, other.settings(), taught);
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
            (agent.name.clone(), observer, agent.resolution.or(description.resolution), scene.settings(index))
        });
        Vec::from_iter(described)
    };
    let (meant_agents, agents) = (agents(meant), agents(now));
    let mut named = meant_agents.iter().filter(|agent| needs.contains(&agent.0)).peekable();
    let has_agents =
        if named.peek().is_some() { named.all(|agent| agents.contains(agent)) } else { meant_agents == agents };
    has_agents && meant.world == now.world
}

/// The scene that the lesson of `lab` starts from. That is the scene as it was opened, unless it was opened with the
/// settings of a step, as a link that was made after that step has them.
pub fn start(lab: &Lab) -> Scene {
    let taught = Scene { seed: lab.original.seed, seeds: lab.original.seeds, ..taught(lab) };
    let is_stepped = stages(&taught, &taught).any(|(_, scene)| scene == lab.original);
    if is_stepped { taught } else { lab.original.clone() }
}

/// The step of its lesson that made the scene of `lab` what it is, if nothing else did.
pub fn made_by_step(lab: &Lab) -> Option<usize> {
    stages(&start(lab), &taught(lab)).find(|(_, scene)| scene == lab.scene()).map(|(index, _)| index)
}

/// Whether a person has edited the scene of `lab`. Edits made by a lesson's steps do not count.
pub fn has_own_edits(lab: &Lab) -> bool {
    *lab.scene() != lab.original && *lab.scene() != start(lab) && made_by_step(lab).is_none()
}

/// The scene on stage for someone else, with no more of its lesson than is on show here.
pub fn as_seen(cx: &PanelContext) -> Scene {
    let (lab, standing) = (Lab::current(cx), cx.resource::<Standing>());
    let mut scene = lab.scene().clone();
    // Of a built-in lesson, their lab knows by itself which scene it was written for.
    let is_known = builtin_of(&scene).is_some_and(|builtin| builtin.lesson == scene.lesson);
    if !is_known && (standing.reached.is_some() || standing.conclusion != scene.lesson.notice) {
        scene.lesson.notice.clone_from(&standing.conclusion);
        scene.lesson.needs.clone_from(&standing.needs);
        for step in &mut scene.lesson.steps {
            *step = LessonStep { say: step.say.clone(), press: step.press.take(), ..default() };
        }
    }
    if !is_known && standing.has_other_agents {
        scene.lesson.setup.clear();
    }
    scene
}
