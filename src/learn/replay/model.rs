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
    /// The log's number for its action. The untried actions of [`Actions::All`] have none.
    pub action: Option<u32>,
    pub rows: f64,
    /// The mean of their rewards, and the standard deviation.
    pub reward: f64,
    pub deviation: f64,
    /// The probability that the episode ends.
    pub ending: f64,
}

/// A next state and its probability. A large log has millions, so they have no padding.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed(4))]
pub(super) struct Transition(pub u32, pub f64);

/// States are numbered in the order in which they were first acted in, which the log's own numbers need not be.
#[derive(Clone, Debug)]
pub(super) struct Model {
    /// The log's number for each state.
    pub labels: Vec<u32>,
    pub choices: Vec<Choice>,
    pub actions: Actions,
    /// Where each state's choices begin, and where each choice's transitions do. Both end with the total.
    first_choice: Vec<u32>,
    first_transition: Vec<u32>,
    transitions: Vec<Transition>,
}

/// A model that is being made, state by state.
pub(super) struct Builder<'a> {
    model: Model,
    log: &'a Log,
    /// The model's number for each of the log's states.
    numbers: Vec<u32>,
    missing: Option<u32>,
}

impl<'a> Builder<'a> {
    /// `labels` are the log's numbers of the states that will be added, in that order. Room is made for so many
    /// `choices` and `transitions`, since lists that grow leave their earlier copies in memory.
    pub fn new(labels: Vec<u32>, log: &'a Log, actions: Actions, choices: usize, transitions: usize) -> Self {
        let mut first_transition = Vec::with_capacity(choices + 1);
        first_transition.push(0);
        let (choices, transitions) = (Vec::with_capacity(choices), Vec::with_capacity(transitions));
        let model = Model { labels, choices, actions, first_choice: vec![0], first_transition, transitions };
        Self { numbers: model.numbers(log), model, log, missing: log.states.missing() }
    }

    /// Adds the next state, with the outcomes of each action that was taken in it.
    pub fn add_state<'o>(&mut self, pairs: impl ExactSizeIterator<Item = &'o Outcomes>) {
        let has_untried = self.model.actions == Actions::All && pairs.len() < self.log.actions.len();
        pairs.for_each(|pair| self.add_choice(pair));
        if has_untried {
            self.model.choices.push(Choice { action: None, rows: 0.0, reward: 0.0, deviation: 0.0, ending: 1.0 });
            self.model.first_transition.push(self.model.transitions.len() as u32);
        }
        self.model.first_choice.push(self.model.choices.len() as u32);
    }

    fn add_choice(&mut self, &Outcomes { action, rows, earned, spread, ref next, .. }: &Outcomes) {
        let (model, log, numbers, missing) = (&mut self.model, self.log, &self.numbers, self.missing);
        let going_on: u64 = next.iter().map(|next| next.1).sum();
        let shown = next.iter().filter(|it| Some(it.0) != missing || next.len() == 1);
        let share = going_on as f64 / shown.clone().map(|it| it.1).sum::<u64>().max(1) as f64 / rows as f64;
        let mut ending = (rows - going_on) as f64 / rows as f64;
        for &(state, rows) in shown {
            // Under `Actions::All`, a state in which nothing was done has only untried actions, and those are worth 0.
            let is_end =
                || log.end_states.contains(&state) || (model.actions == Actions::All && Some(state) != missing);
            match numbers[state as usize] {
                number if number as usize == model.unknown() && is_end() => ending += rows as f64 * share,
                number => model.transitions.push(Transition(number, rows as f64 * share)),
            }
        }
        let (rows, deviation) = (rows as f64, (spread / (rows - 1).max(1) as f64).sqrt());
        model.choices.push(Choice { action: Some(action), rows, reward: earned / rows, deviation, ending });
        model.first_transition.push(model.transitions.len() as u32);
    }

    pub fn finish(self) -> Model {
        self.model
    }
}

impl Model {
    pub fn new(outcomes: &[Outcomes], log: &Log, actions: Actions) -> Self {
        let mut is_listed = vec![false; log.states.len()];
        let states = outcomes.iter().map(|pair| pair.state);
        let labels = states.filter(|&state| !std::mem::replace(&mut is_listed[state as usize], true)).collect();
        let transitions = outcomes.iter().map(|pair| pair.next.len()).sum();
        let mut builder = Builder::new(labels, log, actions, outcomes.len(), transitions);
        let mut pairs = Vec::from_iter(outcomes.iter().map(|pair| builder.numbers[pair.state as usize]).zip(0_u32..));
        pairs.sort_unstable();
        for pairs in pairs.chunk_by(|a, b| a.0 == b.0) {
            builder.add_state(pairs.iter().map(|pair| &outcomes[pair.1 as usize]));
        }
        builder.finish()
    }

    /// Its number for each of the states of `log`. Those in which nothing was done have [`Self::unknown`].
    pub fn numbers(&self, log: &Log) -> Vec<u32> {
        let mut numbers = vec![self.unknown() as u32; log.states.len()];
        self.labels.iter().zip(0..).for_each(|(&state, number)| numbers[state as usize] = number);
        numbers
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
    pub fn transitions_of(&self, choice: usize) -> &[Transition] {
        &self.transitions[self.first_transition[choice] as usize..self.first_transition[choice + 1] as usize]
    }

    /// The states among which the worst stands in for an unknown future: those from which the log shows a way to an end
    /// or round a loop, or failing that all of them. Where no future is unknown, there are none.
    pub fn stand_ins(&self) -> Vec<u32> {
        let unknown = self.unknown();
        if self.transitions.iter().all(|it| it.0 as usize != unknown) {
            return Vec::new();
        }
        // Each state that cannot end waits on one of its transitions, and turns to the next if that one's state closes.
        // Those that wait on the same state form a linked list.
        let first = |state: usize| self.first_transition[self.first_choice[state] as usize];
        let (mut cursors, mut is_closed) = (Vec::from_iter((0..unknown).map(first)), vec![false; unknown]);
        is_closed.push(true);
        let (mut heads, mut links) = (vec![None; unknown], vec![None; unknown]);
        let can_end = |state: u32| self.choices[self.choices_of(state as usize)].iter().any(|it| it.ending > 0.0);
        let mut idle = Vec::from_iter((0..unknown as u32).filter(|&state| !can_end(state)));
        while let Some(state) = idle.pop().map(|state| state as usize) {
            let rest = &self.transitions[cursors[state] as usize..first(state + 1) as usize];
            if let Some(place) = rest.iter().position(|it| !is_closed[it.0 as usize]) {
                cursors[state] += place as u32;
                links[state] = heads[rest[place].0 as usize].replace(state as u32);
            } else {
                is_closed[state] = true;
                idle.extend(std::iter::successors(heads[state], |&waiting| links[waiting as usize]));
            }
        }
        let is_any_open = is_closed.contains(&false);
        (0..unknown as u32).filter(|&state| !is_closed[state as usize] || !is_any_open).collect()
    }
}
