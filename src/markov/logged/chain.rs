//! The rows of a log, episode by episode and in the order in which they happened, as small numbers that can be counted.
//!
//! Everywhere in this check a row is known by its place in that order, so the row `n` steps back is `n` places back.

use super::counting::{BATCH, grouped, number, runs};
use crate::{
    learn::replay::{Log, Row},
    markov::Aspect,
    mdp::Invalid,
    task::Meter,
};

/// More distinct values than this are compared in a few ranges. Rewards that never repeat would otherwise make every
/// row unique, and hide any evidence.
const DISTINCT: usize = 8;

/// A log's rows in order. Each list has an entry for each row.
pub struct Chain<'a> {
    pub log: &'a Log,
    /// Its place in the log.
    pub places: Vec<u32>,
    /// How many steps of its episode came before it. A break in the chain of states begins a new episode.
    pub ages: Vec<u32>,
    pub states: Vec<u32>,
    pub actions: Vec<u32>,

    /// Its reward among all those of the log.
    pub paid: Ranges,
    /// The range of its reward among those of its state and action.
    pub rewards: Vec<u32>,
    /// The number of its next state and end.
    pub nexts: Vec<u32>,
    /// The number of its next state, end and range of reward.
    pub outcomes: Vec<u32>,
}

/// Values, sorted into a few ranges.
pub struct Ranges {
    /// The range of each value.
    pub numbers: Vec<u32>,
    /// The least and the greatest value in each range.
    pub extents: Vec<[f64; 2]>,
}

impl<'a> Chain<'a> {
    pub async fn new(log: &'a Log, meter: &Meter) -> Result<Self, Invalid> {
        let (places, ages) = in_order(log, meter).await?;
        let rows = || places.iter().map(|&place| &log.rows[place as usize]);
        let pairs = number(rows().map(|row| (row.state, row.action)), meter).await;

        let rewards = reward_ranges(&pairs, |row| log.rows[places[row as usize] as usize].reward, meter).await;
        let nexts = number(rows().map(|row| (row.next, row.ended)), meter).await;
        let outcomes = number(nexts.iter().zip(&rewards), meter).await;
        let (states, actions) = rows().map(|row| (row.state, row.action)).unzip();
        let paid = Ranges::new(rows().map(|row| row.reward), 4);
        meter.spend(12 * places.len()).await;
        Ok(Self { log, places, ages, states, actions, paid, rewards, nexts, outcomes })
    }

    pub fn row(&self, row: u32) -> &'a Row {
        &self.log.rows[self.places[row as usize] as usize]
    }

    /// The rows that have at least so many `steps` of their episode before them.
    pub fn rows_after(&self, steps: u32) -> Vec<u32> {
        (0..).zip(&self.ages).filter(|it| *it.1 >= steps).map(|it| it.0).collect()
    }

    /// Those of them that have this `aspect`: an end has no next observation.
    pub fn rows_with(&self, aspect: Aspect, steps: u32) -> Vec<u32> {
        let mut rows = self.rows_after(steps);
        rows.retain(|&row| aspect != Aspect::Observation || !self.row(row).ended);
        rows
    }

    /// For each row, the number of one `aspect` of its outcome.
    pub fn aspect(&self, aspect: Aspect) -> Vec<u32> {
        match aspect {
            Aspect::Observation => self.nexts.clone(),
            Aspect::Reward => self.rewards.clone(),
            Aspect::End => (0..self.ages.len() as u32).map(|row| self.row(row).ended.into()).collect(),
        }
    }
}

/// For each row, the range of its `reward` among those of its state and action, which have these numbers in `pairs`.
pub async fn reward_ranges(pairs: &[u32], reward: impl Fn(u32) -> f64, meter: &Meter) -> Vec<u32> {
    let mut rewards = vec![0; pairs.len()];
    for pair in runs(&grouped((0..pairs.len() as u32).collect(), pairs, meter).await, pairs) {
        let ranges = Ranges::new(pair.iter().map(|&row| reward(row)), 2);
        pair.iter().zip(ranges.numbers).for_each(|(&row, range)| rewards[row as usize] = range);
        meter.spend(10 * pair.len()).await;
    }
    rewards
}

/// The two lists of [`Log::in_order`], made in steps that can pause.
pub async fn in_order(log: &Log, meter: &Meter) -> Result<(Vec<u32>, Vec<u32>), Invalid> {
    let (mut places, mut ages) = (Vec::with_capacity(log.rows.len()), Vec::with_capacity(log.rows.len()));
    for (place, age) in log.in_order()? {
        places.push(place);
        ages.push(age);
        if places.len() % BATCH == 0 {
            meter.spend(6 * BATCH).await;
        }
    }
    Ok((places, ages))
}

impl Ranges {
    /// A range for each distinct value if those are few, and otherwise so many equal `parts`, split at any wide gap.
    pub fn new(values: impl Iterator<Item = f64> + Clone, parts: usize) -> Self {
        let bounds = bounds(values.clone().collect(), parts);
        let mut extents = vec![[f64::INFINITY, f64::NEG_INFINITY]; 2 * bounds.len() + 1];
        let numbers = values.map(|value| {
            // A value that equals a bound is a range of its own, since it may fill most rows.
            let range: u32 = bounds.iter().map(|&bound| u32::from(bound <= value) + u32::from(bound < value)).sum();
            let [least, greatest] = &mut extents[range as usize];
            (*least, *greatest) = (least.min(value), greatest.max(value));
            range
        });
        Self { numbers: numbers.collect(), extents }
    }
}

fn bounds(mut values: Vec<f64>, parts: usize) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let quantiles: Vec<f64> = (1..parts).filter_map(|part| values.get(values.len() * part / parts)).copied().collect();
    values.dedup();
    if values.len() <= DISTINCT {
        return values;
    }
    let wide = (values[values.len() - 1] - values[0]) / 5.0;
    let gaps = values.windows(2).filter(|pair| pair[1] - pair[0] > wide);
    gaps.map(|pair| pair[0].midpoint(pair[1])).chain(quantiles).collect()
}
