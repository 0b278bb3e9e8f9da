//! A car rental with two lots, between which cars can be moved overnight.
//!
//! - **Actions:** move up to 5 cars to the first lot or to the second, or none, and no more than the other lot has.
//!   A day follows: each lot rents out a car for each request while it has one, and then cars come back. Requests and
//!   returns are Poisson. Cars beyond a lot's capacity leave the problem.
//! - **Features:** the cars in the `first` lot and in the `second`, at the end of a day.
//! - **Rewards:** the day's rent, less the cost of the move. The rent is the mean over the days that end in that state.
//! - **Start:** any number of cars in each lot, each equally likely.
//! - **End:** never.

use bevy::prelude::Component;
use serde::{Deserialize, Serialize};

use super::{Agent, Compile, CompiledWorld, Part, TwoParts};
use crate::mdp::{ActionSet, Description, Feature, Finite, Invalid, Outcome, Rule, check_reward};

/// The largest lot. The model has an outcome for every pair of states and every move.
pub const MAX_CAPACITY: u32 = 25;

/// The car rental in a scene file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    /// The most cars that a lot holds.
    pub capacity: u32,
    /// The most cars that can be moved in a night.
    pub largest_move: u32,
    /// What moving one car costs.
    pub move_cost: f64,
    /// What renting one out pays.
    pub rent: f64,
    /// The mean requests in a day, at each lot.
    pub requests: (f64, f64),
    /// The mean returns in a day, at each lot.
    pub returns: (f64, f64),
}

impl Default for Spec {
    fn default() -> Self {
        Self { capacity: 20, largest_move: 5, move_cost: 2.0, rent: 10.0, requests: (3.0, 4.0), returns: (3.0, 2.0) }
    }
}

/// The cars in the first lot.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Agent)]
pub struct FirstLot(pub u32);

/// The cars in the second lot.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Part)]
pub struct SecondLot(pub u32);

/// The rule.
#[derive(Clone, Debug)]
pub struct CarRental {
    /// Its settings.
    pub spec: Spec,
    /// For each lot, by its cars in the morning and then by those in the evening.
    days: [Vec<Vec<Day>>; 2],
}

/// The days at one lot that begin and end alike.
#[derive(Clone, Copy, Debug, Default)]
struct Day {
    probability: f64,
    /// The mean number of cars rented out.
    rented: f64,
}

impl Compile for Spec {
    fn compile(&self) -> Result<CompiledWorld, Invalid> {
        Invalid::unless_in("capacity", self.capacity, 1..=MAX_CAPACITY)?;
        Invalid::unless_in("largest_move", self.largest_move, 0..=self.capacity)?;
        check_reward("move_cost", self.move_cost)?;
        check_reward("rent", self.rent)?;
        for (key, (first, second)) in [("requests", self.requests), ("returns", self.returns)] {
            [first, second].into_iter().try_for_each(|mean| Invalid::unless_in(key, mean, 0.0..=100.0))?;
        }
        let days = [(self.requests.0, self.returns.0), (self.requests.1, self.returns.1)].map(|(requests, returns)| {
            Vec::from_iter((0..=self.capacity).map(|morning| days(morning, self.capacity, requests, returns)))
        });
        CompiledWorld::finite(CarRental { spec: *self, days })
    }
}

/// For each number of cars in the evening, the days that lead to it from so many in the `morning`.
fn days(morning: u32, capacity: u32, requests: f64, returns: f64) -> Vec<Day> {
    let mut days = vec![Day::default(); capacity as usize + 1];
    for (rented, of_renting) in (0..).zip(poisson(requests, morning)) {
        let left = morning - rented;
        for (day, of_returning) in days[left as usize..].iter_mut().zip(poisson(returns, capacity - left)) {
            day.probability += of_renting * of_returning;
            day.rented += of_renting * of_returning * f64::from(rented);
        }
    }
    days.iter_mut().for_each(|day| day.rented /= day.probability.max(f64::MIN_POSITIVE));
    days
}

/// The Poisson probabilities of 0 to `most`. The last is that of `most` or more.
fn poisson(mean: f64, most: u32) -> Vec<f64> {
    let terms = (1..).scan(libm::exp(-mean), |term, count: u32| {
        let next = *term * mean / f64::from(count);
        Some(std::mem::replace(term, next))
    });
    // Summing the tail keeps its digits, which subtracting the rest from 1 would lose.
    let mut probabilities = Vec::from_iter(terms.take(most as usize + 300));
    let tail = probabilities.drain(most as usize..).sum();
    probabilities.push(tail);
    probabilities
}

impl CarRental {
    /// How many cars `action` moves to the second lot. A negative number moves them to the first.
    pub fn moved(&self, action: usize) -> i32 {
        action as i32 - self.spec.largest_move as i32
    }

    /// The cars in each lot after the move of a legal `action`.
    pub fn morning(&self, (first, second): (FirstLot, SecondLot), action: usize) -> [u32; 2] {
        let moved = self.moved(action);
        [first.0.saturating_add_signed(-moved), second.0.saturating_add_signed(moved)]
            .map(|it| it.min(self.spec.capacity))
    }

    fn actions(&self) -> std::ops::RangeInclusive<usize> {
        0..=2 * self.spec.largest_move as usize
    }
}

impl Rule for CarRental {
    type State = (FirstLot, SecondLot);

    fn describe(&self) -> Description {
        let actions = self.actions().map(|action| match self.moved(action) {
            0 => "none".to_owned(),
            cars @ 1.. => format!("{cars} to second"),
            cars => format!("{} to first", -cars),
        });
        let features = ["first", "second"].map(|name| Feature::new(name, 0..=self.spec.capacity));
        let mut description = Description::new(actions, features.into());
        description.tie_order.sort_by_key(|&action| self.moved(action).abs());
        description.idle = description.tie_order.first().copied();
        description
    }

    fn outcomes(&self, state: Self::State, action: usize) -> Vec<Outcome<Self::State>> {
        let (morning, cost) = (self.morning(state, action), self.spec.move_cost * f64::from(self.moved(action).abs()));
        let [first, second] = [0, 1].map(|lot| &self.days[lot][morning[lot] as usize]);
        let mut outcomes = Vec::with_capacity(first.len() * second.len());
        for (cars, one) in (0..).zip(first) {
            outcomes.extend(second.iter().zip(0..).map(|(other, others)| Outcome {
                probability: one.probability * other.probability,
                ..Outcome::sure(
                    (FirstLot(cars), SecondLot(others)),
                    self.spec.rent * (one.rented + other.rented) - cost,
                )
            }));
        }
        outcomes
    }
}

impl Finite for CarRental {
    fn starts(&self) -> Vec<(f64, Self::State)> {
        let cars = || 0..=self.spec.capacity;
        cars().flat_map(|first| cars().map(move |second| (1.0, (FirstLot(first), SecondLot(second))))).collect()
    }

    fn features(&self, (first, second): Self::State) -> Vec<u32> {
        vec![first.0, second.0]
    }

    fn legal(&self, (first, second): Self::State) -> Option<ActionSet> {
        let possible = -(second.0 as i32)..=first.0 as i32;
        Some(self.actions().filter(|&action| possible.contains(&self.moved(action))).collect())
    }
}

impl TwoParts for CarRental {}
