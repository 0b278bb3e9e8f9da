//! Randomness. Saved agents and links depend on every bit of this file: a change here is a new format version.

use rand::Rng;
use rand_pcg::{Pcg32, Pcg64};
use serde::{Deserialize, Serialize};

use super::MAX_REWARD;

/// The independent streams of one seed. Keeping them apart lets paired agents meet the same starts,
/// and lets people watch a run without changing it.
#[derive(Clone, Copy, Debug)]
pub enum Streams {
    /// Where training episodes start.
    Starts = 1,
    /// Exploration and the world's own chance.
    Steps,
    /// Experience that is imagined: Dyna-Q's replays and tree search.
    Planning,
    /// Rollouts on the stage.
    Display,
    /// What a world draws once for each seed, such as the means of a bandit's arms.
    World,
}

impl Streams {
    /// This stream of `seed`, at its beginning.
    pub fn of(self, seed: u64) -> Stream {
        let mut seeder = Pcg64::new(seed.into(), self as u128);
        Stream(Pcg32::new(seeder.next_u64(), seeder.next_u64()))
    }
}

/// A PCG stream of draws. Each is two 32-bit outputs, because a 64-bit PCG needs a multiplication that WASM lacks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Stream(Pcg32);

impl Stream {
    /// The next draw.
    #[inline]
    pub fn draw(&mut self) -> Draw {
        Draw(self.0.next_u64())
    }

    /// The draw that [`Self::draw`] will give next.
    #[inline]
    pub fn peek(&self) -> Draw {
        self.clone().draw()
    }
}

/// 64 random bits, which serve a whole step: from the top, 28 for the world's chance,
/// 19 against ε, 1 for a coin and 16 to pick among actions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Draw(u64);

/// The world's share of a draw: uniform below [`Chance::CERTAIN`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Chance(pub u32);

impl Chance {
    /// Above every chance that can be drawn.
    pub const CERTAIN: Self = Self(1 << 28);

    /// The bound that a chance falls below with this `probability`.
    pub fn bound(probability: f64) -> Self {
        Self((probability * f64::from(Self::CERTAIN.0)).round() as u32)
    }

    /// A whole number below `count`, each equally likely.
    #[inline]
    pub fn below(self, count: usize) -> usize {
        ((u64::from(self.0) * count as u64) >> 28) as usize
    }

    /// A standard normal number. The chance is scrambled first, so that the number says nothing of the outcome that the
    /// same chance picks.
    #[inline(always)]
    pub fn normal(self) -> f64 {
        // The mixing function of SplitMix64.
        let bits = (u64::from(self.0) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        super::normal::quantile((f64::from((bits >> 32) as u32) + 0.5) / (1u64 << 32) as f64)
    }

    /// A reward from the normal distribution with this `mean` and standard `deviation`.
    #[inline(always)]
    pub fn reward(self, mean: f64, deviation: f64) -> f64 {
        if deviation == 0.0 { mean } else { (mean + deviation * self.normal()).clamp(-MAX_REWARD, MAX_REWARD) }
    }
}

impl Draw {
    const EXPLORATIONS: u32 = 1 << 19;

    /// What decides the outcome of an action.
    #[inline]
    pub fn chance(self) -> Chance {
        Chance((self.0 >> 36) as u32)
    }

    /// A number in (0, 1) for the agent to hold against ε, or to sample a softmax with.
    #[inline]
    pub fn exploration(self) -> f64 {
        (f64::from(self.exploration_bits()) + 0.5) / f64::from(Self::EXPLORATIONS)
    }

    /// Whether [`Self::exploration`] is below `probability`. It converts the probability to an integer, not the draw to
    /// a float, so the comparison is quick once the draw is known.
    #[inline]
    pub fn explores(self, probability: f64) -> bool {
        // Adding 2³³ leaves `probability × EXPLORATIONS`, rounded, in the low bits of the float.
        let bound = (probability + (1u64 << 52) as f64 / f64::from(Self::EXPLORATIONS)).to_bits() as u32;
        self.exploration_bits() < bound
    }

    #[inline]
    fn exploration_bits(self) -> u32 {
        (self.0 >> 17) as u32 % Self::EXPLORATIONS
    }

    /// A fair coin.
    #[inline]
    pub fn coin(self) -> bool {
        self.0 >> 16 & 1 == 1
    }

    /// The bits that pick one of a set of actions.
    #[inline]
    pub fn pick(self) -> u16 {
        self.0 as u16
    }

    /// The whole draw as a number in [0, 1).
    #[inline]
    pub fn unit(self) -> f64 {
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }
}
