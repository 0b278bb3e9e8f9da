//! Unused columns that predict both the action and what follows it. The values credit the action with their effect.

use super::{chain::reward_ranges, counting::number, likelihood::Outcomes};
use crate::{
    learn::replay::{Log, UnusedColumn},
    task::Meter,
};

/// At most one log in so many has a column wrongly named.
const ODDS: f64 = 1000.0;

/// The confounders among the unused columns of `log`, whose rows may be in any order.
pub async fn confounders(log: &Log, meter: &Meter) -> Vec<UnusedColumn> {
    if log.unused.is_empty() {
        return Vec::new();
    }
    let (rows, all) = (&log.rows, Vec::from_iter(0..log.rows.len() as u32));
    let (states, actions): (Vec<u32>, Vec<u32>) = rows.iter().map(|row| (row.state, row.action)).unzip();
    let choices = Outcomes::new(all.clone(), &states, &actions, meter).await;
    let (enough, mut suspects) = (libm::log(2.0 * ODDS * log.unused.len() as f64), Vec::new());
    for column in &log.unused {
        let categories = Vec::from_iter(rows.iter().map(|row| u32::from(column.categories[row.place as usize])));
        if choices.evidence(&categories, meter).await > enough {
            suspects.push((column, categories));
        }
    }
    if suspects.is_empty() {
        return Vec::new();
    }

    let pairs = number(states.iter().zip(&actions), meter).await;
    let rewards = reward_ranges(&pairs, |row| rows[row as usize].reward, meter).await;
    let nexts = number(rows.iter().map(|row| (row.next, row.ended)), meter).await;
    let missing = log.states.missing();
    let whole = all.iter().copied().filter(|&row| rows[row as usize].ended || Some(rows[row as usize].next) != missing);
    let of_next = Outcomes::new(whole.collect(), &pairs, &nexts, meter).await;
    let (of_reward, mut found) = (Outcomes::new(all, &pairs, &rewards, meter).await, Vec::new());
    for (column, categories) in suspects {
        if of_reward.evidence(&categories, meter).await > enough || of_next.evidence(&categories, meter).await > enough
        {
            found.push(column.clone());
        }
    }
    found
}
