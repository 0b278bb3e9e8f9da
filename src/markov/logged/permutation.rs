//! A permutation test of whether a row's past says anything about its outcome, within its stratum.
//!
//! The statistic is the log-likelihood gained by predicting outcomes from the past as well as the stratum: the G
//! statistic, but for a constant. Shuffling outcomes within each stratum shows how much of that is gained by chance.
//!
//! It is summed over two grains, of pasts and of outcomes. The fine one sees every kind of dependence, but spreads a
//! short log so thin that it misses the commonest kind, which the coarse one catches.

use std::ops::Range;

use super::{
    LEVEL,
    counting::{BATCH, grouped, runs, span, varies},
};
use crate::{
    mdp::{Stream, Streams},
    task::Meter,
};

/// A stratum with fewer rows than this is left out.
pub const FEWEST_ROWS: usize = 5;
/// The test stops once so many shuffles have matched the log, since its p-value is then known well enough
/// (Besag and Clifford's sequential p-value).
const MATCHES: u32 = 20;
/// So many shuffles tell the mean and spread of the statistic well enough.
const ESTIMATE: u32 = 16;
/// Statistics are whole multiples of this share of a nat, so that ties are exact.
const NAT: f64 = 65_536.0;

/// A number for each row at the coarse grain, and one at the fine grain, which splits the coarse one further.
pub type Grains<'a> = [&'a [u32]; 2];

/// Counts, ready to shuffle. Strata in which the past or the outcome never varies are left out: they cannot matter.
#[derive(Default)]
pub struct Tables {
    pub strata: Vec<Stratum>,
    /// The items, by stratum and then by past.
    pub items: Vec<u32>,
    /// The outcome of each item, numbered within its stratum, at each grain.
    outcomes: Vec<[u32; 2]>,
    /// At each grain, the items that share a past, where there are at least two.
    runs: [Vec<Range<usize>>; 2],
}

pub struct Stratum {
    pub items: Range<usize>,
    runs: [Range<usize>; 2],
    /// How many different outcomes it has, at each grain.
    outcomes: [usize; 2],
    excess: [Excess; 2],
}

impl Stratum {
    /// How far the log's statistic lies above those of the shuffles, at the grain where that is furthest.
    pub fn excess(&self) -> Excess {
        self.excess[usize::from(self.excess[1].mean() >= self.excess[0].mean())]
    }
}

/// A running mean and spread, in nats.
#[derive(Clone, Copy, Default)]
pub struct Excess {
    count: f64,
    sum: f64,
    squares: f64,
}

/// What a test found.
#[derive(Clone, Copy)]
pub struct Finding {
    pub p_value: f64,
    pub shuffles: u32,
    /// Summed over all strata and both grains.
    pub excess: Excess,
}

/// How many shuffles a test is worth.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Its p-value will be reported.
    PValue,
    /// Only its verdict will, so it may stop once that is beyond doubt.
    Verdict,
    /// Only the size of the excess is wanted.
    Size,
}

impl Excess {
    fn add(&mut self, difference: i64) {
        let nats = difference as f64 / NAT;
        *self = Self { count: self.count + 1.0, sum: self.sum + nats, squares: self.squares + nats * nats };
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count.max(1.0)
    }

    pub fn deviation(self) -> f64 {
        (self.squares / self.count.max(1.0) - self.mean() * self.mean()).max(0.0).sqrt()
    }
}

impl Tables {
    /// Counts `items`, each of which has a number in `strata`, `pasts` and `outcomes`.
    pub async fn new(items: Vec<u32>, strata: &[u32], pasts: Grains<'_>, outcomes: Grains<'_>, meter: &Meter) -> Self {
        let items = grouped(grouped(items, pasts[1], meter).await, pasts[0], meter).await;
        let (items, mut tables) = (grouped(items, strata, meter).await, Self::default());
        let mut local = outcomes.map(|outcomes| vec![None; span(outcomes)]);
        for items in runs(&items, strata) {
            meter.spend(12 * items.len()).await;
            if items.len() < FEWEST_ROWS || !varies(items, pasts[1]) || !varies(items, outcomes[1]) {
                continue;
            }
            let start = tables.items.len();
            tables.items.extend(items);
            tables.outcomes.resize(tables.items.len(), [0; 2]);
            let runs = [0, 1].map(|grain| {
                let (pasts, outcomes, local) = (pasts[grain], outcomes[grain], &mut local[grain]);
                let (first, mut end, mut distinct) = (tables.runs[grain].len(), start, 0..);
                for run in runs(items, pasts) {
                    end += run.len();
                    tables.runs[grain].extend((run.len() > 1).then_some(end - run.len()..end));
                }
                for (&item, numbers) in items.iter().zip(&mut tables.outcomes[start..]) {
                    let number = &mut local[outcomes[item as usize] as usize];
                    numbers[grain] = *number.get_or_insert_with(|| distinct.next().unwrap_or_default());
                }
                items.iter().for_each(|&item| local[outcomes[item as usize] as usize] = None);
                first..tables.runs[grain].len()
            });
            let last = |grain: usize| tables.outcomes[start..].iter().map(|it| it[grain]).max().unwrap_or(0);
            let outcomes = [0, 1].map(|grain| last(grain) as usize + 1);
            tables.strata.push(Stratum {
                items: start..tables.items.len(),
                runs,
                outcomes,
                excess: Default::default(),
            });
        }
        tables
    }

    /// Shuffles until the p-value is known. A test for its verdict alone reports 0 when that is beyond doubt.
    pub async fn test(&mut self, effort: Effort, meter: &Meter) -> Finding {
        let most = match effort {
            Effort::Size => ESTIMATE,
            _ if self.items.len() <= 50_000 => 999,
            _ => 199,
        };
        let mut counter = Counter::new(self.strata.iter().map(|it| it.items.len()).max().unwrap_or(0), meter).await;
        let mut observed = Vec::new();
        for stratum in &self.strata {
            observed.push([0, 1].map(|grain| counter.statistic(&self.outcomes, &self.runs, stratum, grain)));
            meter.spend(stratum.items.len()).await;
        }
        let (mut stream, mut matches, mut excess) = (Streams::Planning.of(0), 0, Excess::default());
        for shuffles in 1..=most {
            let (mut total, mut unpaid) = (0, 0);
            for (stratum, observed) in self.strata.iter_mut().zip(&observed) {
                shuffle(&mut self.outcomes[stratum.items.clone()], &mut stream);
                for (grain, observed) in observed.iter().enumerate() {
                    let difference = observed - counter.statistic(&self.outcomes, &self.runs, stratum, grain);
                    stratum.excess[grain].add(difference);
                    total += difference;
                }
                unpaid += 3 * stratum.items.len();
                if unpaid > BATCH {
                    meter.spend(std::mem::take(&mut unpaid)).await;
                }
            }
            meter.spend(unpaid).await;
            excess.add(total);
            matches += u32::from(total <= 0);
            let least = f64::from(matches + 1) / f64::from(most + 1);
            if matches == MATCHES || effort == Effort::Verdict && least > LEVEL {
                return Finding { p_value: least.max(f64::from(matches) / f64::from(shuffles)), shuffles, excess };
            }
            // No distribution at all has 1% of its weight more than ten deviations above its mean.
            if effort == Effort::Verdict && shuffles >= ESTIMATE && excess.mean() > 30.0 + 15.0 * excess.deviation() {
                return Finding { p_value: 0.0, shuffles, excess };
            }
        }
        Finding { p_value: f64::from(matches + 1) / f64::from(most + 1), shuffles: most, excess }
    }
}

/// Sums n ln n over the cells of a table.
struct Counter {
    /// n ln n for each count n.
    terms: Vec<i64>,
    counts: Vec<u32>,
}

impl Counter {
    async fn new(largest: usize, meter: &Meter) -> Self {
        let mut terms = vec![0];
        for count in 1..=largest {
            terms.push((count as f64 * libm::log(count as f64) * NAT).round() as i64);
            meter.spend(6).await;
        }
        Self { terms, counts: vec![0; largest] }
    }

    fn statistic(
        &mut self,
        outcomes: &[[u32; 2]],
        runs: &[Vec<Range<usize>>; 2],
        stratum: &Stratum,
        grain: usize,
    ) -> i64 {
        let mut sum = 0;
        for run in runs[grain][stratum.runs[grain].clone()].iter().map(|run| &outcomes[run.clone()]) {
            run.iter().for_each(|outcome| self.counts[outcome[grain] as usize] += 1);
            let mut add = |outcome: usize| sum += self.terms[std::mem::take(&mut self.counts[outcome]) as usize];
            if run.len() > stratum.outcomes[grain] {
                (0..stratum.outcomes[grain]).for_each(add);
            } else {
                run.iter().for_each(|outcome| add(outcome[grain] as usize));
            }
        }
        sum
    }
}

fn shuffle(values: &mut [[u32; 2]], stream: &mut Stream) {
    for last in (1..values.len()).rev() {
        values.swap(last, (stream.draw().unit() * (last + 1) as f64) as u32 as usize);
    }
}
