//! Running an agent, and playing.

use markov_lab::{
    files,
    sim::{Pace, Playback, Request, Rollout, Speed, Tally},
};

use super::{Bench, headless, scene};

fn tallies(bench: &Bench) -> Vec<Tally> {
    let world = bench.0.world();
    bench.stages().iter().map(|stages| world.get::<Rollout>(stages.rollout).unwrap().tally).collect()
}

#[test]
fn running_and_playing_in_mid_episode_change_no_table() {
    let scene = scene("frozen-lake", &[("episodes", "300")]);
    let mut bench = Bench::new(&scene);
    bench.finish(Request::Batch);
    bench.finish(Request::Step);
    let before = (bench.tables(), bench.lab().run(0).trainer.progress().clone());

    bench.send(Request::Pace(Pace::Fast));
    bench.send(Request::Run);
    bench.ticks(400);
    assert_ne!(tallies(&bench), [Tally::default()]);
    (0..40).for_each(|press| bench.finish(Request::Act(press % 4)));
    assert!(before == (bench.tables(), bench.lab().run(0).trainer.progress().clone()));

    bench.train(Speed::Full);
    assert!(bench.tables() == headless(&scene));
}

#[test]
fn the_agent_with_the_key_scores_goals_and_the_other_times_out() {
    let mut bench = Bench::new(&scene("key-door", &[]));
    bench.train(Speed::Full);
    bench.send(Request::Pace(Pace::Fast));
    bench.send(Request::Run);
    while tallies(&bench)[0].time_outs < 5 {
        bench.ticks(1);
    }
    assert_eq!(
        tallies(&bench),
        [Tally { time_outs: 5, ..Tally::default() }, Tally { successes: 5, ..Tally::default() }]
    );
}

#[test]
fn a_person_who_fetches_the_key_reaches_the_goal() {
    let mut bench = Bench::new(&scene("key-door", &[]));
    let (left, right) = (0, 1);
    // The first three moves run into the shut door.
    for action in [[right; 3], [left; 3], [left, right, right], [right; 3]].concat() {
        bench.finish(Request::Act(action));
    }
    assert_eq!(tallies(&bench)[0], Tally::default());
    bench.finish(Request::Act(right));
    assert_eq!(tallies(&bench)[0], Tally { successes: 1, ..Tally::default() });
}

#[test]
fn pong_and_the_car_go_on_without_the_player_but_a_table_waits_whatever_its_actions_are_called() {
    let table = r#"Table(states: {"here": {"left": [(next: "here")], "stay": [(next: "here")]}})"#;
    for (world, flows) in [("Pong()", true), ("MountainCar()", true), (table, false)] {
        let text = format!(r#"(version: 1, name: "mine", world: {world})"#);
        let mut bench = Bench::new(&files::scene::parse("mine.ron", &text).unwrap());
        bench.send(Request::Play);
        bench.send(Request::Act(0));
        bench.ticks(10);
        assert_eq!(bench.0.world().resource::<Playback>().running, flows, "{world}");
    }
}

#[test]
fn while_a_person_presses_nothing_the_cart_is_pushed_each_way_in_turn() {
    let mut bench = Bench::new(&scene("cart-pole", &[]));
    bench.send(Request::Act(1));
    let actions = |bench: &Bench| {
        let rollout = bench.0.world().get::<Rollout>(bench.stages()[0].rollout).unwrap();
        Vec::from_iter(rollout.trail.iter().map(|step| step.decision.choice.action))
    };
    bench.ticks((0.45 * markov_lab::sim::TICK_RATE) as usize);
    assert_eq!(actions(&bench)[..5], [1, 1, 0, 1, 0]);
}
