//! The memory that is found in a log: known answers, and none where there is nothing to remember.

use markov_lab::{
    learn::replay::Log,
    markov::{USUAL_LOG_STATES, Verdict, WhichMemory, find_memory, report_memory},
    mdp::{Memory, MemoryRule},
};

use crate::{
    false_alarms::{SHAPES, markov_log},
    logs::{record, tested},
    simulation::{Dice, Logging, Policy},
    *,
};

pub fn found(log: Log) -> Memory {
    find_memory(Arc::new(log), USUAL_LOG_STATES).finish().unwrap()
}

fn entering(from: u32, state: &str, to: u32) -> MemoryRule {
    MemoryRule { from: Some(from), entered: Some(state.to_owned()), to, ..MemoryRule::default() }
}

fn key_door(rows: u64) -> Log {
    record(&built_in("key-door"), false, 1, rows)
}

/// A walk on a ring of eight states that slips one step in ten. `reward` is given the memory and the next state.
fn ring(rows: usize, mut reward: impl FnMut(&mut u32, u32, &mut Dice) -> f64) -> Log {
    let mut memory = 0;
    Logging::random(rows, 2, 1, 100).run(&mut Dice::new(3), |past, state, action, dice| {
        memory = if past.is_empty() { 0 } else { memory };
        let next = (state + if (action == 0) == dice.chance(0.9) { 1 } else { 7 }) % 8;
        (next, reward(&mut memory, next, dice), false)
    })
}

#[test]
fn the_key_is_one_rule_that_tells_when_the_door_opens() {
    let report = report_memory(Arc::new(key_door(20_000)), WhichMemory::Best(8)).finish().unwrap();
    assert_eq!(report.memory, Memory { states: 2, rules: vec![entering(0, "r0c0", 1)] });
    assert_eq!(report.check.verdict, Verdict::NoEvidence);
    let held_out = report.held_out.unwrap();
    assert!((3500..4500).contains(&held_out.rows), "{held_out:?}");
    assert!(held_out.probability[0] < 0.2 && held_out.probability[1] > 0.9, "{held_out:?}");
    assert!(held_out.bits[1] < 0.05 * held_out.bits[0], "{held_out:?}");
}

#[test]
fn a_learning_agents_log_gives_the_checkpoints() {
    let log = record(&built_in("checkpoints"), true, 1, 20_000);
    let report = report_memory(Arc::new(log), WhichMemory::Best(8)).finish().unwrap();
    assert_eq!((report.memory.states, report.memory.rules.len()), (3, 2), "{:?}", report.memory);
    assert_eq!(report.check.verdict, Verdict::NoEvidence);
}

#[test]
fn a_patrol_that_pays_only_at_its_end_is_found_through_noise() {
    let log = ring(20_000, |passed, next, dice| {
        *passed = (*passed + u32::from(next == [2, 6, 3, 7][*passed as usize])) % 5;
        let is_paid = *passed == 4;
        *passed %= 4;
        f64::from(u8::from(is_paid)) + 0.2 * dice.noise()
    });
    let rules = vec![entering(0, "s2", 1), entering(1, "s6", 2), entering(2, "s3", 3), entering(3, "s7", 0)];
    assert_eq!(found(log.clone()), Memory { states: 4, rules });
    assert_eq!(find_memory(Arc::new(log), 2).finish().unwrap().states, 2);
}

#[test]
fn a_rule_can_wait_for_a_reward_that_is_noisy() {
    // A lottery in one state, and a second prize for its winners in another.
    let log = ring(8000, |has_won, next, dice| {
        let reward = match next {
            2 if dice.chance(0.3) => (*has_won = 1, 5.0).1,
            5 => f64::from(std::mem::take(has_won)),
            _ => 0.0,
        };
        reward + 0.1 * dice.noise()
    });
    let memory = found(log);
    let [won, collected] = &memory.rules[..] else { panic!("{memory:?}") };
    assert!(won.accepts(4.8) && !won.accepts(0.3) && won.to == 1, "{won:?}");
    assert_eq!(*collected, entering(1, "s5", 0));
}

#[test]
fn a_rule_names_only_the_feature_that_matters() {
    let (mut log, dice) = (key_door(12_000), &mut Dice::new(1));
    let (places, mut weather) = (std::mem::take(&mut log.states), 0);
    for row in &mut log.rows {
        let before = std::mem::replace(&mut weather, dice.below(3));
        [row.state, row.next] = [(row.state, before), (row.next, weather)]
            .map(|(place, weather)| log.states.number(&format!("place={} weather={weather}", places.get(place))));
    }
    assert_eq!(found(log).rules, [entering(0, "place=r0c0", 1)]);
}

#[test]
fn the_answer_depends_neither_on_pauses_nor_on_the_order_of_the_file() {
    let mut log = key_door(5000);
    let whole = found(log.clone());
    let (mut task, mut pauses) = (find_memory(Arc::new(log.clone()), USUAL_LOG_STATES), 0);
    let paused = std::iter::repeat_with(|| (pauses += 1, task.advance(200_000)).1).flatten().next().unwrap();
    assert!(pauses > 20 && whole.states == 2);
    assert_eq!(paused.unwrap(), whole);

    let mut states = log.memory_states(&whole).unwrap();
    log.rows.reverse();
    states.reverse();
    assert_eq!(log.memory_states(&whole).unwrap(), states);
    assert_eq!(found(log), whole);
}

#[test]
fn the_check_lists_a_memory_only_if_that_is_enough() {
    assert_eq!(tested(key_door(20_000)).memory.map(|memory| memory.rules), Some(vec![entering(0, "r0c0", 1)]));
    let pong = tested(record(&built_in("pong"), false, 1, 20_000));
    assert_eq!((pong.verdict, pong.memory), (Verdict::NotMarkov, None));
}

#[test]
fn the_work_is_bounded_with_thousands_of_states_in_one_episode() {
    // Each reward tells the state three steps back, which no small memory can hold.
    let log = Logging::random(30_000, 2, 1, usize::MAX).run(&mut Dice::new(1), |past, state, action, dice| {
        ((3 * state + action + dice.below(2)) % 3001, f64::from(simulation::back(past, 3).state % 7), false)
    });
    assert!(find_memory(Arc::new(log), USUAL_LOG_STATES).advance(1_000_000_000).is_some());
}

/// A Markov log of any size, whose rewards are continuous and may have heavy tails.
fn wild_markov_log(seed: u64) -> Log {
    let dice = &mut Dice::new(seed);
    let (states, tail) = (dice.pick(&[1, 4, 30, 300, 3000]), dice.pick(&[0.0, 0.5, 1.0, 2.0]));
    let logging = Logging {
        rows: dice.pick(&[40, 200, 2000, 20_000]),
        actions: dice.pick(&[2, 5]),
        starts: dice.pick(&[1, states]),
        limit: dice.pick(&[5, 50, usize::MAX]),
        policy: dice.pick(&[Policy::Random, Policy::WinStay, Policy::Learning, Policy::Remembering]),
    };
    let laws = Vec::from_iter((0..5 * states).map(|_| [(); 3].map(|()| dice.below(states))));
    logging.run(dice, |_, state, action, dice| {
        let next = dice.pick(&laws[(5 * state + action) as usize]);
        let spread = f64::from(1 + state % 3) * libm::pow(1.0 - dice.unit(), -tail).min(1e6);
        (next, f64::from(next % 4) + spread * dice.noise(), next % 11 == 10 && dice.chance(0.2))
    })
}

/// Prints and returns how many of `logs` get a memory.
fn invented(name: &str, logs: impl ExactSizeIterator<Item = Log>) -> usize {
    let (all, wrong) = (logs.len(), logs.map(found).filter(|memory| memory.states > 1).count());
    println!("{name}: a memory for {wrong} of {all} Markov logs");
    wrong
}

fn invented_in_random_worlds(each: u32, first_seed: u64) -> usize {
    let seeds = |offset: u64| (0..each).map(move |seed| 7 * (first_seed + u64::from(seed)) + offset);
    let shapes = SHAPES.map(|it| invented(&format!("{it:?}"), seeds(it as u64).map(|seed| markov_log(it, seed))));
    shapes.iter().sum::<usize>() + invented("Wild", seeds(6).map(wild_markov_log))
}

#[test]
fn markov_logs_get_no_memory() {
    assert!(invented_in_random_worlds(3, 0) <= 1);
}

#[test]
#[ignore = "slow: it measures the rate quoted in docs/log-memory.md"]
fn at_most_one_markov_log_in_fifty_gets_a_memory() {
    let in_scenes = ["frozen-lake", "robot", "stones", "taxi", "blackjack"].map(|scene| {
        let experiment = built_in(scene);
        invented(scene, (0..20_u32).map(|seed| record(&experiment, seed.is_multiple_of(2), seed.into(), 20_000)))
    });
    assert!(invented_in_random_worlds(100, 1000) + in_scenes.iter().sum::<usize>() <= 800 / 50);
}
