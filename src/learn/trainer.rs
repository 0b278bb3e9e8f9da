//! The training loop: decide, let the world answer, learn. Every algorithm, world and speed goes through here.

use std::{mem, slice};

use super::{
    Algorithm, Behaviour, Choice, Experience, Exploration, Memory, Process, Progress, QTable, Settings, Update,
    update::{self, Rates},
};
use crate::mdp::{Draw, Environment, Outcome, Situation};

/// One agent's training under one seed. The table is passed in, because the window keeps it in a resource.
#[derive(Clone, Debug)]
pub struct Trainer {
    settings: Settings,
    progress: Progress,
    memory: Memory,
    /// The schedules' values in this episode.
    rates: Rates,
    randomness: f64,
}

/// An action that is about to be taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decision {
    /// The action, and why.
    pub choice: Choice,
    /// The step's draw, whose chance decides the outcome.
    pub draw: Draw,
}

/// All that happened in one step of training.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// Where the agent was.
    pub from: Situation,
    /// What it decided.
    pub decision: Decision,
    /// What the world answered.
    pub outcome: Outcome<Situation>,
    /// What it learned. Monte Carlo learns nothing until the episode is over.
    pub update: Option<Update>,
    /// The α and γ that it learned with.
    pub rates: Rates,
    /// Whether the episode ended or was cut short.
    pub over: bool,
}

pub(super) type Method = (Algorithm, Exploration);

impl Trainer {
    /// A trainer at the start of its first episode.
    pub fn new(process: &Process, settings: Settings, seed: u64) -> Self {
        Self::resume(settings, Progress::new(process, seed), Memory::default())
    }

    /// A trainer that goes on from `progress`.
    pub fn resume(settings: Settings, progress: Progress, memory: Memory) -> Self {
        let mut trainer =
            Self { settings, progress, memory, rates: Rates { alpha: 0.0, gamma: settings.gamma }, randomness: 0.0 };
        trainer.follow_schedules(settings.exploration);
        trainer
    }

    /// How far training has come.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// What the algorithm keeps beside the table.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// α and γ in this episode.
    pub fn rates(&self) -> Rates {
        self.rates
    }

    /// How actions are picked in this episode.
    pub fn behaviour(&self) -> Behaviour {
        self.behaviour_under(self.settings.exploration)
    }

    /// Trains until so many `episodes` are finished, or for `steps` steps if that comes first.
    pub fn train(&mut self, process: &Process, table: &mut QTable, episodes: u64, steps: u64) {
        match process {
            Process::Finite(observed) => self.train_in(observed, table, episodes, steps),
            Process::Car(cells) => self.train_in(cells, table, episodes, steps),
        }
    }

    /// Takes one step, and tells all about it.
    pub fn step(&mut self, process: &Process, table: &mut QTable) -> Step {
        let decision = self.decide(table);
        let from = self.progress.episode.situation;
        self.learn(process, table, from, decision, process.step(from, decision.choice.action, decision.draw.chance()))
    }

    /// The first half of a step, for when the world's answer comes from an environment system.
    pub fn decide(&mut self, table: &QTable) -> Decision {
        self.decide_by(self.method(), table)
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
        self.progress.episode.situation = from;
        self.learn_by(self.method(), process, table, decision, outcome)
    }

    pub(super) fn method(&self) -> Method {
        (self.settings.algorithm, self.settings.exploration)
    }

    /// Each arm is the same loop, compiled for a method that is known in advance and so costs nothing to look up.
    fn train_in(&mut self, world: &impl Environment, table: &mut QTable, episodes: u64, steps: u64) {
        use {Algorithm::*, Exploration::*};
        match self.method() {
            (QLearning, EpsilonGreedy) => self.train_by(|| (QLearning, EpsilonGreedy), world, table, episodes, steps),
            (Sarsa, EpsilonGreedy) => self.train_by(|| (Sarsa, EpsilonGreedy), world, table, episodes, steps),
            (ExpectedSarsa, EpsilonGreedy) => {
                self.train_by(|| (ExpectedSarsa, EpsilonGreedy), world, table, episodes, steps)
            }
            (DoubleQ, EpsilonGreedy) => self.train_by(|| (DoubleQ, EpsilonGreedy), world, table, episodes, steps),
            method => self.train_by(|| method, world, table, episodes, steps),
        }
    }

    #[inline(never)]
    fn train_by(
        &mut self,
        method: impl Fn() -> Method,
        world: &impl Environment,
        table: &mut QTable,
        episodes: u64,
        steps: u64,
    ) {
        Self::train_lanes(method(), world, slice::from_mut(self), slice::from_mut(table), [episodes], steps);
    }

    /// Trains one or more `trainers` side by side, each in a lane with its table, until one has finished its `episodes`.
    #[inline(always)]
    pub(super) fn train_lanes<const MOST_LANES: usize>(
        method: Method,
        world: &impl Environment,
        trainers: &mut [Self],
        tables: &mut [QTable],
        episodes: [u64; MOST_LANES],
        steps: u64,
    ) {
        let lanes = trainers.len().clamp(1, MOST_LANES);
        let (trainers, tables) = (&mut trainers[..lanes], &mut tables[..lanes]);
        let mut done = (0..lanes).any(|lane| trainers[lane].progress.episodes >= episodes[lane]);
        let mut moves = [(Decision::default(), Outcome::default()); MOST_LANES];
        for _ in 0..steps {
            if done {
                break;
            }
            for lane in 0..lanes {
                let trainer = &mut trainers[lane];
                let decision @ Decision { choice, draw } = trainer.decide_by(method, &tables[lane]);
                let outcome = world.step(trainer.progress.episode.situation, choice.action, draw.chance());
                moves[lane] = (decision, outcome);
            }
            for lane in 0..lanes {
                // Said at every step, so that the compiler knows it.
                tables[lane].always_rank = MOST_LANES > 1;
                let (trainer, (decision, outcome)) = (&mut trainers[lane], moves[lane]);
                if trainer.learn_by(method, world, &mut tables[lane], decision, outcome).over {
                    done |= trainer.progress.episodes >= episodes[lane];
                }
            }
        }
        tables.iter_mut().for_each(|table| table.always_rank = false);
    }

    /// This trainer, moved out without a copy of its memory. Put it back before using `self`.
    pub(super) fn lend(&mut self) -> Self {
        Self { progress: self.progress.clone(), memory: mem::take(&mut self.memory), ..*self }
    }

    #[inline(always)]
    fn decide_by(&mut self, (algorithm, exploration): Method, table: &QTable) -> Decision {
        let (draw, episode) = (self.progress.draws.draw(), self.progress.episode);
        let choice = match (algorithm, episode.committed) {
            (Algorithm::Sarsa | Algorithm::SarsaLambda, Some(committed)) => committed,
            _ => self.behaviour_under(exploration).choose(table, episode.situation.observation, draw),
        };
        Decision { choice, draw }
    }

    #[inline(always)]
    fn learn_by(
        &mut self,
        method: Method,
        world: &impl Environment,
        table: &mut QTable,
        decision: Decision,
        outcome: Outcome<Situation>,
    ) -> Step {
        let from = self.progress.episode.situation;
        let over = self.progress.episode.follow(&outcome, self.settings.limit());
        let next = (!outcome.ended).then_some(outcome.next.observation);
        let step = Experience { row: from.observation, action: decision.choice.action, reward: outcome.reward, next };
        table.visit(step.row, step.action, 1);
        let (rates, update) = (self.rates, self.update(method, table, step, decision.draw, over));
        if over {
            self.next_episode(method, world);
        }
        Step { from, decision, outcome, update, rates, over }
    }

    #[inline(always)]
    fn update(
        &mut self,
        (algorithm, exploration): Method,
        q: &mut QTable,
        step: Experience,
        draw: Draw,
        over: bool,
    ) -> Option<Update> {
        let (rates, behaviour) = (self.rates, self.behaviour_under(exploration));
        let Self { settings, progress, memory, .. } = self;
        Some(match algorithm {
            Algorithm::QLearning => update::q_learning(q, step, rates),
            Algorithm::Sarsa => update::sarsa(q, step, progress.commit(q, step, behaviour), rates),
            Algorithm::ExpectedSarsa => update::expected_sarsa(q, step, behaviour, rates),
            Algorithm::DoubleQ => memory.estimates.learn(q, step, draw, rates),
            Algorithm::SarsaLambda => {
                memory.traces.learn(q, step, progress.commit(q, step, behaviour), settings.lambda, rates)
            }
            Algorithm::MonteCarlo => memory.trajectory.learn(q, step, over, behaviour, rates)?,
            Algorithm::DynaQ => memory.model.learn(q, step, settings.planning_steps, &mut progress.planning, rates),
        })
    }

    #[inline(always)]
    fn next_episode(&mut self, (algorithm, exploration): Method, world: &impl Environment) {
        self.progress.next_episode(world);
        if algorithm == Algorithm::SarsaLambda {
            self.memory.traces.clear();
        }
        self.follow_schedules(exploration);
    }

    #[inline(always)]
    fn follow_schedules(&mut self, exploration: Exploration) {
        self.rates.alpha = self.settings.alpha.at(self.progress.episodes);
        self.randomness = match exploration {
            Exploration::EpsilonGreedy => self.settings.epsilon.at(self.progress.episodes),
            Exploration::Softmax => self.settings.temperature.at(self.progress.episodes),
        };
    }

    #[inline(always)]
    fn behaviour_under(&self, exploration: Exploration) -> Behaviour {
        match exploration {
            Exploration::EpsilonGreedy => Behaviour::EpsilonGreedy(self.randomness),
            Exploration::Softmax => Behaviour::Softmax(self.randomness),
        }
    }
}
