//! Telling whether a belief is a linear combination of earlier ones, by sparse Gaussian elimination.

use super::belief::ROUNDING;

/// The span of some beliefs. Each row begins with its pivot, which is 1, and is 0 at the pivots of earlier rows.
#[derive(Default)]
pub struct Basis(Vec<Box<[(u32, f64)]>>);

/// Room for one elimination, shared by all bases.
pub struct Elimination {
    /// For each state, its entry and the sum of the sizes of the terms that made it.
    entries: Vec<(f64, f64)>,
    touched: Vec<u32>,
    /// The work done since it was last taken.
    pub cost: usize,
}

impl Elimination {
    pub fn new(states: usize) -> Self {
        Self { entries: vec![(0.0, 0.0); states], touched: Vec::new(), cost: 0 }
    }

    /// Adds `belief` to `basis` unless that spans it already, and says whether it did.
    pub fn extend(&mut self, basis: &mut Basis, belief: &[(u32, f64)]) -> bool {
        self.add(belief, 1.0);
        self.cost += basis.0.len() / 2;
        for row in &basis.0 {
            if let Some(factor) = self.entry(row[0].0) {
                self.add(row, -factor);
            }
        }
        let mut rest: Box<[(u32, f64)]> =
            self.touched.iter().filter_map(|&state| Some((state, self.entry(state)?))).collect();
        for state in self.touched.drain(..) {
            self.entries[state as usize] = (0.0, 0.0);
        }
        let Some(pivot) = (0..rest.len()).max_by(|&a, &b| rest[a].1.abs().total_cmp(&rest[b].1.abs())) else {
            return false;
        };
        rest.swap(0, pivot);
        let scale = rest[0].1;
        rest.iter_mut().for_each(|entry| entry.1 /= scale);
        basis.0.push(rest);
        true
    }

    /// An entry is zero when its terms cancel, not when it is small: a rare state still counts.
    fn entry(&self, state: u32) -> Option<f64> {
        let (value, size) = self.entries[state as usize];
        (value.abs() > ROUNDING * size).then_some(value)
    }

    fn add(&mut self, row: &[(u32, f64)], factor: f64) {
        self.cost += row.len();
        for &(state, value) in row {
            let (entry, term) = (&mut self.entries[state as usize], factor * value);
            if entry.1 == 0.0 && term != 0.0 {
                self.touched.push(state);
            }
            *entry = (entry.0 + term, entry.1 + term.abs());
        }
    }
}
