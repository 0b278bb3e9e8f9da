//! Times the real window: its training rate and frames at full speed, a study's redraw, and a frame on a large grid.
//!
//! It prints one JSON object, which `benches/run.py` reads. It needs a display.

use std::time::{Duration, Instant};

use bevy::{prelude::*, winit::WinitSettings};
use markov_lab::{
    experiment::Scene,
    files::builtin,
    sim::{Document, Lab, Playback, Request, Requests, Speed},
    ui::{self, Interface},
    worlds::WorldSpec,
};
use serde_json::{Map, Value, json};

const SIDE: usize = 128;

/// One thing to time: it begins, and is over once `is_over` says so.
struct Trial {
    name: &'static str,
    begin: fn(&mut World),
    is_over: fn(&World, usize) -> bool,
}

const TRIALS: &[Trial] = &[
    Trial { name: "start", begin: |_| {}, is_over: |_, frames| frames > 30 },
    Trial { name: "full_speed", begin: |world| train(world, one_on_the_cliff()), is_over: is_trained },
    Trial { name: "pong", begin: |world| train(world, built_in("pong")), is_over: is_trained },
    Trial {
        name: "first_study",
        begin: |world| world.resource_mut::<Interface>().tab = Some(markov_lab::experiment::TabId::Study),
        is_over: is_idle,
    },
    Trial { name: "study", begin: move_a_slider, is_over: is_idle },
    // Opening a scene starts its Markov check, which a person's first press does not have to race.
    Trial { name: "opening", begin: |world| open(world, built_in("mountain-car")), is_over: is_idle },
    Trial { name: "mountain_car", begin: start, is_over: is_trained },
    Trial { name: "large_training", begin: |world| train(world, large_grid()), is_over: is_trained },
    Trial { name: "large_settling", begin: |_| {}, is_over: is_idle },
    Trial { name: "large_grid", begin: |_| {}, is_over: |_, frames| frames >= 100 },
];

#[derive(Resource)]
struct Clock {
    trial: usize,
    began: Instant,
    frame_began: Instant,
    /// The time from each frame's start to the next one's.
    gaps: Vec<Duration>,
    /// The time of each frame's own schedule, without the renderer.
    work: Vec<Duration>,
    results: Map<String, Value>,
}

fn main() -> AppExit {
    let (now, window) = (Instant::now(), Window { resolution: (1280, 720).into(), ..default() });
    ui::app(window, Document::builtin(&builtin::ALL[0]), None)
        .add_systems(Startup, |mut commands: Commands| commands.trigger(ui::Prefer(ui::Switch::FullLab, true)))
        .insert_resource(WinitSettings::continuous())
        .insert_resource(Clock {
            trial: 0,
            began: now,
            frame_began: now,
            gaps: Vec::new(),
            work: Vec::new(),
            results: Map::new(),
        })
        .add_systems(First, |mut clock: ResMut<Clock>| {
            let gap = std::mem::replace(&mut clock.frame_began, Instant::now()).elapsed();
            clock.gaps.push(gap);
        })
        .add_systems(Last, follow)
        .run()
}

fn follow(world: &mut World) {
    world.resource_scope(|world, mut clock: Mut<Clock>| {
        let work = clock.frame_began.elapsed();
        clock.work.push(work);
        let Some(trial) = TRIALS.get(clock.trial).filter(|trial| (trial.is_over)(world, clock.work.len())) else {
            return;
        };
        clock.work.sort();
        let result = json!({
            "seconds": clock.began.elapsed().as_secs_f64(),
            "steps": Lab::current(world).runs().map(|run| run.trainer.progress().steps).sum::<u64>(),
            "longest_frame": clock.gaps.iter().max().map(Duration::as_secs_f64),
            "median_work": clock.work[clock.work.len() / 2].as_secs_f64(),
        });
        clock.results.insert(trial.name.to_owned(), result);
        (clock.trial, clock.began, clock.gaps, clock.work) = (clock.trial + 1, Instant::now(), Vec::new(), Vec::new());
        match TRIALS.get(clock.trial) {
            Some(next) => (next.begin)(world),
            None => {
                println!("{}", Value::Object(clock.results.clone()));
                world.write_message(AppExit::Success);
            }
        }
    });
}

fn is_trained(world: &World, frames: usize) -> bool {
    frames > 1 && !world.resource::<Playback>().is_busy()
}

fn is_idle(world: &World, frames: usize) -> bool {
    frames > 2 && !world.resource::<Interface>().context.has_requested_repaint()
}

fn built_in(name: &str) -> Scene {
    builtin::find(name).expect("a built-in name").scene()
}

fn with(mut scene: Scene, settings: &[(&str, &str)]) -> Scene {
    for (key, value) in settings {
        scene.set(None, key, value).expect("a valid setting");
    }
    scene
}

fn one_on_the_cliff() -> Scene {
    let mut scene = with(built_in("cliff"), &[("alpha", "0.1"), ("episodes", "10000000")]);
    scene.agents.truncate(1);
    scene
}

/// Starts are scattered over it, so that nearly every cell is visited and has its arrow.
fn large_grid() -> Scene {
    let mut scene = with(built_in("gridworld"), &[("episodes", "1000000"), ("gamma", "0.99")]);
    let tile = |row: usize, column: usize| match (row * 31 + column * 17) % 101 {
        _ if (row, column) == (SIDE / 2, SIDE / 2) => 'G',
        0..6 => '#',
        50 => 'S',
        _ => '.',
    };
    if let WorldSpec::Grid(grid) = &mut scene.world {
        grid.map = (0..SIDE).map(|row| (0..SIDE).map(|column| tile(row, column)).collect()).collect();
    }
    scene
}

fn open(world: &mut World, scene: Scene) {
    world.resource_mut::<Interface>().tab = None;
    world.resource::<Requests>().send(Request::Reset);
    world.resource::<Requests>().send(Request::Edit(Box::new(scene)));
}

fn start(world: &mut World) {
    world.resource::<Requests>().send(Request::Speed(Speed::Full));
    world.resource::<Requests>().send(Request::Train);
}

fn train(world: &mut World, scene: Scene) {
    open(world, scene);
    start(world);
}

fn move_a_slider(world: &mut World) {
    world.resource::<Requests>().send(Request::Edit(Box::new(with(built_in("pong"), &[("gamma", "0.97")]))));
}
