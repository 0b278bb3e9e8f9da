//! Several runs on one core, a step of each in turn. This only saves time: each learns exactly what it would alone.
//!
//! Within one run, each step of a continuous world waits for the result of the last. With several runs, each in a
//! *lane*, the processor works on the others meanwhile.

use std::{array, hint::select_unpredictable, mem};

use super::{
    Algorithm, Behaviour, Choice, Context, Decision, Experience, Exploration, Learner, Process, QTable, Settings,
    Trainer, Update, algorithms::QLearning, sensor::Sensed, training::Training,
};
use crate::{
    mdp::{Draw, Environment, Outcome},
    worlds::with_rule,
};

/// Fewer lanes than this are no faster than one run after another.
const LEAST: usize = 3;
const MOST: usize = 8;
/// In a browser, a run in a lane takes a third longer than it does alone.
const PAYS_HERE: bool = !cfg!(target_arch = "wasm32");
/// Larger tables would crowd each other out of the cache.
const MOST_ROWS: usize = 10_000;

/// A run's trainer and table, and how many finished episodes it stops at.
pub type Lane<'a> = (&'a mut Trainer, &'a mut QTable, u64);

/// How many runs with these `settings` to train together, so that a thread's `share` of runs divides evenly.
pub fn width(process: &Process, settings: &Settings, share: usize) -> usize {
    let gains = process.discretised().is_some() && process.rows() <= MOST_ROWS && suits(settings);
    if gains && share > 0 { share.div_ceil(share.div_ceil(MOST)) } else { 1 }
}

/// The other methods do more in each step, so they wait less and gain nothing.
fn suits(settings: &Settings) -> bool {
    PAYS_HERE
        && (settings.algorithm, settings.exploration) == (Algorithm::QLearning, Exploration::EpsilonGreedy)
        && !settings.averages()
}

/// Trains each of `lanes` for up to so many `steps`. May stop as soon as one has reached its episodes.
pub fn train(process: &Process, lanes: &mut [Lane], steps: u64) {
    let gains = (LEAST..=MOST).contains(&lanes.len()) && lanes.iter().all(|lane| suits(&lane.0.training.settings));
    let Some(grid) = process.discretised().filter(|_| gains) else {
        return lanes.iter_mut().for_each(|(trainer, table, episodes)| trainer.train(process, table, *episodes, steps));
    };
    // Moved next to each other, so that the loop reaches them without following a pointer.
    let (mut trainings, mut tables): (Vec<Training>, Vec<QTable>) =
        lanes.iter_mut().map(|(trainer, table, _)| (trainer.training.clone(), mem::take(*table))).unzip();
    let episodes = array::from_fn(|lane| lanes.get(lane).map_or(0, |lane| lane.2));
    with_rule!(&grid.world, rule => interleave(&Sensed(grid, rule), &mut trainings, &mut tables, episodes, steps));
    for (((trainer, own_table, _), training), table) in lanes.iter_mut().zip(trainings).zip(tables) {
        (trainer.training, **own_table) = (training, table);
    }
}

/// [`Training::run`] for every lane. In a function of its own, the compiler knows that the arguments do not overlap.
#[inline(never)]
fn interleave(
    world: &impl Environment,
    trainings: &mut [Training],
    tables: &mut [QTable],
    episodes: [u64; MOST],
    steps: u64,
) {
    let mut done = trainings.iter().zip(episodes).any(|(training, episodes)| training.progress.episodes >= episodes);
    let mut moves = [(0, Outcome::default()); MOST];
    let (lanes, actions) = (trainings.len().min(MOST), world.actions());
    let (trainings, tables, moves) = (&mut trainings[..lanes], &mut tables[..lanes], &mut moves[..lanes]);
    for _ in 0..steps {
        if done {
            break;
        }
        for lane in 0..lanes {
            let training = &mut trainings[lane];
            let Decision { choice, draw } = training.decide(&mut InLane, &tables[lane]);
            moves[lane] =
                (choice.action, world.step(training.progress.episode.situation, choice.action, draw.chance()));
        }
        for lane in 0..lanes {
            let (training, table, (action, outcome)) = (&mut trainings[lane], &mut tables[lane], moves[lane]);
            assert!(table.actions() == actions, "the table is from another world");
            // Q-learning's update reads nothing of a decision but its action.
            let decision = Decision { choice: Choice { action, explored: false }, draw: Draw::default() };
            if training.learn(&mut InLane, world, table, decision, outcome).over {
                done |= training.progress.episodes >= episodes[lane];
            }
        }
    }
}

/// ε-greedy Q-learning with few branches, because a wrongly predicted branch throws away the work of every lane.
struct InLane;

impl Learner for InLane {
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, behaviour: Behaviour, draw: Draw) -> Choice {
        let Behaviour::EpsilonGreedy(epsilon) = behaviour else { panic!("only ε-greedy runs are put in lanes") };
        let (any, best) = (q.pick_uniformly(observation, draw.pick()), q.pick_best(observation, draw.pick()));
        let explored = draw.explores(epsilon);
        Choice { action: select_unpredictable(explored, any, best), explored }
    }

    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let update = QLearning::update(q, step, context.rates);
        q.set_without_branching(step.row, step.action, update.new);
        Some(update)
    }
}
