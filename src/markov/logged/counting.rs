//! Numbering, counting and sorting of rows, in steps that can pause.

use std::hash::Hash;

use crate::task::Meter;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

/// Rows between looks at the meter.
pub const BATCH: usize = 1024;

/// One more than the largest of `numbers`.
pub fn span(numbers: &[u32]) -> usize {
    numbers.iter().max().map_or(0, |&last| last as usize + 1)
}

/// How many of `items` have each number in `keys`.
pub fn sizes(items: &[u32], keys: &[u32]) -> Vec<u32> {
    let mut sizes = vec![0; span(keys)];
    items.iter().for_each(|&item| sizes[keys[item as usize] as usize] += 1);
    sizes
}

/// Whether `items` differ in their `keys`.
pub fn varies(items: &[u32], keys: &[u32]) -> bool {
    items.iter().any(|&item| keys[item as usize] != keys[items[0] as usize])
}

/// The runs of `items` that have the same number in `keys`.
pub fn runs<'a>(items: &'a [u32], keys: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
    items.chunk_by(|&a, &b| keys[a as usize] == keys[b as usize])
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
    let mut places = sizes(&items, keys);
    meter.spend(items.len()).await;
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
