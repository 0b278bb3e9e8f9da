//! Several runs on one core, a step of each in turn, so that one's work fills the time that another waits.

use std::{array, mem};

use super::{Algorithm, Exploration, Process, QTable, Settings, Trainer, trainer::Method};
use crate::worlds::mountain_car::Cells;

/// Fewer lanes than this are no faster than one run after another.
const LEAST: usize = 3;
const MOST: usize = 8;
/// Larger tables would crowd each other out of the cache.
const MOST_ROWS: usize = 10_000;
/// The other methods do more for each step, and wait less.
const METHOD: Method = (Algorithm::QLearning, Exploration::EpsilonGreedy);

/// One of the runs that train side by side.
pub struct Lane<'a> {
    /// Its trainer.
    pub trainer: &'a mut Trainer,
    /// Its table.
    pub table: &'a mut QTable,
    /// How many finished episodes it stops at.
    pub episodes: u64,
}

impl Lane<'_> {
    /// How many runs with these `settings` to train side by side, so that a thread's `share` of them makes even teams.
    /// A finite world's step is too short to wait for.
    pub fn width(process: &Process, settings: &Settings, share: usize) -> usize {
        let gain = matches!(process, Process::Car(cells) if cells.rows() <= MOST_ROWS);
        if gain && (settings.algorithm, settings.exploration) == METHOD && share > 0 {
            share.div_ceil(share.div_ceil(MOST))
        } else {
            1
        }
    }

    /// Trains each of `lanes` for up to so many `steps`, and may stop when any has reached its episodes.
    /// Each learns exactly what it would alone.
    pub fn train(process: &Process, lanes: &mut [Self], steps: u64) {
        let gain = (LEAST..=MOST).contains(&lanes.len()) && lanes.iter().all(|lane| lane.trainer.method() == METHOD);
        let (Process::Car(cells), true) = (process, gain) else {
            return lanes.iter_mut().for_each(|lane| lane.trainer.train(process, lane.table, lane.episodes, steps));
        };
        // Side by side in memory too, the loop reaches them without following a pointer.
        let (mut trainers, mut tables): (Vec<Trainer>, Vec<QTable>) =
            lanes.iter_mut().map(|lane| (lane.trainer.lend(), mem::take(lane.table))).unzip();
        let episodes = array::from_fn(|lane| lanes.get(lane).map_or(0, |lane| lane.episodes));
        drive(cells, &mut trainers, &mut tables, episodes, steps);
        for ((lane, trainer), table) in lanes.iter_mut().zip(trainers).zip(tables) {
            (*lane.trainer, *lane.table) = (trainer, table);
        }
    }
}

/// A function of its own, in which the compiler knows that these three do not overlap.
#[inline(never)]
fn drive(cells: &Cells, trainers: &mut [Trainer], tables: &mut [QTable], episodes: [u64; MOST], steps: u64) {
    Trainer::train_lanes(METHOD, cells, trainers, tables, episodes, steps);
}
