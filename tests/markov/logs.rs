//! The check for logs: what it finds in the built-in scenes, and what it refuses to judge.

use markov_lab::{
    learn::{
        MAX_EPISODES, Settings,
        replay::{Log, Recorder, Row},
    },
    markov::{Frames, LogReport, Verdict, check_log, observe_log},
    mdp::Streams,
};

use crate::*;

/// A log of the scene's first agent, which either learns or acts at random.
pub fn record(experiment: &Experiment, learning: bool, seed: u64, rows: u64) -> Log {
    let agent = &experiment.agents[0];
    let settings = Settings { episodes: MAX_EPISODES, ..agent.settings };
    let settings = if learning { settings } else { Recorder::at_random(settings) };
    Recorder::new(agent.process.clone(), &experiment.world.description.actions, settings, seed, rows).finish()
}

pub fn tested(log: Log) -> LogReport {
    check_log(Arc::new(log), 1).finish()
}

pub fn without_episodes(mut log: Log) -> Log {
    log.rows.iter_mut().for_each(|row| (row.episode, row.ended) = (0, false));
    Log { has_episodes: false, ..log }
}

#[test]
fn position_only_logs_are_caught() {
    for scene in ["pong", "key-door", "checkpoints"] {
        let experiment = built_in(scene);
        for learning in [false, true] {
            let verdicts = (0..20).map(|seed| tested(record(&experiment, learning, seed, 20_000)).verdict);
            let caught = verdicts.filter(|&verdict| verdict == Verdict::NotMarkov).count();
            println!("{scene}, learning {learning}: {caught} of 20");
            assert!(caught >= 19, "{scene}, learning {learning}: {caught} of 20");
        }
    }
}

/// 600 rows over 5 states and 4 actions, with noisy rewards. A quarter of its steps go back to the state before.
fn short_log_with_memory(seed: u64) -> Log {
    let (mut log, mut stream, mut states) = (Log::default(), Streams::Display.of(seed), [0, 0]);
    for number in 0..5 {
        log.states.number(&number.to_string());
        log.actions.number(&number.to_string());
    }
    for _ in 0..600 {
        let [back, next, action, reward] = [(); 4].map(|()| stream.draw().unit());
        let next = if back < 0.25 { states[0] } else { (next * 5.0) as u32 };
        log.rows.push(Row { state: states[1], action: (action * 4.0) as u32, reward, next, ..Row::default() });
        states = [states[1], next];
    }
    log
}

/// A test of the previous state alone catches nearly nine in ten of these, and one of the whole step one in eight.
#[test]
fn short_logs_are_caught_too() {
    let caught = (0..100).filter(|&seed| tested(short_log_with_memory(seed)).verdict == Verdict::NotMarkov).count();
    println!("{caught} of 100 short logs");
    assert!(caught >= 70, "{caught} of 100");
}

#[test]
fn it_says_what_and_where() {
    let door = tested(record(&built_in("key-door"), false, 1, 100_000));
    assert_eq!((keys(door.affects), door.offenders.len()), (vec!["observation"], 1));
    let witness = door.witness.unwrap();
    assert_eq!([&door.offenders[0].state, &witness.state, &witness.action], ["r0c4", "r0c4", "right"]);
    assert!(keys(tested(record(&built_in("checkpoints"), false, 1, 20_000)).affects).starts_with(&["reward"]));
}

#[test]
fn no_frames_are_advised_where_they_would_only_thin_the_data() {
    for (scene, past) in [("key-door", "the state r0c0 was visited"), ("checkpoints", "a reward of 1 was paid")] {
        for seed in 0..5 {
            let report = tested(record(&built_in(scene), false, seed, 20_000));
            assert_eq!(report.frames, Some(Frames::Never), "{scene}");
            assert!(report.past.unwrap().contains(past), "{scene}");
        }
    }
}

#[test]
fn two_frames_remove_the_evidence_in_pong() {
    let log = Arc::new(record(&built_in("pong"), false, 1, 200_000));
    assert_eq!(check_log(log.clone(), 1).finish().frames, Some(Frames::Enough(2)));
    assert_eq!(check_log(log, 2).finish().verdict, Verdict::NoEvidence);
}

#[test]
fn episodes_may_be_unmarked_or_interleaved() {
    let log = record(&built_in("checkpoints"), false, 1, 10_000);
    let expected = tested(log.clone());
    assert_eq!(tested(without_episodes(log.clone())).verdict, Verdict::NotMarkov);

    let episodes: Vec<_> = log.rows.chunk_by(|a, b| a.episode == b.episode).collect();
    let rows = (0..42).flat_map(|step| episodes.iter().filter_map(move |episode| episode.get(step).copied()));
    let found = tested(Log { rows: rows.collect(), ..log.clone() });
    assert_eq!((found.verdict, found.tested), (expected.verdict, expected.tested));
}

#[test]
fn rewards_that_never_repeat_hide_nothing_and_invent_nothing() {
    for (scene, verdict) in [("checkpoints", Verdict::NotMarkov), ("frozen-lake", Verdict::NoEvidence)] {
        let (mut log, mut stream) = (record(&built_in(scene), false, 1, 20_000), Streams::Display.of(1));
        log.rows.iter_mut().for_each(|row| row.reward += 0.1 * stream.draw().unit());
        assert_eq!(tested(log).verdict, verdict);
    }
}

#[test]
fn it_gives_its_reason_when_there_is_too_little_data() {
    let reason = |log: Log| {
        let report = tested(log);
        assert_eq!((report.verdict, report.p_value), (Verdict::TooLittleData, None));
        report.reason.unwrap()
    };
    let mut sorted = without_episodes(record(&built_in("pong"), false, 1, 20_000));
    sorted.rows.sort_by_key(|row| row.state);
    assert!(reason(sorted).contains("cannot be chained"));
    assert!(reason(record(&built_in("pong"), false, 1, 500)).contains("fewer than 5"));
    assert!(reason(Log::default()).contains("no rows"));
}

#[test]
fn a_log_with_its_newest_rows_first_gets_the_same_verdict() {
    for (scene, verdict) in [("robot", Verdict::NoEvidence), ("checkpoints", Verdict::NotMarkov)] {
        let mut log = record(&built_in(scene), false, 1, 10_000);
        let expected = tested(log.clone()).tested;
        log.rows.reverse();
        let found = tested(log);
        assert_eq!((found.verdict, found.tested), (verdict, expected));
    }
}

#[test]
fn a_few_rows_or_shuffled_ones_reassure_nobody() {
    assert_eq!(tested(record(&built_in("robot"), false, 1, 60)).verdict, Verdict::TooLittleData);
    let (mut log, mut stream) = (record(&built_in("robot"), false, 1, 10_000), Streams::Display.of(1));
    log.rows.sort_by_cached_key(|_| stream.draw().unit().to_bits());
    assert_eq!(tested(without_episodes(log)).verdict, Verdict::TooLittleData);
}

#[test]
fn evidence_stands_however_many_other_rows_are_too_rare_to_test() {
    let mut log = record(&built_in("checkpoints"), false, 1, 10_000);
    for rare in 0..20_000 {
        let state = log.states.number(&rare.to_string());
        log.rows.push(Row { state, next: state, ended: true, ..Row::default() });
    }
    assert_eq!(tested(log).verdict, Verdict::NotMarkov);
}

#[test]
fn a_log_of_named_features_can_be_narrowed() {
    let mut experiment = built_in("checkpoints");
    let narrow = tested(record(&experiment, false, 1, 10_000));
    experiment.agents.remove(0);
    let whole = record(&experiment, false, 1, 10_000);
    assert_eq!(tested(whole.clone()).verdict, Verdict::NoEvidence);
    let found = tested(observe_log(&whole, &["Position".to_owned()]).unwrap());
    assert_eq!((found.verdict, found.tested, found.affects), (Verdict::NotMarkov, narrow.tested, narrow.affects));
    assert!(observe_log(&whole, &["postion".to_owned()]).unwrap_err().cause.contains("did you mean `position`"));
}
