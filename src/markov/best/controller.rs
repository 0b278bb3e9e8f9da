//! The best controller with a few memory states.
//!
//! A controller takes an action for each observation and memory state. After each step it sets its memory from the
//! state that it had, the observation that it left and the one that it entered. It does not read rewards.

use std::{ops::RangeInclusive, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    Budget, Objective, Problem,
    chain::Chain,
    choices::{Choices, Decision},
    rules,
};
use crate::{
    mdp::{Limit, Memory, Observed},
    plan::belief::{self, BeliefOptimum, HiddenModel},
    task::{Meter, Task},
    words::{decimal, plural},
};

/// The work allowed for taking needless changes of memory out of a controller.
const TIDYING: u64 = 10_000_000;

/// The best controller found with no more than some number of memory states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Controller {
    /// How many states it was allowed. Its memory may use fewer.
    pub allowed: u32,
    /// Its memory.
    pub memory: Memory,
    /// What it does wherever it can come, in order of memory state.
    pub policy: Vec<Reaction>,
    /// Its exact value from the start.
    pub value: f64,
    /// No controller with so many states is worth more. It is infinite if no bound was reached.
    pub ceiling: f64,
    /// Whether that proves it best.
    pub is_proved: bool,
}

/// One row of a controller's policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reaction {
    /// The state of the memory.
    pub memory: u32,
    /// How the observation reads.
    pub observation: String,
    /// The action taken.
    pub action: usize,
}

/// What more and more memory is worth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Controllers {
    /// The best found for 1, 2, 3, 4, 6, 8, 12… states, and for the number asked for.
    pub best: Vec<Controller>,
    /// The most states that can be searched, if the search stopped short because that is fewer than were asked for.
    pub most_states: Option<u32>,
    /// The optimum with unlimited memory, unless at γ 1 that has no finite value.
    pub optimum: Option<BeliefOptimum>,
    /// The discount.
    pub gamma: f64,
    /// At γ 1 a controller may never end, so its value is its mean return within this many steps.
    pub within: Option<u32>,
}

impl Controller {
    /// For each observation, its action in each memory state in which it can come.
    pub fn actions_by_observation(&self) -> Vec<(&str, Vec<Option<usize>>)> {
        let mut rows = indexmap::IndexMap::<&str, _, foldhash::fast::FixedState>::default();
        for Reaction { memory, observation, action } in &self.policy {
            let row = rows.entry(observation).or_insert_with(|| vec![None; self.memory.states as usize]);
            row[*memory as usize] = Some(*action);
        }
        rows.into_iter().collect()
    }

    /// The headings of a table of [`Self::actions_by_observation`].
    pub fn headings(&self) -> Vec<String> {
        let states = self.memory.states;
        let heading = |state| if states > 1 { format!("in state {state}") } else { "action".to_owned() };
        ["on seeing".to_owned()].into_iter().chain((0..states).map(heading)).collect()
    }

    /// Its value and whether it is proved best, in a sentence or two.
    pub fn verdict(&self) -> String {
        let value = decimal(self.value, 4);
        if self.is_proved {
            plural!(
                self.allowed,
                "The best controller with 1 memory state is worth {value}.",
                "The best controller with {n} memory states is worth {value}."
            )
        } else {
            plural!(
                self.allowed,
                "The best controller found with 1 memory state is worth {value}. It is not proved that none is better.",
                "The best controller found with {n} memory states is worth {value}. It is not proved that none is better."
            )
        }
    }
}

impl Controllers {
    /// What the values are, in a few words.
    pub fn measure(&self) -> String {
        match self.within {
            Some(steps) => plural!(steps, "Mean return within 1 step", "Mean return within {n} steps"),
            None => format!("Value of the start, with γ {}", self.gamma),
        }
    }

    /// The values that a chart needs to cover, with room for labels above and below.
    pub fn range(&self) -> RangeInclusive<f64> {
        let bounds = self.optimum.iter().flat_map(|optimum| [optimum.value, optimum.upper_bound]);
        let values = self.best.iter().map(|controller| controller.value).chain(bounds);
        let (low, high) =
            values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let span = if high - low > 1e-6 * high.abs() + 1e-12 { high - low } else { high.abs().max(1.0) };
        low - 0.16 * span..=high + 0.16 * span
    }
}

/// Begins the search for the best controllers with up to so many memory `states`. What is `observed` has one frame and no
/// memory of its own. `max_steps` matters only at γ 1.
pub fn best_controllers(observed: Arc<Observed>, gamma: f64, max_steps: u32, states: u32) -> Task<Controllers> {
    Task::new(move |meter| async move {
        let hidden = HiddenModel::new(&observed, &meter).await;
        let work = (20_000 * hidden.branches() as u64).clamp(30_000_000, 400_000_000);
        let optimum = belief::search(&observed, &hidden, gamma, work, &meter).await.ok();
        let within = (gamma == 1.0).then_some(max_steps);
        let mut found = Controllers { best: Vec::new(), most_states: None, optimum, gamma, within };
        // The searches tell values apart down to 1e-9, which would be too coarse for tiny rewards.
        let scale =
            Some(hidden.largest_reward()).filter(|largest| (1e-100..1.0).contains(largest)).map_or(1.0, f64::recip);
        let ceiling = found.optimum.as_ref().filter(|_| gamma < 1.0).map_or(f64::INFINITY, |it| scale * it.upper_bound);

        let sizes = (1..states).filter(|&size| size >> size.trailing_zeros() <= 3).chain([states]);
        let (most, mut known, mut is_optimal) = (Choices::most_states(&hidden), Vec::new(), false);
        for allowed in sizes {
            if let Some(last) = found.best.last().filter(|_| is_optimal) {
                found.best.push(Controller { allowed, ..last.clone() });
                continue;
            }
            // Past the limit only the smallest are tried, since one of those may already be the optimum.
            if allowed > most || states > most && allowed > 2 {
                found.most_states = Some(most);
                break;
            }
            let Some(choices) = Choices::controlling(&hidden, allowed, scale) else {
                found.most_states = Some(found.best.last().map_or(0, |last| last.allowed));
                break;
            };
            meter.spend(40 * choices.nodes.states()).await;
            let mut problem = problem(&choices, gamma, max_steps, &meter);
            problem.best.ceiling = ceiling;
            problem.offer(carried_over(&choices, &known), u64::MAX).await;
            let smaller = problem.best.clone();
            problem.search(budget(&choices)).await;
            // A larger controller that wins only by rounding is harder to read for nothing.
            if !smaller.is_below(problem.best.value) {
                (problem.best.policy, problem.best.value) = (smaller.policy, smaller.value);
            }
            let met = tidy(&mut problem).await;

            let best = &problem.best;
            let (memory, table) = rules::write(&choices, &best.policy, &met, &observed);
            let policy = table.iter().map(|&(at, action)| Reaction {
                memory: at.memory,
                observation: observed.label(at.observation),
                action,
            });
            let (value, is_proved) = (best.value / scale, best.is_proved());
            let own_ceiling = if is_proved { value } else { best.ceiling / scale };
            found.best.push(Controller {
                allowed,
                memory,
                policy: policy.collect(),
                value,
                ceiling: own_ceiling,
                is_proved,
            });
            (known, is_optimal) = (decided(&choices, &best.policy), !best.is_below(ceiling));
        }
        // A controller is a plan too, and may be a better one than the search over beliefs had time to find.
        if let Some((optimum, last)) = found.optimum.as_mut().zip(found.best.last()).filter(|_| gamma < 1.0) {
            optimum.value = optimum.value.max(last.value).min(optimum.upper_bound);
        }
        found
    })
}

/// With more than one memory state, each step of the world is two of the model: the action, and then the update.
fn problem<'a>(choices: &'a Choices, gamma: f64, max_steps: u32, meter: &Meter) -> Problem<'a> {
    let (steps, discount) = if choices.states == 1 { (max_steps, gamma) } else { (2 * max_steps, gamma.sqrt()) };
    let limit = Limit { steps, hits: None };
    Problem::new(choices, limit, Objective::Return, (gamma < 1.0).then_some(discount), meter.clone())
}

/// A small model is climbed many times in little work. A large one needs more work for a few climbs. Only in
/// a very small one does a long proof often end.
fn budget(choices: &Choices) -> Budget {
    let nodes = choices.nodes.states() as u64;
    Budget {
        first_proof: 5_000_000,
        climb: (200_000 * nodes).clamp(20_000_000, 400_000_000),
        anneal: 20_000_000,
        second_proof: if nodes <= 80 { 120_000_000 } else { 15_000_000 },
    }
}

/// Each decision of `policy`, with the action that it takes or the memory state that it goes to.
fn decided(choices: &Choices, policy: &[usize]) -> Vec<(Decision, usize)> {
    let meaning = |(&decision, &action): (&Decision, &usize)| match decision {
        Decision::Act(_) => (decision, action),
        Decision::Update(from, entered) => (decision, choices.updated(from, entered, action).memory as usize),
    };
    choices.decisions.iter().zip(policy).map(meaning).collect()
}

/// The policy that takes the `known` decisions of a smaller controller, so that more memory is never worth less.
fn carried_over(choices: &Choices, known: &[(Decision, usize)]) -> Vec<usize> {
    let mut policy =
        Vec::from_iter((0..choices.rows() as u32).map(|row| choices.legal(row).iter().next().unwrap_or(0)));
    let states = choices.states as usize;
    for &(decision, meaning) in known {
        if let Some(row) = choices.decisions.get_index_of(&decision) {
            policy[row] = match decision {
                Decision::Act(_) => meaning,
                Decision::Update(from, _) => (meaning + states - from.memory as usize) % states,
            };
        }
    }
    policy
}

/// Undoes each change of memory that earns nothing, and gives the rows that the best policy then meets.
async fn tidy(problem: &mut Problem<'_>) -> Vec<bool> {
    let (choices, meter) = (problem.choices, problem.meter.clone());
    let until = meter.spent() + TIDYING;
    let mut met = Chain::new(choices, &problem.best.policy, 1.0, &meter).await.met;
    let floor = problem.best.value - 1e-12 * problem.best.value.abs().max(1.0);
    for row in (0..choices.rows()).filter(|&row| choices.is_update(row as u32)) {
        if met[row] && problem.best.policy[row] != 0 && meter.spent() < until {
            let mut policy = problem.best.policy.clone();
            policy[row] = 0;
            if let Some(value) = problem.score(&policy, floor, until).await.filter(|&value| value >= floor) {
                met = Chain::new(choices, &policy, 1.0, &meter).await.met;
                (problem.best.policy, problem.best.value) = (policy, value);
            }
        }
    }
    met
}
