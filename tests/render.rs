//! The `sim` and `render` plugins with no panels: the views draw the entities.
#![allow(clippy::unwrap_used)]
#![cfg(feature = "gui")]

use std::time::Duration;

use bevy::{
    ecs::{
        component::Mutable,
        schedule::{LogLevel, ScheduleBuildSettings},
    },
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
};
use bevy_egui::egui::{self, Shape};
use markov_lab::{
    files::builtin,
    render::{self, Display, Overlay, Palette, Pane, Tween, ValueArrows, Views, text},
    sim::{Document, Lab, Playback, QTables, Request, Requests, SimPlugin, Stages, TICK_RATE},
    worlds::{
        AgentState,
        bandit::Arm,
        cart_pole::{Cart, Pole},
        grid::{Checkpoint, Door, Key, Position},
        mountain_car::Car,
        pomdp::{HiddenState, Observation},
        pong::{Ball, Paddle},
        stones::Pile,
        t_maze::{Sign, Walker},
        taxi::Cab,
        tic_tac_toe::{Cell, Mark},
    },
};

/// An app in which every frame is one tick, and of which only the last agent is looked at.
struct Canvas {
    app: App,
    context: egui::Context,
}

impl Canvas {
    fn new(scene: &str) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, SimPlugin(Document::builtin(builtin::find(scene).unwrap())), render::plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / TICK_RATE)))
            .edit_schedule(FixedUpdate, |schedule| {
                schedule
                    .set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });
            });
        app.update();
        let context = egui::Context::default();
        context.set_fonts(text::fonts());
        Self { app, context }
    }

    fn send(&mut self, request: Request) {
        self.app.world().resource::<Requests>().send(request);
        self.ticks(1);
    }

    fn ticks(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
    }

    fn agent(&self) -> Entity {
        Lab::current(self.app.world()).agents().last().unwrap().entity
    }

    fn stage(&self) -> Entity {
        let world = self.app.world();
        world.get::<Stages>(self.agent()).unwrap().shown(world.resource::<Playback>().activity)
    }

    fn part<C: Component>(&self) -> Entity {
        let world = self.app.world();
        world.get::<Children>(self.stage()).unwrap().iter().find(|&part| world.get::<C>(part).is_some()).unwrap()
    }

    fn change<C: Component<Mutability = Mutable>>(&mut self, change: impl FnOnce(&mut C)) {
        let part = self.part::<C>();
        change(&mut self.app.world_mut().get_mut(part).unwrap());
        self.ticks(1);
    }

    fn pane(&self) -> Pane<'_> {
        Pane::live(self.app.world(), Lab::current(self.app.world()).agents().len() - 1, &Palette::LIGHT).unwrap()
    }

    fn draw(&self, pane: &Pane) -> Vec<Shape> {
        self.draw_at(egui::vec2(700.0, 500.0), pane)
    }

    fn draw_at(&self, size: egui::Vec2, pane: &Pane) -> Vec<Shape> {
        let room = egui::Rect::from_min_size(egui::Pos2::ZERO, size);
        let input = egui::RawInput { screen_rect: Some(room), ..default() };
        let mut output = self.context.run_ui(input, |ui| self.app.world().resource::<Views>().draw(ui, room, pane));
        output.textures_delta.clear();
        output.shapes.into_iter().map(|clipped| clipped.shape).collect()
    }

    fn picture(&self) -> Vec<Shape> {
        self.draw(&self.pane())
    }
}

/// Asserts that `change` changes the picture of `scene`, and that undoing it brings the picture back.
fn assert_drawn<C: Component<Mutability = Mutable> + Copy>(scene: &str, change: impl FnOnce(&mut C)) {
    let (mut canvas, name) = (Canvas::new(scene), std::any::type_name::<C>());
    canvas.app.world_mut().resource_mut::<Display>().overlay = Overlay::Nothing;
    let (before, original) = (canvas.picture(), *canvas.app.world().get::<C>(canvas.part::<C>()).unwrap());
    canvas.change(change);
    assert!(canvas.picture() != before, "{name} changes nothing");
    canvas.change(|component| *component = original);
    assert!(canvas.picture() == before, "{name} is not all that changed");
}

#[test]
fn changing_a_component_changes_what_is_drawn() {
    assert_drawn("key-door", |door: &mut Door| door.open = true);
    assert_drawn("key-door", |key: &mut Key| key.held = true);
    assert_drawn("key-door", |key: &mut Key| key.cell.column += 1);
    assert_drawn("key-door", |agent: &mut Position| agent.column -= 1);
    assert_drawn("checkpoints", |checkpoint: &mut Checkpoint| checkpoint.lit = true);
    assert_drawn("pong", |ball: &mut Ball| ball.y += 1);
    assert_drawn("pong", |paddle: &mut Paddle| paddle.0 = 0);
    assert_drawn("tiger", |tiger: &mut HiddenState| tiger.0 = 1 - tiger.0);
    assert_drawn("tiger", |heard: &mut Observation| heard.0 = Some(0));
    assert_drawn("t-maze", |walker: &mut Walker| walker.column = 4);
    assert_drawn("t-maze", |sign: &mut Sign| sign.up = !sign.up);
    assert_drawn("taxi", |cab: &mut Cab| cab.row = (cab.row + 1) % 5);
    assert_drawn("mountain-car", |car: &mut Car| car.position = 0.3);
    assert_drawn("cart-pole", |cart: &mut Cart| cart.position = 1.0);
    assert_drawn("cart-pole", |pole: &mut Pole| pole.angle = 0.1);
    assert_drawn("bandit", |arm: &mut Arm| arm.mean += 1.0);
    assert_drawn("stones", |pile: &mut AgentState<Pile>| pile.0 = Pile(5));
}

#[test]
fn marks_put_in_the_cells_are_drawn() {
    let mut canvas = Canvas::new("tic-tac-toe");
    let (before, cells) = (canvas.picture(), canvas.app.world().get::<Children>(canvas.stage()).unwrap().to_vec());
    for (cell, mark) in cells.into_iter().zip([Mark::X, Mark::B]) {
        canvas.app.world_mut().get_mut::<Cell>(cell).unwrap().mark = Some(mark);
    }
    canvas.ticks(1);
    assert!(canvas.picture() != before);
}

#[test]
fn a_part_is_drawn_even_where_no_episode_leads() {
    assert_drawn("key-door", |agent: &mut Position| agent.column = 5);
    assert_drawn("key-door", |agent: &mut Position| agent.row = 40);
    assert_drawn("pong", |ball: &mut Ball| ball.x = -3);
}

#[test]
fn a_graph_is_drawn_in_a_room_smaller_than_one_node() {
    let canvas = Canvas::new("robot");
    for size in [egui::vec2(700.0, 25.0), egui::vec2(25.0, 300.0)] {
        assert!(!canvas.draw_at(size, &canvas.pane()).is_empty());
    }
}

#[test]
fn a_step_is_tweened_and_then_rests() {
    let mut canvas = Canvas::new("key-door");
    for _ in 0..3 {
        canvas.ticks(30);
        canvas.send(Request::Act(0));
    }
    canvas.ticks(5);
    let world = canvas.app.world();
    let agent = world.get::<Tween<Position>>(canvas.part::<Position>()).unwrap();
    let door = world.get::<Tween<Door>>(canvas.part::<Door>()).unwrap();
    assert_eq!((agent.from.column, agent.to.column, door.from.open, door.to.open), (1, 0, false, true));
    // A person's move takes a sixth of a second, of which 4 ticks have passed.
    assert!((agent.blend - 0.4).abs() < 0.01 && door.blend == agent.blend, "{agent:?}");

    let moving = canvas.picture();
    canvas.ticks(10);
    let arrived = canvas.picture();
    canvas.ticks(10);
    assert!(moving != arrived && arrived == canvas.picture());
}

#[test]
fn the_arrows_follow_the_table_and_the_paddle() {
    let mut canvas = Canvas::new("pong");
    let (agent, pane) = (canvas.agent(), canvas.pane());
    let (row, ball) = (pane.current_values().unwrap().observation, pane.part::<Ball>().unwrap().to);
    drop(pane);
    let mut tables = canvas.app.world_mut().resource_mut::<QTables>();
    let table = tables.get_mut(&agent).unwrap();
    table.set(row.unwrap(), 2, 0.75);
    table.set(row.unwrap(), 0, 0.25);
    table.visit(row.unwrap(), 2, 1);
    canvas.ticks(1);

    let under_ball = |canvas: &Canvas| {
        let arrows = canvas.app.world().get::<ValueArrows>(canvas.stage()).unwrap();
        arrows.at(0, (ball.y * 11 + ball.x) as usize).copied().filter(|arrow| arrow.is_visited)
    };
    let arrow = under_ball(&canvas).unwrap();
    assert_eq!((Vec::from_iter(arrow.best.iter()), arrow.value, arrow.lead), (vec![2], 0.75, 0.5));
    canvas.change(|paddle: &mut Paddle| paddle.0 += 1);
    assert_eq!(under_ball(&canvas), None);
}

#[test]
fn a_still_of_any_scene_looks_like_its_live_stage() {
    for builtin in builtin::ALL {
        let mut canvas = Canvas::new(builtin.name);
        for request in [Request::Episode, Request::Run] {
            canvas.send(request);
            canvas.ticks(27);
        }
        let live = canvas.pane();
        let mut still = Pane::still(canvas.app.world(), live.agent, live.state, live.palette);
        (still.trail, still.blend, still.since) = (live.trail.clone(), live.blend, live.since);
        (still.overlay, still.scale, still.activity) = (live.overlay, live.scale, live.activity);
        still.memory = live.memory;
        assert!(canvas.draw(&still) == canvas.draw(&live), "{}", builtin.name);
    }
}
