//! How often the check for logs calls a Markov log not Markov.

use markov_lab::{learn::replay::Log, markov::Verdict};

use crate::{
    logs::{record, tested, without_episodes},
    simulation::{Dice, Logging, Policy},
    *,
};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Any state can follow any.
    Dense,
    /// Three states can follow each, and some steps end the episode.
    Sparse,
    /// Most steps stay where they are, so a state's rows come in bursts.
    Sticky,
    /// A random walk that ends at 0 and has no upper bound.
    Walk,
    /// A count that never falls, so that an episode meets each state in one burst.
    Count,
    /// One state.
    Bandit,
}

pub const SHAPES: [Shape; 6] = [Shape::Dense, Shape::Sparse, Shape::Sticky, Shape::Walk, Shape::Count, Shape::Bandit];

/// A log of a random Markov world, whose size, rewards, policy and episodes are all drawn from `seed`.
pub fn markov_log(shape: Shape, seed: u64) -> Log {
    let dice = &mut Dice::new(seed);
    let states = match shape {
        Shape::Dense => dice.pick(&[2, 3, 5, 12]),
        Shape::Sparse | Shape::Sticky => dice.pick(&[6, 25, 150]),
        Shape::Walk | Shape::Count => 4,
        Shape::Bandit => 1,
    };
    let logging = Logging {
        rows: dice.pick(&[300, 1000, 4000]),
        actions: dice.pick(&[1, 2, 4]),
        starts: dice.pick(&[1, states]),
        limit: dice.pick(&[3, 12, 100, usize::MAX]),
        policy: dice.pick(&[Policy::Random, Policy::WinStay, Policy::Learning, Policy::Remembering]),
    };
    let (noise, jackpots) = (dice.pick(&[0.0, 0.3]), dice.pick(&[0.0, 0.02, 0.4]));
    let laws: Vec<[f64; 4]> = (0..600).map(|_| [(); 4].map(|()| dice.unit())).collect();
    logging.run(dice, |_, state, action, dice| {
        let law = laws[(4 * state + action) as usize % laws.len()];
        let among = |share: f64| (share * f64::from(states)) as u32;
        let (next, ended) = match shape {
            Shape::Dense => ((among(law[0]) + among(dice.unit().powf(1.0 + 2.0 * law[1]))) % states, false),
            Shape::Sparse => (among(law[dice.pick(&[0, 0, 0, 1, 2])]), law[3] < 0.2 && dice.chance(0.3)),
            Shape::Sticky => (if dice.chance(0.6 + 0.39 * law[2]) { state } else { among(dice.pick(&law)) }, false),
            Shape::Walk if dice.chance(0.4 + 0.25 * law[0]) => (state + 1, false),
            Shape::Walk => (state.saturating_sub(1), state == 0),
            Shape::Count => (state + u32::from(dice.chance(0.05 + 0.3 * law[0])), false),
            Shape::Bandit => (0, false),
        };
        let jackpot = if dice.chance(jackpots * law[1]) { 10.0 } else { 0.0 };
        (next, law[3] + f64::from(next % 2) + jackpot + noise * dice.noise(), ended)
    })
}

/// Prints and returns how many of `logs` are called not Markov.
fn alarms(name: &str, logs: impl Iterator<Item = Log>) -> usize {
    let verdicts: Vec<Verdict> = logs.map(|log| tested(log).verdict).collect();
    let [wrong, thin] =
        [Verdict::NotMarkov, Verdict::TooLittleData].map(|it| verdicts.iter().filter(|&&v| v == it).count());
    println!("{name}: {wrong} false alarms in {} logs, of which {thin} have too little data", verdicts.len());
    wrong
}

fn alarms_in_random_worlds(each: u64) -> [usize; 6] {
    SHAPES.map(|shape| alarms(&format!("{shape:?}"), (0..each).map(|seed| markov_log(shape, 6 * seed + shape as u64))))
}

fn alarms_in_scenes(each: u64) -> [usize; 4] {
    ["frozen-lake", "robot", "stones", "frozen-lake-8x8"].map(|scene| {
        let experiment = built_in(scene);
        let log = |seed: u64| record(&experiment, seed.is_multiple_of(2), seed, 4000);
        alarms(scene, (0..each).map(|seed| if seed % 4 < 2 { log(seed) } else { without_episodes(log(seed)) }))
    })
}

// Each bound holds 99.7% of the binomial distribution at the 1% level.

#[test]
fn random_worlds_keep_the_level() {
    assert!(alarms_in_random_worlds(100).iter().sum::<usize>() <= 14);
}

#[test]
fn scenes_keep_the_level() {
    assert!(alarms_in_scenes(50).iter().sum::<usize>() <= 7);
}

#[test]
#[ignore = "slow: it measures the false alarms quoted in docs/markov.md"]
fn each_kind_of_world_keeps_the_level() {
    let found = [&alarms_in_random_worlds(400)[..], &alarms_in_scenes(400)].concat();
    assert!(found.iter().all(|&wrong| wrong <= 11));
}
