//! Following a Markov chain for very many steps at the cost of few, by Arnoldi's method.
//!
//! Call A the linear map that takes a distribution one *stride* of steps further. The distributions x, Ax, A²x, … soon
//! lie in a space of a few dozen dimensions, because all but the slowest modes of the chain die out. Given an
//! orthonormal basis of that space, a stride is a product with a small matrix. A chain never adds weight, so the error
//! is at most the weight that has left the space, and the method stops before that could show in a result.
//!
//! The caller applies A, so that the chain's rules are written once and the work can be done in slices.

use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

/// Totals that accumulate at each step (steps, rewards and successes), weighted by probability.
pub(super) type Sums = [f64; 3];

/// The error allowed, relative to the norm of the first distribution.
const TOLERANCE: f64 = 1e-14;
/// The most basis vectors. If they do not reach the end, the caller begins again from where they do reach.
const MAX_VECTORS: usize = 64;
/// The most numbers in the basis: 32 MB.
const MAX_NUMBERS: usize = 4_000_000;

/// A basis that is being built, for distributions over places `P`.
#[derive(Clone, Debug)]
pub(super) struct Krylov<P> {
    /// The strides to the end.
    strides: u32,
    /// The norm of the first distribution.
    scale: f64,
    /// The places met so far, which number the entries of a vector. An older vector is 0 past its end.
    places: IndexSet<P, FixedState>,
    basis: Vec<Vec<f64>>,
    /// For each basis vector but the newest: where a stride takes it, in the basis, and the sums on that stride.
    images: Vec<(Vec<f64>, Sums)>,
}

/// What the caller's distribution has been replaced by.
pub(super) enum Next {
    /// Another basis vector, to be followed for a stride.
    BasisVector,
    /// The first distribution after so many `strides`, on which it met these `sums`.
    Arrived { strides: u32, sums: Sums },
}

impl<P: Copy + Eq + Hash> Krylov<P> {
    /// Sets out to take `distribution` so many `strides` further, and replaces it by the first basis vector.
    pub fn new(distribution: &mut Vec<(P, f64)>, strides: u32) -> Self {
        let mut krylov =
            Self { strides, scale: 0.0, places: IndexSet::default(), basis: Vec::new(), images: Vec::new() };
        let mut first = krylov.dense(distribution);
        krylov.scale = normalise(&mut first);
        *distribution = krylov.sparse(&first);
        krylov.basis.push(first);
        krylov
    }

    /// Takes in the `distribution` that the newest basis vector became in a stride, and the `sums` on the way.
    /// Says what it has replaced `distribution` by, and how much work that was.
    pub fn extend(&mut self, distribution: &mut Vec<(P, f64)>, sums: Sums) -> (Next, u64) {
        let (mut rest, mut image) = (self.dense(distribution), vec![0.0; self.basis.len()]);
        // Gram–Schmidt, twice: once is not enough when little is left over.
        for _ in 0..2 {
            for (vector, coordinate) in self.basis.iter().zip(&mut image) {
                let along = dot(vector, &rest);
                add_multiple(&mut rest, -along, vector);
                *coordinate += along;
            }
        }
        image.push(normalise(&mut rest));
        self.images.push((image, sums));
        self.basis.push(rest);

        let (strides, coordinates, sums) = self.travel();
        let (vectors, numbers) = (self.basis.len(), self.basis.len() * self.places.len());
        // Work is counted in outcomes followed. These operations are vectorised, so each counts for less.
        let work = numbers as u64 + u64::from(strides) * (vectors * vectors / 8) as u64;
        if strides < self.strides && vectors <= MAX_VECTORS && numbers <= MAX_NUMBERS {
            *distribution = self.sparse(&self.basis[vectors - 1]);
            return (Next::BasisVector, work);
        }
        let mut arrived = vec![0.0; self.places.len()];
        self.basis
            .iter()
            .zip(coordinates)
            .for_each(|(vector, amount)| add_multiple(&mut arrived, amount * self.scale, vector));
        *distribution = self.sparse(&arrived);
        (Next::Arrived { strides, sums: sums.map(|sum| sum * self.scale) }, work)
    }

    /// Follows the first basis vector as far as the basis allows: at least a stride for each image.
    /// Gives the strides, the coordinates after them, and the sums on the way.
    fn travel(&self) -> (u32, Vec<f64>, Sums) {
        // Where a stride takes the newest vector is not known, so whatever moves along it is lost.
        let newest = self.images.len();
        let newest_weight: f64 = self.basis[newest].iter().map(|entry| entry.abs()).sum();
        let (mut now, mut next) = (vec![0.0; newest + 1], vec![0.0; newest + 1]);
        now[0] = 1.0;
        let (mut strides, mut sums, mut lost) = (0, Sums::default(), 0.0);
        while strides < self.strides && lost <= TOLERANCE {
            next.fill(0.0);
            for (&amount, (image, met)) in now.iter().zip(&self.images) {
                add_multiple(&mut next, amount, image);
                add_multiple(&mut sums, amount, met);
            }
            std::mem::swap(&mut now, &mut next);
            lost += now[newest].abs() * newest_weight;
            // Once almost every episode has ended, later strides add nothing.
            strides = if dot(&now, &now).sqrt() < TOLERANCE * TOLERANCE { self.strides } else { strides + 1 };
        }
        (strides, now, sums)
    }

    fn dense(&mut self, distribution: &[(P, f64)]) -> Vec<f64> {
        let indices: Vec<usize> = distribution.iter().map(|entry| self.places.insert_full(entry.0).0).collect();
        let mut vector = vec![0.0; self.places.len()];
        indices.into_iter().zip(distribution).for_each(|(index, entry)| vector[index] += entry.1);
        vector
    }

    fn sparse(&self, vector: &[f64]) -> Vec<(P, f64)> {
        self.places.iter().copied().zip(vector.iter().copied()).filter(|entry| entry.1 != 0.0).collect()
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_multiple(target: &mut [f64], factor: f64, vector: &[f64]) {
    target.iter_mut().zip(vector).for_each(|(own, other)| *own += factor * other);
}

/// Scales `vector` to length 1, unless it is 0, and gives the length that it had.
fn normalise(vector: &mut [f64]) -> f64 {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|entry| *entry /= length);
    }
    length
}
