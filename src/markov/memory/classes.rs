//! Sorting histories into classes that end in the same observation and predict alike for ever.
//!
//! The probability of any future is linear in the belief that a history leaves. So one random combination of all
//! futures, a *fingerprint*, tells whether two beliefs predict alike, even where the beliefs themselves differ.

use std::collections::{HashMap, HashSet};

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use rand::Rng;
use rand_pcg::Pcg64;

use super::{BUDGET, residue::Residue};
use crate::{
    mdp::{MAX_MEMORY_STATES, MAX_OUTCOMES, MAX_STATES, MemoryRule, Observed},
    task::Meter,
};

/// The work of one division.
const DIVISION: usize = 100;

/// The probability of each state that the world may be in, by rising state.
type Belief = Vec<(u32, Residue)>;

/// An action, and all that the agent learns from it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Event {
    pub action: u32,
    /// The observation that follows. The episode has ended if the agent does not act there.
    pub entered: u32,
    /// The bits of the reward.
    pub reward: u64,
}

#[derive(Clone, Copy)]
struct Step {
    event: u32,
    next: u32,
    probability: Residue,
}

/// A world in exact numbers, with a fingerprint of each state's futures.
pub struct Predictor<'a> {
    pub frame: &'a Observed,
    pub events: IndexSet<Event, FixedState>,
    /// For each state, the outcomes of all its actions.
    steps: Vec<Vec<Step>>,
    /// The starts, as steps whose event is the first observation.
    starts: Vec<Step>,
    fingerprints: Vec<Residue>,
    weights: Pcg64,
}

impl<'a> Predictor<'a> {
    pub async fn new(frame: &'a Observed, meter: &Meter) -> Self {
        let (world, mut events, mut steps) = (&frame.world, IndexSet::default(), Vec::new());
        let mut known = HashMap::<u64, Residue, FixedState>::default();
        for state in 0..world.states() as u32 {
            let (mut own, before) = (Vec::<Step>::new(), known.len());
            for action in world.legal(state).iter() {
                let first = own.len();
                own.extend(world.outcomes(state, action).iter().map(|outcome| {
                    // Adding zero turns −0 into 0.
                    let (entered, reward) = (frame.observation(outcome.next), (outcome.reward + 0.0).to_bits());
                    let event = events.insert_full(Event { action: action as u32, entered, reward }).0 as u32;
                    let probability = known.entry(outcome.probability.to_bits());
                    Step {
                        event,
                        next: outcome.next,
                        probability: *probability.or_insert_with(|| Residue::of(outcome.probability)),
                    }
                }));
                // A rule's probabilities may miss 1 by a little.
                let share = own[first..].iter().map(|step| step.probability).sum::<Residue>().inverse();
                own[first..].iter_mut().for_each(|step| step.probability = step.probability * share);
            }
            meter.spend(4 + 12 * own.len() + 2 * DIVISION * (known.len() - before)).await;
            steps.push(own);
        }
        let starts = world.start_weights().iter().map(|&(weight, next)| {
            let probability = *known.entry(weight.to_bits()).or_insert_with(|| Residue::of(weight));
            Step { event: frame.observation(next), next, probability }
        });
        let (starts, fingerprints) = (starts.collect(), vec![Residue::default(); world.states()]);
        Self { frame, events, steps, starts, fingerprints, weights: Pcg64::new(0, 0) }
    }

    /// Lets the fingerprints cover ever longer futures, until `margin` further steps have told no more states apart.
    pub async fn look_ahead(&mut self, margin: usize, meter: &Meter) {
        let (mut most, mut idle) = (0, 0);
        while idle < margin && meter.spent() <= BUDGET {
            let weights = Vec::from_iter(self.events.iter().map(|_| Residue::new(self.weights.next_u64())));
            let (mut longer, mut distinct) = (Vec::new(), HashSet::<_, FixedState>::default());
            for (steps, state) in self.steps.iter().zip(0..) {
                let futures = steps.iter().map(|step| {
                    step.probability
                        * weights[step.event as usize]
                        * (Residue::ONE + self.fingerprints[step.next as usize])
                });
                let fingerprint: Residue = futures.sum();
                longer.push(fingerprint);
                distinct.insert((self.frame.observation(state), fingerprint));
                meter.spend(6 + steps.len()).await;
            }
            (most, idle) = if distinct.len() > most { (distinct.len(), 0) } else { (most, idle + 1) };
            self.fingerprints = longer;
        }
    }

    /// How an `event` reads.
    fn words(&self, event: u32) -> String {
        let (frame, Event { action, entered, reward }) = (self.frame, self.events[event as usize]);
        let rule = MemoryRule {
            action: Some(frame.world.description.actions[action as usize].clone()),
            entered: (frame.rows() > 1).then(|| frame.label(entered)),
            paid: Some(f64::from_bits(reward)),
            ..MemoryRule::default()
        };
        rule.event()
    }

    /// Each `wanted` event that may follow `belief`, with the belief that it leaves.
    async fn after(&self, belief: &Belief, wanted: impl Fn(u32) -> bool, meter: &Meter) -> Vec<(u32, Belief)> {
        let mut steps = Vec::new();
        for &(state, share) in belief {
            let own = self.steps[state as usize].iter().filter(|step| wanted(step.event));
            steps.extend(own.map(|&step| Step { probability: share * step.probability, ..step }));
        }
        meter.spend(belief.len()).await;
        beliefs(steps, meter).await
    }
}

fn fingerprint(belief: &Belief, of_states: &[Residue]) -> Residue {
    belief.iter().map(|&(state, share)| share * of_states[state as usize]).sum()
}

/// Each event among the `steps`, with the belief that it leaves.
async fn beliefs(mut steps: Vec<Step>, meter: &Meter) -> Vec<(u32, Belief)> {
    steps.sort_unstable_by_key(|step| (step.event, step.next));
    let (mut beliefs, mut work) = (Vec::new(), 8 * steps.len());
    for group in steps.chunk_by(|a, b| a.event == b.event) {
        let total = |steps: &[Step]| steps.iter().map(|step| step.probability).sum::<Residue>();
        let belief = if group[0].next == group[group.len() - 1].next {
            vec![(group[0].next, Residue::ONE)]
        } else {
            work += DIVISION;
            let share = total(group).inverse();
            group.chunk_by(|a, b| a.next == b.next).map(|same| (same[0].next, total(same) * share)).collect()
        };
        beliefs.push((group[0].event, belief));
    }
    meter.spend(work + 20 * beliefs.len()).await;
    beliefs
}

/// Histories that end in one observation and predict alike.
pub struct Class {
    pub observation: u32,
    /// The length of its shortest history.
    pub depth: u32,
    /// Each event after which the episode goes on, and the class that it leads to.
    pub edges: Vec<(u32, u32)>,
    /// The belief that its shortest history leaves.
    belief: Belief,
    /// The class before the last step of that history, and the step's event.
    from: Option<(u32, u32)>,
}

impl Class {
    /// The states that the world may be in after its shortest history.
    pub fn states(&self) -> impl Iterator<Item = u32> {
        self.belief.iter().map(|entry| entry.0)
    }
}

/// Why not every class was found.
pub enum Stop {
    States,
    Work,
}

/// The classes, in the order of their depth.
pub struct Classes {
    pub all: Vec<Class>,
    /// For each observation, its classes.
    pub at: Vec<Vec<u32>>,
    known: IndexSet<(u32, Residue), FixedState>,
}

impl Classes {
    /// The classes of histories that predict alike, as far as they were found.
    pub async fn by_prediction(predictor: &Predictor<'_>, meter: &Meter) -> (Self, Option<Stop>) {
        Self::explore(predictor, &predictor.fingerprints, MAX_MEMORY_STATES, meter).await
    }

    /// The finer classes of histories that leave the same belief, unless an observation has more than the `most`.
    pub async fn by_belief(predictor: &Predictor<'_>, most: u32, meter: &Meter) -> Option<Self> {
        let mut random = predictor.weights.clone();
        let own = Vec::from_iter(predictor.steps.iter().map(|_| Residue::new(random.next_u64())));
        let (classes, stop) = Self::explore(predictor, &own, most, meter).await;
        let needs_noisy_rewards = predictor.frame.world.has_noisy_rewards() && classes.depend_on_rewards(predictor);
        (stop.is_none() && !needs_noisy_rewards).then_some(classes)
    }

    /// Follows histories from the start, shortest first, until none leads to a new class or a limit is reached. Beliefs
    /// are told apart by the `fingerprints` of their states.
    async fn explore(
        predictor: &Predictor<'_>,
        fingerprints: &[Residue],
        most: u32,
        meter: &Meter,
    ) -> (Self, Option<Stop>) {
        let rows = predictor.frame.rows();
        let mut classes = Self { all: Vec::new(), at: vec![Vec::new(); rows], known: IndexSet::default() };
        for (observation, belief) in beliefs(predictor.starts.clone(), meter).await {
            classes.number(fingerprints, Class { observation, depth: 0, edges: Vec::new(), belief, from: None });
        }
        let goes_on = |event: u32| (predictor.events[event as usize].entered as usize) < rows;
        let (mut index, mut size) = (0, 0);
        while let Some(class) = classes.all.get(index) {
            let depth = class.depth + 1;
            for (event, belief) in predictor.after(&class.belief, goes_on, meter).await {
                let (observation, from) = (predictor.events[event as usize].entered, Some((index as u32, event)));
                let (entries, before) = (belief.len(), classes.all.len());
                let next = classes.number(fingerprints, Class { observation, depth, edges: Vec::new(), belief, from });
                classes.all[index].edges.push((event, next));
                size += 1 + entries * (classes.all.len() - before);
                if classes.at[observation as usize].len() > most as usize {
                    return (classes, Some(Stop::States));
                }
            }
            if meter.spent() > BUDGET || classes.all.len() > MAX_STATES || size > MAX_OUTCOMES {
                return (classes, Some(Stop::Work));
            }
            index += 1;
        }
        (classes, None)
    }

    /// The most classes at one observation.
    pub fn most(&self) -> u32 {
        self.at.iter().map(Vec::len).max().unwrap_or(1) as u32
    }

    /// Whether the class after some step depends on what it paid.
    pub fn depend_on_rewards(&self, predictor: &Predictor) -> bool {
        self.all.iter().any(|class| {
            let mut known = HashMap::<_, _, FixedState>::default();
            class.edges.iter().any(|&(event, next)| {
                let Event { action, entered, .. } = predictor.events[event as usize];
                *known.entry((action, entered)).or_insert(next) != next
            })
        })
    }

    /// The number of `class`, which is added unless one like it is known.
    fn number(&mut self, fingerprints: &[Residue], class: Class) -> u32 {
        let (index, is_new) = self.known.insert_full((class.observation, fingerprint(&class.belief, fingerprints)));
        if is_new {
            self.at[class.observation as usize].push(index as u32);
            self.all.push(class);
        }
        index as u32
    }

    /// In words, each step of a cycle whose repeats prove that the classes have no end. The cycles
    /// tried are the last steps of the shortest histories.
    pub async fn endless_cycle(&self, predictor: &Predictor<'_>, meter: &Meter) -> Option<Vec<String>> {
        const LONGEST: usize = 12;
        const WORK: u64 = BUDGET / 8;
        let begun = meter.spent();
        for class in &self.all {
            let (mut cycle, mut earlier) = (Vec::new(), class);
            while let Some((before, event)) = earlier.from.filter(|_| cycle.len() < LONGEST) {
                if meter.spent() - begun > WORK {
                    return None;
                }
                cycle.insert(0, event);
                earlier = &self.all[before as usize];
                if earlier.observation == class.observation
                    && never_repeats(predictor, &class.belief, &cycle, meter).await
                {
                    return Some(cycle.into_iter().map(|event| predictor.words(event)).collect());
                }
            }
            meter.spend(4 * LONGEST).await;
        }
        None
    }
}

/// Whether repeating `cycle` from `belief` is proved to give a new prediction every time.
///
/// The cycle multiplies the belief by a non-negative matrix over the n states that it meets. If the predictions ever
/// repeat, they begin to within n rounds, and by the Perron–Frobenius theorem their period is the least common multiple
/// of some numbers whose sum is at most n. That is at most 3^(n/3), so a longer run of new predictions never ends.
async fn never_repeats(predictor: &Predictor<'_>, belief: &Belief, cycle: &[u32], meter: &Meter) -> bool {
    const MOST_STATES: usize = 21;
    let (mut belief, mut states) = (belief.clone(), HashSet::<u32, FixedState>::default());
    let mut predictions = HashSet::<Residue, FixedState>::default();
    loop {
        states.extend(belief.iter().map(|entry| entry.0));
        if states.len() > MOST_STATES || !predictions.insert(fingerprint(&belief, &predictor.fingerprints)) {
            return false;
        }
        if predictions.len() > states.len() + 3usize.pow(states.len().div_ceil(3) as u32) {
            return true;
        }
        for &wanted in cycle {
            let Some((_, next)) = predictor.after(&belief, |event| event == wanted, meter).await.pop() else {
                return false;
            };
            belief = next;
        }
    }
}
