//! The Q-table.

use crate::mdp::{ActionSet, MAX_ACTIONS};

/// A value and a count of visits for each observation (a row) and action.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct QTable {
    actions: usize,
    /// Whether [`Self::set`] ranks its row every time. That is more work than its shortcuts, but has no branch to
    /// guess wrong, which pays while other runs fill the wait. It changes no result.
    pub(super) always_rank: bool,
    rows: Vec<Row>,
}

/// A row also keeps its maximum and the actions that reach it, so that acting and bootstrapping search nothing.
///
/// The order of the fields keeps all that a step touches within two cache lines.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Row {
    max: f64,
    /// No value is larger than this, once one best action is left out.
    runner_up: f64,
    best: ActionSet,
    legal: ActionSet,
    entries: [Entry; MAX_ACTIONS],
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Entry {
    /// An illegal action holds −∞, so that no maximum counts it.
    value: f64,
    visits: u64,
}

impl QTable {
    /// No value is larger in size than this, which keeps every sum of values finite.
    pub const MAX_VALUE: f64 = 1e100;

    /// A table with a row for each set of `legal` actions, every value `initial`.
    pub fn new(actions: usize, legal: impl Iterator<Item = ActionSet>, initial: f64) -> Self {
        let row = |legal: ActionSet| {
            let value = |present: bool| if present { initial } else { f64::NEG_INFINITY };
            let entries = std::array::from_fn(|action| Entry { value: value(legal.contains(action)), visits: 0 });
            Row { max: initial, runner_up: value(legal.len() > 1), best: legal, legal, entries }
        };
        Self { actions, always_rank: false, rows: legal.map(row).collect() }
    }

    /// How many observations have a row.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// How many actions the world has.
    pub fn actions(&self) -> usize {
        self.actions
    }

    /// Q(row, action).
    #[inline]
    pub fn get(&self, row: u32, action: usize) -> f64 {
        self.rows[row as usize].entries[action].value
    }

    /// The largest value among the legal actions of `row`.
    #[inline]
    pub fn max(&self, row: u32) -> f64 {
        self.rows[row as usize].max
    }

    /// Every action that has the largest value in `row`.
    #[inline]
    pub fn best(&self, row: u32) -> ActionSet {
        self.rows[row as usize].best
    }

    /// The actions that `row` offers.
    #[inline]
    pub fn legal(&self, row: u32) -> ActionSet {
        self.rows[row as usize].legal
    }

    /// The greedy policy's action in `row`: the first best one in `tie_order`.
    #[inline]
    pub fn greedy(&self, row: u32, tie_order: &[usize]) -> usize {
        self.best(row).first_in(tie_order).unwrap_or_default()
    }

    /// How often `action` was taken in `row`.
    pub fn visits(&self, row: u32, action: usize) -> u64 {
        self.rows[row as usize].entries[action].visits
    }

    /// How often any action was taken in `row`.
    pub fn row_visits(&self, row: u32) -> u64 {
        self.rows[row as usize].entries[..self.actions].iter().fold(0, |sum, entry| sum.saturating_add(entry.visits))
    }

    /// Of several `rows` for one state, as with stacked frames, the one that speaks for them.
    pub fn most_visited(&self, rows: &[u32]) -> Option<u32> {
        if let [only] = rows { Some(*only) } else { rows.iter().copied().max_by_key(|&row| self.row_visits(row)) }
    }

    /// Counts `visits` more of `action` in `row`.
    #[inline]
    pub fn visit(&mut self, row: u32, action: usize, visits: u64) {
        let entry = &mut self.rows[row as usize].entries[action];
        entry.visits = entry.visits.wrapping_add(visits);
    }

    /// Gives a legal `action` of `row` a finite `value`.
    #[inline(always)]
    pub fn set(&mut self, row: u32, action: usize, value: f64) {
        let row = &mut self.rows[row as usize];
        row.entries[action].value = value;
        if !self.always_rank && row.keeps_its_order(action, value) {
            return;
        }
        // The usual widths, spelled out so that the compiler unrolls them.
        match self.actions {
            ..=3 => row.rank(3),
            4 => row.rank(4),
            5 | 6 => row.rank(6),
            actions => row.rank(actions),
        }
        if self.always_rank {
            // A bound that costs nothing to find, while nothing reads it.
            row.runner_up = row.max;
        }
    }

    /// Makes `row` read as worth `value`, with these `best` actions, whatever its entries. For a table that is only
    /// shown, such as a policy's values, whose V is not the largest Q.
    pub fn present(&mut self, row: u32, value: f64, best: ActionSet) {
        let row = &mut self.rows[row as usize];
        (row.max, row.best) = (value, best);
    }

    /// A hash of every bit of every value, the same on every platform. Equal fingerprints mean equal tables.
    pub fn fingerprint(&self) -> String {
        let mix = |hash: u64, entry: &Entry| {
            (hash.rotate_left(23) ^ entry.value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let entries = self.rows.iter().flat_map(|row| &row.entries[..self.actions]);
        format!("{:016x}", entries.fold((self.rows() * self.actions) as u64, mix))
    }
}

/// The rest of a row follows from its entries.
impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl Row {
    /// Most updates leave the one best action the best, or another action short of it. Takes note of such a `value`.
    #[inline(always)]
    fn keeps_its_order(&mut self, action: usize, value: f64) -> bool {
        if self.best == ActionSet::NONE.with(action, true) {
            if value > self.runner_up {
                self.max = value;
                return true;
            }
        } else if value < self.max && !self.best.contains(action) {
            self.runner_up = larger(value, self.runner_up);
            return true;
        }
        false
    }

    #[inline(always)]
    fn rank(&mut self, actions: usize) {
        (self.max, self.runner_up, self.best) = rank(self.entries[..actions].iter().map(|entry| entry.value));
    }
}

/// The largest of `values`, the largest of the rest, and every place that has the largest.
#[inline(always)]
pub(super) fn rank(values: impl Iterator<Item = f64> + Clone) -> (f64, f64, ActionSet) {
    let (max, runner_up) = values.clone().fold((f64::NEG_INFINITY, f64::NEG_INFINITY), |(max, runner_up), value| {
        (larger(value, max), larger(if value < max { value } else { max }, runner_up))
    });
    (max, runner_up, values.enumerate().fold(ActionSet::NONE, |best, (action, value)| best.with(action, value >= max)))
}

/// A single instruction, which `f64::max` is not, having NaN to think of.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
