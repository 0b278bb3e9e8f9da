//! What the states of a world show to an agent: the values of the features that it observes, and the actions on offer.

use crate::mdp::{ActionSet, Description, Model};

/// What one state shows. The order of the fields sorts terminal states last.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sight<'a> {
    pub terminal: bool,
    pub values: &'a [u32],
    pub legal: ActionSet,
}

/// Numbered sights. A large world has many, so their values share one list.
#[derive(Debug)]
pub struct Sights {
    features: usize,
    values: Vec<u32>,
    legal: Vec<ActionSet>,
}

impl Sights {
    /// The different sights that these `features` of `world` give, in order, and the number of each state's.
    pub fn of(world: &Model, features: &[usize]) -> (Self, Vec<u32>) {
        let (states, count) = (0..world.states() as u32, features.len());
        let values = states.clone().flat_map(|state| features.iter().map(move |&it| world.features(state)[it]));
        let legal = states.map(|state| world.legal(state)).collect();
        let by_state = Self { features: count, values: values.collect(), legal };
        let (sights, sight_of) = number((0..by_state.count()).map(|state| by_state.get(state)));
        let values = sights.iter().flat_map(|sight| sight.values).copied().collect();
        (Self { features: count, values, legal: sights.iter().map(|sight| sight.legal).collect() }, sight_of)
    }

    pub fn count(&self) -> usize {
        self.legal.len()
    }

    pub fn get(&self, index: usize) -> Sight<'_> {
        let legal = self.legal[index];
        Sight { terminal: legal.is_empty(), values: &self.values[index * self.features..][..self.features], legal }
    }

    /// How the sight at `index` reads. It lists the actions on offer if only those tell it from another.
    pub fn label(&self, index: usize, description: &Description, features: &[usize]) -> String {
        let sight = self.get(index);
        let label = description.label(features, sight.values);
        let neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter(|&other| other < self.count());
        if !neighbours.map(|it| self.get(it)).any(|it| it.terminal == sight.terminal && it.values == sight.values) {
            return label;
        }
        let offered: Vec<&str> = sight.legal.iter().map(|action| description.actions[action].as_str()).collect();
        format!("{label} [{}]", offered.join("/"))
    }
}

/// The distinct `items` in order, and each item's place among them.
pub fn number<T: Ord + Clone>(items: impl Iterator<Item = T>) -> (Vec<T>, Vec<u32>) {
    let mut items: Vec<(T, usize)> = items.zip(0..).collect();
    items.sort_unstable();
    let (mut distinct, mut places) = (Vec::new(), vec![0; items.len()]);
    for (item, index) in items {
        if distinct.last() != Some(&item) {
            distinct.push(item);
        }
        places[index] = distinct.len() as u32 - 1;
    }
    (distinct, places)
}
