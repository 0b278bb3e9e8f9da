//! What removes a dependence on the past when it is added to the state: the smallest sets of unused columns, or a memory.
//!
//! Any column thins the data, and so can hide the evidence. A set therefore counts only if it predicts what the past
//! predicted, and leaves enough data for the test that it then passes.

use std::cmp::Reverse;

use super::{
    LEVEL,
    chain::Chain,
    combined::Test,
    counting::{number, span},
    memory::find_quickly,
    stacked::Stacked,
};
use crate::{
    learn::replay::{Labels, Log, Row, UnusedColumn},
    markov::Aspect,
    mdp::Memory,
    task::Meter,
};

/// The most columns of a set, and how many of the most telling ones are combined.
const LARGEST: usize = 3;
const COMBINED: usize = 8;
/// The most sets of one size that are tested.
const TESTED: usize = 6;
/// The share of the past's evidence that a set must give in its place, and the nats that each of its columns must add.
const REPLACED: f64 = 0.5;
const TELLING: f64 = 5.0;
/// Most sets fail plainly on so many rows, which saves testing them on all.
const FIRST_ROWS: usize = 40_000;
/// So many nats show that a set is not enough, and save the search for a stronger clue.
const PLAIN: f64 = 30.0;

/// The repairs of a log in which `test` found evidence, the most telling first.
pub async fn repairs(test: &Test<'_>, meter: &Meter) -> Vec<Vec<UnusedColumn>> {
    let (stacked, chain) = (&test.stacked, test.stacked.chain);
    let columns = &chain.log.unused;
    if columns.is_empty() {
        return Vec::new();
    }
    let mut aspects = Vec::new();
    for aspect in Aspect::ALL {
        aspects.push(stacked.outcomes(aspect, meter).await);
    }
    let needed = test.clue().map_or(0.0, |clue| REPLACED * clue.nats);
    // Each set with its evidence. Those of one size grow from the smaller ones.
    let (mut sets, mut singles) = (vec![(Vec::<usize>::new(), 0.0)], Vec::from_iter(0..columns.len()));
    for size in 1..=LARGEST {
        let mut larger = Vec::new();
        for (set, before) in &sets {
            for &column in
                singles.iter().skip_while(|&it| set.last().is_some_and(|last| last != it)).skip(set.len().min(1))
            {
                let set = [&set[..], &[column]].concat();
                let (categories, mut nats) = (categories(chain, &set, meter).await, 0.0);
                for outcomes in &aspects {
                    nats += outcomes.evidence(&categories, meter).await.max(0.0);
                }
                larger.push((set, nats, nats > before + TELLING));
            }
        }
        larger.sort_by_key(|it| Reverse(it.1 as u64));
        let mut found = Vec::new();
        for (set, ..) in larger.iter().filter(|it| it.2 && it.1 >= needed).take(TESTED) {
            if removes_evidence(stacked, &categories(chain, set, meter).await, meter).await {
                found.push(Vec::from_iter(set.iter().map(|&column| columns[column].clone())));
            }
        }
        if !found.is_empty() {
            return found;
        }
        if size == 1 {
            larger.truncate(COMBINED);
            singles = larger.iter().map(|it| it.0[0]).collect();
        }
        sets = larger.into_iter().filter(|it| size == 1 || it.2).take(COMBINED).map(|it| (it.0, it.1)).collect();
    }
    Vec::new()
}

/// A memory that removes the evidence that `test` found, if a short search finds one.
pub async fn memory(test: &Test<'_>, meter: &Meter) -> Option<Memory> {
    let chain = test.stacked.chain;
    let memory = find_quickly(chain.log, meter).await?;
    let states = chain.log.memory_states(&memory).ok()?;
    meter.spend(10 * states.len()).await;
    let states = Vec::from_iter(chain.places.iter().map(|&place| states[place as usize][0]));
    removes_evidence(&test.stacked, &states, meter).await.then_some(memory)
}

/// For each row, the number of its categories in a `set` of the unused columns.
async fn categories(chain: &Chain<'_>, set: &[usize], meter: &Meter) -> Vec<u32> {
    let of = |row: u32| {
        let place = chain.row(row).place as usize;
        set.iter().fold(0, |key, &column| key << 8 | u32::from(chain.log.unused[column].categories[place]))
    };
    number((0..chain.ages.len() as u32).map(of), meter).await
}

async fn removes_evidence(stacked: &Stacked<'_>, categories: &[u32], meter: &Meter) -> bool {
    let mut log = widened(stacked.chain, categories, meter).await;
    let mut rest = log.rows.split_off(if log.rows.len() > 2 * FIRST_ROWS { FIRST_ROWS } else { log.rows.len() });
    loop {
        let Ok(chain) = Chain::new(&log, meter).await else { return false };
        let test = Test::new(Stacked::new(&chain, stacked.frames, meter).await, PLAIN, meter).await;
        if rest.is_empty() {
            return test.p_value > LEVEL && test.power.shortage().is_none();
        }
        if test.clue().is_some_and(|clue| clue.nats > PLAIN) {
            return false;
        }
        log.rows.append(&mut rest);
    }
}

/// The log of `chain` with these `categories` added to its states. The next state's are those of the following row, so
/// the last row of an episode that was cut short is left out.
async fn widened(chain: &Chain<'_>, categories: &[u32], meter: &Meter) -> Log {
    let numbers = number(chain.states.iter().zip(categories), meter).await;
    let (end, mut states, mut episode) = (span(&numbers) as u32, Labels::default(), 0);
    for number in 0..=end {
        states.number(&number.to_string());
    }
    let rows = (0..numbers.len()).filter_map(|place| {
        let row = chain.row(place as u32);
        episode += u32::from(place > 0 && chain.ages[place] == 0);
        let following = chain.ages.get(place + 1).filter(|&&age| age > 0).map(|_| numbers[place + 1]);
        let next = following.or((row.ended || chain.log.end_states.contains(&row.next)).then_some(end))?;
        Some(Row { state: numbers[place], next, episode, ..*row })
    });
    let rows = rows.collect();
    meter.spend(4 * numbers.len()).await;
    Log { states, actions: chain.log.actions.clone(), rows, has_episodes: true, ..Log::default() }
}
