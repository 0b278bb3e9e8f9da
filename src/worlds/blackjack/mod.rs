//! Gymnasium's Blackjack-v1, which follows Sutton and Barto's Example 5.1.
//!
//! - **Actions:** stick, hit.
//! - **Features:** the player's `sum`, the card that the `dealer` shows, whether the player has a `usable_ace`, and
//!   whether the hand is a `natural`. Gymnasium's observation is the first three.
//! - **Rewards:** +1 for a win, −1 for a loss or a bust, else 0. The player's natural beats any hand but a natural.
//! - **Start:** two cards for the player and one face up for the dealer, from an endless deck.
//! - **End:** the player busts, or sticks and the dealer draws to 17 or more.

mod cards;

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use cards::{BEST, CARDS, DEALER_STICKS, Finish, Hand};

use super::{Agent, Compile, CompiledWorld, Part, TwoParts};
use crate::mdp::{Arrow, Description, Feature, Finite, Invalid, Outcome, Rule, Words};

/// The action that ends the player's turn.
pub const STICK: usize = 0;
/// The action that draws a card.
pub const HIT: usize = 1;

/// Blackjack in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {}

impl Compile for Spec {
    fn compile(&self) -> Result<CompiledWorld, Invalid> {
        CompiledWorld::finite(Blackjack { finishes: CARDS.map(Finish::odds).collect() })
    }
}

/// The rule.
#[derive(Clone, Debug)]
pub struct Blackjack {
    /// For each card that the dealer may show, from the ace up, the odds of each finish.
    finishes: Vec<Vec<(Finish, f64)>>,
}

/// The player's hand.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Agent)]
pub struct Player(pub Hand);

/// The dealer. The deck is endless, so the card that lies face down may as well be drawn when it is turned.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Part)]
pub struct Dealer {
    /// The card that lies face up.
    pub showing: u32,
    /// How the hand turned out, once the player has stuck.
    pub finish: Option<Finish>,
}

/// What `hand` is paid against the dealer's `finish`.
pub fn payoff(hand: Hand, finish: Finish) -> f64 {
    match finish {
        Finish::Bust => 1.0,
        Finish::Sum(_) if hand.natural => 1.0,
        Finish::Sum(sum) => f64::from(hand.sum.cmp(&sum) as i8),
        // The dealer's natural counts only as 21.
        Finish::Natural => f64::from(hand.sum.cmp(&BEST) as i8),
    }
}

impl Rule for Blackjack {
    type State = (Player, Dealer);

    fn describe(&self) -> Description {
        // Sums and cards that never occur keep their places, so that exports have Gymnasium's shape.
        let features = vec![
            Feature::new("sum", 0..32),
            Feature::new("dealer", 0..=*CARDS.end()),
            Feature::new("usable_ace", ["no", "yes"]),
            Feature::new("natural", ["no", "yes"]),
        ];
        Description {
            words: Some(Words { successes: "wins", failures: "losses or draws" }),
            gymnasium: Some("Blackjack-v1".to_owned()),
            arrows: vec![(Arrow::Left, STICK), (Arrow::Right, HIT)],
            ..Description::new(["stick", "hit"], features)
        }
    }

    fn outcomes(&self, (Player(hand), dealer): Self::State, action: usize) -> Vec<Outcome<Self::State>> {
        let hit = |card: u32| {
            let hand = hand.with(card);
            let drawn = Outcome::sure((Player(hand), dealer), if hand.is_bust() { -1.0 } else { 0.0 });
            Outcome { probability: cards::probability(card), ended: hand.is_bust(), ..drawn }
        };
        let stick = |&(finish, probability): &(Finish, f64)| {
            let (next, reward) = ((Player(hand), Dealer { finish: Some(finish), ..dealer }), payoff(hand, finish));
            Outcome { probability, next, reward, ended: true, scored: reward > 0.0 }
        };
        match action {
            HIT => CARDS.map(hit).collect(),
            _ => self.finishes[dealer.showing as usize - 1].iter().map(stick).collect(),
        }
    }
}

impl Finite for Blackjack {
    fn starts(&self) -> Vec<(f64, Self::State)> {
        let mut hands = BTreeMap::new();
        for (first, second) in CARDS.flat_map(|first| CARDS.map(move |second| (first, second))) {
            *hands.entry(Hand::of(&[first, second])).or_insert(0.0) += cards::ranks(first) * cards::ranks(second);
        }
        let deals = hands.into_iter().flat_map(|(hand, ways)| {
            CARDS.map(move |showing| (ways * cards::ranks(showing), (Player(hand), Dealer { showing, finish: None })))
        });
        deals.collect()
    }

    fn features(&self, (Player(hand), dealer): Self::State) -> Vec<u32> {
        vec![hand.sum, dealer.showing, hand.usable_ace.into(), hand.natural.into()]
    }
}

impl TwoParts for Blackjack {}
