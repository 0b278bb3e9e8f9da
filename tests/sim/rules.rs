//! What the lab makes of a new rule, sound or not.

use markov_lab::{
    mdp::{ActionSet, Arrow, Description, Feature, Finite, Outcome, Rule, Words},
    worlds::{Compile, HasParts},
};

/// One toss from state 0, to 1 or 2.
#[derive(Clone)]
struct Coin {
    description: Description,
    odds: [f64; 2],
    reward: f64,
    ended: bool,
    weight: f64,
}

impl Rule for Coin {
    type State = u32;

    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn outcomes(&self, _: u32, _: usize) -> Vec<Outcome<u32>> {
        let toss = |(probability, next)| Outcome {
            probability,
            scored: next == 1,
            ended: self.ended,
            ..Outcome::sure(next, self.reward)
        };
        self.odds.into_iter().zip(1..).map(toss).collect()
    }
}

impl Finite for Coin {
    fn starts(&self) -> Vec<(f64, u32)> {
        vec![(self.weight, 0)]
    }

    fn features(&self, side: u32) -> Vec<u32> {
        vec![side]
    }

    fn legal(&self, side: u32) -> Option<ActionSet> {
        Some(ActionSet::NONE.with(0, side == 0))
    }
}

impl HasParts for Coin {}

fn coin(change: impl FnOnce(&mut Coin)) -> Coin {
    let description = Description::new(["toss"], vec![Feature::new("side", 0..3)]);
    let mut coin = Coin { description, odds: [0.5, 0.5], reward: 1.0, ended: true, weight: 1.0 };
    change(&mut coin);
    coin
}

#[test]
fn a_rule_that_scores_has_a_goal_without_saying_so() {
    assert_eq!(coin(|_| {}).compile().unwrap().description.words, Some(Words::PLAIN));
}

#[test]
fn a_slip_in_a_rule_is_refused_with_its_cause() {
    for (slipped, words) in [
        (coin(|coin| coin.odds = [0.5, 0.4]), "in the state 0: `toss` has the probabilities [0.5, 0.4]"),
        (coin(|coin| coin.odds = [1.5, -0.5]), "[1.5, -0.5]"),
        (coin(|coin| coin.reward = f64::NAN), "not NaN"),
        (coin(|coin| coin.ended = false), "in the state 1: no action is legal"),
        (coin(|coin| coin.weight = 0.0), "a weight above 0"),
        (coin(|coin| coin.description.features[0].labels.truncate(2)), "`side` is 2"),
        (coin(|coin| coin.description.features.clear()), "`describe` names 0"),
        (coin(|coin| coin.description = Description::new(0..257, Vec::new())), "from 1 to 256, not 257"),
        (coin(|coin| coin.description.tie_order.clear()), "tie_order"),
        (coin(|coin| coin.description.arrows.push((Arrow::Up, 1))), "an arrow"),
        (coin(|coin| coin.description.pace = 0.0), "pace"),
    ] {
        let cause = slipped.compile().err().unwrap().cause;
        assert!(cause.contains(words), "no `{words}` in: {cause}");
    }
}

#[test]
fn an_outcome_that_cannot_happen_leads_to_no_state() {
    let world = coin(|coin| coin.odds = [1.0, 0.0]).compile().unwrap();
    assert_eq!(world.model().unwrap().states(), 2);
}
