//! How well a memory predicts the rows that the search did not read.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use serde::{Deserialize, Serialize};

use super::{
    evidence::PRIOR_ROWS,
    outcomes::{CERTAIN, Outcomes},
};
use crate::{markov::logged::counting::BATCH, task::Meter};

/// The chance, before any rows, that the memory matters in a stratum under each prior.
const MATTERS: f64 = 0.05;
/// The memory changes a prediction if it moves so much of its probability.
const TELLING: f64 = 0.1;

/// The predictions for the held-out rows, made from the other rows. Each pair is without the memory, and with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HeldOut {
    /// How many rows were held out.
    pub rows: usize,
    /// The mean surprise at a row's next state, end and range of reward, in bits.
    pub bits: [f64; 2],
    /// In how many of those the memory changes the prediction.
    pub telling_rows: usize,
    /// The mean probability that was given to what happened in those rows, as far as the memory bears on it.
    pub probability: [f64; 2],
}

#[derive(Clone, Copy, Default)]
struct Stratum {
    rows: f64,
    cells: f64,
    /// The logarithm of the likelihood ratio under each prior.
    evidence: [f64; 2],
}

impl HeldOut {
    /// For a memory that has these `states` in the rows of `outcomes`, of which all but the `fitted` are held out.
    pub(super) async fn new(outcomes: &Outcomes, states: &[u32], fitted: &[u32], meter: &Meter) -> Self {
        let cells = |row: usize| outcomes.cells[row].into_iter().filter(|&cell| cell != CERTAIN).map(|it| it as usize);
        let stratum_of = |cell: usize| outcomes.strata[cell] as usize;
        let (mut strata, mut sizes) = (vec![Stratum::default(); outcomes.count()], vec![0.0; outcomes.strata.len()]);
        outcomes.strata.iter().for_each(|&stratum| strata[stratum as usize].cells += 1.0);
        let mut is_held = vec![true; states.len()];
        for &row in fitted {
            is_held[row as usize] = false;
            for cell in cells(row as usize) {
                sizes[cell] += 1.0;
                strata[stratum_of(cell)].rows += 1.0;
            }
        }
        let plain = Vec::from_iter(sizes.iter().enumerate().map(|(cell, size)| {
            let stratum = &strata[stratum_of(cell)];
            (size + 0.5) / (stratum.rows + 0.5 * stratum.cells)
        }));
        meter.spend(4 * states.len()).await;

        // The fitted rows of each cell and of each stratum, by memory state.
        let [mut in_cell, mut in_stratum] = [(); 2].map(|()| HashMap::<(usize, u32), f64, FixedState>::default());
        let predicted =
            |cell: usize, own: f64, all: f64| PRIOR_ROWS.map(|prior| (own + prior * plain[cell]) / (all + prior));
        for batch in fitted.chunks(BATCH) {
            for (cell, state) in
                batch.iter().flat_map(|&row| cells(row as usize).map(move |cell| (cell, states[row as usize])))
            {
                let (own, all) = (
                    in_cell.entry((cell, state)).or_default(),
                    in_stratum.entry((stratum_of(cell), state)).or_default(),
                );
                let evidence = strata[stratum_of(cell)].evidence.iter_mut().zip(predicted(cell, *own, *all));
                evidence.for_each(|(sum, chance)| *sum += libm::log(chance / plain[cell]));
                (*own, *all) = (*own + 1.0, *all + 1.0);
            }
            meter.spend(30 * batch.len()).await;
        }

        // A cell's probability without the memory, and in one of its states.
        let chances = |cell: usize, state: u32| {
            let [own, all] = [in_cell.get(&(cell, state)), in_stratum.get(&(stratum_of(cell), state))];
            let [sharp, soft] = predicted(cell, own.copied().unwrap_or(0.0), all.copied().unwrap_or(0.0));
            let weights = strata[stratum_of(cell)].weights();
            [plain[cell], weights[0] * plain[cell] + weights[1] * sharp + weights[2] * soft]
        };
        let (mut sums, mut is_telling) = (Self::default(), HashMap::<(usize, u32), bool, FixedState>::default());
        for (row, &state) in states.iter().enumerate().filter(|it| is_held[it.0]) {
            let mut telling = None;
            for cell in cells(row) {
                let (own, stratum) = (chances(cell, state), outcomes.strata[cell]);
                sums.bits = [0, 1].map(|side| sums.bits[side] - libm::log2(own[side]));
                // Rows are chosen by the two predictions alone, and never by which of them came true.
                if *is_telling.entry((stratum as usize, state)).or_insert_with(|| {
                    let [first, end] =
                        [stratum, stratum + 1].map(|bound| outcomes.strata.partition_point(|&it| it < bound));
                    let moved =
                        (first..end).map(|cell| chances(cell, state)).map(|[without, with]| (with - without).max(0.0));
                    moved.sum::<f64>() >= TELLING
                }) {
                    telling = Some([0, 1].map(|side| telling.unwrap_or([1.0; 2])[side] * own[side]));
                }
            }
            if let Some(chances) = telling {
                sums.probability = [0, 1].map(|side| sums.probability[side] + chances[side]);
                sums.telling_rows += 1;
            }
            sums.rows += 1;
            meter.spend(50).await;
        }
        let mean = |sums: [f64; 2], rows: usize| sums.map(|sum| sum / rows.max(1) as f64);
        Self { bits: mean(sums.bits, sums.rows), probability: mean(sums.probability, sums.telling_rows), ..sums }
    }

    /// The evidence for the memory in those rows, in nats.
    pub(super) fn evidence(&self) -> f64 {
        (self.bits[0] - self.bits[1]) * self.rows as f64 * std::f64::consts::LN_2
    }
}

impl Stratum {
    /// The chances that the memory does not matter here, and that it does under each prior.
    fn weights(&self) -> [f64; 3] {
        let most = self.evidence[0].max(self.evidence[1]).max(0.0);
        let [sharp, soft] = self.evidence.map(|nats| MATTERS * libm::exp(nats - most));
        let odds = [(1.0 - 2.0 * MATTERS) * libm::exp(-most), sharp, soft];
        odds.map(|it| it / odds.iter().sum::<f64>())
    }
}
