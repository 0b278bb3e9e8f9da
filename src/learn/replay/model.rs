//! The world as a log shows it: for each state and action, the mean reward and how often each next state followed.
//!
//! A row that was cut short counts towards the mean reward, and goes on as the other rows of its state and action do.
//! Where there are none, or a row reaches a state in which nothing was ever done, the future is unknown. All such rows
//! lead to one extra state, [`Model::unknown`].

use std::ops::Range;

use super::{Actions, Log, Outcomes};

/// One action in one state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    /// Its place among the outcomes that the model was made from. The untried actions of [`Actions::All`] have none.
    pub pair: Option<u32>,
    pub rows: f64,
    /// The mean of their rewards, and the standard deviation.
    pub reward: f64,
    pub deviation: f64,
    /// The probability that the episode ends.
    pub ending: f64,
}

/// States are numbered in the order in which they were first acted in, which the log's own numbers need not be.
#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    /// The log's number for each state.
    pub labels: Vec<u32>,
    pub choices: Vec<Choice>,
    pub actions: Actions,
    /// Where each state's choices begin, and where each choice's transitions do. Both end with the total.
    first_choice: Vec<u32>,
    first_transition: Vec<u32>,
    transitions: Vec<(u32, f64)>,
}

impl Model {
    pub fn new(outcomes: &[Outcomes], log: &Log, actions: Actions) -> Self {
        let (mut model, mut numbers) = (Self { actions, ..Self::default() }, vec![None; log.states.len()]);
        for pair in outcomes {
            numbers[pair.state as usize].get_or_insert_with(|| {
                model.labels.push(pair.state);
                model.labels.len() as u32 - 1
            });
        }
        let mut pairs = Vec::from_iter(0..outcomes.len() as u32);
        let state_of = |&pair: &u32| numbers[outcomes[pair as usize].state as usize];
        pairs.sort_by_cached_key(state_of);

        let (unknown, missing) = (model.unknown() as u32, log.states.missing());
        for pairs in pairs.chunk_by(|a, b| state_of(a) == state_of(b)) {
            model.first_choice.push(model.choices.len() as u32);
            for &pair in pairs {
                let Outcomes { rows, earned, spread, ref next, .. } = outcomes[pair as usize];
                let going_on: u64 = next.iter().map(|next| next.1).sum();
                let shown = next.iter().filter(|it| Some(it.0) != missing || next.len() == 1);
                let share = going_on as f64 / shown.clone().map(|it| it.1).sum::<u64>().max(1) as f64 / rows as f64;
                let mut ending = (rows - going_on) as f64 / rows as f64;
                model.first_transition.push(model.transitions.len() as u32);
                for &(state, rows) in shown {
                    // Under `Actions::All`, such a state has only untried actions, and those are worth 0.
                    let is_end =
                        || log.end_states.contains(&state) || (actions == Actions::All && Some(state) != missing);
                    match numbers[state as usize] {
                        None if is_end() => ending += rows as f64 * share,
                        number => model.transitions.push((number.unwrap_or(unknown), rows as f64 * share)),
                    }
                }
                let (rows, deviation) = (rows as f64, (spread / (rows - 1).max(1) as f64).sqrt());
                model.choices.push(Choice { pair: Some(pair), rows, reward: earned / rows, deviation, ending });
            }
            if actions == Actions::All && pairs.len() < log.actions.len() {
                model.first_transition.push(model.transitions.len() as u32);
                model.choices.push(Choice { pair: None, rows: 0.0, reward: 0.0, deviation: 0.0, ending: 1.0 });
            }
        }
        model.first_choice.push(model.choices.len() as u32);
        model.first_transition.push(model.transitions.len() as u32);
        model
    }

    /// The number of the state that stands for every unknown future. It is also how many other states there are.
    pub fn unknown(&self) -> usize {
        self.labels.len()
    }

    /// The work of one pass.
    pub fn size(&self) -> usize {
        2 * self.choices.len() + self.transitions.len()
    }

    /// The places of the choices of `state`.
    #[inline]
    pub fn choices_of(&self, state: usize) -> Range<usize> {
        self.first_choice[state] as usize..self.first_choice[state + 1] as usize
    }

    /// Each next state of a `choice`, with its probability.
    #[inline]
    pub fn transitions_of(&self, choice: usize) -> &[(u32, f64)] {
        &self.transitions[self.first_transition[choice] as usize..self.first_transition[choice + 1] as usize]
    }

    /// The states among which the worst stands in for an unknown future: those from which the log shows a way to an end
    /// or round a loop, or failing that all of them. Where no future is unknown, there are none.
    pub fn stand_ins(&self) -> Vec<u32> {
        let unknown = self.unknown();
        if self.transitions.iter().all(|it| it.0 as usize != unknown) {
            return Vec::new();
        }
        // Each state counts its ways on. A state that is left with none takes one from each state that leads to it.
        let (mut ways, mut arrivals) = (vec![0_u32; unknown], Vec::new());
        for (state, ways) in ways.iter_mut().enumerate() {
            for choice in self.choices_of(state) {
                *ways += u32::from(self.choices[choice].ending > 0.0) + self.transitions_of(choice).len() as u32;
                arrivals.extend(self.transitions_of(choice).iter().map(|it| (it.0, state as u32)));
            }
        }
        arrivals.sort_unstable();
        let mut closed = vec![unknown as u32];
        while let Some(state) = closed.pop() {
            let first = arrivals.partition_point(|it| it.0 < state);
            for &(_, from) in arrivals[first..].iter().take_while(|it| it.0 == state) {
                ways[from as usize] -= 1;
                closed.extend((ways[from as usize] == 0).then_some(from));
            }
        }
        let is_any_open = ways.iter().any(|&ways| ways > 0);
        (0..unknown as u32).filter(|&state| ways[state as usize] > 0 || !is_any_open).collect()
    }
}
