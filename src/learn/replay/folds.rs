//! A log's rows in folds, sorted once so that the outcomes of any of them can be summed without a hash table.

use super::{
    Actions, Log, Outcomes, Row,
    model::{Builder, Model},
};
use crate::task::Meter;

pub(super) const FOLDS: usize = 5;
/// The rows that are gone through between two looks at the meter.
const BATCH: usize = 4096;

/// In place of the next state of a row that ends its episode.
const ENDED: u32 = u32::MAX;

/// A row, without its state. A large log has millions, so they have no padding.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(super) struct Step {
    pub reward: f64,
    pub action: u32,
    next: u32,
    /// The number of its episode or block.
    pub unit: u32,
}

impl Step {
    /// The next state, unless the episode ended.
    pub fn next(&self) -> Option<u32> {
        Some(self.next).filter(|&next| next != ENDED)
    }

    /// Units are dealt to the folds in turn.
    pub fn fold(&self) -> usize {
        self.unit as usize % FOLDS
    }
}

/// The rows by state, and within a state by next state.
pub(super) struct Folds {
    steps: Vec<Step>,
    /// Where each state's steps end.
    ends: Vec<u32>,
}

impl Folds {
    /// `units` has the episode or block of each row.
    pub async fn new(log: &Log, units: Vec<u32>, meter: &Meter) -> Self {
        let (mut steps, mut ends) = (vec![Step::default(); log.rows.len()], vec![0_u32; log.states.len()]);
        log.rows.iter().for_each(|row| ends[row.state as usize] += 1);
        ends.iter_mut().fold(0, |start, rows| start + std::mem::replace(rows, start));
        for (place, (&Row { state, action, reward, next, ended, .. }, unit)) in log.rows.iter().zip(units).enumerate() {
            steps[ends[state as usize] as usize] =
                Step { reward, action, next: if ended { ENDED } else { next }, unit };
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

    /// Each of the log's states, with its steps.
    pub fn by_state(&self) -> impl Iterator<Item = (u32, &[Step])> {
        let starts = [0].iter().chain(&self.ends);
        (0..).zip(starts.zip(&self.ends).map(|(&start, &end)| &self.steps[start as usize..end as usize]))
    }

    /// The model of the rows of `log` outside one `fold`. From a state and the action that was logged in it, `counts_as`
    /// gives the action under which a row is counted, if it is.
    pub async fn model_without(
        &self,
        fold: usize,
        log: &Log,
        actions: Actions,
        counts_as: impl Fn(u32, u32) -> Option<u32>,
        meter: &Meter,
    ) -> Model {
        let counted = |state: u32, step: &Step| counts_as(state, step.action).filter(|_| step.fold() != fold);
        let (mut labels, mut choices, mut transitions) = (Vec::new(), 0, 0);
        for (state, steps) in self.by_state() {
            let rows = steps.iter().filter(|step| counted(state, step).is_some()).count();
            labels.extend((rows > 0).then_some(state));
            choices += rows.min(log.actions.len());
            meter.spend(1 + steps.len()).await;
            transitions += rows.min(log.actions.len().saturating_mul(log.states.len()));
        }
        let mut builder = Builder::new(labels, log, actions, choices, transitions);
        // The outcomes of each action in the state at hand, and the actions that it has so far.
        let (mut outcomes, mut taken) = (vec![Outcomes::default(); log.actions.len()], Vec::new());
        for (state, steps) in self.by_state() {
            for steps in steps.chunks(BATCH) {
                for step in steps {
                    let Some(action) = counted(state, step) else { continue };
                    let pair = &mut outcomes[action as usize];
                    if pair.rows == 0 {
                        taken.push(action as usize);
                        pair.next.clear();
                        (pair.action, pair.earned, pair.spread) = (action, 0.0, 0.0);
                    }
                    pair.add_rewards(1, step.reward, 0.0);
                    match (step.next(), pair.next.last_mut()) {
                        (None, _) => {}
                        (Some(next), Some(last)) if last.0 == next => last.1 += 1,
                        (Some(next), _) => pair.next.push((next, 1)),
                    }
                }
                meter.spend(4 * steps.len()).await;
            }
            if !taken.is_empty() {
                builder.add_state(taken.iter().map(|&action| &outcomes[action]));
                taken.drain(..).for_each(|action| outcomes[action].rows = 0);
            }
        }
        builder.finish()
    }
}
