//! Scoring the greedy policy of a table. This draws nothing from a run's streams, so it never changes the run.

use super::{Process, QTable};
use crate::{
    mdp::{Environment, Limit, Situation, Streams},
    plan::{Score, Scoring},
    worlds::mountain_car::{Car, Cells},
};

/// How many evenly spaced starts the car is scored on.
const CAR_STARTS: u32 = 100;

/// A score in the making: exact for a finite world, and over evenly spaced starts for the car.
#[derive(Clone, Debug, Default)]
pub struct Evaluation {
    scoring: Option<Scoring>,
    trials: Vec<Trial>,
}

/// One episode of the car.
#[derive(Clone, Debug)]
struct Trial {
    situation: Situation,
    steps: u32,
    earned: f64,
    arrived: bool,
}

impl Evaluation {
    /// The score of the greedy policy of `table`, in one go.
    pub fn score(process: &Process, table: &QTable, limit: Limit) -> Score {
        let mut evaluation = Self::default();
        loop {
            if let Some(score) = evaluation.advance(process, table, limit, u64::MAX) {
                return score;
            }
        }
    }

    /// Follows about `work` steps, and gives the score once it is known. The table must not change meanwhile.
    pub fn advance(&mut self, process: &Process, table: &QTable, limit: Limit, work: u64) -> Option<Score> {
        match process {
            Process::Finite(observed) => {
                let policy =
                    |node: u32| table.greedy(observed.observation(node), &observed.world.description.tie_order);
                self.scoring.get_or_insert_with(|| Scoring::new(&observed.nodes, limit)).advance(
                    &observed.nodes,
                    policy,
                    work,
                )
            }
            Process::Car(cells) => self.drive(cells, table, limit, work),
        }
    }

    fn drive(&mut self, cells: &Cells, table: &QTable, limit: Limit, work: u64) -> Option<Score> {
        if self.trials.is_empty() {
            let start = |index: u32| cells.enter(Car::start(f64::from(index) / f64::from(CAR_STARTS - 1)), index);
            self.trials = (0..CAR_STARTS)
                .map(|index| Trial { situation: start(index), steps: 0, earned: 0.0, arrived: false })
                .collect();
        }
        let running = |trial: &Trial| !trial.arrived && trial.steps < limit.steps;
        for _ in 0..work.div_ceil(CAR_STARTS.into()) {
            let Some(steps) = self.trials.iter().find(|trial| running(trial)).map(|trial| trial.steps) else { break };
            // Only an agent that observes noise uses these draws.
            let mut noise = Streams::Display.of(steps.into());
            for trial in self.trials.iter_mut().filter(|trial| running(trial)) {
                let action = table.greedy(trial.situation.observation, &[0, 1, 2]);
                let outcome = cells.step(trial.situation, action, noise.draw().chance());
                *trial = Trial {
                    situation: outcome.next,
                    steps: steps + 1,
                    earned: trial.earned + outcome.reward,
                    arrived: outcome.ended,
                };
            }
        }
        let mean = |of: fn(&Trial) -> f64| self.trials.iter().map(of).sum::<f64>() / f64::from(CAR_STARTS);
        (!self.trials.iter().any(running)).then(|| Score {
            success_rate: Some(mean(|trial| trial.arrived.into())),
            mean_steps: mean(|trial| trial.steps.into()),
            mean_return: mean(|trial| trial.earned),
        })
    }
}
