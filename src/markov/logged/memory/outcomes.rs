//! What a memory is to predict.
//!
//! Each row has three outcomes: its next state; its end, with the cluster of its reward; and where in that cluster
//! the reward lies. They are scored apart, so that a memory which decides one pays nothing for the noise in another.
//!
//! Outcomes are compared within a *stratum*: the rows of one state and action. Where the end or the reward depends on
//! the next state, that is part of their stratum too. A *cell* is one outcome in one stratum.

use super::{
    ranges::{clusters, quantiles, range},
    steps::Step,
};
use crate::{
    markov::logged::counting::{grouped, number, runs},
    task::Meter,
};

/// How many outcomes a row has.
pub const OUTCOMES: usize = 3;
/// Stands for the cell of a row in whose stratum the outcome never varies.
pub const CERTAIN: u32 = u32::MAX;
/// The most rewards of one stratum that are sorted to find its ranges.
const SORTED_REWARDS: usize = 2000;

/// The cells of a log's rows. Those of one stratum have consecutive numbers.
pub struct Outcomes {
    /// For each row, the cell of each of its outcomes.
    pub cells: Vec<[u32; OUTCOMES]>,
    /// The stratum of each cell.
    pub strata: Vec<u32>,
}

impl Outcomes {
    pub async fn new(steps: &[Step], meter: &Meter) -> Self {
        let pairs = number(steps.iter().map(|step| (step.state, step.action)), meter).await;
        let nexts = number(steps.iter().map(|step| step.next), meter).await;
        let rows = grouped(grouped((0..steps.len() as u32).collect(), &nexts, meter).await, &pairs, meter).await;
        let mut outcomes = Self { cells: vec![[CERTAIN; OUTCOMES]; steps.len()], strata: Vec::new() };
        for rows in runs(&rows, &pairs) {
            let by_next = Vec::from_iter(runs(rows, &nexts));
            outcomes.add(0, &by_next);
            let (together, is_apart) = ([rows], by_next.len() > 1 && depends_on_next(steps, rows, &by_next));
            for &rows in if is_apart { &by_next[..] } else { &together } {
                let clusters = by_range(steps, rows, clusters);
                outcomes.add(1, &clusters);
                clusters.iter().for_each(|rows| outcomes.add(2, &by_range(steps, rows, quantiles)));
            }
            meter.spend(100 + 30 * rows.len()).await;
        }
        outcomes
    }

    /// How many strata there are.
    pub fn count(&self) -> usize {
        self.strata.last().map_or(0, |&last| last as usize + 1)
    }

    /// Adds a stratum with these rows in its `cells`, for the rows' outcome with this `index`.
    fn add(&mut self, index: usize, cells: &[impl AsRef<[u32]>]) {
        let stratum = self.count() as u32;
        for rows in cells.iter().filter(|_| cells.len() > 1) {
            rows.as_ref().iter().for_each(|&row| self.cells[row as usize][index] = self.strata.len() as u32);
            self.strata.push(stratum);
        }
    }
}

/// The rewards of `rows` in order, or those of an even sample with the two extremes.
fn sorted_rewards(steps: &[Step], rows: &[u32]) -> Vec<f64> {
    let reward = |row: &u32| steps[*row as usize].reward;
    let mut sorted = Vec::from_iter(rows.iter().step_by(rows.len() / SORTED_REWARDS + 1).map(reward));
    if sorted.len() < rows.len() {
        sorted.extend([f64::min, f64::max].into_iter().filter_map(|pick| rows.iter().map(reward).reduce(pick)));
    }
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

/// `rows` in groups, by their end and by their reward's range between the cuts that `cut` gives.
fn by_range(steps: &[Step], rows: &[u32], cut: fn(&[f64]) -> Vec<f64>) -> Vec<Vec<u32>> {
    let cuts = cut(&sorted_rewards(steps, rows));
    let mut groups = vec![Vec::new(); 2 * cuts.len() + 2];
    rows.iter().for_each(|&row| groups[group(&steps[row as usize], &cuts)].push(row));
    groups.retain(|rows| !rows.is_empty());
    groups
}

fn group(step: &Step, cuts: &[f64]) -> usize {
    2 * range(cuts, step.reward) as usize + usize::from(step.ended)
}

/// Whether the ends and rewards of `rows` differ between those of each next state by more than chance explains.
fn depends_on_next(steps: &[Step], rows: &[u32], by_next: &[&[u32]]) -> bool {
    let sorted = sorted_rewards(steps, rows);
    [clusters, quantiles].iter().any(|cut| {
        let cuts = cut(&sorted);
        // The logarithm of the likelihood of some rows under their own frequencies, and how many of those there are.
        let fit = |rows: &[u32]| {
            let mut counts = vec![0.0; 2 * cuts.len() + 2];
            rows.iter().for_each(|&row| counts[group(&steps[row as usize], &cuts)] += 1.0);
            counts.retain(|&count| count > 0.0);
            (counts.iter().map(|count| count * libm::log(count / rows.len() as f64)).sum::<f64>(), counts.len())
        };
        let (together, groups) = fit(rows);
        let apart: f64 = by_next.iter().map(|rows| fit(rows).0).sum();
        apart - together > 1.0 + ((by_next.len() - 1) * (groups - 1)) as f64
    })
}
