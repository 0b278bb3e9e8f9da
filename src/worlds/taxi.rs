//! Gymnasium's Taxi-v4.
//!
//! - **Actions:** south, north, east, west, pickup, dropoff.
//! - **Features:** the taxi's `row` and `column`, where the `passenger` is, and their `destination`.
//! - **Rewards:** +20 for delivering, −10 for a pickup or dropoff where none is possible, else −1.
//! - **Start:** the taxi anywhere, and the passenger at one of the four stops, bound for another.
//! - **End:** the passenger is delivered.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Agent, Part, TwoParts};
use crate::mdp::{Description, Feature, Finite, Outcome, Rule, Words};

/// Rows, and also columns.
pub const SIZE: u32 = 5;
/// The red, green, yellow and blue stops.
pub const STOPS: [Cab; 4] = [cab(0, 0), cab(0, 4), cab(4, 0), cab(4, 3)];
/// The cells with a wall on their east side.
pub const WALLS: [Cab; 6] = [cab(0, 1), cab(1, 1), cab(3, 0), cab(4, 0), cab(3, 2), cab(4, 2)];
/// The passenger's place while riding.
pub const ABOARD: usize = STOPS.len();

/// The rule, which has no settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Taxi {}

/// Taxi in a scene file.
pub type Spec = Taxi;

/// The taxi's cell.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Agent)]
pub struct Cab {
    /// From the north.
    pub row: u32,
    /// From the west.
    pub column: u32,
}

/// The fare.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Part)]
pub struct Passenger {
    /// A stop, or [`ABOARD`].
    pub place: usize,
    /// A stop.
    pub destination: usize,
}

const fn cab(row: u32, column: u32) -> Cab {
    Cab { row, column }
}

impl Rule for Taxi {
    type State = (Cab, Passenger);

    fn describe(&self) -> Description {
        let stops = ["red", "green", "yellow", "blue"];
        let features = vec![
            Feature::new("row", 0..SIZE),
            Feature::new("column", 0..SIZE),
            Feature::new("passenger", stops.into_iter().chain(["aboard"])),
            Feature::new("destination", stops),
        ];
        Description {
            words: Some(Words { successes: "deliveries", failures: "failures" }),
            gymnasium: Some("Taxi-v4".to_owned()),
            single_axis: true,
            pace: 6.0,
            ..Description::new(["south", "north", "east", "west", "pickup", "dropoff"], features)
        }
    }

    fn outcomes(&self, (at, passenger): Self::State, action: usize) -> Vec<Outcome<Self::State>> {
        let Cab { row, column } = at;
        let drive = |to: Cab| Outcome::sure((to, passenger), -1.0);
        let put = |place: usize, reward: f64| Outcome::sure((at, Passenger { place, ..passenger }), reward);
        let west = cab(row, column.saturating_sub(1));
        vec![match (action, STOPS.iter().position(|&stop| stop == at)) {
            (0, _) => drive(cab((row + 1).min(SIZE - 1), column)),
            (1, _) => drive(cab(row.saturating_sub(1), column)),
            (2, _) => drive(if WALLS.contains(&at) { at } else { cab(row, (column + 1).min(SIZE - 1)) }),
            (3, _) => drive(if WALLS.contains(&west) { at } else { west }),
            (4, Some(stop)) if passenger.place == stop => put(ABOARD, -1.0),
            (5, Some(stop)) if passenger.place == ABOARD && stop == passenger.destination => {
                Outcome { ended: true, scored: true, ..put(stop, 20.0) }
            }
            (5, Some(stop)) if passenger.place == ABOARD => put(stop, -1.0),
            _ => put(passenger.place, -10.0),
        }]
    }
}

impl Finite for Taxi {
    fn starts(&self) -> Vec<(f64, Self::State)> {
        let fares = (0..ABOARD).flat_map(|place| (0..ABOARD).map(move |destination| Passenger { place, destination }));
        let fares = fares.filter(|fare| fare.place != fare.destination);
        (0..SIZE * SIZE)
            .flat_map(|cell| fares.clone().map(move |fare| (1.0, (cab(cell / SIZE, cell % SIZE), fare))))
            .collect()
    }

    fn features(&self, (cab, passenger): Self::State) -> Vec<u32> {
        vec![cab.row, cab.column, passenger.place as u32, passenger.destination as u32]
    }
}

impl TwoParts for Taxi {}
