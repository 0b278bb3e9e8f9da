//! The entities are the state.

use bevy::prelude::*;
use markov_lab::{
    mdp::State,
    sim::{Activity, Request, Speed},
    worlds::{
        WorldSpec,
        grid::{Checkpoint, Door, Key, Position},
        pong::{Ball, Paddle},
    },
};

use super::{Bench, headless, scene};

/// The parts of the last agent's stage for `activity` that have a `C`.
fn parts<C: Component + Copy>(bench: &Bench, activity: Activity) -> Vec<(Entity, C)> {
    let world = bench.0.world();
    let children = world.get::<Children>(bench.stages().last().unwrap().shown(activity)).unwrap();
    children.iter().filter_map(|part| Some((part, *world.get::<C>(part)?))).collect()
}

#[test]
fn moving_the_door_changes_what_is_learned() {
    let mut moved = scene("key-door", &[]);
    let mut bench = Bench::new(&moved);
    let (door, _) = parts::<Door>(&bench, Activity::Train)[0];
    bench.0.world_mut().get_mut::<Door>(door).unwrap().cell = Position { column: 1, row: 0 };
    bench.ticks(1);
    bench.train(Speed::Full);

    let WorldSpec::Grid(grid) = &mut moved.world else { unreachable!() };
    grid.map = vec!["KD.S..G".to_owned()];
    assert!(bench.tables() == headless(&moved));
    // The goal is now in the open, three steps away, and needs no memory.
    assert!(bench.lab().runs().all(|run| run.curve.last().unwrap().score.mean_steps == 3.0));
}

#[test]
fn a_step_starts_from_where_the_ball_entity_is() {
    let mut bench = Bench::new(&scene("pong", &[]));
    let (ball, _) = parts::<Ball>(&bench, Activity::Train)[0];
    *bench.0.world_mut().get_mut::<Ball>(ball).unwrap() = Ball { x: 10, y: 2, vx: 1, vy: 1 };
    bench.finish(Request::Step);

    assert_eq!(parts::<Ball>(&bench, Activity::Train)[0].1, Ball { x: 9, y: 3, vx: -1, vy: 1 });
    let step = *bench.lab().agent(1).history.trail.back().unwrap();
    assert_eq!(bench.lab().run(1).agent.process.label(step.from.observation), "x=10 y=2 vx=+1 vy=+1 paddle=5");
    assert_eq!(parts::<Paddle>(&bench, Activity::Train)[0].1, Paddle(4 + step.decision.choice.action as i32));
}

#[test]
fn fast_training_writes_its_state_back() {
    let mut bench = Bench::new(&scene("checkpoints", &[]));
    bench.train(Speed::Full);
    let (world, lab) = (bench.0.world(), bench.lab());
    let last = lab.agent(1).history.trail.back().unwrap().outcome;
    let shown: State = lab.experiment.world.read(world, bench.stages()[1].training, last.ended).unwrap();
    assert_eq!(shown, lab.run(1).agent.process.state(last.next));
    assert!(last.scored && parts::<Checkpoint>(&bench, Activity::Train).iter().all(|(_, checkpoint)| checkpoint.lit));
}

#[test]
fn a_rollout_picks_up_its_own_key() {
    let mut bench = Bench::new(&scene("key-door", &[]));
    (0..3).for_each(|_| bench.finish(Request::Act(0)));
    assert!(parts::<Key>(&bench, Activity::Play)[0].1.held && parts::<Door>(&bench, Activity::Play)[0].1.open);
    assert!(!parts::<Key>(&bench, Activity::Train)[0].1.held && !parts::<Door>(&bench, Activity::Train)[0].1.open);
}
