//! Value iteration on a log's model: each state and action takes the mean of its rows' targets until nothing moves.
//!
//! An unknown future is valued as the worst state whose future is known. So no action wins by leading out of the log,
//! and in a log without ends a constant added to every reward changes no choice.
//!
//! At γ 1 an unpaid loop keeps any value that it is once given, so values must never be too high. They first settle on
//! the costs alone, and then rise as the gains are counted.
//!
//! An action with few rows is [held back](super::caution) until it beats the others by more than luck would.
//!
//! Passes settle slowly where episodes are long and γ is near 1. Then the greedy policy's equations are now and again
//! solved outright, as in policy iteration. A large model with a discount also has [sweeps](super::greedy) of that policy
//! between its passes.

use std::hint::select_unpredictable;

use super::{
    Change, Entry, MAX_PASSES, caution,
    greedy::GreedySweeps,
    model::{Choice, Model, Transition},
};
use crate::plan::Elimination;

/// A value has settled once it moves by less than this share of the terms that it is the sum of.
const SETTLED: f64 = 1e-12;
/// Once no value moves by more than this share, actions that are held back are compared with the others.
const STEADY: f64 = 1e-3;
/// Two values are equal if they differ by less than this share of their terms.
const TIED: f64 = 1e-10;
/// At γ 1 values may grow for ever, so they get only so much work, or else so many passes.
const PATIENCE: (usize, usize) = (400_000_000, 1000);
/// The passes before the first elimination, which are enough for γ 0.9, and between one that succeeded and the next.
const ELIMINATION_AFTER: (usize, usize) = (300, 30);
/// From this size on, a model is slow enough to want sweeps of the greedy policy.
pub(super) const LARGE: usize = 20_000;
/// A choice rests on an unknown future if that has this much weight in the value of one of the actions.
const NOTABLE: f64 = 0.05;

/// Value iteration under way.
#[derive(Clone, Debug)]
pub(super) struct Iteration {
    pub model: Model,
    pub gamma: f64,
    tolerance: f64,
    stand_ins: Vec<u32>,
    /// The value of each choice, and of each state. The last is that of an unknown future.
    pub q: Vec<f64>,
    pub values: Vec<f64>,
    /// Whether each choice is held back, and whether the values are steady enough to judge those.
    held: Vec<bool>,
    is_steady: bool,
    /// The largest that the terms of each state's value have been, against which its changes are measured.
    scales: Vec<f64>,
    counts_gains: bool,
    /// How many states the pass under way has done, how far it moved Q, and the most it moved a value for its scale.
    cursor: usize,
    change: Change,
    unsettled: f64,
    pub passes: usize,
    pub has_settled: bool,
    /// About what share of the way to settling the last pass had come.
    pub progress: f64,
    next_elimination: usize,
    /// An elimination, with the work that it may still take.
    elimination: Option<(Elimination, usize)>,
    sweeps: Option<GreedySweeps>,
}

impl Iteration {
    pub fn new(model: Model, gamma: f64) -> Self {
        let states = model.unknown();
        Self {
            gamma,
            tolerance: SETTLED,
            held: caution::thin_choices(&model),
            is_steady: false,
            stand_ins: model.stand_ins(),
            q: vec![0.0; model.choices.len()],
            values: vec![0.0; states + 1],
            scales: vec![f64::MIN_POSITIVE; states],
            counts_gains: gamma < 1.0,
            cursor: 0,
            change: Change::default(),
            unsettled: 0.0,
            passes: 0,
            has_settled: false,
            progress: 0.0,
            next_elimination: ELIMINATION_AFTER.0,
            elimination: None,
            sweeps: None,
            model,
        }
    }

    /// The same, but settled once no value moves by this share of its terms.
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The same, but a large model with a discount begins from the `known` value of each of the log's states.
    pub fn starting_from(mut self, known: &[f64]) -> Self {
        if self.gamma < 1.0 && self.model.size() >= LARGE {
            self.values.iter_mut().zip(&self.model.labels).for_each(|(value, &state)| *value = known[state as usize]);
            self.value_unknown();
        }
        self
    }

    /// Whether the values have settled, or have had all the passes that they get.
    pub fn is_done(&self) -> bool {
        let most = if self.gamma < 1.0 { usize::MAX } else { PATIENCE.0 / self.model.size().max(1) };
        self.has_settled || self.passes >= most.clamp(PATIENCE.1, MAX_PASSES as usize)
    }

    /// Does about `work`, and adds the change of each pass that it finishes to `changes`.
    pub fn advance(&mut self, work: usize, changes: &mut Vec<Change>) {
        let mut spent = 0;
        while spent < work && !self.is_done() {
            if let Some(mut sweeps) = self.sweeps.take() {
                spent += sweeps.size();
                self.sweeps = sweeps.sweep(&mut self.values, self.gamma).then_some(sweeps);
                self.value_unknown();
                continue;
            }
            spent += self.eliminate();
            // The latest states go first, which carries a reward back along its episode in one pass.
            while spent < work && self.elimination.is_none() && self.cursor < self.model.unknown() {
                self.cursor += 1;
                spent += self.back_up(self.model.unknown() - self.cursor);
            }
            if self.cursor == self.model.unknown() {
                changes.push(self.end_pass());
            }
        }
    }

    fn reward(&self, choice: usize) -> f64 {
        let reward = self.model.choices[choice].reward;
        if self.counts_gains { reward } else { reward.min(0.0) }
    }

    /// The mean of Q-learning's target, r + γ max Q(s′, ·), over the rows of a `choice`, and the size of its terms.
    #[inline]
    fn target(&self, choice: usize) -> (f64, f64) {
        let terms =
            self.model.transitions_of(choice).iter().map(|&Transition(next, share)| share * self.values[next as usize]);
        let (later, size) = terms.fold((0.0, 0.0), |sum, term| (sum.0 + term, sum.1 + term.abs()));
        (self.reward(choice) + self.gamma * later, self.reward(choice).abs() + self.gamma * size)
    }

    /// Updates every choice of `state`, and gives the work done.
    #[inline]
    fn back_up(&mut self, state: usize) -> usize {
        let (mut best, mut work, mut change) = ((f64::NEG_INFINITY, 0.0), 0, self.change);
        for choice in self.model.choices_of(state) {
            let target = self.target(choice);
            let moved = (target.0 - std::mem::replace(&mut self.q[choice], target.0)).abs();
            change = Change { largest: change.largest.max(moved), mean: change.mean + moved };
            best = select_unpredictable((target.0 > best.0) & !self.held[choice], target, best);
            work += 2 + self.model.transitions_of(choice).len();
        }
        self.change = change;
        for choice in self.model.choices_of(state) {
            let lead = self.q[choice] - best.0;
            if self.is_steady && self.held[choice] && lead > 0.0 && lead > self.allowance(state, choice) {
                (self.held[choice], best) = (false, self.target(choice));
            }
        }
        self.scales[state] = self.scales[state].max(best.1);
        let moved = (best.0 - std::mem::replace(&mut self.values[state], best.0)).abs() / self.scales[state];
        self.unsettled = self.unsettled.max(moved);
        work
    }

    fn value_unknown(&mut self) {
        let worst = self.stand_ins.iter().map(|&state| self.values[state as usize]).reduce(f64::min);
        self.values[self.model.unknown()] = worst.unwrap_or(0.0);
    }

    fn end_pass(&mut self) -> Change {
        self.value_unknown();
        let (change, unsettled) = (std::mem::take(&mut self.change), std::mem::take(&mut self.unsettled));
        (self.cursor, self.passes) = (0, self.passes + 1);
        // Changes shrink by about the same factor with each pass.
        self.progress = (libm::log(unsettled) / libm::log(self.tolerance)).clamp(0.0, 1.0);
        let is_judged = std::mem::replace(&mut self.is_steady, unsettled <= STEADY) || !self.held.contains(&true);
        if unsettled <= self.tolerance && is_judged {
            self.has_settled = std::mem::replace(&mut self.counts_gains, true);
        } else if self.passes >= self.next_elimination {
            // It may take as much work as the passes so far. If that is too little, it waits for twice as many.
            let budget = self.passes.saturating_mul(self.model.size());
            self.elimination = Some((Elimination::new(self.model.unknown()), budget));
            self.next_elimination = 2 * self.passes;
        } else if self.gamma < 1.0 && self.model.size() >= LARGE {
            self.sweeps = Some(GreedySweeps::new(&self.model, self.gamma, |state| self.greedy(state)));
        }
        Change { mean: change.mean / self.q.len().max(1) as f64, ..change }
    }

    /// The first of the best choices of `state`, among those that are `wanted` and not held back.
    fn best_among(&self, state: usize, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let open = self.model.choices_of(state).filter(|&choice| !self.held[choice] && wanted(choice));
        open.reduce(|best, choice| if self.q[choice] > self.q[best] { choice } else { best })
    }

    /// The choice that the policy makes in `state`.
    pub fn greedy(&self, state: usize) -> usize {
        self.best_among(state, |_| true).unwrap_or_default()
    }

    /// The greedy action in each of the log's `states` in which there is a logged one.
    pub fn policy(&self, states: usize) -> Vec<Option<u32>> {
        let mut actions = vec![None; states];
        for (state, &label) in self.model.labels.iter().enumerate() {
            let (greedy, moving) = (self.greedy(state), self.moving(state));
            let choice = if self.is_tied(greedy, moving) { moving } else { greedy };
            actions[label as usize] = self.model.choices[choice].action;
        }
        actions
    }

    /// The best choice of `state` other than to wait. At γ 1 waiting ties with the best, but earns nothing of it.
    fn moving(&self, state: usize) -> usize {
        let waits =
            |choice: usize| self.gamma == 1.0 && self.model.transitions_of(choice) == [Transition(state as u32, 1.0)];
        self.best_among(state, |choice| !waits(choice)).unwrap_or_else(|| self.greedy(state))
    }

    /// Takes any elimination one state further, and gives the work done.
    fn eliminate(&mut self) -> usize {
        let Some((mut elimination, budget)) = self.elimination.take() else { return 0 };
        let (state, unknown) = (elimination.state(), self.model.unknown());
        let choice = self.moving(state);
        // While costs are counted, a state that can avoid them all must keep its 0, for it could not rise to it again.
        let work = if !self.counts_gains && self.values[state] == 0.0 {
            elimination.eliminate(std::iter::empty(), 0.0)
        } else {
            let (reward, ending) = (self.reward(choice), self.model.choices[choice].ending);
            let outcomes =
                self.model.transitions_of(choice).iter().map(|&Transition(next, share)| match next as usize {
                    next if next == unknown => (share, reward + self.gamma * self.values[unknown], None),
                    next => (share, reward, Some(next)),
                });
            elimination.eliminate(outcomes.chain([(ending, reward, None)]), self.gamma)
        } as usize;
        elimination.anchor(self.values[state]);
        if elimination.is_too_large() || work > budget {
            return work;
        }
        if elimination.is_done() {
            let before = self.values.clone();
            elimination.substitute(&mut self.values);
            if self.gamma == 1.0 && self.counts_gains {
                self.values.iter_mut().zip(before).for_each(|(value, before)| *value = value.max(before));
            }
            self.next_elimination = self.passes + ELIMINATION_AFTER.1;
        } else {
            self.elimination = Some((elimination, budget - work));
        }
        work
    }

    /// Whether only rounding parts the values of two choices.
    pub fn is_tied(&self, a: usize, b: usize) -> bool {
        (self.q[a] - self.q[b]).abs() <= TIED * self.target(a).1.max(self.target(b).1)
    }

    /// The entries of each of the log's `states`. Values that tie with the best are made equal to it, and one that is
    /// higher but held back is given less its allowance for luck, so that the policy takes the largest.
    pub fn entries(&self, states: usize) -> Vec<Vec<Entry>> {
        let mut entries = vec![Vec::new(); states];
        for (state, &label) in self.model.labels.iter().enumerate() {
            let (greedy, best) = (self.greedy(state), self.q[self.greedy(state)]);
            let own = self.model.choices_of(state).filter_map(|choice| {
                let Choice { action, rows, .. } = self.model.choices[choice];
                let value = match self.q[choice] {
                    _ if self.is_tied(greedy, choice) => best,
                    lucky if lucky > best => (lucky - self.allowance(state, choice)).min(best.next_down()),
                    value => value,
                };
                Some(Entry { action: action?, value, count: rows as u64 })
            });
            entries[label as usize] = own.collect();
            entries[label as usize].shrink_to_fit();
        }
        entries
    }

    /// The log's numbers of the states in which the value of some action rests on an unknown future.
    pub fn resting_on_unknown(&self) -> Vec<u32> {
        const PASSES: usize = 100;
        if self.stand_ins.is_empty() {
            return Vec::new();
        }
        // The weight that the unknown future has in each state's value, under the greedy policy.
        let mut weights = vec![0.0; self.model.unknown()];
        weights.push(1.0);
        let weight = |weights: &[f64], choice: usize| {
            self.gamma * self.model.transitions_of(choice).iter().map(|it| it.1 * weights[it.0 as usize]).sum::<f64>()
        };
        for _ in 0..PASSES {
            let mut growth = 0.0_f64;
            for state in (0..self.model.unknown()).rev() {
                let new = weight(&weights, self.greedy(state));
                growth = growth.max(new - std::mem::replace(&mut weights[state], new));
            }
            if growth < NOTABLE / PASSES as f64 {
                break;
            }
        }
        let rests = |&state: &usize| self.model.choices_of(state).any(|choice| weight(&weights, choice) >= NOTABLE);
        (0..self.model.unknown()).filter(rests).map(|state| self.model.labels[state]).collect()
    }
}
