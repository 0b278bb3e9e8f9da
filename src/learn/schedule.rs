//! A setting that changes from episode to episode.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Written as a number, `1/n`, `linear:FROM:TO:EPISODES` or `decay:FROM:FACTOR:FLOOR`. The budget never rescales it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Schedule {
    /// Always this.
    Constant(f64),
    /// A straight line, and then level.
    Linear {
        /// The value in episode 1.
        from: f64,
        /// The value from episode `episodes` on.
        to: f64,
        /// The episode in which the line arrives.
        episodes: u64,
    },
    /// Multiplied after each episode.
    Decay {
        /// The value in episode 1.
        from: f64,
        /// What it is multiplied by.
        factor: f64,
        /// What it never falls below.
        floor: f64,
    },
    /// 1/n. For α, n counts the updates of each value, which is then the plain average of its targets. For any other
    /// setting, n is the episode.
    Average,
}

impl Schedule {
    /// The value in the episode that follows so many `finished` ones.
    #[inline]
    pub fn at(self, finished: u64) -> f64 {
        match self {
            Self::Constant(value) => value,
            Self::Average => 1.0 / (finished + 1) as f64,
            Self::Linear { to, episodes, .. } if finished + 1 >= episodes => to,
            Self::Linear { from, to, episodes } => from + (to - from) * (finished as f64 / (episodes - 1) as f64),
            Self::Decay { from, factor, floor } => (from * power(factor, finished)).max(floor),
        }
    }

    /// The schedule that changes as much in `budget` episodes as this one does in those it was `planned` for.
    #[must_use]
    pub fn rescaled(self, planned: u64, budget: u64) -> Self {
        let share = budget as f64 / planned as f64;
        match self {
            Self::Constant(_) | Self::Average => self,
            Self::Linear { from, to, episodes } => {
                Self::Linear { from, to, episodes: ((episodes as f64 * share).round() as u64).max(1) }
            }
            Self::Decay { from, factor, floor } => {
                // Nine decimals are enough to follow the curve, and few enough to read.
                Self::Decay { from, factor: (libm::pow(factor, share.recip()) * 1e9).round() / 1e9, floor }
            }
        }
    }

    /// Says what is wrong with the setting called `key`, unless every value is from 0 to `most`.
    pub fn check(self, key: &str, most: f64) -> Result<(), String> {
        let ends = match self {
            Self::Constant(value) => [value, value],
            Self::Average => [1.0, 0.0],
            Self::Linear { episodes: 0, .. } => {
                return Err(format!("{key} must be a line over at least 1 episode, not {self}"));
            }
            Self::Linear { from, to, .. } => [from, to],
            Self::Decay { factor, .. } if !(0.0..=1.0).contains(&factor) => {
                return Err(format!("{key} must be a decay by a factor from 0 to 1, not {self}"));
            }
            Self::Decay { from, floor, .. } => [from, floor],
        };
        match ends.iter().all(|value| (0.0..=most).contains(value)) {
            true => Ok(()),
            false => Err(format!("{key} must be from 0 to {most}, not {self}")),
        }
    }
}

/// By squaring, which unlike `powf` gives the same bits on every platform.
fn power(mut base: f64, mut exponent: u64) -> f64 {
    let mut product = 1.0;
    while exponent > 0 {
        product *= if exponent & 1 == 1 { base } else { 1.0 };
        base *= base;
        exponent >>= 1;
    }
    product
}

impl FromStr for Schedule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let parts: Vec<&str> = lower.split(':').map(str::trim).collect();
        let parsed = || match parts[..] {
            ["1/n" | "1 / n"] => Some(Self::Average),
            [value] => Some(Self::Constant(value.parse().ok()?)),
            ["linear", from, to, episodes] => Some(Self::Linear {
                from: from.parse().ok()?,
                to: to.parse().ok()?,
                episodes: episodes.replace('_', "").parse().ok()?,
            }),
            ["decay", from, factor, floor] => {
                Some(Self::Decay { from: from.parse().ok()?, factor: factor.parse().ok()?, floor: floor.parse().ok()? })
            }
            _ => None,
        };
        parsed()
            .ok_or_else(|| format!("`{text}` is not a number, 1/n, linear:FROM:TO:EPISODES or decay:FROM:FACTOR:FLOOR"))
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(formatter, "{value}"),
            Self::Average => formatter.write_str("1/n"),
            Self::Linear { from, to, episodes } => write!(formatter, "linear:{from}:{to}:{episodes}"),
            Self::Decay { from, factor, floor } => write!(formatter, "decay:{from}:{factor}:{floor}"),
        }
    }
}

impl Serialize for Schedule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Self::Constant(value) = self { value.serialize(serializer) } else { serializer.collect_str(self) }
    }
}

impl<'de> Deserialize<'de> for Schedule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(
            untagged,
            expecting = "expected a number, \"1/n\", \"linear:FROM:TO:EPISODES\" or \"decay:FROM:FACTOR:FLOOR\""
        )]
        enum Written {
            Number(f64),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(value) => Ok(Self::Constant(value)),
            Written::Text(text) => text
                .parse()
                .map_err(|cause| de::Error::custom(format!("{cause}. In a file, a schedule goes in double quotes"))),
        }
    }
}
