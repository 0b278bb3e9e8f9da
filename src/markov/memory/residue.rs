//! Exact arithmetic on probabilities, as residues modulo a large prime.
//!
//! In floating point, a belief that creeps towards certainty soon rounds to it, and a world that needs an endless
//! memory would seem to need a few dozen states. Residues never round. Different residues prove two fractions different,
//! and two different fractions share a residue about once in 10¹⁸ times.

use std::{
    iter::Sum,
    ops::{Add, Mul},
};

/// A safe prime, so that the powers of a probability do not come round again. Modulo 2⁶¹ − 1, those of 1/2 would.
const PRIME: u64 = (1 << 61) - GAP;
const GAP: u64 = 2373;

/// A number modulo [`PRIME`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Residue(u64);

impl Residue {
    pub const ONE: Self = Self(1);

    pub fn new(number: u64) -> Self {
        Self(number % PRIME)
    }

    /// The simplest fraction that a positive `probability` stands for: 1/3 for 0.333…, and 3/10 for 0.1 + 0.2.
    pub fn of(probability: f64) -> Self {
        const TOLERANCE: f64 = 1e-13;
        let (mut value, mut scale) = (probability, Self::ONE);
        while value > 0.0 && value < 0.01 {
            (value, scale) = (value * 10.0, scale * Self(10));
        }
        // The convergents of its continued fraction. They are close enough long before they outgrow an `f64`.
        let (mut before, mut now, mut rest) = ([1.0, 0.0], [value.floor(), 1.0], value.fract());
        while rest > 0.0 && (now[0] / now[1] - value).abs() > TOLERANCE * value {
            let whole = rest.recip().floor();
            rest = rest.recip() - whole;
            (before, now) = (now, [whole * now[0] + before[0], whole * now[1] + before[1]]);
        }
        Self::new(now[0] as u64) * (Self::new(now[1] as u64) * scale).inverse()
    }

    /// One over this, by Fermat's little theorem.
    pub fn inverse(self) -> Self {
        if self == Self::ONE {
            return self;
        }
        (0..61).rev().fold(
            Self::ONE,
            |power, bit| if (PRIME - 2) >> bit & 1 == 1 { power * power * self } else { power * power },
        )
    }

    /// `number` is below twice the prime.
    fn reduced(number: u64) -> Self {
        Self(if number >= PRIME { number - PRIME } else { number })
    }
}

/// A smaller number with the same residue. 2⁶¹ leaves [`GAP`], so the bits above it fold down with no division.
fn fold(number: u128) -> u128 {
    (number & ((1 << 61) - 1)) + (number >> 61) * u128::from(GAP)
}

impl Add for Residue {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::reduced(self.0 + other.0)
    }
}

impl Mul for Residue {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::reduced(fold(fold(u128::from(self.0) * u128::from(other.0))) as u64)
    }
}

impl Sum for Residue {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_add_and_multiply_as_their_fractions_do() {
        let of = Residue::of;
        assert_eq!(of(1.0 / 3.0) * Residue::new(3), Residue::ONE);
        assert_eq!(of(0.1) + of(0.2), of(0.1 + 0.2));
        assert_eq!(of(0.85) * of(0.15), of(0.85 * (1.0 - 0.85)));
        assert_eq!(of(1e-20) * of(3e-20), of(3e-40));
        assert_eq!(Residue::new(PRIME - 1) * Residue::new(PRIME - 1), Residue::ONE);
        assert_ne!(of(0.5), of(0.5 + 1e-9));
    }
}
