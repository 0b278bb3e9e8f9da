//! Exact values, computed as quickly as possible.
//!
//! With a discount it begins with [modified policy iteration](super::modified). Where that is slow, and at γ 1, it turns to
//! policy iteration: solve the current policy's equations outright, improve the policy by sweeps, and repeat.

use std::sync::Arc;

use super::{
    Policy, Unsolved, Values,
    elimination::Elimination,
    ending::Arrivals,
    modified::{Modified, is_rounding},
};
use crate::{
    mdp::{ActionSet, Model},
    task::{Meter, Task},
};

/// Sweeps between two eliminations, at least.
const SWEEPS_BETWEEN: u64 = 40;
/// The most work, in outcomes followed, that a world too large to eliminate is swept for.
const MAX_WORK: u64 = 10_000_000_000;
/// An action replaces the current one only if it is better by this share of its terms, so that the policy cannot
/// cycle among equally good actions.
const GAIN: f64 = 1e-13;

/// Values that are being computed. A large world takes many frames, so it can stop and go on.
pub struct Solver {
    values: Values,
    policy: Policy,
    optimising: bool,
    phase: Phase,
    /// At γ 1 only: each state's predecessors, and the states from which some policy earns 0 for ever.
    endless: Option<(Arrivals, Vec<bool>)>,
    /// Whether the world proved too large to eliminate.
    sweeps_only: bool,
    sweeps: u64,
    eliminations: u32,
    work: u64,
}

enum Phase {
    Beginning,
    Modified(Box<Modified>),
    Sweeping(Sweep),
    /// With the work done before it began.
    Eliminating(Elimination, u64),
    Over(Result<(), Unsolved>),
}

#[derive(Clone, Copy, Default)]
struct Sweep {
    /// States done in this sweep.
    done: usize,
    /// The sweep and the work that must both be reached before the next elimination.
    until: (u64, u64),
    /// Whether the policy is held as it is.
    evaluating: bool,
    /// Whether the values were exactly the policy's when this sweep began.
    exact: bool,
    moved: bool,
    switched: bool,
}

impl Solver {
    /// Begins on V*, the values of the best policy.
    pub fn optimal(model: &Model, gamma: f64) -> Self {
        let first = Policy::among(model, |state| model.legal(state).iter().take(1).collect());
        Self { optimising: true, ..Self::evaluating(model, gamma, first) }
    }

    /// Begins on the values of `policy`.
    pub fn evaluating(model: &Model, gamma: f64, policy: Policy) -> Self {
        let (values, phase) = (Values::zero(model, gamma), Phase::Beginning);
        Self {
            values,
            policy,
            optimising: false,
            phase,
            endless: None,
            sweeps_only: false,
            sweeps: 0,
            eliminations: 0,
            work: 0,
        }
    }

    /// The values, in one go.
    pub fn finish(mut self, model: &Model) -> Result<Values, Unsolved> {
        while self.advance(model, u64::MAX).is_none() {}
        self.result().unwrap_or(Err(Unsolved::Unsettled(self.sweeps))).cloned()
    }

    /// The same work as a task.
    pub fn into_task(self, model: Arc<Model>) -> Task<Result<Values, Unsolved>> {
        Task::new(|meter| async move { self.run(&model, 150_000, &meter).await })
    }

    /// The values, found a `slice` of work at a time.
    pub(super) async fn run(mut self, model: &Model, slice: usize, meter: &Meter) -> Result<Values, Unsolved> {
        loop {
            if let Some(result) = self.advance(model, slice as u64) {
                return result.cloned();
            }
            meter.spend(slice).await;
        }
    }

    /// Follows about `work` outcomes, and gives the result once there is one.
    pub fn advance(&mut self, model: &Model, work: u64) -> Option<Result<&Values, Unsolved>> {
        let stop = self.work.saturating_add(work);
        while self.work < stop {
            match &mut self.phase {
                Phase::Beginning => self.phase = self.begin(model),
                Phase::Modified(modified) => {
                    let policy = (!self.optimising).then_some(&self.policy);
                    match modified.advance(model, policy, &mut self.values, &mut self.work, stop) {
                        Some(true) => self.phase = Phase::Over(Ok(())),
                        // This sweep makes the policy greedy, and elimination follows.
                        Some(false) => self.phase = Phase::Sweeping(Sweep::default()),
                        None => {}
                    }
                }
                &mut Phase::Sweeping(sweep) => self.phase = self.sweep(model, sweep, stop),
                Phase::Eliminating(elimination, began) if elimination.is_done() => {
                    elimination.substitute(&mut self.values.states);
                    self.eliminations += 1;
                    // Sweeping for as long as eliminating took wastes at most half of the time, whichever is better.
                    let until = (self.sweeps + SWEEPS_BETWEEN, 2 * self.work - *began);
                    self.phase = if self.optimising {
                        Phase::Sweeping(Sweep { until, exact: true, ..Sweep::default() })
                    } else {
                        Phase::Over(Ok(()))
                    };
                }
                Phase::Eliminating(elimination, _) if elimination.is_too_large() => {
                    self.sweeps_only = true;
                    // At γ 1, sweeps converge to the optimum only from below, so they start from the values of a real policy.
                    self.phase = Phase::Sweeping(Sweep { evaluating: self.endless.is_some(), ..Sweep::default() });
                }
                Phase::Eliminating(elimination, _) => {
                    self.work += elimination.step(model, &self.policy, self.values.gamma)
                }
                Phase::Over(_) => break,
            }
        }
        self.result()
    }

    /// The values, or why there are none. `None` until that is known.
    pub fn result(&self) -> Option<Result<&Values, Unsolved>> {
        if let Phase::Over(result) = &self.phase { Some(result.clone().map(|()| &self.values)) } else { None }
    }

    fn begin(&mut self, model: &Model) -> Phase {
        if self.values.gamma < 1.0 {
            return Phase::Modified(Box::new(Modified::new()));
        }
        let arrivals = Arrivals::new(model);
        let rest = arrivals.may_rest(model);
        if self.optimising {
            match arrivals.way_to_rest(model, &rest) {
                Ok(policy) => self.policy = policy,
                Err(state) => return Phase::Over(Err(Unsolved::WorldNeverEnds(model.label(state)))),
            }
        }
        self.endless = Some((arrivals, rest));
        self.eliminate(model)
    }

    fn eliminate(&mut self, model: &Model) -> Phase {
        self.endless_state(model).unwrap_or_else(|| Phase::Eliminating(Elimination::new(model.states()), self.work))
    }

    /// At γ 1, the search fails if the policy never ends. Improving a policy that ends gives one that does
    /// not end only if some loop has a positive return.
    fn endless_state(&mut self, model: &Model) -> Option<Phase> {
        let state = self.endless.as_ref()?.0.stop_at_rest(model, &mut self.policy).err()?;
        let cause = if self.optimising { Unsolved::BestNeverEnds } else { Unsolved::PolicyNeverEnds };
        Some(Phase::Over(Err(cause(model.label(state)))))
    }

    fn sweep(&mut self, model: &Model, mut sweep: Sweep, stop: u64) -> Phase {
        // If rounding ever makes two policies alternate, the growing tolerance stops that.
        let gain = GAIN * f64::from(1u32 << self.eliminations.saturating_sub(100).min(30));
        while sweep.done < model.states() {
            if self.work >= stop {
                return Phase::Sweeping(sweep);
            }
            let state = if self.sweeps.is_multiple_of(2) { model.states() - 1 - sweep.done } else { sweep.done };
            self.back_up(model, state as u32, gain, &mut sweep);
            sweep.done += 1;
        }
        self.sweeps += 1;

        let next = Sweep { until: sweep.until, evaluating: sweep.evaluating && sweep.moved, ..Sweep::default() };
        let trusted = self.endless.is_none() || self.sweeps_only;
        if sweep.exact && !sweep.switched || !sweep.moved && trusted && !sweep.evaluating {
            Phase::Over(Ok(()))
        } else if self.sweeps_only && self.work > MAX_WORK {
            Phase::Over(Err(Unsolved::Unsettled(self.sweeps)))
        } else if self.sweeps_only {
            let endless = self.sweeps.is_power_of_two().then(|| self.endless_state(model));
            endless.flatten().unwrap_or(Phase::Sweeping(next))
        } else if !sweep.moved || self.sweeps >= sweep.until.0 && self.work >= sweep.until.1 {
            self.eliminate(model)
        } else {
            Phase::Sweeping(next)
        }
    }

    #[inline]
    fn back_up(&mut self, model: &Model, state: u32, gain: f64, sweep: &mut Sweep) {
        let (mut own, mut best, mut choice) = (0.0, f64::NEG_INFINITY, 0);
        let shares = self.policy.row(state);
        for action in model.legal(state).iter() {
            let q = self.values.q(model, state, action);
            self.work += model.outcomes(state, action).len() as u64;
            own += shares[action] * q;
            (best, choice) = if q > best { (q, action) } else { (best, choice) };
        }
        if best == f64::NEG_INFINITY {
            return;
        }
        let size = || self.values.size(model, state, choice) + own.abs();
        let mut value = own;
        if self.optimising && !sweep.evaluating {
            let rests = best < 0.0 && self.endless.as_ref().is_some_and(|endless| endless.1[state as usize]);
            value = if rests { 0.0 } else { best };
            if value > own && value - own > gain * size() {
                self.policy.choose(state, ActionSet::NONE.with(choice, !rests));
                sweep.switched = true;
            }
        }
        sweep.moved = sweep.moved || !is_rounding(value - self.values.v(state), size());
        self.values.states[state as usize] = value;
    }
}
