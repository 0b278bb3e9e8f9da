//! What an agent remembers of an episode: a small deterministic automaton that a person can read.
//!
//! Its rules name observations and actions, so the same memory serves a scene, a log and a controller.

mod compiled;
mod wording;

use std::{
    collections::BTreeSet,
    hash::{Hash, Hasher},
};

use serde::{Deserialize, Serialize};

pub use compiled::CompiledMemory;
pub(crate) use compiled::pairs;

use super::Invalid;

/// The most states that a memory may have.
pub const MAX_MEMORY_STATES: u32 = 256;
/// The most rules that a memory may have.
pub const MAX_MEMORY_RULES: usize = 20_000;

/// A memory. Each episode begins in state 0. After each step the first rule that fits gives the next state, and if
/// none fits the state stays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Memory {
    /// How many states it has.
    pub states: u32,
    /// Its rules, in the order in which they are tried.
    #[serde(default)]
    pub rules: Vec<MemoryRule>,
}

/// "In state `from`, on this event, go to state `to`." A step fits if it meets every condition that is given.
///
/// An observation is named by its label. Where labels are `name=value` pairs, some of the pairs are enough: `x=3` fits
/// `x=3 y=5`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MemoryRule {
    /// The state that the rule is for. Left out, every state.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<u32>,
    /// The observation before the action.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen: Option<String>,
    /// The action taken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The observation after the action, even if it is the same as before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entered: Option<String>,
    /// Whether the observation has to change, so that walking into a wall does not count as entering.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub moved: bool,
    /// The reward, exactly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paid: Option<f64>,
    /// A value that the reward is above.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paid_above: Option<f64>,
    /// A value that the reward is not above.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paid_at_most: Option<f64>,
    /// The state that it leads to.
    pub to: u32,
}

impl Memory {
    /// The memory that holds nothing.
    pub const NONE: Self = Self { states: 1, rules: Vec::new() };

    /// Refuses a memory that is too large, or whose rules make no sense. Names are checked by [`Self::compile`].
    pub fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("states", self.states, 1..=MAX_MEMORY_STATES)?;
        Invalid::unless(self.rules.len() <= MAX_MEMORY_RULES, "rules", || {
            format!("a memory may have {MAX_MEMORY_RULES} rules, and this one has {}", self.rules.len())
        })?;
        let fault = self.rules.iter().zip(1..).find_map(|(rule, number)| rule.fault(number, self.states));
        fault.map_or(Ok(()), |cause| Err(Invalid::new(cause).within("rules")))
    }

    /// Each two different states that a rule leads from and to, in order.
    pub fn edges(&self) -> Vec<(u32, u32)> {
        let distinct = BTreeSet::from_iter(self.rules.iter().map(|rule| (rule.from, rule.to)));
        let edges = distinct
            .into_iter()
            .flat_map(|(from, to)| from.map_or(0..self.states, |it| it..it + 1).map(move |from| (from, to)));
        BTreeSet::from_iter(edges.filter(|(from, to)| from != to)).into_iter().collect()
    }

    /// The rules that can take it `from` one state `to` another.
    pub fn rules_between(&self, from: u32, to: u32) -> impl Iterator<Item = &MemoryRule> {
        self.rules.iter().filter(move |rule| rule.is_for(from) && rule.to == to)
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self::NONE
    }
}

// `check` refuses NaN.
impl Eq for Memory {}

impl Hash for Memory {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.states.hash(hasher);
        for rule in &self.rules {
            // Adding zero turns −0 into 0.
            let rewards = [rule.paid, rule.paid_above, rule.paid_at_most].map(|it| it.map(|it| (it + 0.0).to_bits()));
            (rule.from, &rule.seen, &rule.action, &rule.entered, rule.moved, rewards, rule.to).hash(hasher);
        }
    }
}

impl MemoryRule {
    /// Whether the rule is tried in `state`.
    pub fn is_for(&self, state: u32) -> bool {
        self.from.is_none_or(|from| from == state)
    }

    /// Whether it has any condition on the reward.
    pub fn reads_reward(&self) -> bool {
        self.paid.or(self.paid_above).or(self.paid_at_most).is_some()
    }

    /// Whether `reward` meets the rule's conditions on it.
    #[inline]
    pub fn accepts(&self, reward: f64) -> bool {
        self.paid.is_none_or(|paid| reward == paid)
            && self.paid_above.is_none_or(|bound| reward > bound)
            && self.paid_at_most.is_none_or(|bound| reward <= bound)
    }

    /// What is wrong with it, as the rule with this `number` in a memory of so many `states`.
    fn fault(&self, number: usize, states: u32) -> Option<String> {
        if let Some(state) = self.from.into_iter().chain([self.to]).find(|&state| state >= states) {
            return Some(format!(
                "rule {number} names state {state}, but the states are numbered from 0 to {}",
                states - 1
            ));
        }
        if [self.paid, self.paid_above, self.paid_at_most].into_iter().flatten().any(|value| !value.is_finite()) {
            return Some(format!("rule {number} names a reward that is not a finite number"));
        }
        let highest = self.paid.or(self.paid_at_most);
        highest
            .is_some_and(|reward| !self.accepts(reward))
            .then(|| format!("rule {number} has conditions that no reward meets"))
    }
}
