//! The training loop together with whichever learner the settings name.

use std::{
    fmt::Debug,
    ops::{Deref, DerefMut},
    sync::Arc,
};

use super::{
    Algorithm, Behaviour, Decision, Learner, LearnerState, Process, Progress, QTable, Queued, Settings, Step, Tiling,
    algorithms::{
        ActorCritic, DoubleQ, DynaQ, ExpectedSarsa, Linear, MonteCarlo, NStep, PrioritisedSweeping, QLearning,
        Reinforce, Sarsa, Td, WithTraces,
    },
    sensor::Sensed,
    training::Training,
    update::Rates,
};
use crate::{
    mdp::{Noiseless, Outcome, Situation},
    plan::{ActionDistribution, Policy},
    worlds::with_rule,
};

/// One agent's training under one seed. The table is passed in, because the window keeps it in a resource.
#[derive(Debug)]
pub struct Trainer {
    pub(super) training: Training,
    learner: Method,
}

/// A learner, by what the rows of its table are.
#[derive(Debug)]
enum Method {
    /// Observations.
    Tabular(Box<dyn AnyLearner>),
    /// Tiles.
    Linear(Box<Linear>),
}

impl Deref for Method {
    type Target = dyn Learner;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Tabular(learner) => &**learner,
            Self::Linear(learner) => &**learner,
        }
    }
}

impl DerefMut for Method {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Tabular(learner) => &mut **learner,
            Self::Linear(learner) => &mut **learner,
        }
    }
}

/// The learner of `algorithm`, going on from a saved `state`. An empty state begins afresh.
fn learner(algorithm: Algorithm, state: LearnerState) -> Box<dyn AnyLearner> {
    match algorithm {
        Algorithm::QLearning => Box::new(QLearning),
        Algorithm::Sarsa => Box::new(Sarsa::resume(&state)),
        Algorithm::ExpectedSarsa => Box::new(ExpectedSarsa),
        Algorithm::DoubleQ => Box::new(DoubleQ::resume(state)),
        Algorithm::SarsaLambda => Box::new(WithTraces::resume(Sarsa::resume(&state), state)),
        Algorithm::MonteCarlo => Box::new(MonteCarlo::resume(ExpectedSarsa, state)),
        Algorithm::DynaQ => Box::new(DynaQ::resume(state)),
        Algorithm::NStepSarsa => Box::new(NStep::resume(Sarsa::resume(&state), state)),
        Algorithm::Td => Box::new(Td::resume(&state)),
        Algorithm::NStepTd => Box::new(NStep::resume(Td::resume(&state), state)),
        Algorithm::TdLambda => Box::new(WithTraces::resume(Td::resume(&state), state)),
        Algorithm::Reinforce => Box::new(Reinforce::resume(state)),
        Algorithm::ActorCritic => Box::new(ActorCritic::resume(state)),
        Algorithm::McPrediction => Box::new(MonteCarlo::resume(Td::resume(&state), state)),
        Algorithm::PrioritisedSweeping => Box::new(PrioritisedSweeping::resume(state)),
    }
}

impl Trainer {
    /// A trainer at the start of its first episode.
    pub fn new(process: &Process, settings: Settings, seed: u64) -> Self {
        Self::resume(process, settings, Progress::new(&**process, seed), LearnerState::default())
    }

    /// A trainer that goes on from `progress`, with the learner's saved `state`.
    pub fn resume(process: &Process, settings: Settings, progress: Progress, state: LearnerState) -> Self {
        Self::over(process.tiled().map(|tiled| tiled.tiling.clone()), settings, progress, state)
    }

    fn over(tiling: Option<Arc<Tiling>>, settings: Settings, progress: Progress, state: LearnerState) -> Self {
        let learner = match tiling {
            Some(tiling) => Method::Linear(Box::new(Linear::resume(tiling, settings.algorithm, state))),
            None => Method::Tabular(learner(settings.algorithm, state)),
        };
        Self { training: Training::new(settings, progress), learner }
    }

    /// A trainer that goes on from here under other `settings`.
    #[must_use]
    pub fn with_settings(&self, settings: Settings) -> Self {
        Self::over(self.tiling(), settings, self.progress().clone(), self.learner_state())
    }

    /// A trainer that goes on from here and, if it predicts, follows `policy`, which is by observation.
    #[must_use]
    pub fn following(&self, policy: Arc<Policy>) -> Self {
        let state = LearnerState { policy: Some(policy), ..self.learner_state() };
        Self::over(self.tiling(), self.training.settings, self.progress().clone(), state)
    }

    fn tiling(&self) -> Option<Arc<Tiling>> {
        if let Method::Linear(learner) = &self.learner { Some(learner.tiling.clone()) } else { None }
    }

    /// How far training has come.
    pub fn progress(&self) -> &Progress {
        &self.training.progress
    }

    /// What the learner keeps beside the table.
    pub fn learner_state(&self) -> LearnerState {
        self.learner.save()
    }

    /// α and γ in this episode.
    pub fn rates(&self) -> Rates {
        self.training.rates
    }

    /// How actions are picked in this episode.
    pub fn behaviour(&self) -> Behaviour {
        self.training.behaviour
    }

    /// The policy that has been learned, by observation.
    pub fn policy<'a>(&'a self, process: &'a Process, table: &'a QTable) -> impl Fn(u32) -> ActionDistribution {
        let tie_order = &process.description().tie_order;
        move |observation| self.learner.policy(table, observation, tie_order)
    }

    /// See [`Learner::queue`].
    pub fn queue(&self, table: &QTable, most: usize) -> (Vec<Queued>, usize) {
        self.learner.queue(table, &self.training.settings, most)
    }

    /// See [`Learner::work_per_step`].
    pub fn work_per_step(&self) -> u64 {
        self.learner.work_per_step(&self.training.settings)
    }

    /// Trains until so many `episodes` are finished, or for `steps` steps if that comes first.
    pub fn train(&mut self, process: &Process, table: &mut QTable, episodes: u64, steps: u64) {
        let training = &mut self.training;
        match &mut self.learner {
            Method::Tabular(learner) => {
                learner.train(training, process, table, episodes, steps);
                learner.pause(table);
            }
            Method::Linear(learner) => {
                let tiled = process.tiled().expect("the trainer is from another process");
                with_rule!(&tiled.world, rule => training.run::<false>(&mut **learner, &Sensed(tiled, rule), table, episodes, steps));
            }
        }
    }

    /// Takes one step, and tells all about it.
    pub fn step(&mut self, process: &Process, table: &mut QTable) -> Step {
        let decision = self.decide(table);
        let from = self.progress().episode.situation;
        self.learn(process, table, from, decision, process.step(from, decision.choice.action, decision.draw.chance()))
    }

    /// The first half of a step, for when the world's answer comes from an environment system.
    pub fn decide(&mut self, table: &QTable) -> Decision {
        self.training.decide(&mut *self.learner, table)
    }

    /// The second half of a step: learns that the `decision`, taken in `from`, had this `outcome`.
    pub fn learn(
        &mut self,
        process: &Process,
        table: &mut QTable,
        from: Situation,
        decision: Decision,
        outcome: Outcome<Situation>,
    ) -> Step {
        self.training.progress.episode.situation = from;
        self.training.average(&*self.learner, table, decision);
        let step = self.training.learn(&mut *self.learner, &**process, table, decision, outcome);
        self.learner.pause(table);
        step
    }
}

impl Clone for Trainer {
    fn clone(&self) -> Self {
        self.with_settings(self.training.settings)
    }
}

/// A learner of any type, with a copy of the loop that is compiled for that type, so that no step makes a dynamic call.
trait AnyLearner: Learner + Debug + Send + Sync {
    fn train(&mut self, training: &mut Training, process: &Process, table: &mut QTable, episodes: u64, steps: u64);
}

impl<L: Learner + Debug + Send + Sync> AnyLearner for L {
    fn train(&mut self, training: &mut Training, process: &Process, table: &mut QTable, episodes: u64, steps: u64) {
        match process {
            Process::Finite(observed) if !observed.world.has_noisy_rewards() && !training.settings.averages() => {
                training.run::<false>(self, &Noiseless(observed), table, episodes, steps);
            }
            Process::Finite(observed) => training.run::<true>(self, observed, table, episodes, steps),
            Process::Discretised(grid) => {
                with_rule!(&grid.world, rule => training.run::<true>(self, &Sensed(grid, rule), table, episodes, steps));
            }
            Process::Tiled(_) => panic!("the trainer is from another process"),
        }
    }
}
