//! Two features of a continuous world as a picture, and where an agent's cells or tiles begin and end in it.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Pos2, Rect, pos2, remap};

use crate::{
    learn::Process,
    mdp::{Continuous, Point, State},
    render::Pane,
    worlds::{ContinuousWorld, Dynamics},
};

/// The search for edges begins with so many pieces, and halves them so many times.
const PIECES: u32 = 16;
const HALVINGS: u32 = 7;

/// The states that differ from one point only in two features.
#[derive(Clone)]
pub struct Plane<'a> {
    process: &'a Process,
    world: &'a ContinuousWorld,
    features: [usize; 2],
    /// The point.
    pub point: Point,
    /// How much of each of the two features is in the picture.
    pub ranges: [RangeInclusive<f64>; 2],
}

impl<'a> Plane<'a> {
    pub fn new(pane: &Pane<'a>, features: [usize; 2], point: Point) -> Option<Self> {
        let Dynamics::Continuous(world) = &pane.experiment.world.dynamics else { return None };
        let ranges = features.map(|feature| world.ranges()[feature].clone());
        Some(Self { process: pane.process, world, features, point: world.nearest(point), ranges })
    }

    /// The part around `point` that is this `share` of the whole along each axis.
    pub fn around(&self, point: Point, share: [f64; 2]) -> Self {
        let point = self.world.nearest(point);
        let ranges = [0, 1].map(|axis| {
            let (low, high) = self.ranges[axis].clone().into_inner();
            let half = (high - low) * share[axis].min(1.0) / 2.0;
            let middle = point[self.features[axis]].max(low + half).min(high - half);
            middle - half..=middle + half
        });
        Self { point, ranges, ..self.clone() }
    }

    /// How far across and up the picture `point` is, from 0 to 1.
    pub fn shares(&self, point: Point) -> [f64; 2] {
        [0, 1].map(|axis| remap(point[self.features[axis]], self.ranges[axis].clone(), 0.0..=1.0).clamp(0.0, 1.0))
    }

    /// The state that is so far across and up the picture.
    pub fn state(&self, shares: [f64; 2]) -> State {
        State::Continuous(self.at(shares))
    }

    /// The same, as a point.
    pub fn at(&self, shares: [f64; 2]) -> Point {
        let mut point = self.point;
        for axis in 0..2 {
            point[self.features[axis]] = remap(shares[axis], 0.0..=1.0, self.ranges[axis].clone());
        }
        self.world.nearest(point)
    }

    /// The rows that the agent reads there: one for each tiling, or the one cell of a grid.
    pub fn rows(&self, shares: [f64; 2]) -> Vec<u32> {
        let (mut rows, state) = (Vec::new(), self.state(shares));
        match self.process.tiled() {
            Some(_) => self.process.for_each_row_in(state, &mut |row| rows.push(row)),
            None => rows.extend(self.process.situation_in(state).map(|situation| situation.observation)),
        }
        rows
    }

    /// Each place along `axis` where a row changes, in order, with the tiling whose row it is. Asking the agent, not
    /// computing them, serves grids and tilings alike, whatever features and frames they have.
    pub fn edges(&self, axis: usize) -> Vec<(f64, usize)> {
        let through = self.shares(self.point);
        let probe = |share: f64| (share, self.rows([0, 1].map(|it| if it == axis { share } else { through[it] })));
        let ends = Vec::from_iter((0..=PIECES).map(|piece| probe(f64::from(piece) / f64::from(PIECES))));
        let mut edges = Vec::new();
        ends.windows(2).for_each(|ends| bisect(&probe, &ends[0], &ends[1], HALVINGS, &mut edges));
        edges
    }
}

/// A place along an axis, and the rows there.
type Probe = (f64, Vec<u32>);

fn bisect(probe: &impl Fn(f64) -> Probe, low: &Probe, high: &Probe, halvings: u32, edges: &mut Vec<(f64, usize)>) {
    let middle = (low.0 + high.0) / 2.0;
    if halvings == 0 {
        let changed = low.1.iter().zip(&high.1).enumerate().filter(|(_, (low, high))| low != high);
        edges.extend(changed.map(|(tiling, _)| (middle, tiling)));
    } else if low.1 != high.1 {
        let middle = probe(middle);
        bisect(probe, low, &middle, halvings - 1, edges);
        bisect(probe, &middle, high, halvings - 1, edges);
    }
}

/// The place in `plot` that is so far across and up.
pub fn place(plot: Rect, [across, up]: [f64; 2]) -> Pos2 {
    pos2(plot.left() + plot.width() * across as f32, plot.bottom() - plot.height() * up as f32)
}

/// How far across and up `plot` a `place` is.
pub fn shares_at(plot: Rect, place: Pos2) -> [f64; 2] {
    [(place.x - plot.left()) / plot.width(), (plot.bottom() - place.y) / plot.height()].map(f64::from)
}
