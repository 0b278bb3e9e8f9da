//! How actions are picked: ε-greedy, softmax, ties, and the table's own record of its best actions.

use markov_lab::{
    learn::{Behaviour, QTable},
    mdp::{ActionSet, Streams},
};
use proptest::prelude::*;

use crate::{assert_near, seeded};

/// A table of one row, in which `None` is an illegal action.
fn row(values: &[Option<f64>]) -> QTable {
    let legal: ActionSet = (0..values.len()).filter(|&action| values[action].is_some()).collect();
    let mut q = QTable::new(values.len(), [legal].into_iter(), 0.0);
    legal.iter().for_each(|action| q.set(0, action, values[action].unwrap()));
    q
}

#[track_caller]
fn assert_shares(behaviour: Behaviour, q: &QTable, shares: &[f64]) {
    const DRAWS: usize = 100_000;
    let (mut stream, mut counts) = (Streams::Steps.of(1), vec![0.0; shares.len()]);
    for _ in 0..DRAWS {
        counts[behaviour.choose(q, 0, stream.draw()).action] += 1.0;
    }
    for (count, &share) in counts.iter().zip(shares) {
        // Four standard errors, and so none at all for a share of 0 or 1.
        assert_near(count / DRAWS as f64, share, 4.0 * (share * (1.0 - share) / DRAWS as f64).sqrt());
    }
    let mean: f64 = q.legal(0).iter().map(|action| shares[action] * q.get(0, action)).sum();
    assert_near(behaviour.expected_value(q, 0), mean, 1e-12);
}

#[test]
fn epsilon_is_shared_among_the_legal_actions() {
    let q = row(&[Some(-3.0), None, Some(-1.0), Some(-2.0)]);
    assert_shares(Behaviour::EpsilonGreedy(0.3), &q, &[0.1, 0.0, 0.8, 0.1]);
    assert_shares(Behaviour::EpsilonGreedy(0.0), &q, &[0.0, 0.0, 1.0, 0.0]);
    assert_shares(Behaviour::EpsilonGreedy(1.0), &q, &[1.0 / 3.0, 0.0, 1.0 / 3.0, 1.0 / 3.0]);
}

#[test]
fn ties_break_evenly_in_training_and_in_order_in_evaluation() {
    let q = row(&[Some(1.0), Some(0.0), Some(1.0), Some(1.0)]);
    for behaviour in [Behaviour::EpsilonGreedy(0.0), Behaviour::Softmax(0.0)] {
        assert_shares(behaviour, &q, &[1.0 / 3.0, 0.0, 1.0 / 3.0, 1.0 / 3.0]);
    }
    assert_eq!(q.greedy(0, &[1, 3, 0, 2]), 3);
}

#[test]
fn softmax_weighs_actions_by_their_exponentials() {
    // At temperature 2, the weights of 0, 2 ln 2 and 2 ln 5 are 1, 2 and 5.
    let q = row(&[Some(0.0), Some(2.0 * 2f64.ln()), None, Some(2.0 * 5f64.ln())]);
    assert_shares(Behaviour::Softmax(2.0), &q, &[0.125, 0.25, 0.0, 0.625]);
}

#[test]
fn softmax_does_not_overflow() {
    assert_shares(Behaviour::Softmax(1e-3), &row(&[Some(1e9), Some(-1e9), Some(1e9)]), &[0.5, 0.0, 0.5]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_row_always_knows_its_best_legal_actions(
        offered in (0..20usize).prop_union(0..256usize).prop_flat_map(|n| prop::collection::vec(any::<bool>(), n)),
        changes in prop::collection::vec((any::<u16>(), -3..3i32), 1..40),
    ) {
        let mut values: Vec<Option<f64>> = offered.iter().chain(&[true]).map(|legal| legal.then_some(0.0)).collect();
        let mut q = row(&values);
        for (pick, value) in changes {
            let action = q.legal(0).pick(pick);
            prop_assert!(values[action].replace(value.into()).is_some());
            q.set(0, action, value.into());
            let max = values.iter().flatten().copied().fold(f64::MIN, f64::max);
            let best: ActionSet = (0..values.len()).filter(|&action| values[action] == Some(max)).collect();
            prop_assert_eq!((q.max(0), q.best(0)), (max, best));
            let picked = |set: ActionSet| Vec::from_iter(set.iter())[(usize::from(pick) * set.len()) >> 16];
            prop_assert_eq!((q.pick_best(0, pick), q.pick_legal(0, pick)), (picked(best), picked(q.legal(0))));
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn softmax_picks_what_the_exact_weights_would_however_it_gets_there(
        mut values in prop::collection::vec(prop::option::weighted(0.8, prop_oneof![Just(0.0), -4.0..4.0]), 1..11),
        temperature in prop_oneof![Just(0.0), Just(1e-320), Just(1e6), 0.01..0.3, 0.3..5.0],
        seed: u64,
    ) {
        values[0].get_or_insert(-1.0);
        let (q, mut stream) = (row(&values), Streams::Steps.of(seed));
        let weigh = |value: f64| if value == q.max(0) { 1.0 } else { libm::exp((value - q.max(0)) / temperature) };
        let weights = Vec::from_iter(values.iter().map(|value| value.map_or(0.0, weigh)));
        for draw in (0..5000).map(|_| stream.draw()) {
            let mut rest = draw.exploration() * weights.iter().sum::<f64>();
            let exact = weights.iter().position(|weight| {
                rest -= weight;
                rest < 0.0
            });
            prop_assert_eq!(Some(Behaviour::Softmax(temperature).choose(&q, 0, draw).action), exact);
        }
    }
}
