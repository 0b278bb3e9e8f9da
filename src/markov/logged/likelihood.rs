//! How much likelier a log's outcomes are if they depend on some fact about the past than if they do not.
//!
//! Without the fact, the outcomes of a stratum (a state and action) have one distribution. With it, each value of the
//! fact has its own, drawn from a Dirichlet prior around that one. In a Markov log the ratio of the two likelihoods is
//! a martingale, under any policy and however episodes are cut, so it passes `k` in at most one log in `k`. That bound
//! is for the true distribution. The observed frequencies stand in for it, which tends to lower the ratio.

use super::counting::{grouped, runs, span, varies};
use crate::task::Meter;

/// The weights of the prior, in rows: from a fact that decides the outcome to one that barely shifts it.
const PRIOR_ROWS: [f64; 4] = [1.0, 8.0, 64.0, 512.0];
/// The shares of the strata in which the fact may matter. The ratio is averaged over these and the weights.
const SHARES: [f64; 4] = [1.0, 0.3, 0.03, 0.003];
/// A stratum costs about as much work as so many rows.
const STRATUM_WORK: usize = 40;
/// A table of counts with so many cells stays in the processor's cache.
const FEW_CELLS: usize = 1 << 16;

/// The outcomes to predict. Strata in which they never vary are left out: their ratio is 1.
pub struct Outcomes {
    /// The rows, by stratum and then by outcome.
    rows: Vec<u32>,
    /// For each stratum, how many rows have each outcome.
    strata: Vec<Vec<u32>>,
    /// How many *runs* there are, of rows with the same stratum and outcome.
    runs: usize,
    /// If those are few, each row's, in the order of the log. One that is left out has the number after the last.
    run_of: Vec<u16>,
}

impl Outcomes {
    /// Each of `rows` has a number in `strata` and in `outcomes`.
    pub async fn new(rows: Vec<u32>, strata: &[u32], outcomes: &[u32], meter: &Meter) -> Self {
        let mut kept = Self { rows: Vec::new(), strata: Vec::new(), runs: 0, run_of: Vec::new() };
        for rows in runs(&grouped(grouped(rows, outcomes, meter).await, strata, meter).await, strata) {
            if varies(rows, outcomes) {
                kept.rows.extend(rows);
                kept.strata.push(runs(rows, outcomes).map(|run| run.len() as u32).collect());
            }
            meter.spend(2 * rows.len()).await;
        }
        kept.runs = kept.strata.iter().map(Vec::len).sum();
        if (1..FEW_CELLS / 2).contains(&kept.runs) {
            kept.run_of = vec![kept.runs as u16; strata.len()];
            let mut rows = kept.rows.iter();
            for (&count, run) in kept.strata.iter().flatten().zip(0..) {
                rows.by_ref().take(count as usize).for_each(|&row| kept.run_of[row as usize] = run);
                meter.spend(count as usize).await;
            }
        }
        kept
    }

    /// What one call of [`Self::evidence`] costs.
    pub fn work(&self) -> usize {
        2 * self.rows.len() + STRATUM_WORK * self.strata.len()
    }

    /// The logarithm of the ratio, for the fact that has these numbers in the rows.
    pub async fn evidence(&self, pasts: &[u32], meter: &Meter) -> f64 {
        let mut mixtures = [[Product::ONE; SHARES.len()]; PRIOR_ROWS.len()];
        let span = if self.rows.is_empty() { 0 } else { span(pasts) };
        let (mut tallies, table) = ([(); 2].map(|()| Tally::new(span)), self.table(pasts, span));
        let (mut counted, mut rest) = (table.chunks(span.max(1)), &self.rows[..]);
        for counts in &self.strata {
            let rows: u32 = counts.iter().sum();
            let tally_run = |count: u32, cells: &mut Tally| {
                let run;
                (run, rest) = rest.split_at(count as usize);
                match counted.next() {
                    Some(counts) => (0..).zip(counts).filter(|it| *it.1 > 0).for_each(|it| cells.add(it.0, *it.1)),
                    None => run.iter().for_each(|&row| cells.add(pasts[row as usize], 1)),
                }
            };
            for (mixtures, ratio) in mixtures.iter_mut().zip(log_ratios(rows, counts, tally_run, &mut tallies)) {
                // Each factor is 1 − share + share × ratio, with a large ratio taken out so that it cannot overflow.
                let small = libm::exp(-ratio.abs().min(200.0));
                let (without, with) = if ratio > 0.0 { (small, 1.0) } else { (1.0, small) };
                for (mixture, share) in mixtures.iter_mut().zip(SHARES) {
                    mixture.log += ratio.max(0.0);
                    mixture.multiply((1.0 - share) * without + share * with);
                }
            }
            meter.spend(2 * rows as usize + STRATUM_WORK).await;
        }
        let logs: Vec<f64> = mixtures.as_flattened().iter().map(Product::ln).collect();
        log_sum(&logs) - libm::log(logs.len() as f64)
    }

    /// For each run, how many of its rows have each of the `pasts`, which are below `span`. Empty unless that table is
    /// small. It takes one pass in the order of the log, where each run on its own would reach all over that.
    fn table(&self, pasts: &[u32], span: usize) -> Vec<u32> {
        let cells = (self.runs + 1).saturating_mul(span);
        if self.run_of.is_empty() || cells > FEW_CELLS.min(self.rows.len()) {
            return Vec::new();
        }
        let mut table = vec![0; cells];
        self.run_of.iter().zip(pasts).for_each(|(&run, &past)| table[usize::from(run) * span + past as usize] += 1);
        table
    }
}

/// The logarithm of one stratum's ratio, under each prior. `counts` says how many of its `rows` have each outcome, and
/// `tally_run` counts the pasts of each such run in turn.
fn log_ratios(
    rows: u32,
    counts: &[u32],
    mut tally_run: impl FnMut(u32, &mut Tally),
    [cells, totals]: &mut [Tally; 2],
) -> [f64; 4] {
    let [mut above, mut below] = [[Product::ONE; PRIOR_ROWS.len()]; 2];
    for &count in counts {
        let frequency = f64::from(count) / f64::from(rows);
        tally_run(count, cells);
        cells.drain(|past, count| {
            totals.add(past, count);
            rise(&mut above, count, frequency);
        });
    }
    totals.drain(|_, count| rise(&mut below, count, 1.0));
    std::array::from_fn(|prior| above[prior].log - below[prior].log + libm::log(above[prior].rest / below[prior].rest))
}

/// Multiplies each of `products` by 1 + i / a for every i below `count`, where a is this `share` of its prior's rows.
fn rise(products: &mut [Product; 4], count: u32, share: f64) {
    if count < 2 {
        return;
    }
    for (product, rows) in products.iter_mut().zip(PRIOR_ROWS) {
        let (a, n) = (share * rows, f64::from(count));
        if count <= 12 {
            let step = a.recip();
            product.multiply((1..count).map(|i| 1.0 + f64::from(i) * step).product());
        } else {
            product.log += libm::lgamma(a + n) - libm::lgamma(a) - n * libm::log(a);
        }
    }
}

/// The logarithm of the sum of the numbers that have these `logs`.
pub fn log_sum(logs: &[f64]) -> f64 {
    let largest = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    largest + libm::log(logs.iter().map(|log| libm::exp(log - largest)).sum())
}

/// A product of any size, e to the `log` times `rest`, which seldom has to take a logarithm.
#[derive(Clone, Copy)]
struct Product {
    log: f64,
    rest: f64,
}

impl Product {
    const ONE: Self = Self { log: 0.0, rest: 1.0 };

    fn multiply(&mut self, factor: f64) {
        self.rest *= factor;
        if !(1e-100..1e100).contains(&self.rest) {
            *self = Self { log: self.ln(), rest: 1.0 };
        }
    }

    fn ln(&self) -> f64 {
        self.log + libm::log(self.rest)
    }
}

/// Counts of small numbers, which can be read and cleared without a look at those that did not occur.
struct Tally {
    counts: Vec<u32>,
    seen: Vec<u32>,
}

impl Tally {
    fn new(span: usize) -> Self {
        Self { counts: vec![0; span], seen: Vec::new() }
    }

    #[inline]
    fn add(&mut self, number: u32, times: u32) {
        let count = &mut self.counts[number as usize];
        if *count == 0 {
            self.seen.push(number);
        }
        *count += times;
    }

    fn drain(&mut self, mut visit: impl FnMut(u32, u32)) {
        self.seen.drain(..).for_each(|number| visit(number, std::mem::take(&mut self.counts[number as usize])));
    }
}
