//! A lower and an upper bound on the value of every belief over one set of hidden states.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// The places in a support that have any probability, in order, each with its probability.
pub(super) type Belief = Vec<(u32, f64)>;

/// An alpha vector: what one plan is worth from each hidden state. Its value at a belief is the mean under it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlphaVector {
    /// The plan's first action.
    pub action: usize,
    /// Its value from each hidden state.
    pub values: Vec<f64>,
}

/// Both bounds. Each method adds what it cost to `work`.
pub(super) struct Bounds {
    /// The lower bound is the highest of these.
    pub vectors: Vec<AlphaVector>,
    /// The beliefs that have been backed up, by their rounded probabilities.
    points: IndexMap<Vec<(u32, u64)>, Point, FixedState>,
    /// An upper bound for each belief that is certain of one state.
    corners: Vec<f64>,
    /// How many vectors the last pruning left.
    pruned: usize,
    /// One belief with all its places. All 0 between uses.
    dense: Vec<f64>,
}

struct Point {
    belief: Belief,
    upper: f64,
    /// How far `upper` is below the plane through the corners.
    drop: f64,
}

pub(super) fn mean(belief: &[(u32, f64)], values: &[f64]) -> f64 {
    belief.iter().fold(0.0, |sum, &(place, probability)| sum + probability * values[place as usize])
}

/// Beliefs that two orders of the same evidence lead to differ only by rounding, and are one point.
pub(super) fn key(belief: &Belief) -> Vec<(u32, u64)> {
    belief.iter().map(|&(place, probability)| (place, (probability * 1e11 + 0.5) as u64)).collect()
}

impl Bounds {
    pub fn new(vectors: Vec<AlphaVector>, corners: Vec<f64>) -> Self {
        Self { pruned: vectors.len(), vectors, points: IndexMap::default(), dense: vec![0.0; corners.len()], corners }
    }

    pub fn points(&self) -> usize {
        self.points.len()
    }

    pub fn point(&self, index: usize) -> &Belief {
        &self.points[index].belief
    }

    /// The best vector at `belief`, and its value there.
    pub fn lower(&self, belief: &Belief, work: &mut usize) -> (usize, f64) {
        *work += 4 + self.vectors.len() * (2 + belief.len()) / 3;
        let values = self.vectors.iter().map(|vector| mean(belief, &vector.values)).enumerate();
        values.fold((0, f64::NEG_INFINITY), |best, own| if own.1 >= best.1 { own } else { best })
    }

    /// The sawtooth bound. The optimal value is convex, so at a belief that is partly one point and for the rest
    /// corners, it is no more than the same mixture of their bounds.
    pub fn upper(&mut self, belief: &Belief, work: &mut usize) -> f64 {
        belief.iter().for_each(|&(place, probability)| self.dense[place as usize] = probability);
        let (mut drop, mut cost) = (0.0_f64, 0);
        for point in self.points.values() {
            let (mut own, mut places): (f64, _) = (point.drop, point.belief.iter());
            while own > drop {
                let Some(&(place, probability)) = places.next() else {
                    drop = own;
                    break;
                };
                own = own.min(point.drop * self.dense[place as usize] / probability);
                cost += 1;
            }
        }
        belief.iter().for_each(|&(place, _)| self.dense[place as usize] = 0.0);
        *work += 4 + belief.len() + self.points.len() / 2 + cost;
        mean(belief, &self.corners) - drop
    }

    /// Notes that `belief` is worth no more than `upper`. Gives its place among the points if it is a new one.
    pub fn cap(&mut self, belief: &Belief, upper: f64) -> Option<usize> {
        let point = Point { belief: belief.clone(), upper, drop: mean(belief, &self.corners) - upper };
        let (index, earlier) = self.points.insert_full(key(belief), point);
        earlier.is_none().then_some(index)
    }

    /// Adds a `vector`, in place of any that it is nowhere below.
    pub fn add(&mut self, vector: AlphaVector, work: &mut usize) {
        *work += 16 + 2 * self.vectors.len();
        self.vectors.retain(|old| old.values.iter().zip(&vector.values).any(|(old, new)| old > new));
        self.vectors.push(vector);
    }

    /// Whether the vectors have multiplied enough for pruning to pay.
    pub fn is_crowded(&self) -> bool {
        self.vectors.len() > self.pruned * 3 / 2 + 8
    }

    /// Keeps the vectors that are `wanted`.
    pub fn prune(&mut self, wanted: &[bool]) {
        let mut wanted = wanted.iter();
        self.vectors.retain(|_| wanted.next() == Some(&true));
        self.pruned = self.vectors.len();
    }

    /// Moves each corner down to the bound that has been found for it, which tightens the bound between the points.
    pub fn lower_corners(&mut self, work: &mut usize) {
        for point in self.points.values() {
            if let [(place, _)] = point.belief[..] {
                self.corners[place as usize] = self.corners[place as usize].min(point.upper);
            }
        }
        for point in self.points.values_mut() {
            point.drop = mean(&point.belief, &self.corners) - point.upper;
            *work += 2 + point.belief.len();
        }
    }
}
