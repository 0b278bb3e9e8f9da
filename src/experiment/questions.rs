//! The long searches about a scene or a log, as [`Question`]s, so that a page can put them to a web worker.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Agent, Estimate, Experiment, Finished, Job, Keep, Optima, RunId, Runner};
use crate::{
    learn::replay::Log,
    markov::{self, Best, Controllers, LogReport, MemoryReport, Objective, Report, WhichMemory, memory::Smallest},
    mdp::{ActionSet, Memory, Observed, Observer},
    plan::{
        Effort, SearchSettings,
        belief::{self, BeliefOptimum},
    },
    task::{Question, Task},
};

/// One agent of a scene.
#[derive(Serialize, Deserialize)]
pub struct SceneAgent {
    /// The scene.
    pub experiment: Experiment,
    /// The agent's place in it.
    pub index: usize,
}

impl SceneAgent {
    /// The agent at `index` in `experiment`.
    pub fn new(experiment: &Experiment, index: usize) -> Self {
        Self { experiment: experiment.clone(), index }
    }

    /// The agent itself.
    pub fn agent(&self) -> &Agent {
        &self.experiment.agents[self.index]
    }
}

/// The exact Markov check of an agent, whose world must be finite.
#[derive(Serialize, Deserialize)]
pub struct CheckModel(pub SceneAgent);

impl Question for CheckModel {
    type Answer = Arc<Report>;

    fn task(self) -> Task<Self::Answer> {
        markov::check(self.0.agent().process.finite().expect("only a finite world has a model")).map(Arc::new)
    }
}

/// The smallest memory for what an agent observes of a finite world.
#[derive(Serialize, Deserialize)]
pub struct FindMemory(pub SceneAgent);

/// The answer to [`FindMemory`].
#[derive(Serialize, Deserialize)]
pub struct FoundMemory {
    /// The memory, or why there is none.
    pub smallest: Smallest,
    /// The work that the search took.
    pub work: u64,
}

impl Question for FindMemory {
    type Answer = FoundMemory;

    fn task(self) -> Task<Self::Answer> {
        let observed = self.0.agent().process.finite().expect("only a finite world has a model");
        let search = markov::memory::smallest(observed.world.clone(), &observed.observer);
        Task::new(|meter| async move { FoundMemory { smallest: meter.run(search).await, work: meter.spent() } })
    }
}

/// The best controllers with up to so many memory states, for the features that an agent observes of a finite world.
#[derive(Serialize, Deserialize)]
pub struct BestControllers(pub SceneAgent, pub u32);

impl Question for BestControllers {
    type Answer = Option<Controllers>;

    fn task(self) -> Task<Self::Answer> {
        let (agent, states) = (self.0.agent().clone(), self.1);
        Task::new(move |meter| async move {
            let own = agent.process.finite()?;
            let plain = Arc::new(Observed::new(own.world.clone(), own.observer.plain()).ok()?);
            let search = markov::best_controllers(plain, agent.settings.gamma, agent.settings.max_steps, states);
            Some(meter.run(search).await)
        })
    }
}

/// The Markov check of an agent, on a log of random actions.
#[derive(Serialize, Deserialize)]
pub struct CheckRecording(pub SceneAgent);

impl Question for CheckRecording {
    type Answer = LogReport;

    fn task(self) -> Task<Self::Answer> {
        let (Experiment { scene, world, .. }, agent) = (&self.0.experiment, self.0.agent());
        markov::check_recorded(agent.process.clone(), &world.description.actions, agent.settings, scene.seed)
    }
}

/// The Markov check of a log.
#[derive(Serialize, Deserialize)]
pub struct CheckLog {
    /// The log.
    pub log: Arc<Log>,
    /// The features to observe, if not all.
    pub observed: Option<Vec<String>>,
    /// How many of the latest states are taken together.
    pub frames: usize,
    /// A memory to add to the state.
    pub memory: Option<Memory>,
}

impl Question for CheckLog {
    type Answer = Arc<LogReport>;

    fn task(self) -> Task<Self::Answer> {
        let Self { log, observed, frames, memory } = self;
        Task::new(move |meter| async move {
            let narrowed = observed.and_then(|names| markov::observe_log(&log, &names).ok());
            let mut log = narrowed.map_or(log, Arc::new);
            // This fails only for rows in no order, which the check reports too.
            let _unordered = memory.map(|memory| Arc::make_mut(&mut log).remember(&memory));
            Arc::new(meter.run(markov::check_log(log, frames)).await)
        })
    }
}

/// A memory for a log, and what it gains.
#[derive(Serialize, Deserialize)]
pub struct FindLogMemory {
    /// The log.
    pub log: Arc<Log>,
    /// Whether to search for one, or to judge one.
    pub which: WhichMemory,
}

impl Question for FindLogMemory {
    type Answer = Result<MemoryReport, String>;

    fn task(self) -> Task<Self::Answer> {
        markov::report_memory(self.log, self.which)
    }
}

/// The best policy on what an agent observes: among the stochastic ones, if that is what the agent learns.
#[derive(Serialize, Deserialize)]
pub struct BestPolicy(pub SceneAgent, pub Objective);

impl Question for BestPolicy {
    type Answer = Option<Best>;

    fn task(self) -> Task<Self::Answer> {
        let agent = self.0.agent();
        let (process, settings, objective) = (agent.process.clone(), agent.settings, self.1);
        Task::new(move |meter| async move {
            let best = meter.run(markov::best_policy(process.clone(), settings.limit(), objective)).await?;
            if !settings.algorithm.is_gradient() {
                return Some(best);
            }
            Some(meter.run(markov::best_stochastic(process, settings.limit(), best)).await)
        })
    }
}

/// The best possible scores of a scene's agents.
#[derive(Serialize, Deserialize)]
pub struct BestScores(pub Experiment);

impl Question for BestScores {
    type Answer = Optima;

    fn task(self) -> Task<Self::Answer> {
        Optima::find(&self.0.agents)
    }
}

/// How many simulations tree search needs in a finite world.
#[derive(Serialize, Deserialize)]
pub struct SearchEffort {
    /// The scene.
    pub experiment: Experiment,
    /// The state to search from.
    pub state: u32,
    /// The best moves there.
    pub best: Vec<usize>,
    /// How to search.
    pub settings: SearchSettings,
    /// The simulations in each search.
    pub budget: u32,
    /// A value for each state, in place of random playouts.
    pub leaves: Option<Vec<f64>>,
}

impl Question for SearchEffort {
    type Answer = Effort;

    fn task(self) -> Task<Self::Answer> {
        let model = self.experiment.world.model().expect("only a finite world is searched").clone();
        Effort::measure(model, self.state, ActionSet::from_iter(self.best), self.settings, self.budget, self.leaves)
    }
}

/// The optimum under beliefs, for an agent that sees all that a finite world does not hide.
#[derive(Serialize, Deserialize)]
pub struct SolveBeliefs {
    /// The scene.
    pub experiment: Experiment,
    /// The discount.
    pub gamma: f64,
    /// The work allowed.
    pub work: u64,
}

impl Question for SolveBeliefs {
    type Answer = Option<BeliefOptimum>;

    fn task(self) -> Task<Self::Answer> {
        Task::new(|meter| async move {
            let model = self.experiment.world.model()?;
            let observed = Observed::new(model.clone(), Observer::new(&model.description, None, 1).ok()?).ok()?;
            meter.run(belief::solve(Arc::new(observed), self.gamma, self.work)).await.ok()
        })
    }
}

/// Each agent's success rate after its whole budget, as a mean over seeds.
#[derive(Serialize, Deserialize)]
pub struct MeanSuccess {
    /// The scene.
    pub experiment: Experiment,
    /// How many seeds, from the scene's own upwards.
    pub seeds: u64,
}

impl Question for MeanSuccess {
    type Answer = Vec<f64>;

    fn task(self) -> Task<Self::Answer> {
        let (agents, first) = (&self.experiment.agents, self.experiment.scene.seed);
        let seeds = (0..self.seeds).map(|offset| first.wrapping_add(offset));
        let jobs = Job::split(agents, &RunId::all(agents.len(), seeds), 1);
        let runner = Runner::new(agents, jobs, Keep::Results);
        runner.worker().map(move |()| {
            let finished = runner.take_finished();
            let success = |run: &Finished| Objective::Success.of(&run.result.score);
            let by_agent = finished.chunk_by(|a, b| a.id.agent == b.id.agent);
            by_agent.filter_map(|runs| Estimate::of(runs.iter().map(success))).map(|it| it.mean).collect()
        })
    }
}
