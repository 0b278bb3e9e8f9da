//! A scene that has been checked and compiled.

use std::sync::Arc;

use bevy::prelude::Component;

use super::{AgentSpec, Exact, Scene};
use crate::{
    learn::{Process, Settings, lanes},
    mdp::{Invalid, Observer},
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
}

impl Agent {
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
        let same_world = scene.world == self.scene.world;
        Self::build(scene, same_world.then_some(self))
    }

    fn build(scene: Scene, same_world: Option<&Self>) -> Result<Self, Invalid> {
        scene.check()?;
        let world = same_world.map_or_else(|| scene.world.compile(), |earlier| Ok(earlier.world.clone()))?;
        let mut agents: Vec<Agent> = Vec::new();
        let mut nodes = 0;
        for spec in &scene.agents {
            let earlier = same_world.into_iter().flat_map(|earlier| earlier.scene.agents.iter().zip(&earlier.agents));
            let agent = build_agent(&scene, &world, spec, scene.agents.iter().zip(&agents).chain(earlier));
            let agent = agent.map_err(|fault| fault.within_text(&spec.name).within("agents"))?;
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
    Ok(Agent { name: spec.name.as_str().into(), process, settings, exact })
}
