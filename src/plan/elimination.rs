//! The expectation equations of one policy, solved outright by Gaussian elimination.
//!
//! Sweeps need as many rounds as an episode has steps, times the digits wanted. This does not care how near γ is
//! to 1. A model numbers its states in the order it finds them, so each equation names only nearby states and the
//! rows stay short.

use super::Policy;
use crate::mdp::Model;

/// The most coefficients kept: 128 MB.
const MAX_COEFFICIENTS: usize = 16_000_000;

/// An elimination under way.
#[derive(Clone, Debug)]
pub(crate) struct Elimination {
    rows: Vec<Row>,
    /// The weights of the equation being worked on. All 0 between equations.
    scratch: Vec<f64>,
    coefficients: usize,
}

/// V(state) = `reward` + Σ `weights`[i] V(`first` + i), in later states only.
#[derive(Clone, Debug)]
struct Row {
    reward: f64,
    /// 1 − Σ weights. It is tracked separately, because that subtraction would lose every digit when γ is near 1.
    leak: f64,
    first: usize,
    weights: Box<[f64]>,
}

impl Elimination {
    /// Starts on the equations of so many `states`.
    pub fn new(states: usize) -> Self {
        Self { rows: Vec::new(), scratch: vec![0.0; states], coefficients: 0 }
    }

    /// The state whose equation comes next.
    pub fn state(&self) -> usize {
        self.rows.len()
    }

    /// Gives the last state this `value`, if its equation closed a loop with no way out and so has no single solution.
    pub fn anchor(&mut self, value: f64) {
        if let Some(row) = self.rows.last_mut().filter(|row| row.leak == 0.0 && row.weights.is_empty()) {
            (row.reward, row.leak) = (value, 1.0);
        }
    }

    /// Whether every equation has been eliminated.
    pub fn is_done(&self) -> bool {
        self.rows.len() == self.scratch.len()
    }

    /// Whether the rows have outgrown their memory.
    pub fn is_too_large(&self) -> bool {
        self.coefficients > MAX_COEFFICIENTS
    }

    /// Eliminates the next state of `model`, and says how much work that was. A state in which `policy` takes no action
    /// is worth 0.
    pub fn step(&mut self, model: &Model, policy: &Policy, gamma: f64) -> u64 {
        let state = self.state() as u32;
        let outcomes = policy.taken(state).flat_map(|(action, share)| {
            let outcomes = model.outcomes(state, action).iter();
            outcomes.map(move |it| (share * it.probability, it.reward, (!it.ended).then_some(it.next as usize)))
        });
        self.eliminate(outcomes, if policy.taken(state).next().is_some() { gamma } else { 0.0 })
    }

    /// Substitutes all earlier states out of the next state's equation, and says how much work that was. Its `outcomes` are each a
    /// probability, a reward, and a next state unless the episode ends.
    pub fn eliminate(&mut self, outcomes: impl Iterator<Item = (f64, f64, Option<usize>)>, gamma: f64) -> u64 {
        let (state, weights) = (self.rows.len(), &mut self.scratch);
        let (mut reward, mut leak, mut low, mut high, mut work) = (0.0, 1.0 - gamma, state, state + 1, 16);
        for (probability, paid, next) in outcomes {
            reward += probability * paid;
            if let Some(next) = next {
                weights[next] += gamma * probability;
                (low, high) = (low.min(next), high.max(next + 1));
            } else {
                leak += gamma * probability;
            }
        }
        for (earlier, row) in self.rows.iter().enumerate().skip(low) {
            let weight = std::mem::take(&mut weights[earlier]);
            if weight > 0.0 {
                reward += weight * row.reward;
                leak += weight * row.leak;
                weights[row.first..].iter_mut().zip(&row.weights).for_each(|(own, other)| *own += weight * other);
                high = high.max(row.first + row.weights.len());
                work += row.weights.len();
            }
        }
        weights[state] = 0.0;
        let first = (state + 1..high).find(|&later| weights[later] > 0.0).unwrap_or(high);
        let end = (first..high).rfind(|&later| weights[later] > 0.0).map_or(first, |last| last + 1);
        let away = (leak + weights[first..end].iter().sum::<f64>()).max(f64::MIN_POSITIVE);
        let kept = weights[first..end].iter_mut().map(|weight| std::mem::take(weight) / away).collect();
        let first = if first == end { state } else { first };
        self.rows.push(Row { reward: reward / away, leak: leak / away, first, weights: kept });
        self.coefficients += self.rows[state].weights.len();
        // Work is counted in outcomes followed. These operations are vectorised, so each counts for less.
        (work + high - low) as u64 / 4
    }

    /// Writes the solution, from the last state back to the first.
    pub fn substitute(&self, values: &mut [f64]) {
        for (state, row) in self.rows.iter().enumerate().rev() {
            let later = row.weights.iter().zip(&values[row.first..]);
            values[state] = later.fold(row.reward, |sum, (weight, value)| sum + weight * value);
        }
    }
}
