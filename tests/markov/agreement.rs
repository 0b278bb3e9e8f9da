//! The check for logs against the exact check, on logs of random small worlds with hidden state.

use markov_lab::{
    learn::replay::Log,
    markov::{Frames, Verdict},
    mdp::Observed,
};
use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};

use crate::{
    enumeration::small_world,
    logs::tested,
    simulation::{Dice, Logging},
    *,
};

/// What an agent that acts at random observes in 5,000 steps.
fn log_of(observed: &Observed, seed: u64) -> Log {
    // The simulation begins in its lowest numbers, so those stand for the starts.
    let starts: Vec<u32> = observed.nodes.starts().map(|start| start.1).collect();
    let offset = starts.len() as u32;
    let node = |number: u32| number.checked_sub(offset).unwrap_or_else(|| starts[number as usize]);
    let mut log = Logging::random(5000, 2, offset, 30).run(&mut Dice::new(seed), |_, state, action, dice| {
        let (outcomes, mut left) = (observed.nodes.outcomes(node(state), action as usize), dice.unit());
        let drawn = outcomes.iter().find(|it| {
            left -= it.probability;
            left < 1e-12
        });
        drawn.map(|it| (it.next + offset, it.reward, it.ended)).unwrap()
    });
    for row in &mut log.rows {
        [row.state, row.next] = [row.state, row.next].map(|number| observed.observation(node(number)));
    }
    log
}

#[test]
fn logs_get_the_exact_verdict_and_frames() {
    let mut runner = TestRunner::deterministic();
    let [mut markov, mut alarms, mut others, mut caught, mut repairable, mut repaired, mut misadvised] = [0; 7];
    for seed in 0..400 {
        let world = small_world().new_tree(&mut runner).unwrap().current();
        let observed = world.seen(&[0, 1][..1 + seed as usize % 2], 1);
        let (exact, logged) = (check(&observed).finish(), tested(log_of(&observed, seed)));
        let is_refuted = u32::from(logged.verdict == Verdict::NotMarkov);
        let Some(repairs) = exact.repairs else {
            (markov, alarms) = (markov + 1, alarms + is_refuted);
            continue;
        };
        (others, caught) = (others + 1, caught + is_refuted);
        repairable += u32::from(matches!(repairs.frames, Frames::Enough(_)));
        if let Some(advice @ Frames::Enough(_)) = logged.frames {
            *if advice == repairs.frames { &mut repaired } else { &mut misadvised } += 1;
        }
    }
    println!("{alarms} false alarms in {markov}, and {caught} caught of {others}");
    println!("{repaired} given the exact frames of {repairable} that frames repair, and {misadvised} given too few");
    assert!(alarms <= 7 && 10 * caught >= 9 * others);
    assert!(2 * repaired >= repairable && 50 * misadvised <= others);
}
