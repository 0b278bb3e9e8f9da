//! Blackjack against the exact odds of Gymnasium's own code, which was dealt every sequence of cards.

use markov_lab::{files::export, plan::Solver};

use crate::{Recorded, compare, recording};

/// The sum, the dealer's card, a usable ace, and a natural.
type Key = [u32; 4];

#[test]
fn every_deal_hit_and_showdown_has_gymnasiums_odds() {
    // Against each of 10 cards: hard sums from 4, soft sums from 12, and a natural.
    assert_eq!(compare("blackjack", |features| Key::try_from(features).unwrap()), 10 * (18 + 10 + 1));
}

#[test]
fn the_best_strategy_loses_4_31_in_a_hundred() {
    fn value(records: &[Recorded<Key>], known: &mut Vec<Option<f64>>, state: Key) -> f64 {
        let index = records.binary_search_by_key(&state, |record| record.state).unwrap();
        if known[index].is_none() {
            let worth = records[index].outcomes.iter().map(|outcomes| {
                let parts = outcomes.iter().map(|&(probability, next, reward, ended)| {
                    probability * (reward + if ended { 0.0 } else { value(records, known, next) })
                });
                parts.sum::<f64>()
            });
            known[index] = worth.reduce(f64::max);
        }
        known[index].unwrap()
    }
    let (experiment, records) = recording::<Recorded<Key>>("blackjack");
    let mut known = vec![None; records.len()];
    let best: f64 = records.iter().map(|record| record.start * value(&records, &mut known, record.state)).sum();
    assert!((best + 0.0431).abs() < 0.00005, "{best}");

    let model = experiment.world.model().unwrap();
    assert!((Solver::optimal(model, 1.0).finish(model).unwrap().start(model) - best).abs() < 1e-9);
}

#[test]
fn the_agent_observes_what_gymnasium_shows() {
    let (experiment, _) = recording::<Recorded<Key>>("blackjack");
    let process = &experiment.agents[0].process;
    assert_eq!(export::npy(process, &process.table(0.0)).0, [32, 11, 2, 2]);
    assert_eq!(process.rows(), 280);
}
