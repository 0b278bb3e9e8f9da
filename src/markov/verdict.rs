//! What both checks conclude.

use serde::{Deserialize, Serialize};

/// The answer to "is this state Markov?".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// Proved: no history changes any prediction. Only the exact check says so.
    Markov,
    /// History changes a prediction.
    NotMarkov,
    /// The exact search reached its limit with neither a proof nor a witness.
    TooLarge,
    /// In this log, the past predicts no better than chance would have it.
    NoEvidence,
    /// This log cannot be tested.
    TooLittleData,
}

/// A part of what follows an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// The next observation, given that the episode goes on.
    Observation,
    /// The reward.
    Reward,
    /// Whether the episode ends.
    End,
}

/// The aspects that history predicts. It may be empty when only their combination depends on history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Affects(u8);

/// Whether stacking frames would help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Frames {
    /// So many are enough, and fewer are not.
    Enough(usize),
    /// No stack up to [`crate::mdp::MAX_FRAMES`] is enough.
    Never,
    /// So many frames are not enough. The check cannot tell whether more would be.
    MoreThan(usize),
}

/// One thing that may follow an action, as the agent sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Possibility {
    /// The next observation; of a stack, its newest frame.
    pub observation: String,
    /// The reward.
    pub reward: f64,
    /// Whether that is the mean of a range of logged rewards.
    pub is_mean: bool,
    /// Whether the episode ends.
    pub ended: bool,
    /// Its probability after each of two histories.
    pub probabilities: [f64; 2],
}

impl Verdict {
    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Markov => "markov",
            Self::NotMarkov => "not-markov",
            Self::TooLarge => "too-large",
            Self::NoEvidence => "no-evidence",
            Self::TooLittleData => "too-little-data",
        }
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        match self {
            Self::Markov => "Markov",
            Self::NotMarkov => "Not Markov",
            Self::TooLarge => "Too large to check",
            Self::NoEvidence => "No evidence against it",
            Self::TooLittleData => "Too little data",
        }
    }
}

impl Aspect {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Observation, Self::Reward, Self::End];

    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        ["observation", "reward", "end"][self as usize]
    }
}

impl Affects {
    /// Whether history predicts `aspect`.
    pub fn contains(self, aspect: Aspect) -> bool {
        self.0 >> aspect as u8 & 1 == 1
    }

    /// The aspects, in the order of [`Aspect::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Aspect> {
        Aspect::ALL.into_iter().filter(move |&aspect| self.contains(aspect))
    }

    /// The aspects of either.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Aspect> for Affects {
    fn from_iter<I: IntoIterator<Item = Aspect>>(aspects: I) -> Self {
        Self(aspects.into_iter().fold(0, |bits, aspect| bits | 1 << aspect as u8))
    }
}

impl Possibility {
    /// Of a witness's `possibilities`, up to `most` in which its histories differ most, and the sums of any others.
    pub fn leading(possibilities: &[Self], most: usize) -> (Vec<&Self>, Option<[f64; 2]>) {
        if possibilities.len() <= most {
            return (possibilities.iter().collect(), None);
        }
        let (first, rest) = possibilities.split_at(most / 2);
        let (others, last) = rest.split_at(rest.len() - most / 2);
        let sums = [0, 1].map(|side| others.iter().map(|it| it.probabilities[side]).sum());
        (first.iter().chain(last).collect(), Some(sums))
    }

    /// Puts first what the first history favours most, and last what the second does.
    pub(super) fn sort(possibilities: &mut [Self]) {
        let lean = |it: &Self| it.probabilities[1] - it.probabilities[0];
        possibilities.sort_by(|a, b| lean(a).total_cmp(&lean(b)));
    }
}
