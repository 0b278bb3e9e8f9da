//! Giving each class a memory state, so that few steps change the memory.
//!
//! The classes at one observation need different states, and every episode begins in state 0. Any such numbering is
//! correct, but most would take a rule for nearly every step. Classes that belong together are grouped, each group is
//! given one state as far as it can be, and swaps then remove what changes they can.

use std::collections::VecDeque;

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use super::{BUDGET, classes::Classes};
use crate::{mdp::Observed, task::Meter};

/// What a step that changes the memory costs, plus its depth: of two places for a change, the earlier reads better.
const CHANGE: i64 = 1 << 24;
const MOST_PASSES: usize = 50;

/// Some good numberings. Each gives the state of every class, and numbers the states in the order of their first use.
pub async fn candidates(frame: &Observed, classes: &Classes, meter: &Meter) -> Vec<Vec<u32>> {
    let graph = Graph::new(classes, meter).await;
    let by_features = graph.number(by_hidden_features(frame, classes, meter).await, meter).await;
    let by_regions = graph.number(graph.regions(meter).await, meter).await;
    // A memory that mirrors the hidden features may change more often than it need, and yet take the fewest rules.
    let mut all = [by_features.clone(), by_features, by_regions];
    for states in &mut all[1..] {
        graph.improve(states, meter).await;
    }
    let in_order_of_use = |states: Vec<u32>| {
        let mut order = IndexSet::<u32, FixedState>::default();
        Vec::from_iter(states.into_iter().map(|state| order.insert_full(state).0 as u32))
    };
    IndexSet::<_, FixedState>::from_iter(all.map(in_order_of_use)).into_iter().collect()
}

/// Groups the classes that allow the same values of the features that are not observed, the largest group first.
async fn by_hidden_features(frame: &Observed, classes: &Classes, meter: &Meter) -> Vec<Vec<u32>> {
    let mut hidden = frame.world.description.varying_features();
    hidden.retain(|feature| !frame.observer.features.contains(feature));
    let mut groups = IndexMap::<Vec<Vec<u32>>, Vec<u32>, FixedState>::default();
    for (class, index) in classes.all.iter().zip(0..) {
        let values = |state: u32| Vec::from_iter(hidden.iter().map(|&feature| frame.world.features(state)[feature]));
        let mut allowed = Vec::from_iter(class.states().map(values));
        allowed.sort_unstable();
        meter.spend(20 + 20 * allowed.len()).await;
        groups.entry(allowed).or_default().push(index);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

struct Graph<'a> {
    classes: &'a Classes,
    /// For each class, the others that one step leads to, in order.
    next: Vec<Vec<u32>>,
    /// For each class, the others that a step joins it to in either direction, and the cost of a change on that step.
    neighbours: Vec<Vec<(u32, i64)>>,
}

impl<'a> Graph<'a> {
    async fn new(classes: &'a Classes, meter: &Meter) -> Self {
        let (mut next, mut neighbours) = (Vec::new(), vec![Vec::new(); classes.all.len()]);
        for (class, index) in classes.all.iter().zip(0..) {
            let mut own = Vec::from_iter(class.edges.iter().map(|edge| edge.1).filter(|&other| other != index));
            own.sort_unstable();
            own.dedup();
            for &other in &own {
                neighbours[index as usize].push((other, CHANGE + i64::from(class.depth)));
                neighbours[other as usize].push((index, CHANGE + i64::from(class.depth)));
            }
            meter.spend(10 + 10 * class.edges.len()).await;
            next.push(own);
        }
        Self { classes, next, neighbours }
    }

    fn observation(&self, class: u32) -> usize {
        self.classes.all[class as usize].observation as usize
    }

    fn starts(&self) -> impl Iterator<Item = u32> + use<> {
        0..self.classes.all.partition_point(|class| class.depth == 0) as u32
    }

    /// Groups the classes into regions that hold each observation at most once. A region takes all that it can reach
    /// by steps that can be taken back before it takes any other, since those others are what is worth remembering.
    async fn regions(&self, meter: &Meter) -> Vec<Vec<u32>> {
        let (mut regions, mut is_taken) = (Vec::<Vec<u32>>::new(), vec![false; self.next.len()]);
        let mut last_region = vec![usize::MAX; self.classes.at.len()];
        for seed in 0..self.next.len() as u32 {
            let mut reversible: VecDeque<u32> = if seed == 0 { self.starts().collect() } else { [seed].into() };
            let (mut one_way, mut region) = (VecDeque::new(), Vec::new());
            while let Some(class) = reversible.pop_front().or_else(|| one_way.pop_front()) {
                if is_taken[class as usize] || last_region[self.observation(class)] == regions.len() {
                    continue;
                }
                (is_taken[class as usize], last_region[self.observation(class)]) = (true, regions.len());
                region.push(class);
                for &other in &self.next[class as usize] {
                    let leads_back = self.next[other as usize].binary_search(&class).is_ok();
                    if leads_back { reversible.push_back(other) } else { one_way.push_back(other) }
                }
                meter.spend(10 + 10 * self.next[class as usize].len()).await;
            }
            regions.extend((!region.is_empty()).then_some(region));
        }
        regions
    }

    /// Gives each of the `groups` in turn the state that most of its classes can take, and the rest any that is free.
    async fn number(&self, groups: Vec<Vec<u32>>, meter: &Meter) -> Vec<u32> {
        let most = self.classes.most() as usize;
        let mut states: Vec<Option<u32>> = vec![None; self.next.len()];
        self.starts().for_each(|start| states[start as usize] = Some(0));
        let taken = |states: &[Option<u32>], class: u32| {
            Vec::from_iter(self.classes.at[self.observation(class)].iter().filter_map(|&it| states[it as usize]))
        };
        let left_over = (0..self.next.len() as u32).map(|class| vec![class]);
        for mut group in groups.into_iter().chain(left_over) {
            group.retain(|&class| states[class as usize].is_none());
            if group.is_empty() {
                continue;
            }
            // For each state, the classes that cannot take it, and the changes that it would not save.
            let mut costs = vec![(0, 0); most];
            for &class in &group {
                taken(&states, class).into_iter().for_each(|state| costs[state as usize].0 += 1);
                for &(other, cost) in &self.neighbours[class as usize] {
                    states[other as usize].into_iter().for_each(|state| costs[state as usize].1 -= cost);
                }
                meter.spend(20 + 2 * most + self.neighbours[class as usize].len()).await;
            }
            let best = (0..most as u32).min_by_key(|&state| costs[state as usize]);
            for class in group {
                states[class as usize] = best.filter(|best| !taken(&states, class).contains(best));
            }
        }
        states.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// Moves a class to the state of a neighbour, swapping with any class that has it there, while that saves changes.
    async fn improve(&self, states: &mut [u32], meter: &Meter) {
        let cost = |states: &[u32], class: u32| -> i64 {
            let neighbours = self.neighbours[class as usize].iter();
            neighbours.filter(|it| states[it.0 as usize] != states[class as usize]).map(|it| it.1).sum()
        };
        let is_start = |class: u32| self.classes.all[class as usize].depth == 0;
        for _ in 0..MOST_PASSES {
            let mut has_improved = false;
            for class in (0..states.len() as u32).filter(|&class| !is_start(class)) {
                let (neighbours, peers) = (&self.neighbours[class as usize], &self.classes.at[self.observation(class)]);
                let mut wanted = Vec::from_iter(neighbours.iter().map(|it| states[it.0 as usize]));
                wanted.sort_unstable();
                wanted.dedup();
                let work = 10 + wanted.len() * (peers.len() + 4 * neighbours.len());
                for state in wanted {
                    let (own, holder) =
                        (states[class as usize], peers.iter().copied().find(|&it| states[it as usize] == state));
                    if state == own || holder.is_some_and(is_start) {
                        continue;
                    }
                    // A step between the two changes the memory either way, so it does no harm to count it twice.
                    let both = |states: &[u32]| cost(states, class) + holder.map_or(0, |it| cost(states, it));
                    let assign = |states: &mut [u32], first: u32, second: u32| {
                        states[class as usize] = first;
                        holder.into_iter().for_each(|it| states[it as usize] = second);
                    };
                    let before = both(states);
                    assign(states, state, own);
                    if both(states) < before { has_improved = true } else { assign(states, own, state) }
                }
                meter.spend(work).await;
            }
            if !has_improved || meter.spent() > BUDGET / 2 {
                return;
            }
        }
    }
}
