//! The rows of a log as the search reads them, and which of them it is fitted on.

use crate::{learn::replay::Log, markov::logged::chain::in_order, mdp::Invalid, task::Meter};

/// The most rows of a log that are read. A longer one gives a sample of its episodes.
pub const MOST_ROWS: usize = 500_000;
/// One episode in so many is held out.
const HELD_OUT: usize = 5;
/// With fewer episodes than this, the end of each is held out instead.
const FEW_EPISODES: usize = 25;

/// One row. The rows of an episode stand together, in the order in which they happened.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub state: u32,
    pub action: u32,
    pub reward: f64,
    pub next: u32,
    pub ended: bool,
    /// Whether its episode begins with it.
    pub is_first: bool,
}

/// At most so many rows of `log`, without those that lack their outcome. A log in no order is refused.
pub async fn of_log(log: &Log, most: usize, meter: &Meter) -> Result<Vec<Step>, Invalid> {
    let (places, ages) = in_order(log, meter).await?;
    let (testable, row) = (log.testable_rows(), |index: u32| log.rows[places[index as usize] as usize]);
    let whole = Vec::from_iter((0..places.len() as u32).filter(|&index| testable[places[index as usize] as usize]));
    let steps = sample(&whole, |index| ages[index as usize] == 0, most).into_iter().map(|index| {
        let (row, is_first) = (row(index), ages[index as usize] == 0);
        Step { state: row.state, action: row.action, reward: row.reward, next: row.next, ended: row.ended, is_first }
    });
    let steps = steps.collect();
    meter.spend(8 * places.len()).await;
    Ok(steps)
}

/// The rows that the search may read. They are whole episodes or their beginnings, so a memory can be run on them.
pub fn fitted(steps: &[Step]) -> Vec<u32> {
    let all = Vec::from_iter(0..steps.len() as u32);
    let episodes = || all.chunk_by(|_, &later| !steps[later as usize].is_first);
    let is_few = episodes().count() < FEW_EPISODES;
    let kept = episodes().enumerate().map(|(index, rows)| {
        // Not every fifth episode, which could fall in step with a cycle in the log, such as the working week.
        let is_held = scattered(index) < 1.0 / HELD_OUT as f64;
        &rows[..rows.len() - if is_few { rows.len() / HELD_OUT } else { usize::from(is_held) * rows.len() }]
    });
    kept.flatten().copied().collect()
}

/// At most so many of `rows`, from episodes all over the log. Long episodes give their beginnings.
pub fn sample(rows: &[u32], is_first: impl Fn(u32) -> bool, most: usize) -> Vec<u32> {
    if rows.len() <= most {
        return rows.to_vec();
    }
    let (share, mut kept, mut owed) = (most as f64 / rows.len() as f64, Vec::new(), 0.0);
    for (index, episode) in rows.chunk_by(|_, &later| !is_first(later)).enumerate() {
        owed += share * episode.len() as f64;
        let is_long = episode.len() > most / FEW_EPISODES;
        // The square root keeps this choice apart from that of the episodes that are held out.
        if is_long || (index as f64 * std::f64::consts::SQRT_2).fract() < share {
            let taken = if is_long { episode.len().min(owed as usize) } else { episode.len() };
            kept.extend(&episode[..taken.min(most - kept.len())]);
            owed -= taken as f64;
        }
    }
    kept
}

/// Numbers from 0 to 1 that fill that range evenly and have no period: multiples of the golden ratio.
fn scattered(index: usize) -> f64 {
    ((index + 1) as f64 * 0.618_033_988_749_895).fract()
}
