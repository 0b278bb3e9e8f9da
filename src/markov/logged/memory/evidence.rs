//! How much likelier a log's outcomes are with a memory than without one, for 64 memories at once.
//!
//! In a stratum where the memory matters, each of its states has its own distribution of outcomes, drawn from a
//! Dirichlet prior around the stratum's frequencies. It matters in an unknown share of the strata, so it loses little
//! in those where it does not. The evidence is the logarithm of the ratio of the two marginal likelihoods.

use std::ops::Range;

use super::{
    automaton::{Automaton, MOST_STATES},
    events::Events,
    lanes::{COUNTER_ROWS, LANES, Lanes},
    outcomes::{CERTAIN, Outcomes},
    steps::Step,
};
use crate::{markov::logged::counting::BATCH, task::Meter};

/// The weights of the prior, in rows: for a memory that decides the outcome, and for one that shifts it.
pub const PRIOR_ROWS: [f64; 2] = [0.7, 12.0];
/// The shares of the strata in which the memory may matter. The best weight and share are taken.
const SHARES: [f64; 4] = [0.6, 0.15, 0.02, 0.001];
/// Logarithms are kept as whole numbers of this many parts of a nat, two in a word: one for each prior.
const PARTS: f64 = 32.0;
/// A stratum's evidence is looked up within these parts. Beyond them it counts as nothing, or in full.
const LOOKED_UP: [i32; 2] = [-8 * PARTS as i32, 14 * PARTS as i32];
/// A stratum with fewer rows can show nothing. In a long log it needs more, so that there are at most so many.
const FEWEST_ROWS: u32 = 4;
const MOST_STRATA: usize = 20_000;
/// The span of a memory that starts afresh only with each episode.
pub const NEVER: usize = usize::MAX;

/// Some rows of a log and some of its strata, laid out for scoring.
pub struct Evidence {
    lanes: Lanes,
    transitions: usize,
    /// Each stratum's number and its cells.
    strata: Vec<(u32, Range<usize>)>,
    cells: Vec<Cell>,
    /// For each cell and each count of its rows in one memory state, the factor of the likelihood ratio.
    factors: Vec<i64>,
    /// The divisor for each count of a stratum's rows in one memory state.
    divisors: Vec<i64>,
    /// For each stratum's evidence, what it adds under each share.
    mixtures: Vec<[f32; SHARES.len()]>,
}

struct Cell {
    rows: u32,
    /// A counter holds a byte, so a large cell has several.
    counters: Range<usize>,
    /// Where its factors begin.
    factors: usize,
}

/// A log, ready to be searched.
pub struct Data {
    pub steps: Vec<Step>,
    /// The rows that are not held out.
    pub fitted: Vec<u32>,
    pub events: Events,
    pub outcomes: Outcomes,
}

impl Evidence {
    /// For these `rows` of `data`, and the strata that are `wanted`.
    pub async fn new(data: &Data, rows: &[u32], wanted: &[bool], meter: &Meter) -> Self {
        let Outcomes { cells, strata } = &data.outcomes;
        let mut sizes = vec![0; strata.len()];
        let outcomes = rows.iter().flat_map(|&row| cells[row as usize]);
        outcomes.filter(|&cell| cell != CERTAIN).for_each(|cell| sizes[cell as usize] += 1);
        let mixture =
            |parts: i32| SHARES.map(|it| libm::log(1.0 - it + it * libm::exp(f64::from(parts) / PARTS)) as f32);
        let mixtures = (LOOKED_UP[0]..=LOOKED_UP[1]).map(mixture).collect();
        let mut it = Self {
            lanes: Lanes::default(),
            transitions: data.events.transition_count,
            strata: Vec::new(),
            cells: Vec::new(),
            factors: Vec::new(),
            divisors: Vec::new(),
            mixtures,
        };
        meter.spend(2 * data.steps.len()).await;

        let fewest = FEWEST_ROWS.max((rows.len() / MOST_STRATA) as u32);
        // The place of each of the log's cells among those kept.
        let (mut places, mut first) = (vec![None; strata.len()], 0);
        for run in strata.chunk_by(|a, b| a == b) {
            let span = first..first + run.len();
            first = span.end;
            if wanted[run[0] as usize] && sizes[span.clone()].iter().sum::<u32>() >= fewest {
                meter.spend(10 + 20 * it.add_stratum(run[0], &sizes[span.clone()], &mut places[span])).await;
            }
        }
        let mut filled = vec![0; it.cells.len()];
        for (index, &row) in rows.iter().enumerate() {
            let kept = cells[row as usize].into_iter().filter_map(|cell| *places.get(cell as usize)?);
            let counters = kept.map(|place| {
                filled[place] += 1;
                (it.cells[place].counters.start + (filled[place] - 1) / COUNTER_ROWS) as u32
            });
            let goes_on = rows.get(index + 1).is_some_and(|&next| !data.steps[next as usize].is_first);
            it.lanes.push(goes_on.then_some(data.events.transitions[row as usize]), counters);
            if index % BATCH == 0 {
                meter.spend(4 * BATCH).await;
            }
        }
        it
    }

    /// Adds a stratum whose cells have these `sizes`, if it can show anything, and gives the rows that it added.
    fn add_stratum(&mut self, number: u32, sizes: &[u32], places: &mut [Option<usize>]) -> usize {
        let total: u32 = sizes.iter().sum();
        if sizes.contains(&total) || sizes.iter().all(|&size| size < 2) {
            return 0;
        }
        if self.divisors.len() <= total as usize {
            self.divisors = rising(total.max(2 * self.divisors.len() as u32), 1.0).collect();
        }
        let first = self.cells.len();
        // Outcomes that occur once have a factor of 1 wherever they fall, so they share a cell.
        let singles = sizes.iter().filter(|&&size| size == 1).count() as u32;
        if singles > 0 {
            self.add_cell(singles, (0..=singles).map(|_| 0));
        }
        for (&size, place) in sizes.iter().zip(places) {
            *place = Some(if size > 1 { self.cells.len() } else { first });
            if size > 1 {
                self.add_cell(size, rising(size, f64::from(size) / f64::from(total)));
            }
        }
        self.strata.push((number, first..self.cells.len()));
        total as usize
    }

    fn add_cell(&mut self, rows: u32, factors: impl Iterator<Item = i64>) {
        let first = self.cells.last().map_or(0, |cell| cell.counters.end);
        self.cells.push(Cell {
            rows,
            counters: first..first + (rows as usize).div_ceil(COUNTER_ROWS),
            factors: self.factors.len(),
        });
        self.factors.extend(factors);
    }

    /// Whether no outcome varies, so that there is nothing to predict.
    pub fn is_empty(&self) -> bool {
        self.strata.is_empty()
    }

    /// About the work of scoring memories with so many `states`, in all lanes.
    pub fn work(&self, states: u8) -> usize {
        let states = usize::from(states);
        12_000 + self.transitions + self.lanes.work(states) + 30 * states * (self.cells.len() + self.strata.len())
    }

    /// The evidence for each of `memories`, in nats, if they also start afresh after every `span` rows.
    /// `each` gets every stratum's number and the most evidence that it gives any of them.
    pub fn of(
        &mut self,
        memories: &[Automaton],
        events: &Events,
        span: usize,
        mut each: impl FnMut(u32, f64),
    ) -> Vec<f64> {
        let states = usize::from(memories.iter().map(|it| it.states).max().unwrap_or(1).max(2));
        self.lanes.run(memories, states, events, span);

        let (mut mixed, mut beyond) = ([[[0.0; SHARES.len()]; 2]; LANES], [[0_i64; 2]; LANES]);
        for (number, cells) in &self.strata {
            let (logs, mut most) = (self.logarithms(&self.cells[cells.clone()], states), i32::MIN);
            for lane in 0..memories.len() {
                for (prior, parts) in unpack(logs[lane]).into_iter().enumerate() {
                    let within = parts.clamp(LOOKED_UP[0], LOOKED_UP[1]);
                    let added = &self.mixtures[(within - LOOKED_UP[0]) as usize];
                    mixed[lane][prior] = std::array::from_fn(|share| mixed[lane][prior][share] + added[share]);
                    beyond[lane][prior] += i64::from((parts - within).max(0));
                    most = most.max(parts);
                }
            }
            each(*number, f64::from(most) / PARTS);
        }
        let best = |(mixed, beyond): (&[f32; SHARES.len()], i64)| {
            f64::from(mixed.iter().copied().fold(f32::MIN, f32::max)) + beyond as f64 / PARTS
        };
        (0..memories.len())
            .map(|lane| mixed[lane].iter().zip(beyond[lane]).map(best).fold(f64::MIN, f64::max))
            .collect()
    }

    /// For each lane, the logarithm of the likelihood of a stratum with these `cells`.
    fn logarithms(&self, cells: &[Cell], states: usize) -> [i64; LANES] {
        let (mut logs, mut totals) = ([0_i64; LANES], [[0_u32; LANES]; MOST_STATES]);
        for cell in cells {
            let (factors, mut rest) = (&self.factors[cell.factors..], [cell.rows; LANES]);
            for state in (0..states).rev() {
                let mut counts = if state == 0 { rest } else { [0; LANES] };
                for counter in cell.counters.clone().filter(|_| state > 0) {
                    let bytes = self.lanes.counted(counter, state);
                    counts.iter_mut().zip(bytes.as_flattened()).for_each(|(count, &byte)| *count += u32::from(byte));
                }
                for lane in 0..LANES {
                    rest[lane] -= counts[lane];
                    totals[state][lane] += counts[lane];
                }
                add(&mut logs, &counts, factors, 1);
            }
        }
        totals[..states].iter().for_each(|totals| add(&mut logs, totals, &self.divisors, -1));
        logs
    }
}

/// Adds to each lane's logarithm the entry of `table` for its count, with this `sign`.
#[inline(always)]
fn add(logs: &mut [i64; LANES], counts: &[u32; LANES], table: &[i64], sign: i64) {
    for (log, &count) in logs.iter_mut().zip(counts) {
        *log = log.wrapping_add(table[count as usize].wrapping_mul(sign));
    }
}

/// For each n up to `most`, the logarithm of the product of 1 + i / a over all i below n, where a is this `share` of
/// each prior's rows. Sums of these may wrap round, since only their small differences are read.
fn rising(most: u32, share: f64) -> impl Iterator<Item = i64> {
    (0..=most).scan([0.0; 2], move |logs, count| {
        let [low, high] = logs.map(|log: f64| (log * PARTS + 0.5) as i64);
        *logs = [0, 1].map(|prior| logs[prior] + libm::log(1.0 + f64::from(count) / (share * PRIOR_ROWS[prior])));
        Some(low.wrapping_add(high << 32))
    })
}

fn unpack(logs: i64) -> [i32; 2] {
    let low = logs as i32;
    [low, (logs.wrapping_sub(low.into()) >> 32) as i32]
}
