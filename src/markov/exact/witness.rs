//! The evidence against an observation: two histories that anyone can replay.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{
    belief::{Signal, order},
    search::{Conflict, Search},
};
use crate::{
    markov::{Affects, Possibility},
    mdp::{Observed, Outcome},
};

/// Two real histories that reach the same observation, and then predict differently for the same action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    /// The observation that both reach.
    pub observation: String,
    /// The action taken there.
    pub action: usize,
    /// The histories, the shorter first.
    pub histories: [History; 2],
    /// What may follow, with its probability after each history.
    pub possibilities: Vec<Possibility>,
    /// The aspects in which these two predictions differ.
    pub affects: Affects,
}

/// An episode so far. The agent knows its frames, actions and rewards. The states are one way for it to come about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// The world's state at the start.
    pub start: u32,
    /// How the first frame reads.
    pub observation: String,
    /// The steps since.
    pub steps: Vec<Move>,
    /// A step that may follow under the witness's action: the one that best sets this history apart.
    pub then: Move,
}

/// One step of a history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    /// The action.
    pub action: usize,
    /// What came of it in the world.
    pub outcome: Outcome<u32>,
    /// How the new frame reads.
    pub observation: String,
}

impl History {
    /// The world's states, from the start to where the two histories meet.
    pub fn states(&self) -> impl Iterator<Item = u32> {
        [self.start].into_iter().chain(self.steps.iter().map(|step| step.outcome.next))
    }
}

/// The clearest conflict, and then the clearest for each aspect that those before it do not show.
pub(super) fn clearest(search: &Search) -> Vec<Conflict> {
    // A conflict is clearer the wider its gap and the fewer its steps. Up to so many steps count as equally few, and
    // the conflict that shows more aspects then wins.
    const GLANCE: u32 = 8;
    let clarity = |&Conflict { prefixes, difference, .. }: &Conflict| {
        let steps: u32 = prefixes.iter().map(|&prefix| search.prefixes[prefix as usize].steps).sum();
        (difference.gap / f64::from(GLANCE + steps.max(GLANCE)), difference.affects.iter().count(), Reverse(steps))
    };
    let (mut chosen, mut shown) = (Vec::new(), Affects::default());
    loop {
        let adds = |conflict: &&Conflict| chosen.is_empty() || shown.union(conflict.difference.affects) != shown;
        let candidates = search.conflicts.iter().filter(adds);
        let best = candidates.clone().map(clarity).max_by(order);
        let tied: Vec<&Conflict> = candidates.filter(|conflict| Some(clarity(conflict)) == best).collect();
        // Among ties, the middle one is usually away from the walls of a map, where it is easiest to see.
        let Some(&&conflict) = tied.get(tied.len() / 2) else { return chosen };
        shown = shown.union(conflict.difference.affects);
        chosen.push(conflict);
    }
}

impl Witness {
    /// Spells out `conflict`, which is at `observation`. `frame` sees one frame, and names it.
    pub(super) fn new(search: &Search, frame: &Observed, conflict: Conflict, observation: String) -> Option<Self> {
        let Conflict { prefixes, action, difference } = conflict;
        let [one, other] = prefixes.map(|prefix| search.perception.forecast(search.belief(prefix), action));
        let joint = one.beside(&other);
        let [first, second] = [0, 1].map(|side| {
            let lead = |signal: Signal| {
                let found = joint.binary_search_by(|entry| order(&entry.0, &signal));
                found.map_or(0.0, |index| joint[index].1[side] - joint[index].1[1 - side])
            };
            retrace(search, frame, prefixes[side], action, lead)
        });
        let mut possibilities: Vec<Possibility> = joint
            .iter()
            .map(|&(Signal { sight, reward, ended }, probabilities)| Possibility {
                is_mean: false,
                observation: frame.label(sight),
                reward,
                ended,
                probabilities,
            })
            .collect();
        Possibility::sort(&mut possibilities);
        Some(Self { observation, action, histories: [first?, second?], possibilities, affects: difference.affects })
    }
}

/// Finds states for `prefix`, from its end backwards. `lead` says how much likelier a signal is here than in the other.
fn retrace(
    search: &Search,
    frame: &Observed,
    mut prefix: u32,
    action: usize,
    lead: impl Fn(Signal) -> f64,
) -> Option<History> {
    let perception = search.perception;
    // Of the steps after `prefix` for which `merit` gives a score, the highest scoring and then the likeliest. Also
    // gives the state that it starts from.
    let pick = |prefix: u32, action: usize, merit: &dyn Fn(&Outcome<u32>) -> Option<f64>| {
        let steps = search.belief(prefix).iter().flat_map(|&(state, share)| {
            let outcomes = perception.world.outcomes(state, action).iter().filter(|it| it.probability > 0.0);
            outcomes.filter_map(move |it| Some(((merit(it)?, share * it.probability), state, *it)))
        });
        let (_, state, outcome) = steps.max_by(|a, b| order(&a.0, &b.0))?;
        Some((state, Move { action, outcome, observation: frame.label(perception.signal(&outcome).sight) }))
    };
    let in_world = |step: Move| Move { outcome: step.outcome.leading_to(frame.state(step.outcome.next)), ..step };
    let (mut state, then) = pick(prefix, action, &|outcome| Some(lead(perception.signal(outcome))))?;
    let mut steps = Vec::new();
    while let Some((earlier, action)) = search.prefixes[prefix as usize].from {
        let signal = search.prefixes[prefix as usize].signal;
        let (before, step) =
            pick(earlier, action.into(), &|it| (it.next == state && perception.signal(it) == signal).then_some(0.0))?;
        steps.push(in_world(step));
        (prefix, state) = (earlier, before);
    }
    steps.reverse();
    let observation = frame.label(perception.sights[state as usize]);
    Some(History { start: frame.state(state), observation, steps, then: in_world(then) })
}
