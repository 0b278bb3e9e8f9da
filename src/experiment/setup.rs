//! A scene that has been checked and compiled.

use std::sync::Arc;

use bevy::prelude::Component;

use super::{AgentSpec, Counter, Exact, Scene};
use crate::{
    learn::{Process, Settings, lanes},
    mdp::{Invalid, Observer, unknown_name},
    worlds::CompiledWorld,
};

/// The most states that the different observations of one scene may come to, which bounds its time and memory.
const MAX_NODES: usize = 2_000_000;

/// A scene, ready to run.
#[derive(Component, Clone)]
pub struct Experiment {
    /// The scene.
    pub scene: Scene,
    /// Its world.
    pub world: CompiledWorld,
    /// Its agents, in the scene's order.
    pub agents: Vec<Agent>,
}

/// An agent, ready to run. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Agent {
    /// Its name.
    pub name: Arc<str>,
    /// The world, as it observes it.
    pub process: Arc<Process>,
    /// How it learns.
    pub settings: Settings,
    /// The optimal values, where they can be solved quickly.
    pub exact: Option<Arc<Exact>>,
    /// Where its table counts the scene's counted action.
    pub counter: Option<Counter>,
    drawn: Option<Drawn>,
}

/// Where an agent comes from, in a world that each seed draws anew.
#[derive(Clone, Debug)]
struct Drawn {
    /// The seed that drew its world.
    seed: u64,
    scene: Arc<Scene>,
    index: usize,
}

impl Agent {
    /// This agent, in the world that `seed` draws. In most worlds that is the same for every seed.
    #[must_use]
    pub fn under(&self, seed: u64) -> Self {
        let Some(Drawn { scene, index, .. }) = self.drawn.as_ref().filter(|drawn| drawn.seed != seed) else {
            return self.clone();
        };
        let world = scene.world.compile_under(seed);
        let built = world.and_then(|world| build_agent(scene, &world, &scene.agents[*index], std::iter::empty()));
        let Self { process, exact, .. } = built.expect("a scene that is valid under one seed is valid under all");
        Self { process, exact, drawn: Some(Drawn { seed, scene: scene.clone(), index: *index }), ..self.clone() }
    }

    /// Whether each seed draws it a world of its own.
    pub fn has_drawn_world(&self) -> bool {
        self.drawn.is_some()
    }

    /// How many of this agent's runs to give to [`super::Run::advance_together`] at once, when a thread has a `share`
    /// of that many to do.
    pub fn runs_per_group(&self, share: usize) -> usize {
        lanes::width(&self.process, &self.settings, share)
    }
}

impl Experiment {
    /// Checks and compiles `scene`.
    pub fn new(scene: Scene) -> Result<Self, Invalid> {
        Self::build(scene, None)
    }

    /// Checks and compiles an edited `scene`, sharing whatever the edit left alone.
    pub fn edited(&self, scene: Scene) -> Result<Self, Invalid> {
        let same_world =
            scene.world == self.scene.world && (scene.seed == self.scene.seed || !scene.world.depends_on_seed());
        Self::build(scene, same_world.then_some(self))
    }

    fn build(scene: Scene, same_world: Option<&Self>) -> Result<Self, Invalid> {
        scene.check()?;
        let world =
            same_world.map_or_else(|| scene.world.compile_under(scene.seed), |earlier| Ok(earlier.world.clone()))?;
        let mut agents: Vec<Agent> = Vec::new();
        let (mut nodes, drawn_from) = (0, scene.world.depends_on_seed().then(|| Arc::new(scene.clone())));
        for spec in &scene.agents {
            let earlier = same_world.into_iter().flat_map(|earlier| earlier.scene.agents.iter().zip(&earlier.agents));
            let agent = build_agent(&scene, &world, spec, scene.agents.iter().zip(&agents).chain(earlier));
            let mut agent = agent.map_err(|fault| fault.within_text(&spec.name).within("agents"))?;
            agent.drawn = drawn_from.clone().map(|scene| Drawn { seed: scene.seed, scene, index: agents.len() });
            if let Some(counted) = &scene.counted_action {
                agent.counter = counted.counter(&agent.process).map_err(|fault| fault.within("counted_action"))?;
            }
            if !agents.iter().any(|other| Arc::ptr_eq(&other.process, &agent.process)) {
                nodes += agent.process.finite().map_or(0, |observed| observed.nodes.states());
            }
            Invalid::unless(nodes <= MAX_NODES, "agents", || {
                format!(
                    "what these agents observe comes to more than {MAX_NODES} states in all, which is the limit: split the study"
                )
            })?;
            agents.push(agent);
        }
        if let Some(state) = scene.counted_action.as_ref().and_then(|counted| counted.state.as_ref()) {
            let states =
                world.model().into_iter().flat_map(|model| (0..model.states() as u32).map(|it| model.label(it)));
            // An edit of what the agents observe may leave none with a row for the state. That is no fault.
            if agents.iter().all(|agent| agent.counter.is_none()) && states.clone().all(|label| label != *state) {
                let states = Vec::from_iter(states);
                let cause = unknown_name("state", state, states.iter().map(String::as_str));
                return Err(Invalid::new(cause).within("counted_action"));
            }
        }
        Ok(Self { scene, world, agents })
    }
}

/// Builds the agent of `spec`, sharing the process of any `known` agent that observes the same.
fn build_agent<'a>(
    scene: &Scene,
    world: &CompiledWorld,
    spec: &AgentSpec,
    mut known: impl Iterator<Item = (&'a AgentSpec, &'a Agent)> + Clone,
) -> Result<Agent, Invalid> {
    let settings = scene.training.with(&spec.training);
    settings.check()?;
    let observer = Observer::new(&world.description, spec.observe.as_deref(), spec.frames)?;
    let exact = match known.clone().find(|(_, agent)| agent.settings.gamma == settings.gamma) {
        Some((_, peer)) => peer.exact.clone(),
        None => world.model().and_then(|model| Exact::new(model, settings.gamma)).map(Arc::new),
    };
    let process = match known
        .find(|(other, agent)| other.resolution == spec.resolution && *agent.process.observer() == observer)
    {
        Some((_, twin)) => twin.process.clone(),
        None => Arc::new(Process::new(world, observer, spec.resolution)?),
    };
    Ok(Agent { name: spec.name.as_str().into(), process, settings, exact, counter: None, drawn: None })
}
