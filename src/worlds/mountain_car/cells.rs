//! The car as an agent sees it: position and velocity, rounded to a grid.

use super::{Car, MAX_SPEED, TRACK};
use crate::{
    mdp::{Chance, Draw, Environment, Invalid, MAX_STATES, Observer, Outcome, Situation},
    words,
};

/// Cells per unit of position and of velocity that give the classic 19 × 15 grid.
pub const DEFAULT_RESOLUTION: (u32, u32) = (10, 100);

/// One agent's grid over the car's states.
///
/// A frame is `(position cell × velocity cells + velocity cell) × noise values + noise`. An observation is its frames
/// as the digits of one number, the newest lowest and a blank as the highest digit.
#[derive(Debug)]
pub struct Cells {
    /// What the agent observes.
    pub observer: Observer,
    axes: [Axis; 2],
    shape: [u32; 2],
    base: u32,
    /// The place value of the oldest frame.
    oldest: u32,
    plain: bool,
}

impl Cells {
    /// A grid with `resolution` cells per unit of position and of velocity.
    pub fn new(observer: Observer, resolution: (u32, u32)) -> Result<Self, Invalid> {
        Invalid::unless(resolution.0 > 0 && resolution.1 > 0, "resolution", || {
            "resolution must be at least 1 cell per unit of position and of velocity".to_owned()
        })?;
        let seen =
            |feature: usize, scale: u32| if observer.features.contains(&feature) { f64::from(scale) } else { 0.0 };
        let scale = [seen(0, resolution.0), seen(1, resolution.1)];
        let blanks = f64::from(observer.frames > 1);
        let axes = [Axis::new(*TRACK.start(), scale[0]), Axis::new(-MAX_SPEED, scale[1])];
        let shape =
            [axes[0].exact_cell(*TRACK.end()), axes[1].exact_cell(MAX_SPEED)].map(|last| last.saturating_add(1));
        let base = f64::from(shape[0]) * f64::from(shape[1]) * f64::from(observer.noise_values()) + blanks;
        let fits = scale.iter().all(|&scale| scale < 1e9) && base.powi(observer.frames as i32) <= MAX_STATES as f64;
        Invalid::unless(fits, "resolution", || {
            format!(
                "this comes to more than {MAX_STATES} rows, which is the limit: use a lower resolution or fewer frames"
            )
        })?;
        let (base, plain) = (base as u32, observer.frames == 1 && !observer.noise);
        Ok(Self { oldest: base.pow(observer.frames as u32 - 1), observer, axes, shape, base, plain })
    }

    /// How many cells there are along position and along velocity.
    pub fn shape(&self) -> [u32; 2] {
        self.shape
    }

    /// Cells per unit of position and of velocity: 0 for a feature that is not observed.
    pub fn scale(&self) -> [f64; 2] {
        self.axes.map(|axis| axis.scale)
    }

    /// How many observations there are.
    pub fn rows(&self) -> usize {
        (self.oldest * self.base) as usize
    }

    /// The position cell and velocity cell of `car`.
    #[inline(always)]
    pub fn cell(&self, car: Car) -> [u32; 2] {
        [self.axes[0].cell(car.position), self.axes[1].cell(car.velocity)]
    }

    /// The cell in the newest frame of `observation`, unless that is blank.
    pub fn newest(&self, observation: u32) -> Option<[u32; 2]> {
        self.frame(observation % self.base).map(|frame| frame.0)
    }

    /// The name of `observation` in files, by the numbers of its cells: `position=9 velocity=7`.
    pub fn label(&self, observation: u32) -> String {
        self.written(observation, |_, cell| format!("={cell}"))
    }

    /// How `observation` reads, by the middles of its cells: `position ≈ −0.3 velocity ≈ 0`.
    pub fn reading(&self, observation: u32) -> String {
        self.written(observation, |Axis { low, scale, .. }, cell| {
            let decimals = (scale.log10().ceil() as usize + 1).max(2);
            format!(" ≈ {}", words::decimal(low + f64::from(cell) / scale, decimals).replace('-', "−"))
        })
    }

    fn written(&self, observation: u32, value: impl Fn(Axis, u32) -> String) -> String {
        self.observer.label((0..self.observer.frames as u32).map(|age| {
            let (cell, noise) = self.frame(observation / self.base.pow(age) % self.base)?;
            let parts = self.observer.features.iter().map(|&feature| {
                ["position", "velocity"][feature].to_owned() + &value(self.axes[feature], cell[feature])
            });
            Some((
                if self.observer.features.is_empty() { "any".to_owned() } else { parts.collect::<Vec<_>>().join(" ") },
                noise,
            ))
        }))
    }

    /// Starting as `car`, with `random` bits for the noise.
    #[inline]
    pub fn enter(&self, car: Car, random: u32) -> Situation {
        self.see(car, self.oldest - 1, random)
    }

    /// Arriving as `car`, having observed `before`, with `random` bits for the noise.
    #[inline(always)]
    pub fn see(&self, car: Car, before: u32, random: u32) -> Situation {
        let [position, velocity] = self.cell(car);
        let mut observation = position * self.shape[1] + velocity;
        if !self.plain {
            std::hint::cold_path();
            let values = self.observer.noise_values();
            observation = before % self.oldest * self.base + observation * values + random % values;
        }
        Situation { observation, node: 0, point: car.into() }
    }

    fn frame(&self, digit: u32) -> Option<([u32; 2], u32)> {
        let values = self.observer.noise_values();
        let cell = [digit / values / self.shape[1], digit / values % self.shape[1]];
        (cell[0] < self.shape[0]).then_some((cell, digit % values))
    }
}

/// How one feature is cut into cells.
#[derive(Clone, Copy, Debug)]
struct Axis {
    low: f64,
    scale: f64,
    /// Added to `value × scale`, this leaves the cell in fixed point in the low bits of the sum.
    shift: f64,
    /// The bits of the fraction that are all 0 just where rounding to `f32` could make a difference.
    clear_of_edge: u32,
}

impl Axis {
    const FRACTION_BITS: u32 = 20;

    fn new(low: f64, scale: f64) -> Self {
        let one = 1u64 << Self::FRACTION_BITS;
        // How near to the edge of a cell that is, either way. Shifted up by as much, both sides lie just above the edge.
        let doubt = ((scale * low.abs() + 4.0) as u64).min(one).next_power_of_two();
        let shift = 0.5 - low * scale + doubt as f64 / one as f64 + (1u64 << (52 - Self::FRACTION_BITS)) as f64;
        Self { low, scale, shift, clear_of_edge: one.saturating_sub(2 * doubt) as u32 }
    }

    /// `np.round((observation - low) * scale)`, on the `f32` observation that Gymnasium gives.
    #[cold]
    fn exact_cell(&self, value: f64) -> u32 {
        (f64::from(value as f32 - self.low as f32) * self.scale).round_ties_even() as u32
    }

    /// The same as [`Self::exact_cell`], sooner: the next action waits for this.
    #[inline(always)]
    fn cell(&self, value: f64) -> u32 {
        let fixed = (value * self.scale + self.shift).to_bits();
        if fixed as u32 & self.clear_of_edge == 0 {
            self.exact_cell(value)
        } else {
            (fixed >> Self::FRACTION_BITS) as u32
        }
    }
}

impl Environment for Cells {
    #[inline]
    fn start(&self, draw: Draw) -> Situation {
        self.enter(Car::start(draw.unit()), draw.pick().into())
    }

    #[inline(always)]
    fn step(&self, from: Situation, action: usize, chance: Chance) -> Outcome<Situation> {
        let outcome = Car::from(from.point).drive(action);
        outcome.leading_to(self.see(outcome.next, from.observation, chance.0))
    }
}
