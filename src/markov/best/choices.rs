//! What the search chooses among: one action for each row, which several nodes of a model may share.

use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use crate::{
    mdp::{ActionSet, Description, Finite, Model, Observed, Outcome, Rule},
    plan::belief::HiddenModel,
};

/// The most outcomes that the model of a controller may have.
const MAX_OUTCOMES: u64 = 3_000_000;

/// A model whose nodes are sorted into rows.
pub struct Choices {
    pub nodes: Arc<Model>,
    /// How many memory states there are.
    pub states: u32,
    /// What each row of a controller decides. It is empty for a policy without memory.
    pub decisions: IndexSet<Decision, FixedState>,
    /// A terminal node's row is past the last.
    row_of: Vec<u32>,
    legal: Vec<ActionSet>,
}

/// An observation, and the state of the memory that it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Context {
    pub memory: u32,
    pub observation: u32,
}

/// One thing that a controller decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Decision {
    /// Which action to take.
    Act(Context),
    /// How many states to move the memory on by, in a circle, when that action has led to this observation.
    Update(Context, u32),
}

impl Choices {
    /// One action for each observation.
    pub fn memoryless(observed: &Observed) -> Self {
        Self {
            nodes: observed.nodes.clone(),
            states: 1,
            decisions: IndexSet::default(),
            row_of: (0..observed.nodes.states() as u32).map(|node| observed.observation(node)).collect(),
            legal: (0..observed.rows() as u32).map(|row| observed.legal(row)).collect(),
        }
    }

    /// The most memory states whose model stays within [`MAX_OUTCOMES`].
    pub fn most_states(hidden: &HiddenModel) -> u32 {
        let branches = |&state: &u32| {
            hidden.legal(state).iter().map(|action| 1 + hidden.step(state, action).branches.len() as u64).sum::<u64>()
        };
        let sizes = Vec::from_iter(hidden.supports.iter().map(|support| support.iter().map(branches).sum::<u64>()));
        (MAX_OUTCOMES / hidden.support_of.iter().map(|&support| sizes[support as usize]).sum::<u64>()) as u32
    }

    /// The decisions of a controller with so many memory `states`, with every reward multiplied by `scale`. `None` if
    /// the model would be too large.
    ///
    /// A controller is a policy without memory in a world where setting the memory is an action of its own.
    pub fn controlling(hidden: &HiddenModel, states: u32, scale: f64) -> Option<Self> {
        let (nodes, contents) = Model::compile(&Product { hidden, states, scale }).ok()?;
        let (mut decisions, mut legal, mut row_of) = (IndexSet::default(), Vec::new(), Vec::new());
        for node in 0..nodes.states() as u32 {
            let row = contents.get(node).map(|(_, decision)| decisions.insert_full(decision).0);
            legal.extend((row == Some(legal.len())).then(|| nodes.legal(node)));
            row_of.push(row.map_or(u32::MAX, |row| row as u32));
        }
        Some(Self { nodes: Arc::new(nodes), states, decisions, row_of, legal })
    }

    pub fn rows(&self) -> usize {
        self.legal.len()
    }

    #[inline]
    pub fn row(&self, node: u32) -> u32 {
        self.row_of[node as usize]
    }

    pub fn legal(&self, row: u32) -> ActionSet {
        self.legal[row as usize]
    }

    /// Whether `row` decides about the memory, so that its first action leaves that as it is.
    pub fn is_update(&self, row: u32) -> bool {
        matches!(self.decisions.get_index(row as usize), Some(Decision::Update(..)))
    }

    /// Where an update from a context leads with the observation `entered`, if it takes this `action`.
    pub fn updated(&self, from: Context, entered: u32, action: usize) -> Context {
        Context { memory: (from.memory + action as u32) % self.states, observation: entered }
    }

    /// The actions of `row` that differ by more than the numbering of memory states, once some rows are `fixed` to an
    /// action. `wanted` is among them.
    ///
    /// The states can be numbered afresh at each observation, so those that nothing has used there yet are all alike.
    pub fn distinct(&self, row: u32, wanted: usize, fixed: impl Iterator<Item = (u32, usize)>) -> ActionSet {
        let Some(&Decision::Update(from, entered)) = self.decisions.get_index(row as usize) else {
            return self.legal(row);
        };
        let mut used = vec![false; self.states as usize];
        let mut note = |context: Context| used[context.memory as usize] |= context.observation == entered;
        note(from);
        for (row, action) in self.nodes.starts().map(|start| (self.row(start.1), 0)).chain(fixed) {
            match self.decisions[row as usize] {
                Decision::Act(context) => note(context),
                Decision::Update(from, entered) => {
                    [from, self.updated(from, entered, action)].into_iter().for_each(&mut note)
                }
            }
        }
        let is_used = |&action: &usize| used[self.updated(from, entered, action).memory as usize];
        let unused = [wanted].into_iter().chain(self.legal(row).iter()).find(|action| !is_used(action));
        self.legal(row).iter().filter(is_used).chain(unused).collect()
    }
}

/// A hidden model and a controller's decisions, as one rule. With one memory state there are no updates.
struct Product<'a> {
    hidden: &'a HiddenModel,
    states: u32,
    scale: f64,
}

impl Rule for Product<'_> {
    /// The hidden state and what is to be decided, unless the episode has ended.
    type State = Option<(u32, Decision)>;

    fn describe(&self) -> Description {
        Description::new(0..self.hidden.actions().max(self.states as usize), Vec::new())
    }

    fn outcomes(&self, state: Self::State, action: usize) -> Vec<Outcome<Self::State>> {
        match state {
            Some((state, Decision::Act(context))) => {
                let step = self.hidden.step(state, action);
                let paid = |probability, next| Outcome { probability, ..Outcome::sure(next, self.scale * step.reward) };
                let onward = step.branches.iter().map(|branch| {
                    let next = match self.states {
                        1 => Decision::Act(Context { observation: branch.observation, ..context }),
                        _ => Decision::Update(context, branch.observation),
                    };
                    paid(branch.probability, Some((branch.next, next)))
                });
                onward.chain([Outcome { ended: true, ..paid(step.ending, None) }]).collect()
            }
            Some((state, Decision::Update(from, observation))) => {
                let memory = (from.memory + action as u32) % self.states;
                vec![Outcome::sure(Some((state, Decision::Act(Context { memory, observation }))), 0.0)]
            }
            None => Vec::new(),
        }
    }
}

impl Finite for Product<'_> {
    fn starts(&self) -> Vec<(f64, Self::State)> {
        let first = |observation| Decision::Act(Context { memory: 0, observation });
        self.hidden
            .starts
            .iter()
            .map(|start| (start.probability, Some((start.next, first(start.observation)))))
            .collect()
    }

    fn features(&self, _: Self::State) -> Vec<u32> {
        Vec::new()
    }

    fn legal(&self, state: Self::State) -> Option<ActionSet> {
        state.map(|(state, decision)| match decision {
            Decision::Act(_) => self.hidden.legal(state),
            Decision::Update(..) => ActionSet::all(self.states as usize),
        })
    }
}
