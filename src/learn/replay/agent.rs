//! What was learned from a log, and the policy that follows from it.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{Coding, Labels, Outcomes};
use crate::{
    mdp::{Invalid, MAX_FRAMES},
    words::{plural, quoted},
};

/// A value that rests on fewer rows than this is thin evidence.
pub const FEW_ROWS: u64 = 5;

/// Which actions a state is taken to offer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Actions {
    /// Only those logged in that state
    #[default]
    Seen,
    /// Every action of the log, worth 0 until it is tried, as in R's ReinforcementLearning
    All,
}

/// How a log is learned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Method {
    /// The step size α of an update for each row. Without one, all the rows of a state and action are averaged, until
    /// the values settle.
    pub alpha: Option<f64>,
    /// The discount γ.
    pub gamma: f64,
    /// Which actions a state offers.
    pub actions: Actions,
    /// How many of the log's latest states are taken together as the state.
    #[serde(default = "one")]
    pub frames: usize,
}

fn one() -> usize {
    1
}

impl Default for Method {
    fn default() -> Self {
        Self { alpha: None, gamma: 0.9, actions: Actions::Seen, frames: 1 }
    }
}

impl Method {
    /// The step size for someone who asks to go row by row and names none.
    pub const USUAL_ALPHA: f64 = 0.1;

    /// Refuses a setting that is out of its range.
    pub fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("alpha", self.alpha.unwrap_or(0.0), 0.0..=1.0)?;
        Invalid::unless_in("gamma", self.gamma, 0.0..=1.0)?;
        Invalid::unless_in("frames", self.frames, 1..=MAX_FRAMES)
    }
}

/// One action in one state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// The action's number.
    pub action: u32,
    /// Q(state, action).
    pub value: f64,
    /// How many rows of the log it rests on.
    pub count: u64,
}

/// How much of a policy the log supports.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coverage {
    /// Rows learned from, over all logs.
    pub rows: u64,
    /// States in which something was done.
    pub states: u64,
    /// Pairs of state and action that were logged.
    pub pairs: u64,
    /// States whose best action rests on fewer than [`FEW_ROWS`] rows.
    pub thin: u64,
    /// States in which only one action was logged, so that it was compared with nothing.
    pub unrivalled: u64,
    /// States whose best action is clear.
    pub clear: u64,
}

/// A Q-table over labels.
#[derive(Clone, Debug)]
pub struct LogAgent {
    /// How it was last trained.
    pub method: Method,
    /// The states, those that were only ever reached included.
    pub states: Labels,
    /// The actions, in [`natural_order`], which also breaks ties.
    pub actions: Labels,
    /// What was averaged, so that more rows can be added to it. Empty for an agent that went row by row.
    pub outcomes: Vec<Outcomes>,
    /// What the log leaves open.
    pub unknown: Unknown,
    /// The states whose best action beats every other by more than chance explains.
    pub clear: IndexSet<u32, FixedState>,
    /// The unused columns that predicted both the action and the outcome, in any log that it was learned from.
    pub confounders: Vec<String>,
    /// Whether any of those logs showed that its state is not Markov.
    pub is_not_markov: bool,
    /// The columns that its labels came from.
    pub coding: Coding,
    entries: Vec<Vec<Entry>>,
}

/// Where a log does not show what follows. An agent that went row by row has none of this: it starts every value at 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unknown {
    /// The states that were reached and never acted in, and that are no ends.
    pub states: IndexSet<u32, FixedState>,
    /// The states in which the choice of action rests on such a future.
    pub decisions: IndexSet<u32, FixedState>,
}

/// A key that sorts labels as people do: numbers by size, and then `c2` before `c10`.
pub fn natural_order(label: &str) -> impl Ord {
    let is_padded = matches!(label.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let number = label.parse::<f64>().ok().filter(|number| number.is_finite() && !is_padded);
    // The bits of a float sort as it does, once those of a negative one are inverted.
    let bits = |number: f64| if number < 0.0 { !number.to_bits() } else { number.to_bits() | 1 << 63 };
    let size = number.map(bits);
    // A label with a bin in it sorts word by word, so that `wear=2–4` comes before `wear=10–12`.
    let words = label.contains(['<', '≥', '–', '−']).then(|| {
        Vec::from_iter(label.split([' ', '=']).map(|word| super::bins::lower_edge(word).map(bits).ok_or(word)))
    });
    (size.is_none(), size, words, label.trim_end_matches(|symbol: char| symbol.is_ascii_digit()), label.len(), label)
}

impl LogAgent {
    /// An agent with these `entries` for each of its `states`, at most one for each of the `actions`.
    pub fn new(
        method: Method,
        states: Labels,
        actions: &Labels,
        mut entries: Vec<Vec<Entry>>,
        mut outcomes: Vec<Outcomes>,
    ) -> Self {
        let mut names: Vec<(&str, usize)> = actions.iter().zip(0..).collect();
        names.sort_by_cached_key(|name| natural_order(name.0));
        let (mut sorted, mut renumbered) = (Labels::default(), vec![0; names.len()]);
        for (name, number) in names {
            renumbered[number] = sorted.number(name);
        }
        for entries in &mut entries {
            entries.iter_mut().for_each(|entry| entry.action = renumbered[entry.action as usize]);
            entries.sort_unstable_by_key(|entry| entry.action);
        }
        outcomes.iter_mut().for_each(|it| it.action = renumbered[it.action as usize]);
        let (unknown, clear, confounders, is_not_markov, coding) = Default::default();
        Self { method, states, actions: sorted, outcomes, unknown, clear, confounders, is_not_markov, coding, entries }
    }

    /// The states in which something was done, in the order in which they were met.
    pub fn acted(&self) -> impl Iterator<Item = u32> {
        (0..self.entries.len() as u32).filter(|&state| !self.logged(state).is_empty())
    }

    /// The same states in [`natural_order`].
    pub fn sorted_states(&self) -> Vec<u32> {
        let mut states: Vec<u32> = self.acted().collect();
        states.sort_by_cached_key(|&state| natural_order(self.states.get(state)));
        states
    }

    /// The label of one of those states, to show how they are written.
    pub fn example_state(&self) -> &str {
        self.acted().last().map_or("", |state| self.states.get(state))
    }

    /// The state with this `label`, if something was done in it.
    pub fn find(&self, label: &str) -> Option<u32> {
        self.states.find(label).filter(|&state| !self.logged(state).is_empty())
    }

    /// The actions that were logged in `state`.
    pub fn logged(&self, state: u32) -> &[Entry] {
        self.entries.get(state as usize).map_or(&[], Vec::as_slice)
    }

    /// The entry of `action` in `state`, if the state offers it.
    pub fn entry(&self, state: u32, action: u32) -> Option<Entry> {
        let logged = self.logged(state);
        let found = logged.binary_search_by_key(&action, |entry| entry.action).ok().map(|place| logged[place]);
        found.or((self.method.actions == Actions::All).then_some(Entry { action, value: 0.0, count: 0 }))
    }

    /// The actions that `state` offers.
    pub fn offered(&self, state: u32) -> Vec<Entry> {
        match self.method.actions {
            Actions::Seen => self.logged(state).to_vec(),
            Actions::All => (0..self.actions.len() as u32).filter_map(|action| self.entry(state, action)).collect(),
        }
    }

    /// The policy's action in `state`: the first of the best.
    pub fn best(&self, state: u32) -> Option<Entry> {
        let logged = self.logged(state);
        // All untried actions tie, so only the first of them can be chosen.
        let untried = logged.iter().zip(0..).take_while(|(entry, action)| entry.action == *action).count();
        let untried = (untried < self.actions.len()).then(|| self.entry(state, untried as u32)).flatten();
        let beats = |a: &Entry, b: &Entry| a.value > b.value || (a.value == b.value && a.action < b.action);
        logged.iter().copied().chain(untried).reduce(|best, entry| if beats(&entry, &best) { entry } else { best })
    }

    /// Makes `chosen` the only best action of `state`, by putting its rivals the least amount below it.
    pub(super) fn prefer(&mut self, state: u32, chosen: Entry) {
        let rivals = self.entries[state as usize].iter_mut().filter(|entry| entry.action != chosen.action);
        rivals.for_each(|entry| entry.value = entry.value.min(chosen.value.next_down()));
    }

    /// The other actions that are worth as much as `best` in `state`: how many there are, and each in order.
    pub fn ties(&self, state: u32, best: Entry) -> (usize, impl Iterator<Item = u32>) {
        let logged = self.logged(state);
        let is_tied = move |entry: &Entry| entry.value == best.value && entry.action != best.action;
        let untried_tie = self.method.actions == Actions::All && best.value == 0.0;
        let untried = if untried_tie { self.actions.len() - logged.len() } else { 0 };
        let count = logged.iter().filter(|entry| entry.value == best.value).count() + untried - 1;
        // Under `Actions::All` there may be thousands, so they are found only as they are asked for.
        let candidates = (0..if untried_tie { self.actions.len() } else { logged.len() })
            .filter_map(move |place| if untried_tie { self.entry(state, place as u32) } else { Some(logged[place]) });
        (count, candidates.filter(is_tied).map(|entry| entry.action))
    }

    /// How much more the best action of `state` is worth than the next best, if it has another.
    pub fn margin(&self, state: u32) -> Option<f64> {
        let (best, logged) = (self.best(state)?, self.logged(state));
        let others = logged.iter().filter(|entry| entry.action != best.action).map(|entry| entry.value);
        let untried = self.actions.len() - logged.len() - usize::from(best.count == 0);
        let untried = (self.method.actions == Actions::All && untried > 0).then_some(0.0);
        others.chain(untried).reduce(f64::max).map(|second| best.value - second)
    }

    /// Whether the log clearly supports the best action of `state`. Under a confounder, or if the state is
    /// not Markov, it supports none.
    pub fn is_clear(&self, state: u32) -> bool {
        self.confounders.is_empty() && !self.is_not_markov && self.clear.contains(&state)
    }

    /// Whether the choice of action in `state` rests on a future that the log does not show.
    pub fn rests_on_unknown(&self, state: u32) -> bool {
        self.unknown.decisions.contains(&state)
    }

    /// A sentence that names the recommendations that rest on an unknown future, if any do.
    pub fn unknown_future(&self) -> Option<String> {
        const NAMED: usize = 5;
        let states = &self.unknown.decisions;
        let named = states.iter().take(NAMED).filter_map(|&state| {
            Some(format!(
                "{} in {}",
                quoted(self.actions.get(self.best(state)?.action)),
                quoted(self.states.get(state))
            ))
        });
        let named = Vec::from_iter(named.chain((states.len() > NAMED).then(|| "…".to_owned()))).join(", ");
        let finding = plural!(
            states.len(),
            "An unknown future bears on 1 recommendation: {named}.",
            "An unknown future bears on {n} recommendations: {named}."
        );
        let rule = "Where the log does not show what follows an action, that is valued as the worst state whose future \
                    it does show";
        (!states.is_empty()).then(|| format!("{finding} {rule}"))
    }

    /// How much of the policy rests on very few rows.
    pub fn coverage(&self) -> Coverage {
        self.acted().fold(Coverage::default(), |sum, state| {
            let logged = self.logged(state);
            Coverage {
                rows: logged.iter().fold(sum.rows, |rows, entry| rows.saturating_add(entry.count)),
                states: sum.states + 1,
                pairs: sum.pairs + logged.len() as u64,
                thin: sum.thin + u64::from(self.best(state).is_some_and(|best| best.count < FEW_ROWS)),
                unrivalled: sum.unrivalled + u64::from(logged.len() == 1),
                clear: sum.clear + u64::from(self.is_clear(state)),
            }
        })
    }
}
