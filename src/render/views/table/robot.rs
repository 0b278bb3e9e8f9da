//! The robot at work. What it does is read from the step's reward, so it follows the scene's own numbers.

use std::f32::consts::PI;

use bevy_egui::egui::{Color32, Painter, Rect, Stroke, pos2, vec2};

use crate::{
    render::{
        Pane,
        art::{Art, Pose, art},
        board, shapes, text,
    },
    worlds::{CompiledRule, table::Table},
};

static RECYCLER: Art = art!("recycler");
static CAN: Art = art!("can");
static CHARGER: Art = art!("charger");

const FULL: Color32 = Color32::from_rgb(74, 214, 148);
const EMPTY: Color32 = Color32::from_rgb(255, 104, 96);
const MOVE_SECONDS: f32 = 0.55;

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Collecting,
    RunningFlat,
    Charging,
    Waiting,
}

impl Doing {
    /// How far along the floor it takes the robot.
    fn spot(self) -> Option<f32> {
        match self {
            Self::Collecting => Some(0.57),
            Self::RunningFlat | Self::Charging => Some(0.34),
            Self::Waiting => None,
        }
    }
}

pub(super) fn draw(compiled: &CompiledRule<Table>, painter: &Painter, room: Rect, pane: &Pane) {
    let (palette, names) = (pane.palette, &pane.experiment.world.description.actions);
    let scene = shapes::fit(room.shrink(4.0), vec2(1.45, 1.0));
    let (size, floor) = (scene.height() * 0.6, scene.top() + scene.height() * 0.82);
    let along = |share: f32, height: f32| pos2(scene.left() + scene.width() * share, floor - height * 0.46);
    let doings: Vec<Doing> = Vec::from_iter(pane.trail.iter().map(|step| match names[step.action].as_str() {
        "search" if step.outcome.reward < 0.0 => Doing::RunningFlat,
        "search" => Doing::Collecting,
        "recharge" => Doing::Charging,
        _ => Doing::Waiting,
    }));
    let spot = |doings: &[Doing]| doings.iter().rev().find_map(|doing| doing.spot()).unwrap_or(0.45);
    let (doing, share) = (doings.last().copied(), shapes::ease((pane.since / MOVE_SECONDS).min(1.0)));
    let (from, to) = (spot(&doings[..doings.len().saturating_sub(1)]), spot(&doings));
    let swing = (share * PI).sin();

    painter.line_segment([along(0.0, 0.0), along(1.0, 0.0)], Stroke::new(2.0, palette.line));
    let is_plugged = matches!(doing, Some(Doing::Charging | Doing::RunningFlat));
    let bolt = if is_plugged { Color32::from_rgb(255, 200, 61) } else { Color32::from_gray(150) };
    CHARGER.draw(painter, Pose::new(along(0.1, size * 0.72), size * 0.72, bolt));
    if is_plugged && share >= 1.0 {
        painter.line_segment([along(0.15, size * 0.6), along(0.3, size * 0.6)], Stroke::new(size * 0.035, bolt));
    }
    for (index, (at, colour)) in
        [(0.83, palette.values[0]), (0.9, palette.values[2]), (0.97, palette.accent)].into_iter().enumerate()
    {
        let mut pose = Pose::new(along(at, size * 0.22), size * 0.22, colour);
        if index == 0 && doing == Some(Doing::Collecting) {
            (pose.at, pose.angle) = (pose.at.lerp(along(to + 0.2, size * 0.9), share), -0.3 * share);
        }
        CAN.draw(painter, pose);
    }

    let mut at = along(from + (to - from) * share, size);
    match doing {
        Some(Doing::Collecting) => at.x += swing * size * 0.16,
        Some(Doing::RunningFlat) => at.y -= swing * size * 0.22,
        _ => {}
    }
    RECYCLER.draw(painter, Pose::new(at, size, pane.colour));

    let last = compiled.rule.places().len().max(2) - 1;
    let charge = |state| compiled.typed(state).map_or(1.0, |place| 1.0 - 0.72 * place.0 as f32 / last as f32);
    let before = if doing == Some(Doing::RunningFlat) {
        0.0
    } else {
        charge(pane.trail.last().map_or(pane.state, |last| last.from))
    };
    let charge = before + (charge(pane.state) - before) * share;
    let cell = Rect::from_min_size(at + vec2(-0.16, 0.035) * size, vec2(0.29 * charge, 0.15) * size);
    painter.rect_filled(cell, size * 0.02, if charge > 0.5 { FULL } else { EMPTY });

    let words = match doing {
        Some(Doing::Collecting) => "found a can",
        Some(Doing::RunningFlat) => "ran flat, carried home",
        Some(Doing::Charging) => "recharged",
        Some(Doing::Waiting) => "waited",
        None => "ready",
    };
    let state = compiled.typed(pane.state).map_or("", |place| compiled.rule.name(place));
    let caption = format!("{words} · battery {state}");
    text::centred(painter, pos2(scene.center().x, floor + 14.0), caption, text::regular(12.5), palette.faint);
    board::reward_pop(painter, at + vec2(size * 0.4, size * 0.1), size * 0.7, pane, 0.0);
}
