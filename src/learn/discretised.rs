//! A continuous world as an agent sees it: each feature rounded to a cell of a grid.

use std::{array, sync::Arc};

use super::{
    axis::Axis,
    sensor::{Sensed, Sensor},
};
use crate::{
    mdp::{
        ActionSet, Chance, Continuous, Description, Draw, Environment, Invalid, MAX_DIMENSIONS, MAX_STATES, Observer,
        Outcome, Point, Representation, Resolution, Situation, State,
    },
    words,
    worlds::ContinuousWorld,
};

/// A cell of a grid: its number along each feature.
pub type Cell = [u32; MAX_DIMENSIONS];

/// One agent's grid over a continuous world.
///
/// Cells are numbered in row-major order, and a frame is `cell × noise values + noise`. An observation is its frames
/// as the digits of one number: the newest is the lowest digit, and a blank frame has the largest value of a digit.
#[derive(Debug)]
pub struct Discretised {
    pub(super) world: ContinuousWorld,
    description: Arc<Description>,
    observer: Observer,
    resolution: Resolution,
    axes: [Axis; MAX_DIMENSIONS],
    /// How many values a frame can have.
    base: u32,
    /// The place value of the oldest frame.
    oldest: u32,
    /// Whether an observation is just a cell: one frame, and no noise.
    is_plain: bool,
}

impl Discretised {
    /// A grid over `world`, at this `resolution` or else the world's own.
    pub(super) fn new(
        world: ContinuousWorld,
        description: Arc<Description>,
        observer: Observer,
        resolution: Option<Resolution>,
    ) -> Result<Self, Invalid> {
        let (ranges, usual) = (world.ranges(), description.resolution);
        let is_whole = |cells: &Resolution| cells.len() == ranges.len() && !cells.contains(&0);
        let resolution = resolution.or(usual).filter(is_whole).ok_or_else(|| {
            let names = Vec::from_iter(description.features.iter().map(|feature| feature.name.as_str()));
            let names = names.join(", ");
            let cause = match usual {
                Some(usual) => {
                    format!("resolution must be at least 1 cell per unit of each of {names}, such as {usual}")
                }
                None => format!("resolution must be at least 1 cell per unit of each of {names}"),
            };
            Invalid::new(cause).within("resolution")
        })?;
        let axes: [Axis; MAX_DIMENSIONS] = array::from_fn(|feature| match ranges.get(feature) {
            Some(range) if observer.features.contains(&feature) => Axis::new(range, resolution[feature].into()),
            range => Axis::new(range.unwrap_or(&(0.0..=0.0)), 0.0),
        });
        let cells: f64 = axes.iter().map(|axis| f64::from(axis.cells)).product();
        let base = cells * f64::from(observer.noise_values()) + f64::from(observer.frames > 1);
        let fits = axes.iter().all(|axis| axis.scale < 1e9) && base.powi(observer.frames as i32) <= MAX_STATES as f64;
        Invalid::unless(fits, "resolution", || {
            format!(
                "this comes to more than {MAX_STATES} rows, which is the limit: use a lower resolution or fewer frames"
            )
        })?;
        let (base, is_plain) = (base as u32, observer.frames == 1 && !observer.noise);
        let oldest = base.pow(observer.frames as u32 - 1);
        Ok(Self { world, description, observer, resolution, axes, base, oldest, is_plain })
    }

    /// How many cells there are along `feature`: 1 if it is not observed.
    pub fn cells(&self, feature: usize) -> u32 {
        self.axes[feature].cells
    }

    /// Cells per unit of `feature`: 0 if it is not observed.
    pub fn scale(&self, feature: usize) -> f64 {
        self.axes[feature].scale
    }

    /// The cell that `point` lies in. A point beyond the grid counts as in the nearest cell.
    pub fn cell(&self, point: Point) -> Cell {
        let point = self.world.nearest(point);
        array::from_fn(|feature| self.axes[feature].cell(point[feature]))
    }

    /// The cell in the newest frame of `observation`, unless that frame is blank.
    pub fn newest(&self, observation: u32) -> Option<Cell> {
        self.frame(observation % self.base).map(|(cell, _)| cell)
    }

    #[inline(always)]
    fn cell_number(&self, rule: &impl Continuous, point: Point) -> u32 {
        // Spelled out, because the web export is compiled for size and would not unroll a loop.
        let ([a, b, c, d], features) = (&self.axes, rule.ranges().len());
        let mut number = a.cell(point[0]);
        if features > 1 {
            number = number * b.cells + b.cell(point[1]);
        }
        if features > 2 {
            number = (number * c.cells + c.cell(point[2])) * d.cells + d.cell(point[3]);
        }
        number
    }

    /// The cell and the noise of the frame `digit`, unless it is blank.
    fn frame(&self, digit: u32) -> Option<(Cell, u32)> {
        let values = self.observer.noise_values();
        let (mut cell, mut rest) = (Cell::default(), digit / values);
        for (along, axis) in cell.iter_mut().zip(&self.axes).rev() {
            (*along, rest) = (rest % axis.cells, rest / axis.cells);
        }
        (rest == 0).then_some((cell, digit % values))
    }

    /// `observation` as text, in which each feature's name is followed by the `value` of its cell.
    fn written(&self, observation: u32, value: impl Fn(Axis, u32) -> String) -> String {
        self.observer.label((0..self.observer.frames as u32).map(|age| {
            let (cell, noise) = self.frame(observation / self.base.pow(age) % self.base)?;
            let parts = Vec::from_iter(self.observer.features.iter().map(|&feature| {
                self.description.features[feature].name.clone() + &value(self.axes[feature], cell[feature])
            }));
            Some((if parts.is_empty() { "any".to_owned() } else { parts.join(" ") }, noise))
        }))
    }
}

impl Sensor for Discretised {
    #[inline(always)]
    fn observe(&self, rule: &impl Continuous, point: Point, before: Option<Situation>, random: u32) -> Situation {
        let mut observation = self.cell_number(rule, if rule.stays_in_range() { point } else { rule.nearest(point) });
        if !self.is_plain {
            std::hint::cold_path();
            // At the start of an episode, the earlier frames are all blank.
            let earlier = before.map_or(self.oldest - 1, |before| before.observation % self.oldest);
            let values = self.observer.noise_values();
            observation = earlier * self.base + observation * values + random % values;
        }
        Situation { observation, node: 0, point }
    }
}

impl Environment for Discretised {
    #[inline(always)]
    fn actions(&self) -> usize {
        self.world.actions()
    }

    #[inline]
    fn start(&self, draw: Draw) -> Situation {
        Sensed(self, &self.world).start(draw)
    }

    #[inline(always)]
    fn step(&self, from: Situation, action: usize, chance: Chance) -> Outcome<Situation> {
        Sensed(self, &self.world).step(from, action, chance)
    }
}

impl Representation for Discretised {
    fn description(&self) -> &Description {
        &self.description
    }

    fn observer(&self) -> &Observer {
        &self.observer
    }

    fn resolution(&self) -> Option<Resolution> {
        Some(self.resolution)
    }

    fn rows(&self) -> usize {
        (self.oldest * self.base) as usize
    }

    fn legal(&self, _: u32) -> ActionSet {
        ActionSet::all(self.actions())
    }

    /// By the numbers of its cells: `position=9 velocity=7`.
    fn label(&self, observation: u32) -> String {
        self.written(observation, |_, cell| format!("={cell}"))
    }

    /// By the middles of its cells: `position ≈ −0.3 velocity ≈ 0`.
    fn reading(&self, observation: u32) -> String {
        self.written(observation, |Axis { low, scale, .. }, cell| {
            let decimals = (scale.log10().ceil() as usize + 1).max(2);
            format!(" ≈ {}", words::decimal(low + f64::from(cell) / scale, decimals).replace('-', "−"))
        })
    }

    fn feature_sizes(&self) -> Vec<u32> {
        self.observer.features.iter().map(|&feature| self.cells(feature)).collect()
    }

    fn feature_values(&self, observation: u32) -> Vec<u32> {
        let cell = self.newest(observation).unwrap_or_default();
        self.observer.features.iter().map(|&feature| cell[feature]).collect()
    }

    fn state(&self, situation: Situation) -> State {
        State::Continuous(situation.point)
    }

    fn situation_in(&self, state: State) -> Option<Situation> {
        state.point().filter(|&point| self.world.holds(point)).map(|point| self.observe(&self.world, point, None, 0))
    }

    fn for_each_row_in(&self, state: State, visit: &mut dyn FnMut(u32)) {
        let (Some(point), values) = (state.point(), self.observer.noise_values()) else { return };
        let newest = self.cell_number(&self.world, self.world.nearest(point)) * values;
        for earlier in 0..self.oldest {
            (0..values).for_each(|noise| visit(earlier * self.base + newest + noise));
        }
    }

    fn holds(&self, situation: Situation) -> bool {
        (situation.observation as usize) < self.rows() && self.world.holds(situation.point)
    }
}
