//! A log's rows in folds, sorted once so that the outcomes of any of them can be summed without a hash table.

use super::{Log, Outcomes, Row};
use crate::task::Meter;

/// The rows that are gone through between two looks at the meter.
const BATCH: usize = 4096;

/// A row, without what its state implies.
#[derive(Clone, Copy, Default)]
struct Step {
    reward: f64,
    action: u32,
    next: u32,
    ended: bool,
    fold: u8,
}

/// The rows by state, and within a state by next state.
pub(super) struct Folds {
    steps: Vec<Step>,
    /// Where each state's steps end.
    ends: Vec<u32>,
}

impl Folds {
    /// `fold_of` gives the fold of the row at each place.
    pub async fn new(log: &Log, fold_of: impl Fn(usize) -> usize, meter: &Meter) -> Self {
        let (mut steps, mut ends) = (vec![Step::default(); log.rows.len()], vec![0_u32; log.states.len()]);
        log.rows.iter().for_each(|row| ends[row.state as usize] += 1);
        ends.iter_mut().fold(0, |start, rows| start + std::mem::replace(rows, start));
        for (place, &Row { state, action, reward, next, ended, .. }) in log.rows.iter().enumerate() {
            steps[ends[state as usize] as usize] = Step { reward, action, next, ended, fold: fold_of(place) as u8 };
            ends[state as usize] += 1;
            if place % BATCH == 0 {
                meter.spend(8 * BATCH).await;
            }
        }
        let mut start = 0;
        for &end in &ends {
            let own = &mut steps[std::mem::replace(&mut start, end as usize)..end as usize];
            own.sort_by_key(|step| step.next);
            meter.spend(1 + 10 * own.len()).await;
        }
        Self { steps, ends }
    }

    /// The outcomes of the rows outside one `fold`. From a state and the action that was logged in it, `counts_as` gives
    /// the action under which a row is counted, if it is.
    pub async fn without(
        &self,
        fold: usize,
        counts_as: impl Fn(u32, u32) -> Option<u32>,
        meter: &Meter,
    ) -> Vec<Outcomes> {
        let (mut outcomes, mut start) = (Vec::<Outcomes>::new(), 0);
        // For each action, where its outcomes were last listed.
        let mut places: Vec<usize> = Vec::new();
        for (state, &end) in (0..).zip(&self.ends) {
            let first = outcomes.len();
            for steps in self.steps[std::mem::replace(&mut start, end as usize)..end as usize].chunks(BATCH) {
                for step in steps.iter().filter(|step| usize::from(step.fold) != fold) {
                    let Some(action) = counts_as(state, step.action) else { continue };
                    places.resize(places.len().max(action as usize + 1), usize::MAX);
                    let place = &mut places[action as usize];
                    if !(first..outcomes.len()).contains(place) {
                        *place = outcomes.len();
                        outcomes.push(Outcomes { state, action, ..Outcomes::default() });
                    }
                    let pair = &mut outcomes[*place];
                    pair.add_rewards(1, step.reward, 0.0);
                    match pair.next.last_mut() {
                        _ if step.ended => {}
                        Some(last) if last.0 == step.next => last.1 += 1,
                        _ => pair.add_next(step.next, 1),
                    }
                }
                meter.spend(4 * steps.len()).await;
            }
        }
        outcomes
    }
}
