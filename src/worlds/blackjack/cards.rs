//! Cards from an endless deck, and what hands of them come to.

use std::ops::RangeInclusive;

/// The values of the cards. An ace is 1, and every face card is 10.
pub const CARDS: RangeInclusive<u32> = 1..=10;
/// The highest sum that is not bust.
pub const BEST: u32 = 21;
/// The dealer draws until reaching this sum.
pub const DEALER_STICKS: u32 = 17;

/// How many of the thirteen ranks have the value `card`.
pub(super) fn ranks(card: u32) -> f64 {
    if card == 10 { 4.0 } else { 1.0 }
}

/// The probability of drawing `card`.
pub(super) fn probability(card: u32) -> f64 {
    ranks(card) / 13.0
}

/// All that matters about some cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Hand {
    /// Their sum, with an ace as 11 where that does not bust.
    pub sum: u32,
    /// Whether an ace is counted as 11.
    pub usable_ace: bool,
    /// Whether they are just an ace and a ten.
    pub natural: bool,
}

impl Hand {
    /// The hand that these `cards` make.
    pub fn of(cards: &[u32]) -> Self {
        let hand = cards.iter().fold(Self::default(), |hand, &card| hand.with(card));
        Self { natural: cards.len() == 2 && hand.sum == BEST, ..hand }
    }

    /// This hand after hitting and drawing `card`.
    #[must_use]
    pub fn with(self, card: u32) -> Self {
        let low = self.sum + card - 10 * u32::from(self.usable_ace);
        let usable_ace = (self.usable_ace || card == 1) && low + 10 <= BEST;
        Self { sum: low + 10 * u32::from(usable_ace), usable_ace, natural: false }
    }

    /// Whether the sum is over 21.
    pub fn is_bust(self) -> bool {
        self.sum > BEST
    }
}

/// How the dealer's hand turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Finish {
    /// Over 21.
    Bust,
    /// From 17 to 21.
    Sum(u32),
    /// An ace and a ten.
    Natural,
}

impl Finish {
    /// How `hand` finishes, if the dealer draws no more to it.
    pub fn of(hand: Hand) -> Option<Self> {
        match hand.sum {
            ..DEALER_STICKS => None,
            _ if hand.natural => Some(Self::Natural),
            _ if hand.is_bust() => Some(Self::Bust),
            sum => Some(Self::Sum(sum)),
        }
    }

    /// Each way that a dealer who is `showing` a card can finish, with its probability.
    pub(super) fn odds(showing: u32) -> Vec<(Self, f64)> {
        let mut finishes = std::collections::BTreeMap::new();
        let mut hands: Vec<(Hand, f64)> = CARDS.map(|hole| (Hand::of(&[showing, hole]), probability(hole))).collect();
        while let Some((hand, odds)) = hands.pop() {
            match Self::of(hand) {
                Some(finish) => *finishes.entry(finish).or_insert(0.0) += odds,
                None => hands.extend(CARDS.map(|card| (hand.with(card), odds * probability(card)))),
            }
        }
        finishes.into_iter().collect()
    }
}
