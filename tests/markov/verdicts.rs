//! The exact check on worlds whose answers are known.

use markov_lab::{
    files::builtin,
    markov::{Frames, Verdict},
};

use crate::{enumeration::assert_replays, *};

/// Checks that the observation is not Markov, and gives what history predicts and the repairs.
fn fault(experiment: &Experiment, features: &str, frames: usize) -> (Vec<&'static str>, Vec<String>, Frames) {
    let process = seeing(experiment, features, frames);
    let report = checked(&process);
    assert_eq!((report.verdict, report.complete), (Verdict::NotMarkov, true));
    assert_replays(process.finite().unwrap(), &report);
    let repairs = report.repairs.unwrap();
    let name = |&feature: &usize| experiment.world.description.features[feature].name.as_str();
    let sets = repairs.features.iter().map(|set| set.iter().map(name).collect::<Vec<_>>().join(","));
    (keys(report.affects), sets.collect(), repairs.frames)
}

#[test]
fn pong_needs_the_velocity_or_two_frames() {
    let pong = built_in("pong");
    assert_eq!(
        fault(&pong, "x,y,paddle", 1),
        (vec!["observation", "reward", "end"], vec!["vx,vy".into()], Frames::Enough(2))
    );
    assert_eq!(checked(&seeing(&pong, "x,y,paddle", 2)).verdict, Verdict::Markov);
}

#[test]
fn pong_without_the_paddle_hides_only_reward_and_end() {
    assert_eq!(fault(&built_in("pong"), "x,y,vx,vy", 1), (vec!["reward", "end"], vec!["paddle".into()], Frames::Never));
}

#[test]
fn no_stack_of_frames_replaces_the_key_or_the_progress() {
    for frames in [1, 2, 3, 6] {
        let found = fault(&built_in("key-door"), "position", frames);
        assert_eq!(found, (vec!["observation"], vec!["key".into()], Frames::Never));
        let found = fault(&built_in("checkpoints"), "position", frames);
        assert_eq!(found, (vec!["reward", "end"], vec!["progress".into()], Frames::Never));
    }
}

#[test]
fn the_key_matters_only_before_the_door() {
    let report = checked(&seeing(&built_in("key-door"), "position", 1));
    assert_eq!(report.offenders.iter().map(|it| it.observation.as_str()).collect::<Vec<_>>(), ["r0c4"]);
    assert_eq!(report.witnesses[0].histories.each_ref().map(|history| history.steps.len()), [1, 7]);
}

#[test]
fn the_whole_state_is_markov_in_every_finite_scene() {
    for experiment in builtin::ALL.iter().map(|it| it.experiment()).filter(|it| it.world.model().is_some()) {
        let observer = Observer::whole(&experiment.world.description);
        let report = checked(&Process::new(&experiment.world, observer, None).unwrap());
        assert_eq!((report.verdict, report.witnesses.len()), (Verdict::Markov, 0), "{}", experiment.scene.name);
    }
}

#[test]
fn chance_and_noise_are_not_history() {
    assert_eq!(checked(&seeing(&built_in("frozen-lake"), "position", 1)).verdict, Verdict::Markov);
    assert_eq!(checked(&seeing(&built_in("frozen-lake"), "position,noise", 2)).verdict, Verdict::Markov);
    assert_eq!(checked(&seeing(&built_in("key-door"), "position,noise", 1)).verdict, Verdict::NotMarkov);
}

#[test]
fn the_actions_on_offer_count_as_observed() {
    let [blind, seeing] =
        [seeing(&built_in("robot"), "", 1), built_in("robot").agents[0].process.clone()].map(|it| checked(&it));
    assert_eq!((blind.verdict, blind.actions_tell, seeing.actions_tell), (Verdict::Markov, true, false));
}

/// A hidden coin that sets the reward, and keeps its face with probability `keeps`.
fn coin(keeps: f64) -> Experiment {
    let flips = 1.0 - keeps;
    world(&format!(
        r#"Table(
            start: ["heads", "tails"],
            states: {{
                "heads": {{"bet": [(p: {keeps:?}, next: "heads", reward: 1), (p: {flips:?}, next: "tails", reward: 1)]}},
                "tails": {{"bet": [(p: {flips:?}, next: "heads"), (p: {keeps:?}, next: "tails")]}},
            }},
            features: {{"heads": {{"room": "hall", "coin": "H"}}, "tails": {{"room": "hall", "coin": "T"}}}},
        )"#
    ))
}

#[test]
fn a_hidden_coin_tossed_afresh_is_markov() {
    assert_eq!(checked(&seeing(&coin(0.5), "room", 1)).verdict, Verdict::Markov);
}

#[test]
fn a_coin_that_sticks_is_given_away_by_past_rewards() {
    for keeps in [0.9, 0.500001] {
        assert_eq!(fault(&coin(keeps), "room", 1), (vec!["reward"], vec!["coin".into()], Frames::Never));
    }
}

fn open_room(side: usize, slip: f64) -> Experiment {
    let mut rows = vec![".".repeat(side); side];
    rows[0].replace_range(..1, "S");
    rows[side - 1].replace_range(side - 1.., "G");
    world(&format!("Grid(map: {rows:?}, slip: {slip:?})"))
}

#[test]
fn a_search_too_large_to_finish_claims_nothing() {
    // Blind on ice, beliefs spread over the whole room long before any reaches the goal.
    let report = checked(&seeing(&open_room(60, 0.5), "", 1));
    assert_eq!((report.verdict, report.complete, report.repairs), (Verdict::TooLarge, false, None));
}

#[test]
fn slices_do_not_change_the_answer() {
    let process = seeing(&built_in("pong"), "x,y,paddle", 1);
    let mut task = check(process.finite().unwrap());
    let mut slices = std::iter::repeat_with(|| task.advance(1000)).enumerate();
    let (slices, report) = slices.find_map(|(count, report)| Some((count, report?))).unwrap();
    assert!(slices > 100);
    assert_eq!(report, checked(&process));
}
