//! Times the real window: its training rate and frames at full speed, a study's redraw, and a frame on a large grid.
//! With `FILE [Train|TAB]...` it times opening that file, and then each of those steps.
//!
//! It prints one JSON object, which `benches/run.py` reads. It needs a display.

use std::time::{Duration, Instant};

use bevy::{prelude::*, window::FileDragAndDrop, winit::WinitSettings};
use markov_lab::{
    experiment::{Scene, TabId},
    files::builtin,
    sim::{Document, Lab, Notices, Playback, Request, Requests, Speed},
    ui::{self, Interface},
    worlds::WorldSpec,
};
use serde_json::{Map, Value, json};

const SIDE: usize = 128;

/// One thing to time: it begins, and is over once `is_over` says so.
struct Trial {
    name: String,
    begin: Box<dyn Fn(&mut World) + Send + Sync>,
    is_over: IsOver,
}

/// Is also told how many frames the trial has taken.
type IsOver = fn(&World, usize) -> bool;

fn trial(name: &str, begin: impl Fn(&mut World) + Send + Sync + 'static, is_over: IsOver) -> Trial {
    Trial { name: name.to_owned(), begin: Box::new(begin), is_over }
}

fn usual_trials() -> Vec<Trial> {
    vec![
        trial("full_speed", |world| train(world, one_on_the_cliff()), is_trained),
        trial("pong", |world| train(world, built_in("pong")), is_trained),
        trial("first_study", |world| show(world, TabId::Study), is_idle),
        trial("study", move_a_slider, is_idle),
        // Opening a scene starts its Markov check, which a person's first press does not have to race.
        trial("opening", |world| open(world, built_in("mountain-car")), is_idle),
        trial("mountain_car", start, is_trained),
        trial("large_training", |world| train(world, large_grid()), is_trained),
        trial("large_settling", |_| {}, is_idle),
        trial("large_grid", |_| {}, |_, frames| frames >= 100),
    ]
}

fn trials_on(file: &str, steps: &[String]) -> Vec<Trial> {
    let dropped = FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: file.into() };
    let steps = steps.iter().map(|step| match ron::from_str(step) {
        Ok(tab) => trial(step, move |world| show(world, tab), is_idle),
        Err(_) => trial("Train", start, |world, frames| is_trained(world, frames) && is_idle(world, frames)),
    });
    let open = move |world: &mut World| {
        // An animation would count as work.
        world.trigger(ui::Prefer(ui::Switch::ReducedMotion, true));
        world.write_message(dropped.clone());
    };
    [trial("Open", open, is_idle)].into_iter().chain(steps).collect()
}

#[derive(Resource)]
struct Clock {
    /// The first is under way.
    trials: Vec<Trial>,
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
    let mut trials = match &Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"))[..] {
        [] => usual_trials(),
        [file, steps @ ..] => trials_on(file, steps),
    };
    trials.insert(0, trial("start", |_| {}, |_, frames| frames > 30));
    ui::app(window, Document::builtin(&builtin::ALL[0]), None)
        .add_systems(Startup, |mut commands: Commands| commands.trigger(ui::Prefer(ui::Switch::FullLab, true)))
        .insert_resource(WinitSettings::continuous())
        .insert_resource(Clock {
            trials,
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
    // A notice asks for frames for as long as it is on show.
    if let Some(notice) = world.resource_mut::<Notices>().take() {
        assert!(!notice.is_error, "{}", notice.text);
    }
    world.resource_scope(|world, mut clock: Mut<Clock>| {
        let work = clock.frame_began.elapsed();
        clock.work.push(work);
        if !clock.trials.first().is_some_and(|trial| (trial.is_over)(world, clock.work.len())) {
            return;
        }
        clock.work.sort();
        let result = json!({
            "seconds": clock.began.elapsed().as_secs_f64(),
            "steps": Lab::current(world).runs().map(|run| run.trainer.progress().steps).sum::<u64>(),
            "longest_frame": clock.gaps.iter().max().map(Duration::as_secs_f64),
            "median_work": clock.work[clock.work.len() / 2].as_secs_f64(),
        });
        let name = clock.trials.remove(0).name;
        clock.results.insert(name, result);
        (clock.began, clock.gaps, clock.work) = (Instant::now(), Vec::new(), Vec::new());
        match clock.trials.first() {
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

fn show(world: &mut World, tab: TabId) {
    world.resource_mut::<Interface>().tab = Some(tab);
}

fn start(world: &mut World) {
    world.resource_mut::<Interface>().tab = None;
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
