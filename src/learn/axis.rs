//! Rounding one continuous feature to a cell, exactly as the usual NumPy code for Gymnasium does.

use std::ops::RangeInclusive;

/// How many low bits of the fixed-point number in [`Axis::cell`] are the fraction of a cell.
const FRACTION_BITS: u32 = 20;

/// How one feature is cut into cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// The middle of the first cell.
    pub low: f64,
    /// Cells per unit.
    pub scale: f64,
    /// How many cells there are.
    pub cells: u32,
    /// Added to `value × scale`, this leaves the cell in fixed point in the low bits of the sum.
    shift: f64,
    /// These bits of the fraction are all 0 only so near a cell's edge that rounding to `f32` could change the cell.
    clear_of_edge: u32,
}

impl Axis {
    /// `range`, cut into `scale` cells per unit.
    pub fn new(range: &RangeInclusive<f64>, scale: f64) -> Self {
        let (low, one) = (*range.start(), 1u64 << FRACTION_BITS);
        // How far rounding to `f32` can move a value. Shifting up by this margin puts the doubtful values on both
        // sides of an edge just above it, where one mask finds them.
        let margin = ((scale * low.abs().max(range.end().abs()) + 4.0) as u64).min(one).next_power_of_two();
        let shift = 0.5 - low * scale + margin as f64 / one as f64 + (1u64 << (52 - FRACTION_BITS)) as f64;
        let axis = Self { low, scale, cells: 0, shift, clear_of_edge: one.saturating_sub(2 * margin) as u32 };
        Self { cells: axis.exact_cell(*range.end()).saturating_add(1), ..axis }
    }

    /// The cell of a `value` within the range: the same as [`Self::exact_cell`], but faster.
    #[inline(always)]
    pub fn cell(&self, value: f64) -> u32 {
        let fixed = (value * self.scale + self.shift).to_bits();
        if fixed as u32 & self.clear_of_edge == 0 { self.exact_cell(value) } else { (fixed >> FRACTION_BITS) as u32 }
    }

    /// `np.round((observation - low) * scale)` on the `f32` observation that Gymnasium gives.
    #[cold]
    fn exact_cell(&self, value: f64) -> u32 {
        (f64::from(value as f32 - self.low as f32) * self.scale).round_ties_even() as u32
    }
}
