//! The chance that a move goes another way than was meant.

use std::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{MapAccess, Visitor, value::MapAccessDeserializer},
};

use super::Direction;
use crate::{mdp::Invalid, words::decimal};

/// How far decimals that sum to 1 can be from it in binary.
const ROUNDING: f64 = 1e-12;

/// The probability of each way to slip, as seen by an agent that faces the way it meant to go.
///
/// A file may give one number in its place, which goes half to each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default, deny_unknown_fields)]
pub struct Slip {
    /// A quarter turn to its left.
    pub left: f64,
    /// A quarter turn to its right.
    pub right: f64,
    /// The opposite way.
    pub back: f64,
    /// Nowhere.
    pub stay: f64,
}

impl Slip {
    /// A `total` probability, half of it to each side.
    pub fn sideways(total: f64) -> Self {
        Self { left: total / 2.0, right: total / 2.0, ..Self::default() }
    }

    /// The probability of any slip.
    pub fn total(self) -> f64 {
        self.left + self.right + self.back + self.stay
    }

    /// Whether one number says it all.
    pub fn is_even(self) -> bool {
        self.left.to_bits() == self.right.to_bits() && self.back == 0.0 && self.stay == 0.0
    }

    /// Each probability, under its key in a scene file.
    pub fn named(&mut self) -> [(&'static str, &mut f64); 4] {
        [("left", &mut self.left), ("right", &mut self.right), ("back", &mut self.back), ("stay", &mut self.stay)]
    }

    /// The ways that an `intended` move may go, each with a probability that may be 0. What a seed gives depends on
    /// their order.
    pub(super) fn ways(self, intended: Direction) -> [(f64, Direction); 5] {
        let slip = if intended == Direction::Stay { Self::default() } else { self };
        let ahead = Some(1.0 - slip.total()).filter(|&ahead| slip.is_even() || ahead > ROUNDING).unwrap_or(0.0);
        [
            (slip.right, intended.turned(1)),
            (ahead, intended),
            (slip.left, intended.turned(3)),
            (slip.back, intended.turned(2)),
            (slip.stay, Direction::Stay),
        ]
    }

    pub(super) fn check(mut self) -> Result<(), Invalid> {
        let total = self.total();
        if self.is_even() {
            return Invalid::unless_in("slip", total, 0.0..=1.0);
        }
        for (key, probability) in self.named() {
            Invalid::unless_in(key, *probability, 0.0..=1.0).map_err(|fault| fault.within("slip"))?;
        }
        Invalid::unless(total <= 1.0 + ROUNDING, "slip", || {
            format!("the probabilities of slipping sum to {}, which is more than 1", decimal(total, 12))
        })
    }
}

impl Serialize for Slip {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_even() { serializer.serialize_f64(self.total()) } else { Self::serialize(self, serializer) }
    }
}

impl<'de> Deserialize<'de> for Slip {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherForm)
    }
}

/// Unlike an untagged enum, this keeps the error that names a misspelt key.
struct EitherForm;

impl<'de> Visitor<'de> for EitherForm {
    type Value = Slip;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number such as 0.2, or (left: 0.1, right: 0.05, back: 0, stay: 0)")
    }

    fn visit_f64<E>(self, total: f64) -> Result<Slip, E> {
        Ok(Slip::sideways(total))
    }

    fn visit_i64<E>(self, total: i64) -> Result<Slip, E> {
        Ok(Slip::sideways(total as f64))
    }

    fn visit_u64<E>(self, total: u64) -> Result<Slip, E> {
        Ok(Slip::sideways(total as f64))
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Slip, A::Error> {
        Slip::deserialize(MapAccessDeserializer::new(keys))
    }
}
