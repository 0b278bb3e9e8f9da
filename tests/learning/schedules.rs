//! Settings that change from episode to episode.

use markov_lab::learn::{Behaviour, Schedule, Trainer};
use proptest::prelude::*;

use crate::{experiment, seeded};

fn first_six(text: &str) -> [f64; 6] {
    [0, 1, 2, 3, 4, 5].map(|finished| text.parse::<Schedule>().unwrap().at(finished))
}

#[test]
fn a_line_runs_from_episode_one_to_its_last_and_then_stays() {
    assert_eq!(first_six("linear:1:0:5"), [1.0, 0.75, 0.5, 0.25, 0.0, 0.0]);
    assert_eq!(first_six(" Linear : 0 : 1 : 3 "), [0.0, 0.5, 1.0, 1.0, 1.0, 1.0]);
    assert_eq!(first_six("linear:1:0.5:1"), [0.5; 6]);
}

#[test]
fn a_decay_stops_at_its_floor() {
    assert_eq!(first_six("decay:1:0.5:0.1"), [1.0, 0.5, 0.25, 0.125, 0.1, 0.1]);
    assert_eq!(first_six("0.3"), [0.3; 6]);
}

#[test]
fn what_is_no_schedule_is_refused_with_the_forms_that_are() {
    for text in ["", "fast", "linear:1:0", "linear:1:0:-5", "decay:1:0.5", "0.1:0.2"] {
        assert!(text.parse::<Schedule>().unwrap_err().contains("linear:FROM:TO:EPISODES"), "{text}");
    }
}

#[test]
fn the_trainer_follows_its_schedules_whatever_the_budget() {
    for budget in [3, 3000] {
        let training = format!(r#"alpha: "decay:1:0.5:0", epsilon: "linear:1:0:5", episodes: {budget}"#);
        let agent = experiment(r#"Grid(map: ["SG"])"#, &training).agents.remove(0);
        let mut trainer = Trainer::new(&agent.process, agent.settings, 1);
        trainer.train(&agent.process, &mut agent.process.table(0.0), 2, u64::MAX);
        assert_eq!((trainer.rates().alpha, trainer.behaviour()), (0.25, Behaviour::EpsilonGreedy(0.5)));
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_schedule_reads_back_and_never_leaves_its_ends(
        [from, to, factor] in [0.0..=1.0, 0.0..=1.0, 0.0..=1.0f64],
        episodes in 1..1000u64,
        finished in 0..2000u64,
    ) {
        for schedule in [Schedule::Linear { from, to, episodes }, Schedule::Decay { from, factor, floor: to }] {
            prop_assert_eq!(schedule.to_string().parse(), Ok(schedule));
            prop_assert!((from.min(to)..=from.max(to)).contains(&schedule.at(finished)));
        }
    }
}
