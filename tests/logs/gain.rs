//! The error rates of the gain's interval, over logs of random worlds whose true gain is known.
//!
//! `cargo test --test logs gain -- --nocapture` prints the figures that docs/advice.md gives.

use std::borrow::Cow;

use markov_lab::{
    learn::replay::{Evaluation, Log, LogAgent, Method, Row, Unsupported, evaluate},
    markov::QuickCheck,
    task::Task,
};

use crate::{
    learn, read,
    worlds::{Dice, World},
};

fn estimate(log: &Log, agent: &LogAgent) -> Result<Evaluation, Unsupported> {
    let (log, agent) = (log.clone(), agent.clone());
    Task::new(|meter| async move { evaluate(Cow::Owned(log), &agent, &meter).await }).finish()
}

/// The true gain and the estimate, for logs of so many `rows`. They take turns at being one long episode, short
/// episodes without next states, and longer ones with them.
fn trials(signal: f64, rows: usize, seeds: std::ops::Range<u64>) -> Vec<(f64, Evaluation)> {
    let trial = |seed: u64| {
        let mut dice = Dice::new(seed);
        let (world, (limit, has_next)) =
            (World::new(&mut dice, signal), [(rows, true), (5, false), (40, true)][seed as usize % 3]);
        let (log, firsts) = world.log(&mut dice, rows, limit, has_next);
        let agent = learn(&log, Method::default(), 1);
        Some((world.gain(&agent, &firsts), estimate(&log, &agent).ok()?))
    };
    seeds.filter_map(trial).collect()
}

fn share(trials: &[(f64, Evaluation)], holds: impl Fn(f64, &Evaluation) -> bool) -> f64 {
    trials.iter().filter(|it| holds(it.0, &it.1)).count() as f64 / trials.len() as f64
}

const SIZES: [(usize, u64); 4] = [(100, 300), (500, 300), (3000, 300), (20_000, 300)];

#[test]
fn the_interval_covers_the_true_gain_nine_times_in_ten_or_more() {
    for (rows, logs) in SIZES {
        let trials = trials(1.0, rows, 0..logs);
        let covered = share(&trials, |truth, it| (it.gain_low..=it.gain_high).contains(&truth));
        let (too_high, shown) =
            (share(&trials, |truth, it| truth < it.gain_low), share(&trials, |_, it| it.gain_low > 0.0));
        println!(
            "{rows} rows: {} estimates, {covered:.3} cover, {too_high:.3} lie above the truth, {shown:.3} show a gain",
            trials.len()
        );
        assert!(covered >= 0.9 && too_high <= 0.05, "{rows} rows: {covered}, {too_high}");
        // An interval that is always wide, or never given, would cover too.
        assert!(rows < 3000 || (shown > 0.8 && trials.len() as u64 == logs), "{rows} rows: {shown}");
    }
}

#[test]
fn on_noise_a_gain_is_claimed_one_time_in_twenty_or_less() {
    for (rows, logs) in SIZES {
        let trials = trials(0.0, rows, 1000..1000 + logs);
        let claimed = share(&trials, |_, it| it.gain_low > 0.0);
        println!("{rows} rows of noise: {} estimates, {claimed:.3} show a gain", trials.len());
        assert!(claimed <= 0.05, "{rows} rows: {claimed}");
    }
}

#[test]
fn a_log_without_noise_gives_the_gain_on_paper() {
    // Each episode is one choice between 1 and 3, which the log makes equally often.
    let log = read(format!("s,a,r,s2,done\n{}", "x,low,1,x,1\nx,high,3,x,1\n".repeat(500))).unwrap();
    let found = estimate(&log, &learn(&log, Method::default(), 1)).unwrap();
    assert!(
        (found.logged - 2.0).abs() < 1e-9 && (found.policy - 3.0).abs() < 1e-9 && found.gain_low > 0.9,
        "{found:?}"
    );
}

#[test]
fn a_log_of_many_states_gives_the_gain_on_paper_whatever_is_added_to_its_rewards() {
    use rand::{RngExt, SeedableRng};
    const STATES: u32 = 3000;
    // Any state may follow any other. One action pays 1 more, and the log takes it half the time: 0.5 / (1 − γ) is lost.
    for added in [0.0, 1000.0] {
        let (mut rng, mut log) = (rand_pcg::Pcg64::seed_from_u64(1), Log { has_episodes: true, ..Log::default() });
        (0..STATES).for_each(|state| _ = log.states.number(&state.to_string()));
        let (actions, mut next) = (["a", "b"].map(|action| log.actions.number(action)), 0);
        for place in 0..100 * STATES {
            let (action, state) = (actions[rng.random_range(0..2)], next);
            next = rng.random_range(0..STATES);
            let reward = added + f64::from(action == state % 2);
            log.rows.push(Row { state, action, reward, next, episode: place / 20, ..Row::default() });
        }
        let found = estimate(&log, &learn(&log, Method::default(), 1)).unwrap();
        assert!((found.policy - 10.0 * (added + 1.0)).abs() < 0.01, "{found:?}");
        assert!((found.gain - 5.0).abs() < 0.05 && (found.gain_low..found.gain_high).contains(&5.0), "{found:?}");
    }
}

#[test]
fn a_log_with_one_action_shows_no_gain() {
    let mut dice = Dice::new(1);
    let rows: String =
        (0..500).map(|step| format!("{},go,{},{}\n", step % 7, 1e6 + dice.normal(), (step + 1) % 7)).collect();
    let log = read(format!("s,a,r,s2\n{rows}")).unwrap();
    let found = estimate(&log, &learn(&log, Method::default(), 1)).unwrap();
    assert!(found.gain == 0.0 && found.gain_low < 0.0 && (found.logged - 1e7).abs() < 5.0, "{found:?}");
}

#[test]
fn a_log_that_is_short_or_never_repeats_supports_no_estimate() {
    let steps = |count: usize| (0..count).map(|step| format!("{step},go,1,{},0\n", step + 1)).collect::<String>();
    for (count, reason) in [(20, Unsupported::TooShort), (100, Unsupported::UnknownFuture)] {
        let log = read(format!("s,a,r,s2,done\n{}", steps(count))).unwrap();
        assert_eq!(estimate(&log, &learn(&log, Method::default(), 1)), Err(reason));
    }
}

#[test]
fn a_markov_log_seldom_loses_its_estimate_to_the_markov_test() {
    let is_refused = |seed: &u64| {
        let (mut dice, (limit, has_next)) =
            (Dice::new(*seed), [(3000, true), (5, false), (40, true)][*seed as usize % 3]);
        let (log, _) = World::new(&mut dice, 1.0).log(&mut dice, 3000, limit, has_next);
        Task::new(|meter| async move { QuickCheck::of(&log).refutes(&meter).await }).finish()
    };
    let refused = (0..600).filter(is_refused).count();
    println!("{refused} of 600 Markov logs are refused");
    assert!(refused <= 3, "{refused} of 600");
}
