//! A value estimated as the average of sampled returns.

use super::Policy;
use crate::mdp::{Model, Stream, Streams};

/// A return is over once the discount has fallen below this, as all later rewards together could not show in it.
const FADED: f64 = 1e-9;
/// The most steps of one return, for a policy that neither ends nor is discounted.
const MAX_STEPS: u32 = 1_000_000;

/// Returns sampled from one state, with the first action given or left to the policy.
#[derive(Clone, Debug)]
pub struct Sampling {
    /// The returns so far.
    pub returns: Vec<f64>,
    from: (u32, Option<usize>),
    gamma: f64,
    stream: Stream,
    walk: Walk,
}

#[derive(Clone, Copy, Debug)]
struct Walk {
    state: u32,
    steps: u32,
    discount: f64,
    earned: f64,
}

impl Sampling {
    /// Begins on the returns whose expectation is V(state), or Q(state, action) given a legal `action`.
    pub fn new(state: u32, action: Option<usize>, gamma: f64, seed: u64) -> Self {
        let walk = Walk { state, steps: 0, discount: 1.0, earned: 0.0 };
        Self { returns: Vec::new(), from: (state, action), gamma, stream: Streams::Display.of(seed), walk }
    }

    /// Takes at most `work` steps towards having `count` returns. Says whether it has them.
    pub fn advance(&mut self, model: &Model, policy: &Policy, count: usize, work: u64) -> bool {
        for _ in 0..work {
            if self.returns.len() >= count {
                break;
            }
            let walk = &mut self.walk;
            let first = self.from.1.filter(|_| walk.steps == 0);
            match first.or_else(|| policy.draw(walk.state, self.stream.draw().unit())) {
                Some(action) if walk.discount > FADED && walk.steps < MAX_STEPS => {
                    let chance = self.stream.draw().chance();
                    let outcome = model.step(walk.state, action, chance);
                    walk.earned += walk.discount * model.reward(walk.state, action, chance);
                    (walk.state, walk.steps, walk.discount) =
                        (outcome.next, walk.steps + 1, walk.discount * self.gamma);
                }
                _ => {
                    self.returns.push(walk.earned);
                    *walk = Walk { state: self.from.0, steps: 0, discount: 1.0, earned: 0.0 };
                }
            }
        }
        self.returns.len() >= count
    }

    /// The average of the returns, after each one.
    pub fn running_average(&self) -> impl Iterator<Item = f64> {
        self.returns.iter().zip(1u32..).scan(0.0, |sum, (value, count)| {
            *sum += value;
            Some(*sum / f64::from(count))
        })
    }
}
