//! The Q-table.

use crate::mdp::ActionSet;

/// A value and a count of visits for each observation (a row) and action.
///
/// Each row also keeps its maximum and the actions that reach it, so that acting and bootstrapping search nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct QTable {
    actions: usize,
    /// An illegal action holds −∞, so that no maximum counts it.
    values: Vec<f64>,
    visits: Vec<u64>,
    rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Row {
    max: f64,
    best: ActionSet,
    legal: ActionSet,
}

impl QTable {
    /// No value is larger in size than this, which keeps every sum of values finite.
    pub const MAX_VALUE: f64 = 1e100;

    /// A table with a row for each set of `legal` actions, every value `initial`.
    pub fn new(actions: usize, legal: impl Iterator<Item = ActionSet>, initial: f64) -> Self {
        let rows: Vec<Row> = legal.map(|legal| Row { max: initial, best: legal, legal }).collect();
        let value = |row: &Row, action: usize| if row.legal.contains(action) { initial } else { f64::NEG_INFINITY };
        let values: Vec<f64> = rows.iter().flat_map(|row| (0..actions).map(move |action| value(row, action))).collect();
        Self { actions, visits: vec![0; values.len()], values, rows }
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
        self.values[self.entry(row, action)]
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
        self.visits[self.entry(row, action)]
    }

    /// How often any action was taken in `row`.
    pub fn row_visits(&self, row: u32) -> u64 {
        self.visits[self.entry(row, 0)..][..self.actions].iter().fold(0, |sum, &visits| sum.saturating_add(visits))
    }

    /// Counts `visits` more of `action` in `row`.
    #[inline]
    pub fn visit(&mut self, row: u32, action: usize, visits: u64) {
        let entry = self.entry(row, action);
        self.visits[entry] = self.visits[entry].wrapping_add(visits);
    }

    /// Gives a legal `action` of `row` a finite `value`.
    #[inline(always)]
    pub fn set(&mut self, row: u32, action: usize, value: f64) {
        let values = &mut self.values[row as usize * self.actions..][..self.actions];
        values[action] = value;
        let row = &mut self.rows[row as usize];
        // The usual widths, spelled out so that the compiler unrolls them.
        (row.max, row.best) = match values.len() {
            3 => summit(&values[..3]),
            4 => summit(&values[..4]),
            6 => summit(&values[..6]),
            _ => summit(values),
        };
    }

    /// A hash of every bit of every value, the same on every platform. Equal fingerprints mean equal tables.
    pub fn fingerprint(&self) -> String {
        let mix = |hash: u64, value: &f64| (hash.rotate_left(23) ^ value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        format!("{:016x}", self.values.iter().fold(self.values.len() as u64, mix))
    }

    #[inline]
    fn entry(&self, row: u32, action: usize) -> usize {
        row as usize * self.actions + action
    }
}

/// The largest of `values`, and every place that has it.
#[inline(always)]
pub(super) fn summit(values: &[f64]) -> (f64, ActionSet) {
    let max = values[1..].iter().fold(values[0], |max, &value| if value > max { value } else { max });
    (max, values.iter().enumerate().fold(ActionSet::NONE, |best, (action, &value)| best.with(action, value >= max)))
}
