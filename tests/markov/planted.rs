//! Random worlds with a planted automaton, and how often the search of their logs recovers it.
//!
//! The search was developed on grids. These worlds are random graphs, and were written afterwards.

use std::collections::BTreeMap;

use markov_lab::{learn::replay::Log, mdp::Memory};

use crate::{
    log_memory::found,
    simulation::{Dice, Logging, Policy},
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Family {
    /// Posts to visit in order. Only the last pays.
    Sequence,
    /// Two items to fetch in either order, and then to deliver.
    Errand,
    /// One action opens a gate, and another or the same one shuts it.
    Switch,
    /// A count that wraps round or stops at its end, where a place pays.
    Count,
    /// The first state says which place pays.
    Cue,
    /// The latest of some signals says which place pays.
    Latest,
    /// Random rules on two or three events. Each memory state has a place that pays.
    Random,
}

const FAMILIES: [Family; 7] =
    [Family::Sequence, Family::Errand, Family::Switch, Family::Count, Family::Cue, Family::Latest, Family::Random];
/// A log exercises a world if each of its rules and effects applies so often.
const EXERCISED: u32 = 20;
const ROWS: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
enum On {
    Entering(u32),
    Leaving(u32),
    Doing(u32, u32),
    Action(u32),
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Pays,
    PaysAndEnds,
    /// The step leads to this state instead.
    Diverts(u32),
}

/// Something that applies in one memory state, on an event.
type Rule<T> = (u32, On, T);

struct World {
    logging: Logging,
    /// Where each state and action leads, and where it slips to.
    graph: Vec<Vec<[u32; 2]>>,
    slip: f64,
    noise: f64,
    states: u32,
    rules: Vec<Rule<u32>>,
    effects: Vec<Rule<Effect>>,
}

/// The next state, the mean reward, the end, the next memory state, and which rule and effect applied.
type Outcome = (u32, i32, bool, u32, [Option<usize>; 2]);

impl World {
    fn new(family: Family, dice: &mut Dice) -> Self {
        let (places, actions, mut states) = (8 + dice.below(13), 2 + dice.below(3), 2 + dice.below(4));
        // The first states are only ever started in, and one action leads round all the others.
        let starts = if family == Family::Cue { states } else { 1 };
        let graph = Vec::from_iter((0..starts + places).map(|state| {
            let mut targets = Vec::from_iter((0..actions).map(|_| [(); 2].map(|()| starts + dice.below(places))));
            if state >= starts {
                targets[dice.below(actions) as usize][0] = starts + (state - starts + 1) % places;
            }
            targets
        }));
        let mut unused = Vec::from_iter(starts..starts + places);
        let [a, b, c, d, e, f, g, h] = [(); 8].map(|()| unused.swap_remove(dice.below(unused.len() as u32) as usize));
        let (posts, paying) = ([a, b, c, d, e].map(On::Entering), [f, g, h].map(On::Entering));
        let (prize, doing) =
            (dice.pick(&[Effect::Pays, Effect::PaysAndEnds]), [a, b].map(|it| On::Doing(it, dice.below(actions))));
        let (mut rules, effects): (Vec<Rule<u32>>, Vec<Rule<Effect>>) = match family {
            Family::Sequence => {
                let steps = (0..states).map(|from| (from, posts[from as usize], (from + 1) % states));
                (steps.collect(), vec![(states - 1, posts[states as usize - 1], prize)])
            }
            Family::Errand => {
                states = 4;
                let (one, other) = (dice.pick(&[posts[0], doing[0]]), posts[1]);
                (
                    vec![(0, one, 1), (0, other, 2), (1, other, 3), (2, one, 3), (3, paying[0], 0)],
                    vec![(3, paying[0], prize)],
                )
            }
            Family::Switch => {
                states = 2;
                let opening = dice.pick(&[doing[0], doing[0], On::Action(0)]);
                (
                    vec![(0, opening, 1), (1, dice.pick(&[opening, doing[1]]), 0)],
                    vec![(0, paying[0], Effect::Diverts(g))],
                )
            }
            Family::Count => {
                let (event, wraps) = (dice.pick(&[posts[0], doing[0], On::Action(0)]), dice.chance(0.5));
                let steps = (0..states - 1).map(|from| (from, event, from + 1));
                let last = (states - 1, if wraps { event } else { paying[0] }, 0);
                (steps.chain([last]).collect(), vec![(states - 1, paying[0], Effect::Pays)])
            }
            Family::Cue => {
                let prizes = (0..states).map(|cue| (cue, posts[cue as usize], Effect::PaysAndEnds));
                ((1..states).map(|cue| (0, On::Leaving(cue), cue)).collect(), prizes.collect())
            }
            Family::Latest => {
                states = states.min(4);
                let pairs = (0..states).flat_map(|from| (0..states).map(move |to| (from, posts[to as usize], to)));
                let prizes = (0..states).map(|it| (it, On::Entering([e, f, g, h][it as usize]), Effect::Pays));
                (pairs.collect(), prizes.collect())
            }
            Family::Random => {
                let events = &[posts[2], dice.pick(&[posts[0], doing[0]]), posts[1]][..2 + dice.below(2) as usize];
                let mut rules = Vec::new();
                for from in 0..states {
                    let onward = dice.pick(events);
                    for &event in events {
                        let to = if dice.chance(0.5) { from } else { dice.below(states) };
                        rules.push((from, event, if event == onward { (from + 1) % states } else { to }));
                    }
                }
                (rules, (1..states).map(|it| (it, On::Entering([e, f, g, h][it as usize - 1]), Effect::Pays)).collect())
            }
        };
        rules.retain(|rule| rule.0 != rule.2);
        let limit = if family == Family::Cue { 40 } else { dice.pick(&[40, 150, usize::MAX]) };
        let policy = dice.pick(&[Policy::Random, Policy::Random, Policy::Remembering]);
        let (slip, noise) = (dice.pick(&[0.0, 0.1, 0.25]), dice.pick(&[0.0, 0.1, 0.3]));
        Self {
            logging: Logging { rows: ROWS, actions, starts, limit, policy },
            graph,
            slip,
            noise,
            states,
            rules,
            effects,
        }
    }

    fn step(&self, memory: u32, state: u32, action: u32, slips: bool) -> Outcome {
        let fits = |from: u32, event: On, next: u32| {
            from == memory
                && [On::Entering(next), On::Leaving(state), On::Doing(state, action), On::Action(action)]
                    .contains(&event)
        };
        let aimed = self.graph[state as usize][action as usize][usize::from(slips)];
        let effect = self.effects.iter().position(|it| fits(it.0, it.1, aimed));
        let (next, reward, ended) = match effect.map(|it| self.effects[it].2) {
            Some(Effect::Diverts(other)) => (other, 0, false),
            Some(prize) => (aimed, 1, prize == Effect::PaysAndEnds),
            None => (aimed, 0, false),
        };
        let rule = self.rules.iter().position(|it| fits(it.0, it.1, next));
        (next, reward, ended, rule.map_or(memory, |it| self.rules[it].2), [rule, effect])
    }

    /// A log, the planted state before each of its rows, and whether it exercises the world.
    fn log(&self, dice: &mut Dice) -> (Log, Vec<u32>, bool) {
        let (mut memory, mut planted) = (0, Vec::new());
        let mut applied = [vec![0; self.rules.len()], vec![0; self.effects.len()]];
        let log = self.logging.run(dice, |past, state, action, dice| {
            planted.push(if past.is_empty() { 0 } else { memory });
            let (next, reward, ended, after, which) =
                self.step(planted[planted.len() - 1], state, action, dice.chance(self.slip));
            applied.iter_mut().zip(which).for_each(|(times, which)| which.into_iter().for_each(|it| times[it] += 1));
            memory = after;
            (next, f64::from(reward) + self.noise * dice.noise(), ended)
        });
        (log, planted, applied.concat().iter().all(|&times| times >= EXERCISED))
    }

    /// For each state and planted state, a number that it shares with those whose futures are alike for ever. No log
    /// can tell such planted states apart.
    fn classes(&self) -> Vec<Vec<usize>> {
        let mut classes = Vec::from_iter((0..self.graph.len()).map(|state| vec![state; self.states as usize]));
        for _ in 0..self.graph.len() * self.states as usize {
            let mut numbers = BTreeMap::new();
            let mut class = |state: u32, memory: u32| {
                let steps =
                    (0..self.logging.actions).flat_map(|action| [false, self.slip > 0.0].map(|slips| (action, slips)));
                let future = Vec::from_iter(steps.map(|(action, slips)| {
                    let (next, reward, ended, after, _) = self.step(memory, state, action, slips);
                    (next, reward, (!ended).then(|| classes[next as usize][after as usize]))
                }));
                let count = numbers.len();
                *numbers.entry((state, future)).or_insert(count)
            };
            classes = (0..self.graph.len() as u32)
                .map(|state| (0..self.states).map(|it| class(state, it)).collect())
                .collect();
        }
        classes
    }

    /// In how many rows of a fresh `log` the state and `memory` do not give the class of the `planted` state.
    fn mistakes(&self, memory: &Memory, log: &Log, planted: &[u32]) -> usize {
        let (classes, mut counts) = (self.classes(), BTreeMap::<_, BTreeMap<usize, usize>>::new());
        for ((row, [own, _]), &planted) in log.rows.iter().zip(log.memory_states(memory).unwrap()).zip(planted) {
            *counts
                .entry((row.state, own))
                .or_default()
                .entry(classes[row.state as usize][planted as usize])
                .or_default() += 1;
        }
        log.rows.len() - counts.values().filter_map(|counts| counts.values().max()).sum::<usize>()
    }
}

/// Prints and returns in how many of so many `worlds` the memory that is found tracks the planted one: on fresh rows
/// it is wrong in at most 2%, and at most a tenth as often as the state alone.
fn recovered(family: Family, worlds: usize, first_seed: u64) -> usize {
    let (mut tried, mut tracked, mut small, mut seed) = (0, 0, 0, first_seed);
    while tried < worlds {
        let dice = &mut Dice::new(7 * seed + family as u64);
        seed += 1;
        let world = World::new(family, dice);
        let ((log, _, is_exercised), (fresh, planted, _)) = (world.log(dice), world.log(dice));
        let without = world.mistakes(&Memory::NONE, &fresh, &planted);
        if is_exercised && without > 0 {
            let memory = found(log);
            let mistakes = world.mistakes(&memory, &fresh, &planted);
            let tracks = 50 * mistakes <= ROWS && 10 * mistakes <= without;
            (tried, tracked) = (tried + 1, tracked + usize::from(tracks));
            small += usize::from(tracks && memory.states <= world.states);
        }
    }
    let unexercised = seed - first_seed - worlds as u64;
    println!(
        "{family:?}: {tracked} of {worlds}, {small} with no state to spare. {unexercised} other logs did not exercise theirs"
    );
    tracked
}

#[test]
fn most_planted_memories_are_found() {
    assert!(FAMILIES.map(|family| recovered(family, 1, 0)).iter().sum::<usize>() >= 5);
}

#[test]
#[ignore = "slow: it measures the rates quoted in docs/log-memory.md"]
fn nine_planted_memories_in_ten_are_found() {
    const WORLDS: usize = 30;
    let tracked: usize = FAMILIES.map(|family| recovered(family, WORLDS, 1000)).iter().sum();
    assert!(10 * tracked >= 9 * WORLDS * FAMILIES.len(), "{tracked}");
}
