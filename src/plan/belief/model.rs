//! A world as an agent that cannot see its state has to plan in it.

use std::hash::{Hash, Hasher};

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use crate::{
    mdp::{ActionSet, Description, Finite, Model, Observed, Outcome, Rule},
    task::Meter,
};

/// Hidden states, with the expected reward of each action and the observations that may follow it.
///
/// States whose actions all have the same outcomes are one hidden state. So the copies of a state that differ only in
/// a noisy observation cost nothing.
#[derive(Debug)]
pub struct HiddenModel {
    /// The first observations and hidden states.
    pub starts: Vec<Branch>,
    /// For each state of the world, its hidden state. `None` where the episode has ended.
    pub hidden_of: Vec<Option<u32>>,
    /// For each observation, its place in `supports`.
    pub support_of: Vec<u32>,
    /// The distinct sets of hidden states that can be behind one observation, each in order.
    pub supports: Vec<Vec<u32>>,
    actions: usize,
    legal: Vec<ActionSet>,
    /// A state of the world for each hidden state.
    examples: Vec<u32>,
    steps: Vec<Step>,
}

/// What one action does in one hidden state.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// The expected reward.
    pub reward: f64,
    /// The probability that the episode ends.
    pub ending: f64,
    /// The ways in which it goes on, in order of observation.
    pub branches: Vec<Branch>,
}

/// An observation, and a hidden state that it may come with.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// The observation.
    pub observation: u32,
    /// The hidden state.
    pub next: u32,
    /// The place of `next` in the observation's support.
    pub place: u32,
    /// How likely the two are together.
    pub probability: f64,
}

/// A state of a model, which equals any other whose actions have the same outcomes.
struct Alike<'a>(&'a Model, u32);

impl HiddenModel {
    /// The model behind what is `observed`.
    pub async fn new(observed: &Observed, meter: &Meter) -> Self {
        let (nodes, actions) = (&*observed.nodes, observed.nodes.actions());
        let mut classes = IndexSet::<Alike, FixedState>::default();
        let (mut hidden_of, mut behind) = (Vec::new(), vec![Vec::new(); observed.rows()]);
        for node in 0..nodes.states() as u32 {
            let hidden = (!nodes.legal(node).is_empty()).then(|| classes.insert_full(Alike(nodes, node)).0 as u32);
            if let Some(hidden) = hidden {
                behind[observed.observation(node) as usize].push(hidden);
            }
            hidden_of.push(hidden);
            meter.spend(8 + 2 * (0..actions).map(|action| nodes.outcomes(node, action).len()).sum::<usize>()).await;
        }
        let mut supports = IndexSet::<Vec<u32>, FixedState>::default();
        let support_of = Vec::from_iter(behind.into_iter().map(|mut states| {
            states.sort_unstable();
            states.dedup();
            supports.insert_full(states).0 as u32
        }));

        let branches = |reached: &mut dyn Iterator<Item = (f64, u32)>| {
            let mut merged = IndexMap::<(u32, u32), f64, FixedState>::default();
            for (probability, node) in reached {
                let key = hidden_of[node as usize].map(|next| (observed.observation(node), next));
                key.into_iter().for_each(|key| *merged.entry(key).or_default() += probability);
            }
            merged.sort_unstable_keys();
            Vec::from_iter(merged.into_iter().map(|((observation, next), probability)| {
                let place = supports[support_of[observation as usize] as usize].partition_point(|&state| state < next);
                Branch { observation, next, place: place as u32, probability }
            }))
        };
        let (examples, mut steps) = (Vec::from_iter(classes.iter().map(|class| class.1)), Vec::new());
        for (node, action) in examples.iter().flat_map(|&node| (0..actions).map(move |action| (node, action))) {
            let outcomes = nodes.outcomes(node, action);
            steps.push(Step {
                reward: outcomes.iter().fold(0.0, |sum, it| sum + it.probability * it.reward),
                ending: outcomes.iter().filter(|it| it.ended).fold(0.0, |sum, it| sum + it.probability),
                branches: branches(&mut outcomes.iter().map(|it| (it.probability, it.next))),
            });
            meter.spend(24 + 8 * outcomes.len()).await;
        }
        let (starts, legal) = (branches(&mut nodes.starts()), examples.iter().map(|&it| nodes.legal(it)).collect());
        let supports = supports.into_iter().collect();
        Self { starts, hidden_of, support_of, supports, actions, legal, examples, steps }
    }

    /// How many hidden states there are.
    pub fn states(&self) -> usize {
        self.legal.len()
    }

    /// How many actions the world has.
    pub fn actions(&self) -> usize {
        self.actions
    }

    /// The actions on offer in the hidden `state`.
    pub fn legal(&self, state: u32) -> ActionSet {
        self.legal[state as usize]
    }

    /// What `action` does in the hidden `state`.
    pub fn step(&self, state: u32, action: usize) -> &Step {
        &self.steps[state as usize * self.actions + action]
    }

    /// How many branches all its steps have.
    pub fn branches(&self) -> usize {
        self.steps.iter().map(|step| step.branches.len()).sum()
    }

    /// The size of the largest expected reward.
    pub fn largest_reward(&self) -> f64 {
        self.steps.iter().fold(0.0, |largest, step| step.reward.abs().max(largest))
    }

    /// The same process with its hidden states in plain sight and numbered as here, for the Bellman solvers. `world` is
    /// the model that it was made from.
    pub(super) fn in_sight(&self, world: &Model) -> Model {
        let compiled = Model::compile(&InSight { hidden: self, world });
        compiled.expect("it is no larger than the model that it was made from").0
    }
}

impl Alike<'_> {
    fn outcomes(&self) -> impl Iterator<Item = (usize, u32, u64, u64)> {
        let actions = self.0.legal(self.1).iter();
        let outcomes = actions.flat_map(|action| self.0.outcomes(self.1, action).iter().map(move |it| (action, it)));
        outcomes.map(|(action, it)| (action, it.next, it.probability.to_bits(), it.reward.to_bits()))
    }
}

impl Hash for Alike<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.outcomes().for_each(|outcome| outcome.hash(hasher));
    }
}

impl PartialEq for Alike<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.outcomes().eq(other.outcomes())
    }
}

impl Eq for Alike<'_> {}

struct InSight<'a> {
    hidden: &'a HiddenModel,
    world: &'a Model,
}

impl Rule for InSight<'_> {
    type State = u32;

    fn describe(&self) -> Description {
        Description::clone(&self.world.description)
    }

    fn outcomes(&self, state: u32, action: usize) -> Vec<Outcome<u32>> {
        let Step { reward, ending, branches } = self.hidden.step(state, action);
        let mut merged = IndexMap::<u32, f64, FixedState>::default();
        branches.iter().for_each(|branch| *merged.entry(branch.next).or_default() += branch.probability);
        let onward =
            merged.into_iter().map(|(next, probability)| Outcome { probability, ..Outcome::sure(next, *reward) });
        onward.chain([Outcome { probability: *ending, ended: true, ..Outcome::sure(0, *reward) }]).collect()
    }
}

impl Finite for InSight<'_> {
    fn starts(&self) -> Vec<(f64, u32)> {
        (0..self.hidden.states() as u32).map(|state| (1.0, state)).collect()
    }

    fn features(&self, state: u32) -> Vec<u32> {
        self.world.features(self.hidden.examples[state as usize]).to_vec()
    }

    fn legal(&self, state: u32) -> Option<ActionSet> {
        Some(self.hidden.legal(state))
    }
}
