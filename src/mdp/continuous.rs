//! Worlds whose state is a few real numbers.

use std::{
    fmt,
    ops::{Deref, DerefMut, RangeInclusive},
    str::FromStr,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeTuple};

use super::{Chance, Outcome};

/// The most real numbers that the state of a continuous world may have.
pub const MAX_DIMENSIONS: usize = 4;

/// A state of a continuous world: one coordinate for each of its features, then zeros.
pub type Point = [f64; MAX_DIMENSIONS];

/// A world whose states are points. It has no model, so training calls these methods at every step.
///
/// Every action is legal in every state.
pub trait Continuous {
    /// How many actions there are.
    fn actions(&self) -> usize;

    /// The range of each feature that a grid or a tiling covers.
    fn ranges(&self) -> &'static [RangeInclusive<f64>];

    /// Whether every state lies within the [ranges](Self::ranges). If not, an agent observes the nearest point that does.
    fn stays_in_range(&self) -> bool {
        false
    }

    /// About the most that each feature changes in one step. Tilings over an earlier frame cover this much either way.
    fn changes(&self) -> Point;

    /// How many tiles an agent has across each feature, unless it asks for another number.
    fn usual_tiles(&self) -> u32 {
        8
    }

    /// No reward is larger in size than this. Values far beyond what that allows are reported as diverged.
    fn largest_reward(&self) -> f64 {
        1.0
    }

    /// The start that a `fraction` from 0 to 1 picks. Training draws the fraction, and scoring spaces it evenly.
    fn start(&self, fraction: f64) -> Point;

    /// The outcome of `action` at `point` that `chance` picks.
    fn step(&self, point: Point, action: usize, chance: Chance) -> Outcome<Point>;

    /// The nearest point within the [ranges](Self::ranges).
    #[inline(always)]
    fn nearest(&self, point: Point) -> Point {
        // In WASM, `array::from_fn`, `max` and `min` would each be a call, at every step of training.
        let mut nearest = Point::default();
        for ((nearest, value), range) in nearest.iter_mut().zip(point).zip(self.ranges()) {
            let raised = if value > *range.start() { value } else { *range.start() };
            *nearest = if raised < *range.end() { raised } else { *range.end() };
        }
        nearest
    }

    /// Whether the world can be at `point`.
    fn holds(&self, point: Point) -> bool {
        if self.stays_in_range() { point == self.nearest(point) } else { point.iter().all(|value| value.is_finite()) }
    }
}

/// A whole number for each feature of a continuous world: a grid's cells per unit, or a tiling's tiles across.
///
/// It is written `(10, 100)` in a scene file and `10x100` on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resolution {
    cells: [u32; MAX_DIMENSIONS],
    features: usize,
}

impl Resolution {
    /// So many `cells` per unit of each feature, unless there are more than [`MAX_DIMENSIONS`] features.
    pub fn new(cells: &[u32]) -> Option<Self> {
        let mut resolution = Self { cells: [0; MAX_DIMENSIONS], features: cells.len() };
        resolution.cells.get_mut(..cells.len())?.copy_from_slice(cells);
        Some(resolution)
    }
}

impl Deref for Resolution {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.cells[..self.features]
    }
}

impl DerefMut for Resolution {
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.cells[..self.features]
    }
}

impl fmt::Display for Resolution {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&Vec::from_iter(self.iter().map(u32::to_string)).join("x"))
    }
}

impl FromStr for Resolution {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let cells: Option<Vec<u32>> = text.split(['x', 'X', '×', ':']).map(|part| part.trim().parse().ok()).collect();
        cells
            .and_then(|cells| Self::new(&cells))
            .ok_or_else(|| format!("`{text}` is not a whole number for each feature, such as 10x100"))
    }
}

impl Serialize for Resolution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_tuple(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Resolution {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_tuple(deserializer).map(|(cells, features)| Self { cells, features })
    }
}

/// Writes `point` without its trailing zeros, but with the two coordinates that version 1 of saved agents expects.
pub(super) fn write_point<S: Serializer>(point: &Point, serializer: S) -> Result<S::Ok, S::Error> {
    let zeros = point[2..].iter().rev().take_while(|coordinate| coordinate.to_bits() == 0).count();
    write_tuple(&point[..MAX_DIMENSIONS - zeros], serializer)
}

pub(super) fn read_point<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Point, D::Error> {
    read_tuple(deserializer).map(|(point, _)| point)
}

fn write_tuple<T: Serialize, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    let mut tuple = serializer.serialize_tuple(items.len())?;
    items.iter().try_for_each(|item| tuple.serialize_element(item))?;
    tuple.end()
}

/// A tuple of up to [`MAX_DIMENSIONS`] numbers, filled up with zeros, and how many it had.
fn read_tuple<'de, T: Deserialize<'de> + Copy + Default, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<([T; MAX_DIMENSIONS], usize), D::Error> {
    struct Numbers<T>([T; MAX_DIMENSIONS]);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Numbers<T> {
        type Value = ([T; MAX_DIMENSIONS], usize);

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            write!(formatter, "a number for each feature, {MAX_DIMENSIONS} at most")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut items: A) -> Result<Self::Value, A::Error> {
            let mut count = 0;
            while let Some(item) = items.next_element()? {
                if count == MAX_DIMENSIONS {
                    return Err(de::Error::invalid_length(count + 1, &self));
                }
                self.0[count] = item;
                count += 1;
            }
            Ok((self.0, count))
        }
    }

    deserializer.deserialize_tuple(MAX_DIMENSIONS, Numbers([T::default(); MAX_DIMENSIONS]))
}
