//! What an observation costs: the best score of any policy that has one action for each observation.
//!
//! A Q-table's greedy policy is always such a policy. If the best one scores poorly, the agent observes too little. If
//! the agent scores less than the best one, it has learned too little. The problem is NP-hard, so the answer says
//! whether it is proved. The same search finds the best controller with a few memory states.

mod chain;
mod choices;
mod climb;
mod controller;
mod prove;
mod rules;
mod stochastic;

use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::{
    learn::Process,
    mdp::{Limit, Observed, Outcome},
    plan::{Score, Scoring},
    task::{Meter, Task},
};
use chain::Chain;
use choices::Choices;
pub use controller::{Controller, Controllers, Reaction, best_controllers};
use prove::Proof;
pub use stochastic::best_stochastic;

/// The work allowed for a policy without memory.
const MEMORYLESS: Budget = Budget { first_proof: 10_000_000, climb: 120_000_000, anneal: 0, second_proof: 20_000_000 };
/// The most nodes × actions, above which the budgets would not buy a meaningful search.
const MAX_PAIRS: usize = 400_000;

/// What a policy is judged by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Objective {
    /// The probability of a success within the limit.
    Success,
    /// The mean sum of rewards within the limit.
    Return,
}

/// The best policy found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Best {
    /// What it is best at.
    pub objective: Objective,
    /// Its action for each row of the agent's table: the likeliest, if it is stochastic.
    pub policy: Vec<usize>,
    /// From [`best_stochastic`], the probability of each action, row by row. Otherwise empty.
    pub probabilities: Vec<f64>,
    /// Its exact score under the objective.
    pub value: f64,
    /// No policy on this observation scores more than this. It is infinite if no bound was reached.
    pub ceiling: f64,
}

impl Objective {
    /// Success where `observed` has a goal, and otherwise the return.
    pub fn natural(observed: &Observed) -> Self {
        if observed.world.description.words.is_some() { Self::Success } else { Self::Return }
    }

    /// This part of `score`.
    pub fn of(self, score: &Score) -> f64 {
        if self == Self::Success { score.success_rate.unwrap_or(0.0) } else { score.mean_return }
    }
}

impl Best {
    /// Whether it is the best among the policies that may choose at random.
    pub fn is_stochastic(&self) -> bool {
        !self.probabilities.is_empty()
    }

    /// Whether no policy on this observation does better.
    pub fn is_proved(&self) -> bool {
        !self.is_below(self.ceiling)
    }

    /// Whether this is below `bound` by more than rounding.
    fn is_below(&self, bound: f64) -> bool {
        self.value == f64::NEG_INFINITY || bound > self.value + 1e-9 * self.value.abs().max(1.0)
    }
}

/// Begins the search for the best policy in `process`. It finds none in a world that is continuous or too large.
pub fn best_policy(process: Arc<Process>, limit: Limit, objective: Objective) -> Task<Option<Best>> {
    Task::new(move |meter| async move {
        let observed = process.finite().filter(|it| it.nodes.states() * it.nodes.actions() <= MAX_PAIRS)?;
        let choices = Choices::memoryless(observed);
        let mut problem = Problem::new(&choices, limit, objective, None, meter);
        problem.search(MEMORYLESS).await;
        Some(problem.best).filter(|best| !best.policy.is_empty())
    })
}

/// The work allowed for each stage of a search.
struct Budget {
    /// A first try at a proof, which settles most small worlds.
    first_proof: u64,
    /// Looking for good policies.
    climb: u64,
    /// Changing single rows of the best of them.
    anneal: u64,
    /// Resuming the proof, once the climbs have found a score to beat.
    second_proof: u64,
}

/// What the two searches share.
struct Problem<'a> {
    choices: &'a Choices,
    limit: Limit,
    /// With a discount, which is below 1, the return is summed for ever and the limit does not count.
    discount: Option<f64>,
    meter: Meter,
    best: Best,
    /// The nodes in which an action can still change the score, the starts first.
    live: Vec<u32>,
}

impl<'a> Problem<'a> {
    fn new(choices: &'a Choices, limit: Limit, objective: Objective, discount: Option<f64>, meter: Meter) -> Self {
        let best = Best {
            objective,
            policy: Vec::new(),
            probabilities: Vec::new(),
            value: f64::NEG_INFINITY,
            ceiling: f64::INFINITY,
        };
        let (mut problem, nodes) = (Self { choices, limit, discount, meter, best, live: Vec::new() }, &*choices.nodes);
        let mut found: IndexSet<u32, FixedState> = nodes.starts().map(|start| start.1).collect();
        let mut next = 0;
        while let Some(&node) = found.get_index(next) {
            let outcomes = nodes.legal(node).iter().flat_map(|action| nodes.outcomes(node, action));
            found.extend(outcomes.filter(|it| problem.goes_on(it)).map(|it| it.next));
            next += 1;
        }
        problem.live = found.into_iter().filter(|&node| !nodes.legal(node).is_empty()).collect();
        problem
    }

    async fn search(&mut self, budget: Budget) {
        let mut proof = Proof::new(self.choices);
        proof.pursue(self, budget.first_proof).await;
        climb::climb(self, budget.climb).await;
        climb::anneal(self, budget.anneal).await;
        proof.pursue(self, budget.second_proof).await;
    }

    /// What `outcome` is worth, if its next node is worth `later`. It never underrates one.
    fn worth(&self, outcome: &Outcome<u32>, later: f64) -> f64 {
        match self.best.objective {
            Objective::Success if outcome.scored => 1.0,
            Objective::Success => later,
            // Hits are not counted here, so any one may be the last before the limit.
            Objective::Return if outcome.scored && self.limit.hits.is_some() => outcome.reward + later.max(0.0),
            Objective::Return => outcome.reward + later,
        }
    }

    /// What `action` is worth at `node`, given the `values` of nodes.
    fn backup(&self, node: u32, action: usize, values: &[f64], discount: f64) -> f64 {
        let outcomes = self.choices.nodes.outcomes(node, action).iter();
        outcomes.map(|it| it.probability * self.worth(it, discount * values[it.next as usize])).sum()
    }

    /// Whether what follows `outcome` still counts.
    fn goes_on(&self, outcome: &Outcome<u32>) -> bool {
        !(outcome.ended || outcome.scored && self.best.objective == Objective::Success)
    }

    /// Scores `policy` exactly and keeps it if it is the best so far, unless the meter reaches `until` first.
    async fn offer(&mut self, policy: Vec<usize>, until: u64) -> bool {
        let Some(value) = self.score(&policy, self.best.value, until).await else { return false };
        if value > self.best.value {
            (self.best.policy, self.best.value) = (policy, value);
        }
        true
    }

    /// The score of `policy`, which is exact unless it is below `floor`. `None` if the meter reaches `until` first.
    async fn score(&self, policy: &[usize], floor: f64, until: u64) -> Option<f64> {
        const SLICE: usize = 1000;
        let (choices, nodes) = (self.choices, &*self.choices.nodes);
        if let Some(discount) = self.discount {
            return Some(Chain::new(choices, policy, discount, &self.meter).await.value(floor, &self.meter).await);
        }
        let mut scoring = Scoring::new(nodes, self.limit);
        while self.meter.spent() < until {
            let score = scoring.advance(nodes, |node| policy[choices.row(node) as usize], SLICE as u64);
            self.meter.spend(SLICE).await;
            if let Some(score) = score {
                return Some(self.best.objective.of(&score));
            }
        }
        None
    }
}
