//! The training loop: the learner acts, the world answers, the learner learns. Every algorithm and world goes through it.

use super::{Behaviour, Choice, Context, Experience, Learner, Progress, QTable, Settings, Update, update::Rates};
use crate::mdp::{Draw, Environment, Outcome, Situation};

/// The loop's own state, which is the same for every algorithm.
#[derive(Clone, Debug)]
pub(super) struct Training {
    pub settings: Settings,
    pub progress: Progress,
    /// α and γ in this episode.
    pub rates: Rates,
    /// How actions are picked in this episode.
    pub behaviour: Behaviour,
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

impl Step {
    /// What the learner was told of it.
    pub fn experience(&self) -> Experience {
        let Self { from, decision, outcome, .. } = self;
        let next = (!outcome.ended).then_some(outcome.next.observation);
        Experience { row: from.observation, action: decision.choice.action, reward: outcome.reward, next }
    }
}

impl Training {
    pub fn new(settings: Settings, progress: Progress) -> Self {
        let (rates, behaviour) = settings.scheduled(progress.episodes);
        Self { settings, progress, rates, behaviour }
    }

    /// Trains until so many `episodes` are finished, or for `steps` steps if that comes first. `MAY_AVERAGE` can be
    /// false unless α is 1/n, which saves a test at each step.
    #[inline(never)]
    pub fn run<const MAY_AVERAGE: bool>(
        &mut self,
        learner: &mut impl Learner,
        world: &impl Environment,
        q: &mut QTable,
        episodes: u64,
        steps: u64,
    ) {
        // Besides checking, this tells the compiler how wide a continuous world's rows are.
        assert!(q.actions() == world.actions(), "the table is from another world");
        if self.progress.episodes >= episodes {
            return;
        }
        for _ in 0..steps {
            let decision = self.decide(learner, q);
            let outcome = world.step(self.progress.episode.situation, decision.choice.action, decision.draw.chance());
            if MAY_AVERAGE {
                self.average(learner, q, decision);
            }
            let step = self.learn(learner, world, q, decision, outcome);
            if step.over && self.progress.episodes >= episodes {
                return;
            }
        }
    }

    /// The first half of a step: the learner picks an action.
    #[inline(always)]
    pub fn decide(&mut self, learner: &mut (impl Learner + ?Sized), q: &QTable) -> Decision {
        let (draw, observation) = (self.progress.draws.draw(), self.progress.episode.situation.observation);
        Decision { choice: learner.act(q, observation, self.behaviour, draw), draw }
    }

    /// Under α = 1/n, sets α for the value that the `decision` is about to update.
    #[inline(always)]
    pub fn average(&mut self, learner: &(impl Learner + ?Sized), q: &QTable, decision: Decision) {
        if self.settings.averages() {
            let row = self.progress.episode.situation.observation;
            self.rates.alpha = 1.0 / (learner.updates(q, row, decision.choice.action) + 1.0);
        }
    }

    /// The second half: the learner learns from the `outcome`. If the episode is then over, the next one begins.
    #[inline(always)]
    pub fn learn(
        &mut self,
        learner: &mut (impl Learner + ?Sized),
        world: &(impl Environment + ?Sized),
        q: &mut QTable,
        decision: Decision,
        outcome: Outcome<Situation>,
    ) -> Step {
        let (from, rates) = (self.progress.episode.situation, self.rates);
        let over = self.progress.episode.follow(&outcome, self.settings.limit());
        let next = (!outcome.ended).then_some(outcome.next.observation);
        let step = Experience { row: from.observation, action: decision.choice.action, reward: outcome.reward, next };

        learner.count(q, step);
        let mut update = learner.learn(q, step, self.context(decision.draw));
        if over {
            update = learner.end_episode(q, self.context(decision.draw)).or(update);
            self.progress.next_episode(world);
            (self.rates, self.behaviour) = self.settings.scheduled(self.progress.episodes);
        }
        Step { from, decision, outcome, update, rates, over }
    }

    #[inline(always)]
    fn context(&mut self, draw: Draw) -> Context<'_> {
        let Self { settings, progress, rates, behaviour } = self;
        let (next_draws, planning) = (&progress.draws, &mut progress.planning);
        Context { settings, rates: *rates, behaviour: *behaviour, draw, next_draws, planning }
    }
}
