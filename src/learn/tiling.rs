//! Tile coding: several coarse grids over the same space, each shifted by a fraction of a tile.
//!
//! A point lies in one tile of each grid, or *tiling*. Those are its *active* tiles, and its Q is the sum of their
//! weights. Nearby points share most of their tiles, so what is learned at one is partly learned at the others.
//!
//! The edges of `n` tilings together cut each tile into `n` *slices* along each dimension, and all points of a slice
//! have the same active tiles. So an observation is the slice along each dimension, packed into the bits of a `u32`.

use std::{borrow::Cow, iter, ops::RangeInclusive};

use super::{ActionValues, Entry, QTable};
use crate::{
    mdp::{ActionSet, MAX_STATES},
    words,
};

/// The most tilings that an agent may have.
pub const MAX_TILINGS: usize = 32;

/// For each tiling, where its active tile's entries begin in [`QTable::all_entries`].
pub(super) type Active = [u32; MAX_TILINGS];

/// Room for the Q of each action.
pub(super) type Values = [f64; 8];

/// The tilings of one agent. Each tile is a row of its table: tiling by tiling, then in row-major order.
#[derive(Debug)]
pub struct Tiling {
    tilings: usize,
    actions: usize,
    dimensions: Vec<Dimension>,
    /// The first tile of each tiling.
    firsts: Active,
}

/// How one number is to be tiled.
#[derive(Clone, Debug)]
pub(super) enum Span {
    /// A real number, with so many tiles across its range.
    Real(RangeInclusive<f64>, u32),
    /// One of so many unrelated values, each in a tile of its own.
    Choice(u32),
}

/// One of the numbers that are tiled.
#[derive(Debug)]
pub(super) struct Dimension {
    pub ruler: Ruler,
    /// How many tiles each tiling has along it. A shifted tiling needs one more than fit across the range.
    pub tiles: u32,
    /// How many slices a tile has.
    width: u32,
    /// By how many slices each tiling is shifted from the one before.
    displacement: u32,
    /// For each slice, and then each tiling: what this dimension adds to the place of the active tile.
    places: Box<[u32]>,
}

/// Finds the slice that a number is in, and keeps it in some bits of an observation. The default keeps nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ruler {
    /// Slices per unit.
    scale: f64,
    /// Where 0 is, in slices from the middle of the first.
    zero: f64,
    /// The number of the last slice.
    last: f64,
    shift: u32,
    mask: u32,
}

impl Ruler {
    /// The bits of the slice that holds `value`, or of the nearest slice.
    #[inline(always)]
    pub fn measure(&self, value: f64) -> u32 {
        // Each is one instruction, unlike `clamp`. Adding 2⁵² then leaves the rounded number in the low bits.
        let slices = value * self.scale + self.zero;
        let slices = if slices > 0.0 { slices } else { 0.0 };
        let slices = if slices < self.last { slices } else { self.last };
        self.bits((slices + (1u64 << 52) as f64).to_bits() as u32)
    }

    /// The bits of `slice`.
    #[inline(always)]
    pub fn bits(&self, slice: u32) -> u32 {
        slice << self.shift
    }

    /// The slice in `observation`.
    #[inline(always)]
    pub fn slice(&self, observation: u32) -> u32 {
        observation >> self.shift & self.mask
    }

    /// How many slices there are.
    pub fn slices(&self) -> u32 {
        self.last as u32 + 1
    }

    /// The middle of the slice in `observation`, with enough decimals to tell it from the next.
    pub fn middle(&self, observation: u32) -> String {
        let decimals = (1.0 + self.scale.log10()).max(2.0) as usize;
        words::decimal((f64::from(self.slice(observation)) - self.zero) / self.scale, decimals)
    }
}

impl Dimension {
    /// The tile of `tiling` that holds `slice`.
    fn tile(&self, tiling: usize, slice: u32) -> u32 {
        (slice + self.displacement * tiling as u32 % self.width) / self.width
    }
}

impl Tiling {
    /// So many `tilings` over these `spans`, in a world with so many `actions`. A refusal says which limit is passed.
    pub(super) fn new(tilings: u32, spans: &[Span], actions: usize) -> Result<Self, String> {
        // Shifting every dimension alike would line the tilings up along the diagonal, and learning would spread along
        // it. Odd multiples avoid that. One that shares a factor with `tilings` would repeat some shifts.
        let shares_no_factor =
            |odd: &u32| (2..=tilings).all(|by| !odd.is_multiple_of(by) || !tilings.is_multiple_of(by));
        let mut displacements = (1..).step_by(2).filter(shares_no_factor);
        assert!(actions <= Values::default().len(), "a continuous world has too many actions for tile coding");
        let (mut dimensions, mut shift) = (Vec::new(), 0);
        for span in spans {
            let (range, tiles, width, slices, displacement) = match span.clone() {
                Span::Real(range, across) => {
                    (range, across + 1, tilings, across * tilings, displacements.next().unwrap_or(1))
                }
                Span::Choice(values) => (-0.5..=f64::from(values) - 0.5, values, 1, values, 0),
            };
            let (scale, mask) = (f64::from(slices) / (range.end() - range.start()), slices.next_power_of_two() - 1);
            let (zero, last) = (-range.start() * scale - 0.5, f64::from(slices - 1));
            let ruler = Ruler { scale, zero, last, shift: shift % u32::BITS, mask };
            dimensions.push(Dimension { ruler, tiles, width, displacement, places: Box::default() });
            shift += mask.count_ones();
        }
        let rows = dimensions.iter().fold(f64::from(tilings), |rows, dimension| rows * f64::from(dimension.tiles));
        if rows > MAX_STATES as f64 {
            return Err(format!("this comes to more than {MAX_STATES} tiles, which is the limit"));
        }
        if shift > u32::BITS {
            return Err(format!("an observation of these tilings needs {shift} bits, and the limit is {}", u32::BITS));
        }

        let (tilings, mut stride) = (tilings as usize, actions as u32);
        for dimension in dimensions.iter_mut().rev() {
            let pairs = (0..dimension.ruler.slices()).flat_map(|slice| (0..tilings).zip(iter::repeat(slice)));
            dimension.places = pairs.map(|(tiling, slice)| dimension.tile(tiling, slice) * stride).collect();
            stride *= dimension.tiles;
        }
        Ok(Self { tilings, actions, dimensions, firsts: std::array::from_fn(|tiling| tiling as u32 * stride) })
    }

    /// How many tilings there are.
    #[inline(always)]
    pub fn tilings(&self) -> usize {
        self.tilings
    }

    /// How many tiles each tiling has.
    pub fn tiles_each(&self) -> usize {
        self.dimensions.iter().map(|dimension| dimension.tiles as usize).product()
    }

    pub(super) fn actions(&self) -> usize {
        self.actions
    }

    pub(super) fn dimensions(&self) -> &[Dimension] {
        &self.dimensions
    }

    /// Whether `observation` has a slice along each dimension, and nothing else.
    pub(super) fn holds(&self, observation: u32) -> bool {
        let rulers = self.dimensions.iter().map(|dimension| dimension.ruler);
        observation == rulers.map(|ruler| ruler.bits(ruler.slice(observation).min(ruler.slices() - 1))).sum::<u32>()
    }

    /// Fills `active`, which has a place for each tiling, for `observation`.
    #[inline(always)]
    pub(super) fn find(&self, observation: u32, active: &mut [u32]) {
        let tilings = active.len();
        active.copy_from_slice(&self.firsts[..tilings]);
        for dimension in &self.dimensions {
            let first = dimension.ruler.slice(observation) as usize * tilings;
            let places = &dimension.places[first..first + tilings];
            for tiling in 0..tilings {
                active[tiling] += places[tiling];
            }
        }
    }

    /// The row of each tile that is active under `observation`, tiling by tiling.
    pub fn active_rows(&self, observation: u32) -> impl Iterator<Item = u32> {
        let mut active = Active::default();
        self.find(observation, &mut active[..self.tilings]);
        active.into_iter().take(self.tilings).map(|place| place / self.actions as u32)
    }

    /// The tiling that `row` belongs to, and its tile along each dimension.
    pub(super) fn tile_of(&self, row: u32) -> (usize, Vec<u32>) {
        let (mut tiles, mut rest) = (vec![0; self.dimensions.len()], row);
        for (tile, dimension) in tiles.iter_mut().zip(&self.dimensions).rev() {
            (*tile, rest) = (rest % dimension.tiles, rest / dimension.tiles);
        }
        (rest as usize, tiles)
    }

    /// The observation in the middle of each tile of the first tiling that has been visited.
    pub(super) fn visited<'a>(&'a self, weights: &'a QTable) -> impl Iterator<Item = u32> + 'a {
        (0..self.tiles_each() as u32).filter(|&row| weights.row_visits(row) > 0).map(|row| {
            let middle = |(tile, Dimension { ruler, width, .. }): (u32, &Dimension)| {
                ruler.bits((tile * width + width / 2).min(ruler.slices() - 1))
            };
            self.tile_of(row).1.into_iter().zip(&self.dimensions).map(middle).sum()
        })
    }

    /// The first action in `tie_order` that has the largest Q under `observation`.
    pub(super) fn greedy(&self, weights: &QTable, observation: u32, tie_order: &[usize]) -> usize {
        let first_best = |active: &mut [u32]| {
            self.find(observation, active);
            let mut best = (0, f64::NEG_INFINITY);
            for &action in tie_order {
                let value = sum(weights.all_entries(), active, action);
                best = if value > best.1 { (action, value) } else { best };
            }
            best.0
        };
        // The usual number is spelled out, so that the compiler unrolls the sums.
        if self.tilings == 8 { first_best(&mut [0; 8]) } else { first_best(&mut Active::default()[..self.tilings]) }
    }

    /// Q under `observation`. An action's visits are the mean of its visits in the active tiles, rounded up.
    pub(super) fn values(&self, weights: &QTable, observation: u32) -> ActionValues<'static> {
        let (mut active, all) = (Active::default(), weights.all_entries());
        let active = &mut active[..self.tilings];
        self.find(observation, active);
        let entries = Vec::from_iter((0..self.actions).map(|action| {
            let visits =
                active.iter().fold(0u64, |sum, &place| sum.saturating_add(all[place as usize + action].visits));
            Entry { value: sum(all, active, action), visits: visits.div_ceil(self.tilings as u64) }
        }));
        let value = entries.iter().map(|entry| entry.value).fold(f64::NEG_INFINITY, f64::max);
        let best = ActionSet::matching(&entries, |entry| entry.value >= value);
        ActionValues { observation: Some(observation), value, best, entries: Cow::Owned(entries) }
    }
}

/// Q of `action`: the sum of its `weights` in the `active` tiles.
#[inline(always)]
pub(super) fn sum(weights: &[Entry], active: &[u32], action: usize) -> f64 {
    let mut sum = weights[active[0] as usize + action].value;
    for &place in &active[1..] {
        sum += weights[place as usize + action].value;
    }
    sum
}

/// Fills `values` with the [`sum`] of each action, visiting each tile once.
#[inline(always)]
pub(super) fn sum_each(weights: &[Entry], active: &[u32], values: &mut [f64]) {
    for (tiling, &place) in active.iter().enumerate() {
        let tile = &weights[place as usize..place as usize + values.len()];
        for (value, weight) in values.iter_mut().zip(tile) {
            *value = if tiling == 0 { weight.value } else { *value + weight.value };
        }
    }
}
