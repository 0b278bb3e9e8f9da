//! Cards to show for a state. The state holds only the sums, so cards that give those sums are drawn at random.

use crate::{
    mdp::{Stream, Streams},
    render::Pane,
    worlds::{
        CompiledRule,
        blackjack::{Blackjack, Dealer, Finish, Hand, Player},
    },
};

/// Enough that even the rarest hand, one deal in 169, is all but sure to turn up.
const TRIES: usize = 4000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Card {
    /// From 1, the ace, to 13, the king.
    pub rank: u32,
    pub suit: usize,
}

/// What lies on the table.
pub struct Deal {
    pub hand: Hand,
    pub dealer: Dealer,
    pub player_cards: Vec<Card>,
    /// Only the one that is face up, until the player sticks.
    pub dealer_cards: Vec<Card>,
}

impl Card {
    fn value(self) -> u32 {
        self.rank.min(10)
    }
}

fn hand_of(cards: &[Card]) -> Hand {
    Hand::of(&cards.iter().map(|card| card.value()).collect::<Vec<_>>())
}

struct Deck(Stream);

impl Deck {
    fn new(seed: u32) -> Self {
        Self(Streams::Display.of(seed.into()))
    }

    fn card(&mut self) -> Card {
        let index = self.0.draw().chance().below(52);
        Card { rank: index as u32 % 13 + 1, suit: index / 13 }
    }

    fn card_that(&mut self, fits: impl Fn(u32) -> bool) -> Card {
        (0..TRIES).map(|_| self.card()).find(|card| fits(card.value())).unwrap_or_default()
    }

    /// Cards that make `hand`: two if that is possible, and otherwise three.
    fn opening(&mut self, hand: Hand) -> Vec<Card> {
        let mut deals = (0..2 * TRIES).map(|attempt| (0..2 + attempt / TRIES).map(|_| self.card()).collect::<Vec<_>>());
        deals.find(|cards| hand_of(cards) == hand).unwrap_or_default()
    }

    /// The cards of a dealer who began by `showing` one and came to this `finish`.
    fn play_out(&mut self, showing: Card, finish: Finish) -> Vec<Card> {
        let mut plays = (0..TRIES).map(|_| {
            let mut cards = vec![showing];
            while Finish::of(hand_of(&cards)).is_none() {
                cards.push(self.card());
            }
            cards
        });
        plays.find(|cards| Finish::of(hand_of(cards)) == Some(finish)).unwrap_or_default()
    }
}

impl Deal {
    /// The same cards on every frame of an episode, with one more for each hit.
    pub fn of(compiled: &CompiledRule<Blackjack>, pane: &Pane) -> Option<Self> {
        let (Player(hand), dealer) = compiled.typed(pane.state)?;
        let first = pane.trail.first().map_or(pane.state, |step| step.from);
        let mut deck = Deck::new(first.index()?);
        let showing = deck.card_that(|value| value == dealer.showing);
        let mut player_cards = deck.opening(compiled.typed(first)?.0.0);
        for step in &pane.trail {
            let ((Player(before), _), (Player(after), _)) =
                (compiled.typed(step.from)?, compiled.typed(step.outcome.next)?);
            deck = Deck::new(step.chance.0);
            player_cards.extend((after != before).then(|| deck.card_that(|value| before.with(value) == after)));
        }
        let dealer_cards = dealer.finish.map_or(vec![showing], |finish| deck.play_out(showing, finish));
        Some(Self { hand, dealer, player_cards, dealer_cards })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cards_shown_make_the_hands_of_every_state() {
        let world = crate::files::builtin::find("blackjack").unwrap().experiment().world;
        let compiled = world.downcast::<Blackjack>().unwrap();
        for state in 0..world.model().unwrap().states() as u32 {
            let (Player(hand), dealer) = compiled.typed(crate::mdp::State::Finite(state)).unwrap();
            let mut deck = Deck::new(state);
            let showing = deck.card_that(|value| value == dealer.showing);
            assert_eq!(showing.value(), dealer.showing);
            match dealer.finish {
                Some(finish) => assert_eq!(Finish::of(hand_of(&deck.play_out(showing, finish))), Some(finish)),
                None if hand.is_bust() => {}
                None => assert_eq!(hand_of(&deck.opening(hand)), hand),
            }
        }
    }
}
