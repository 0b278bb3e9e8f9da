//! Replacing traces over tiles: a weight's trace is 1 when its tile is active and its action taken, and then fades.

use crate::learn::{
    Entry, Tiling,
    algorithms::traces::{FADED, Traces as Saved},
};

/// Traces are swept only once one has faded this far. All below [`FADED`] are then dropped together.
const LONG_FADED: f64 = FADED / 2.0;
const NO_SLOT: u32 = u32::MAX;

/// The weights that have a trace, in lists that are quick to run through.
#[derive(Debug)]
pub struct Traces {
    places: Vec<u32>,
    traces: Vec<f64>,
    /// For every weight, its index in those lists.
    slots: Box<[u32]>,
}

impl Traces {
    pub fn resume(tiling: &Tiling, saved: &Saved) -> Self {
        let slots = vec![NO_SLOT; tiling.tilings() * tiling.tiles_each() * tiling.actions()].into();
        let mut traces = Self { places: Vec::new(), traces: Vec::new(), slots };
        for &(row, action, trace) in saved {
            traces.replace(row * tiling.actions() as u32 + action as u32, trace);
        }
        traces
    }

    pub fn save(&self, tiling: &Tiling) -> Saved {
        let actions = tiling.actions() as u32;
        let saved = |(place, &trace): (&u32, &f64)| (place / actions, (place % actions) as usize, trace);
        self.places.iter().zip(&self.traces).map(saved).collect()
    }

    /// Gives the weight at `place` this `trace`, whatever it had.
    #[inline(always)]
    pub fn replace(&mut self, place: u32, trace: f64) {
        let slot = &mut self.slots[place as usize];
        if let Some(old) = self.traces.get_mut(*slot as usize) {
            *old = trace;
        } else {
            *slot = self.places.len() as u32;
            self.places.push(place);
            self.traces.push(trace);
        }
    }

    /// Adds `change` × its trace to each of the `weights`, then multiplies the traces by `fading`.
    #[inline(never)]
    pub fn share(&mut self, weights: &mut [Entry], change: f64, fading: f64) {
        let mut least = [1.0; 4];
        let mut share = |places: &[u32], traces: &mut [f64]| {
            for ((&place, trace), least) in places.iter().zip(traces).zip(&mut least) {
                weights[place as usize].value += change * *trace;
                *trace *= fading;
                *least = if *least < *trace { *least } else { *trace };
            }
        };
        // Four at a time, so that the compiler unrolls the loop and pairs the multiplications.
        let ((places, last_places), (traces, last_traces)) =
            (self.places.as_chunks::<4>(), self.traces.as_chunks_mut::<4>());
        places.iter().zip(traces).for_each(|(places, traces)| share(places, traces));
        share(last_places, last_traces);
        if least.iter().any(|&least| least < LONG_FADED) {
            self.drop_below(FADED);
        }
    }

    pub fn clear(&mut self) {
        self.drop_below(f64::INFINITY);
    }

    fn drop_below(&mut self, least: f64) {
        let mut kept = 0;
        for index in 0..self.places.len() {
            let (place, trace) = (self.places[index], self.traces[index]);
            (self.places[kept], self.traces[kept]) = (place, trace);
            self.slots[place as usize] = std::hint::select_unpredictable(trace >= least, kept as u32, NO_SLOT);
            kept += usize::from(trace >= least);
        }
        self.places.truncate(kept);
        self.traces.truncate(kept);
    }
}
