//! The bounds that the search begins with.

use super::{AlphaVector, HiddenModel, bounds::Bounds};
use crate::{
    mdp::{ActionSet, Model},
    plan::{Policy, Solver, Unsolved},
    task::Meter,
};

/// The most policies that repeat one action whose values are found.
const MOST_BLIND: usize = 8;
/// The work that a solver does between two looks at the meter.
const SLICE: usize = 20_000;

pub(super) struct FirstBounds {
    /// For each support.
    pub bounds: Vec<Bounds>,
    /// For each hidden state and action, an upper bound on Q. Its mean under a belief bounds Q there.
    pub q: Vec<f64>,
    /// The optimum of an agent that sees the state.
    pub if_seen: f64,
}

impl FirstBounds {
    /// Below, the values of policies that ignore what they observe. Above, the informed bound after about so much `work`.
    pub async fn find(
        model: &HiddenModel,
        world: &Model,
        gamma: f64,
        work: u64,
        meter: &Meter,
    ) -> Result<Self, Unsolved> {
        let (seen, actions) = (&model.in_sight(world), model.actions());
        let best = Solver::optimal(seen, gamma).run(seen, SLICE, meter).await?;
        let pairs = (0..model.states() as u32).flat_map(|state| (0..actions).map(move |action| (state, action)));
        let mut q = Vec::from_iter(pairs.map(|(state, action)| best.q(seen, state, action)));
        inform(model, gamma, &mut q, work, meter).await;

        let insisting =
            |action: usize, legal: ActionSet| legal.iter().find(|&own| own >= action).or(legal.iter().next());
        let mut blind = Vec::new();
        for action in 0..actions.min(MOST_BLIND) {
            let policy = Policy::among(seen, |state| insisting(action, seen.legal(state)).into_iter().collect());
            let found = Solver::evaluating(seen, gamma, policy).run(seen, SLICE, meter).await;
            blind.extend(found.map(|values| (action, values)));
        }
        // At γ 1 each of those may go on being charged for ever. A random walk finds an end if there is one.
        if gamma == 1.0 {
            match Solver::evaluating(seen, gamma, Policy::uniform(seen)).run(seen, SLICE, meter).await {
                Ok(values) => blind.push((0, values)),
                Err(cause) if blind.is_empty() => return Err(cause),
                Err(_) => {}
            }
        }

        let bounds = model.supports.iter().map(|states| {
            let legal = model.legal(states[0]);
            let vectors = blind.iter().map(|(action, values)| AlphaVector {
                action: insisting(*action, legal).unwrap_or_default(),
                values: states.iter().map(|&state| values.v(state)).collect(),
            });
            let corner =
                |&state: &u32| legal.iter().map(|action| q[state as usize * actions + action]).fold(f64::MIN, f64::max);
            Bounds::new(vectors.collect(), states.iter().map(corner).collect())
        });
        let if_seen = model.starts.iter().fold(0.0, |sum, start| sum + start.probability * best.v(start.next));
        Ok(Self { bounds: bounds.collect(), q, if_seen })
    }
}

/// The fast informed bound: the Q of an agent that is told each state one step late. Every sweep from above leaves an
/// upper bound, so it may stop at any time.
async fn inform(model: &HiddenModel, gamma: f64, q: &mut [f64], work: u64, meter: &Meter) {
    let (until, actions) = (meter.spent() + work, model.actions());
    let mut change = f64::INFINITY;
    while change > 1e-12 * model.largest_reward() && meter.spent() < until {
        change = 0.0;
        for state in (0..model.states() as u32).rev() {
            let mut cost = 0;
            for action in model.legal(state).iter() {
                let (step, mut later) = (model.step(state, action), 0.0);
                for branches in step.branches.chunk_by(|one, other| one.observation == other.observation) {
                    let worth = |next_action: usize| {
                        branches
                            .iter()
                            .fold(0.0, |sum, it| sum + it.probability * q[it.next as usize * actions + next_action])
                    };
                    later += model.legal(branches[0].next).iter().map(worth).fold(f64::MIN, f64::max);
                }
                let (own, informed) = (&mut q[state as usize * actions + action], step.reward + gamma * later);
                change = change.max(*own - informed);
                *own = own.min(informed);
                cost += 2 + step.branches.len() * (2 + actions) / 2;
            }
            meter.spend(cost).await;
        }
    }
}
