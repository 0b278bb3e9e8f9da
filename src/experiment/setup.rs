//! A scene that has been checked and compiled.

use std::sync::Arc;

use bevy::prelude::Component;

use super::{AgentSpec, Counter, Exact, MemorySpec, NamedStates, Prediction, Scene};
use crate::{
    learn::{MAX_STEPS, Process, QTable, Settings, Tiled, lanes},
    markov,
    mdp::{Invalid, Observer, unknown_name},
    plan::Policy,
    worlds::CompiledWorld,
};

/// The most states that the different observations of one scene may come to, which bounds its time and memory.
const MAX_NODES: usize = 2_000_000;

/// No action starts less likely than this, or a policy gradient would never learn of it.
const LEAST_PROBABILITY: f64 = 1e-3;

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
    /// The optimal values, where they can be solved quickly and it looks for them.
    pub exact: Option<Arc<Exact>>,
    /// Where its table counts the scene's counted action.
    pub counter: Option<Counter>,
    /// The policy that it follows and that policy's values, if it predicts in a finite world.
    pub prediction: Option<Arc<Prediction>>,
    /// The policy that it starts from, by observation, if it learns a policy and the scene gives one.
    pub first_policy: Option<Arc<Policy>>,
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
    /// Its table before any learning.
    pub fn table(&self) -> QTable {
        let mut table = self.process.table(self.settings.initial_q);
        self.prediction.iter().for_each(|prediction| prediction.mark_policy(&mut table));
        if let Some(policy) = &self.first_policy {
            for row in 0..table.rows() as u32 {
                for action in table.legal(row).iter() {
                    table.set(row, action, libm::log(policy.row(row)[action].max(LEAST_PROBABILITY)));
                }
            }
        }
        table
    }

    /// The policy that it follows, by observation, if it predicts and that policy is not uniform.
    pub fn followed(&self) -> Option<&Arc<Policy>> {
        self.prediction.as_ref()?.followed.as_ref()
    }

    /// Whether some value of its `table` has grown far beyond any return that an episode could have.
    pub fn has_diverged(&self, table: &QTable) -> bool {
        let longest_return = self.process.largest_reward() * f64::from(MAX_STEPS);
        let bound = 10.0 * longest_return.max(self.settings.initial_q.abs());
        table.all_entries().iter().any(|entry| entry.is_legal() && entry.value.abs() > bound)
    }

    /// This agent, in the world that `seed` draws. In most worlds that is the same for every seed.
    #[must_use]
    pub fn under(&self, seed: u64) -> Self {
        let Some(Drawn { scene, index, .. }) = self.drawn.as_ref().filter(|drawn| drawn.seed != seed) else {
            return self.clone();
        };
        let world = scene.world.compile_under(seed);
        let built = world.and_then(|world| {
            let agent = build_agent(scene, &world, &scene.agents[*index], std::iter::empty())?;
            with_scene_policy(agent, scene, &world, std::iter::empty())
        });
        let Self { process, exact, prediction, .. } =
            built.expect("a scene that is valid under one seed is valid under all");
        Self {
            process,
            exact,
            prediction,
            drawn: Some(Drawn { seed, scene: scene.clone(), index: *index }),
            ..self.clone()
        }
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

    /// Whether every agent evaluates a given policy, so that none has a score to improve.
    pub fn only_predicts(&self) -> bool {
        self.agents.iter().all(|agent| agent.prediction.is_some())
    }

    /// Checks and compiles an edited `scene`, sharing whatever the edit left alone.
    pub fn edited(&self, scene: Scene) -> Result<Self, Invalid> {
        Self::build(scene, Some(self))
    }

    fn build(mut scene: Scene, before: Option<&Self>) -> Result<Self, Invalid> {
        scene.check()?;
        let same_world = before.filter(|before| {
            before.scene.world == scene.world && (before.scene.seed == scene.seed || !scene.world.depends_on_seed())
        });
        let world =
            same_world.map_or_else(|| scene.world.compile_under(scene.seed), |earlier| Ok(earlier.world.clone()))?;
        let has_new_policy = before.is_none_or(|before| before.scene.policy != scene.policy);
        if !scene.policy.is_empty() && (0..scene.agents.len()).any(|index| !scene.settings(index).algorithm.explores())
        {
            let states = NamedStates::listed(&world)?
                .ok_or_else(|| Invalid::new("a continuous world has no states to name, so it can have no `policy`"));
            let fit = states.and_then(|states| states.drop_strays(&mut scene.policy));
            // A wall may be painted on a state that the policy names. A name that was never right is a mistake.
            fit.or_else(
                |fault| if same_world.is_none() && !has_new_policy { Ok(()) } else { Err(fault.within("policy")) },
            )?;
        }
        let mut agents: Vec<Agent> = Vec::new();
        let (mut nodes, drawn_from) = (0, scene.world.depends_on_seed().then(|| Arc::new(scene.clone())));
        for spec in &scene.agents {
            let earlier = same_world.into_iter().flat_map(|earlier| earlier.scene.agents.iter().zip(&earlier.agents));
            let agent = build_agent(&scene, &world, spec, scene.agents.iter().zip(&agents).chain(earlier));
            let peers =
                agents.iter().chain(same_world.filter(|_| !has_new_policy).into_iter().flat_map(|it| &it.agents));
            let agent = agent.and_then(|agent| with_scene_policy(agent, &scene, &world, peers));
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
                let cause = unknown_name("unknown state `{name}`", state, states.iter().map(String::as_str));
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
    let observer = with_memory(world, observer, spec, known.clone())?;
    let exact = match known.clone().find(|(_, agent)| agent.settings.gamma == settings.gamma && agent.exact.is_some()) {
        _ if settings.algorithm.predicts() => None,
        Some((_, peer)) => peer.exact.clone(),
        None => world.model().and_then(|model| Exact::new(model, settings.gamma)).map(Arc::new),
    };
    let process =
        match known.find(|(other, agent)| other.cuts() == spec.cuts() && *agent.process.observer() == observer) {
            Some((_, twin)) => twin.process.clone(),
            None => Arc::new(build_process(world, observer, spec)?),
        };
    if process.tiled().is_some() {
        Tiled::check(&settings)?;
    }
    Ok(Agent {
        name: spec.name.as_str().into(),
        process,
        settings,
        exact,
        counter: None,
        prediction: None,
        first_policy: None,
        drawn: None,
    })
}

/// Gives `agent` the scene's policy: to start from if it learns a policy, or to follow if it predicts. A prediction is
/// shared with any of its `peers` that has the same observation, γ and limit.
fn with_scene_policy<'a>(
    agent: Agent,
    scene: &Scene,
    world: &CompiledWorld,
    peers: impl Iterator<Item = &'a Agent>,
) -> Result<Agent, Invalid> {
    if let Some(observed) = agent.process.finite().filter(|_| agent.settings.algorithm.is_gradient())
        && !scene.policy.is_empty()
    {
        let first_policy = Prediction::new(world, observed, &scene.policy, agent.settings.gamma)?.followed;
        return Ok(Agent { first_policy, ..agent });
    }
    let Some(observed) = agent.process.finite().filter(|_| agent.settings.algorithm.predicts()) else {
        return Ok(agent);
    };
    let task = |it: &Agent| (Arc::as_ptr(&it.process), it.settings.gamma, it.settings.limit());
    let prediction = match peers.filter(|peer| task(peer) == task(&agent)).find_map(|peer| peer.prediction.clone()) {
        Some(shared) => shared,
        None => Arc::new(Prediction::new(world, observed, &scene.policy, agent.settings.gamma)?),
    };
    Ok(Agent { prediction: Some(prediction), ..agent })
}

/// `observer` with the memory of `spec`. The search for one is not repeated if a `known` agent has made it.
fn with_memory<'a>(
    world: &CompiledWorld,
    observer: Observer,
    spec: &AgentSpec,
    mut known: impl Iterator<Item = (&'a AgentSpec, &'a Agent)>,
) -> Result<Observer, Invalid> {
    let Some(memory) = &spec.memory else { return Ok(observer) };
    let fault = |cause: &str| Invalid::new(cause).within("memory");
    let model = world.model().ok_or_else(|| fault("only a finite world can have a memory: here, stack frames"))?;
    if let MemorySpec::Rules(memory) = memory {
        memory.check().map_err(|fault| fault.within("memory"))?;
        return Ok(observer.with_memory(memory.clone()));
    }
    let twin = known
        .find(|(other, agent)| other.memory == spec.memory && agent.process.observer().features == observer.features);
    if let Some((_, twin)) = twin {
        return Ok(Observer { memory: twin.process.observer().memory.clone(), ..observer });
    }
    match markov::memory::smallest(model.clone(), &observer).finish() {
        markov::memory::Smallest::Found(memory) => Ok(observer.with_memory(memory)),
        none => Err(fault(&format!(
            "`{}` cannot be given an exact memory. {} `markov-lab memory SCENE --states K` finds the best with K states",
            spec.name,
            none.explanation()
        ))),
    }
}

/// `world` as `observer` sees it, through the grid or the tilings that `spec` asks for.
fn build_process(world: &CompiledWorld, observer: Observer, spec: &AgentSpec) -> Result<Process, Invalid> {
    if spec.tilings.is_none() && spec.tiles.is_none() {
        return Process::new(world, observer, spec.resolution);
    }
    Invalid::unless(spec.resolution.is_none(), "resolution", || {
        "resolution is for a plain grid, and this agent has tiles: give only one of the two".to_owned()
    })?;
    Tiled::new(world, observer, spec.tilings, spec.tiles).map(Process::Tiled)
}
