//! The rows of a log, linked, as small numbers that can be counted.

use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use crate::{learn::replay::Log, markov::sliced::Meter, mdp::Invalid};

/// A state and action with more distinct rewards than this has them compared in a few ranges. Rewards that never
/// repeat would otherwise make every row unique, and hide any evidence.
const DISTINCT_REWARDS: usize = 8;
/// Rows between looks at the meter.
pub const BATCH: usize = 1024;

/// A log's rows, linked.
pub struct Chain {
    /// For each row, the one before it in its episode.
    pub previous: Vec<Option<u32>>,
    /// For each row, the number of its state and action.
    pub pairs: Vec<u32>,
    /// For each row, the class of its reward within its state and action.
    pub rewards: Vec<u8>,
}

impl Chain {
    pub async fn new(log: &Log, meter: &Meter) -> Result<Self, Invalid> {
        let previous = log.previous()?;
        meter.spend(3 * previous.len()).await;
        let pairs = number(log.rows.iter().map(|row| (row.state, row.action)), meter).await;

        let (mut rewards, mut sorted) = (vec![0; log.rows.len()], Vec::new());
        let rows = grouped((0..log.rows.len() as u32).collect(), &pairs, meter).await;
        for rows in rows.chunk_by(|&a, &b| pairs[a as usize] == pairs[b as usize]) {
            sorted.clear();
            sorted.extend(rows.iter().map(|&row| log.rows[row as usize].reward));
            sorted.sort_unstable_by(f64::total_cmp);
            let bounds = bounds(&mut sorted);
            for &row in rows {
                // A reward that equals a bound is a class of its own, since one value may fill most rows.
                let reward = log.rows[row as usize].reward;
                let class = bounds.iter().map(|&bound| u8::from(bound <= reward) + u8::from(bound < reward));
                rewards[row as usize] = class.sum();
            }
            meter.spend(8 * rows.len()).await;
        }
        Ok(Self { previous, pairs, rewards })
    }
}

/// The rewards that part `sorted` ones into classes: each distinct one, or else the median and any wide gaps.
fn bounds(sorted: &mut Vec<f64>) -> Vec<f64> {
    let (median, range) = (sorted[sorted.len() / 2], sorted[sorted.len() - 1] - sorted[0]);
    sorted.dedup();
    if sorted.len() <= DISTINCT_REWARDS {
        return sorted.clone();
    }
    let gaps = sorted.windows(2).filter(|pair| pair[1] - pair[0] > range / 5.0);
    gaps.map(|pair| pair[0].midpoint(pair[1])).chain([median]).collect()
}

/// For each of `keys`, a number that it shares with its equals, counting from 0 in order of appearance.
pub async fn number<K: Hash + Eq>(keys: impl Iterator<Item = K>, meter: &Meter) -> Vec<u32> {
    let (mut distinct, mut numbers) = (IndexSet::<K, FixedState>::default(), Vec::new());
    for key in keys {
        numbers.push(distinct.insert_full(key).0 as u32);
        if numbers.len() % BATCH == 0 {
            meter.spend(8 * BATCH).await;
        }
    }
    numbers
}

/// `items` in order of their `keys`, and otherwise as they were: a counting sort that can pause.
pub async fn grouped(items: Vec<u32>, keys: &[u32], meter: &Meter) -> Vec<u32> {
    let mut places = vec![0_u32; keys.iter().max().map_or(0, |&last| last as usize + 1)];
    for batch in items.chunks(BATCH) {
        batch.iter().for_each(|&item| places[keys[item as usize] as usize] += 1);
        meter.spend(batch.len()).await;
    }
    places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
    let mut sorted = vec![0; items.len()];
    for batch in items.chunks(BATCH) {
        for &item in batch {
            let place = &mut places[keys[item as usize] as usize];
            sorted[*place as usize] = item;
            *place += 1;
        }
        meter.spend(2 * batch.len()).await;
    }
    sorted
}
