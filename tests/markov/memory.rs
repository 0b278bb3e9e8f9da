//! The check for logs on worlds with memory: whether it finds it, what it names, and which frames it advises.

use markov_lab::{
    learn::replay::{Log, Row},
    markov::{Frames, LogReport, Verdict},
};

use crate::{
    logs::tested,
    simulation::{Dice, Logging, Policy, back},
};

const ENDLESS: usize = usize::MAX;

struct World {
    name: &'static str,
    log: fn(&mut Dice) -> Log,
    /// What matters in it. Empty if no one fact does.
    past: &'static str,
    /// The fewest frames that make it Markov, if any up to 8 do.
    frames: Option<usize>,
}

/// A chain over three states whose next state depends on the latest `order` of them, by a random table.
fn chain_of_order(order: usize, dice: &mut Dice) -> Log {
    let favourites: Vec<u32> = (0..3_usize.pow(order as u32)).map(|_| dice.below(3)).collect();
    Logging::random(6000, 1, 3, ENDLESS).run(dice, |past, state, _, dice| {
        let context = (1..order).fold(state, |context, steps| 3 * context + back(past, steps).state);
        (if dice.chance(0.5) { favourites[context as usize] } else { dice.below(3) }, 0.0, false)
    })
}

const WORLDS: [World; 12] = [
    World {
        name: "a third of the steps return to the state 5 steps back",
        log: |dice| {
            Logging::random(2000, 2, 4, ENDLESS).run(dice, |past, _, _, dice| {
                (if dice.chance(1.0 / 3.0) { back(past, 5).state } else { dice.below(4) }, 0.0, false)
            })
        },
        past: "the state 5 steps back",
        frames: Some(6),
    },
    World {
        name: "an action pays 20 steps later, under noise twice its size",
        log: |dice| {
            Logging::random(4000, 2, 3, 200).run(dice, |past, _, _, dice| {
                (dice.below(3), f64::from(back(past, 20).action) + 2.0 * dice.noise(), false)
            })
        },
        past: "the action 20 steps back",
        frames: None,
    },
    World {
        name: "the next state is the parity of two earlier ones",
        log: |dice| {
            Logging::random(1000, 1, 2, ENDLESS).run(dice, |past, _, _, dice| {
                (back(past, 1).state ^ back(past, 2).state ^ u32::from(dice.chance(0.2)), 0.0, false)
            })
        },
        past: "the previous 2 states",
        frames: Some(3),
    },
    World {
        name: "a cue, a corridor of random length, and a choice that pays 4 times in 5",
        log: |dice| {
            Logging::random(4000, 2, 2, ENDLESS).run(dice, |past, state, action, dice| match state {
                2 => (2, f64::from((action == past[0].state) == dice.chance(0.8)), true),
                _ => (if past.len() > 10 && dice.chance(0.2) { 2 } else { 3 + dice.below(3) }, 0.0, false),
            })
        },
        past: "",
        frames: None,
    },
    World {
        name: "one of 12 actions raises all later rewards",
        log: |dice| {
            Logging::random(4000, 12, 2, 30).run(dice, |past, _, _, dice| {
                (dice.below(2), f64::from(past.iter().any(|row| row.action == 7)) + dice.noise(), false)
            })
        },
        past: "whether the action a7 was taken earlier in the episode",
        frames: None,
    },
    World {
        name: "one of 60 states unlocks a reward in another, for a learning agent",
        log: |dice| {
            Logging { policy: Policy::Learning, ..Logging::random(8000, 2, 60, 80) }.run(
                dice,
                |past, state, _, dice| {
                    let is_unlocked = state == 5 && past.iter().any(|row| row.state == 41);
                    (dice.below(60), f64::from(is_unlocked) + 0.2 * dice.noise(), false)
                },
            )
        },
        past: "whether the state s41 was visited earlier in the episode",
        frames: None,
    },
    World {
        name: "older episodes are likelier to end",
        log: |dice| {
            Logging::random(4000, 2, 4, ENDLESS)
                .run(dice, |past, _, _, dice| (dice.below(4), 0.0, dice.chance(0.004 * past.len() as f64)))
        },
        past: "how long the episode has lasted",
        frames: None,
    },
    World {
        name: "a hidden state, misread one time in five",
        log: |dice| {
            let mut hidden = false;
            Logging::random(5000, 1, 2, ENDLESS).run(dice, |_, _, _, dice| {
                hidden ^= dice.chance(0.1);
                (u32::from(hidden ^ dice.chance(0.2)), 0.0, false)
            })
        },
        past: "",
        frames: None,
    },
    World {
        name: "rewards drift",
        log: |dice| {
            Logging { policy: Policy::WinStay, ..Logging::random(2000, 2, 3, 50) }
                .run(dice, |past, _, _, dice| (dice.below(3), 0.4 * back(past, 1).reward + dice.noise(), false))
        },
        past: "the previous reward",
        frames: None,
    },
    World { name: "a chain of order 2", log: |dice| chain_of_order(2, dice), past: "", frames: Some(2) },
    World { name: "a chain of order 4", log: |dice| chain_of_order(4, dice), past: "", frames: Some(4) },
    World {
        name: "the next state depends on an earlier reward, which that step's state decided",
        log: |dice| {
            Logging::random(8000, 1, 6, 100).run(dice, |past, state, _, dice| {
                let Row { reward, .. } = back(past, 2);
                (if reward > 0.0 && dice.chance(0.6) { 0 } else { dice.below(6) }, f64::from(state % 2), false)
            })
        },
        past: "",
        frames: Some(3),
    },
];

#[test]
fn memory_is_found_and_named_and_only_enough_frames_are_advised() {
    const LOGS: usize = 20;
    for World { name, log, past, frames } in WORLDS {
        let reports: Vec<LogReport> = (0..LOGS as u64).map(|seed| tested(log(&mut Dice::new(seed)))).collect();
        let count = |holds: &dyn Fn(&LogReport) -> bool| reports.iter().filter(|report| holds(report)).count();
        let caught = count(&|report| report.verdict == Verdict::NotMarkov);
        let named = count(&|report| past.is_empty() || report.past.as_deref() == Some(past));
        let advised = count(&|report| matches!(report.frames, Some(Frames::Enough(_))));
        let right = count(&|report| frames.is_some_and(|frames| report.frames == Some(Frames::Enough(frames))));
        println!("{name}: of {LOGS}, {caught} caught, {named} named, {advised} given frames, {right} rightly");
        assert!(caught >= 18 && named >= 18 && advised - right <= 1, "{name}");
    }
}

#[test]
fn a_cue_at_the_start_takes_as_many_frames_as_the_corridor_is_long() {
    for (length, frames) in [(2, Frames::Enough(4)), (6, Frames::Enough(8)), (7, Frames::Never), (90, Frames::Never)] {
        let log = Logging::random(100 * (length + 2), 2, 2, ENDLESS).run(&mut Dice::new(1), |past, _, action, _| {
            let is_last = past.len() > length;
            (past.len() as u32 + 2, f64::from(is_last && action == past[0].state), is_last)
        });
        let report = tested(log);
        assert_eq!(report.past.as_deref(), Some("the first state of the episode"), "{length}");
        assert_eq!(report.frames, Some(frames), "{length}");
    }
}

#[test]
fn a_time_limit_marked_as_an_end_is_named() {
    for limit in [5, 20, 200] {
        let log = Logging::random(8000, 2, 4, ENDLESS)
            .run(&mut Dice::new(1), |past, _, _, dice| (dice.below(4), dice.noise(), past.len() + 1 == limit));
        assert_eq!(tested(log).past.as_deref(), Some("how long the episode has lasted"), "{limit}");
    }
}

#[test]
fn readings_that_seldom_repeat_are_too_little_data_until_they_are_rounded() {
    let verdict = |per_unit: f64| {
        let mut wear = 0.0;
        let log = Logging::random(6000, 2, 1, 20).run(&mut Dice::new(1), |past, _, _, dice| {
            wear = f64::min(if past.is_empty() { 0.0 } else { wear } + f64::from(dice.chance(0.2)), 3.0);
            (((3.0 + wear + dice.noise()) * per_unit) as u32, 0.0, false)
        });
        tested(log).verdict
    };
    assert_eq!([100.0, 20.0, 1.0].map(verdict), [Verdict::TooLittleData, Verdict::TooLittleData, Verdict::NotMarkov]);
}
