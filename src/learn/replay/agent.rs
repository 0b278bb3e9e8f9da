//! What was learned from a log, and the policy that follows from it.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Labels, Outcomes};
use crate::mdp::{Invalid, MAX_FRAMES};

/// A value that rests on fewer rows than this is thin evidence.
pub const FEW_ROWS: u64 = 5;

/// Which actions a state is taken to offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Actions {
    /// Only those logged in that state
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
    entries: Vec<Vec<Entry>>,
}

/// A key that sorts labels as people do: `c2` before `c10`.
pub fn natural_order(label: &str) -> (&str, usize, &str) {
    (label.trim_end_matches(|symbol: char| symbol.is_ascii_digit()), label.len(), label)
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
        Self { method, states, actions: sorted, outcomes, entries }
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

    /// A remark on two labels that were kept apart and may be meant as one, such as `Worn` and `worn` or `5` and `5.0`.
    pub fn lookalikes(&self) -> Option<String> {
        /// A slip of the hand shows among the first so many labels, if at all.
        const COMPARED: usize = 10_000;
        [("states", &self.states), ("actions", &self.actions)].into_iter().find_map(|(kind, labels)| {
            let mut seen = IndexMap::<String, &str, FixedState>::default();
            labels.iter().take(COMPARED).find_map(|label| {
                let whole = label.rsplit_once(['.', ',']).filter(|parts| parts.1.parse() == Ok(0_u8));
                let word = label.strip_suffix('.').filter(|word| word.ends_with(char::is_alphabetic));
                let twin = seen.insert(whole.map_or(word.unwrap_or(label), |parts| parts.0).to_lowercase(), label)?;
                Some(format!("`{twin}` and `{label}` count as different {kind}"))
            })
        })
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
            }
        })
    }
}
