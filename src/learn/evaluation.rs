//! Scoring a policy. This draws nothing from a run's streams, so it never changes the run.

use super::{
    Episode, Process, QTable,
    sensor::{Sensed, Sensor},
};
use crate::{
    mdp::{Continuous, Description, Environment, Limit, Streams},
    plan::{ActionDistribution, Score, Scoring},
    worlds::with_rule,
};

/// How many evenly spaced starts a continuous world is scored on.
const TRIALS: u32 = 100;

/// A score that is being computed: exactly for a finite world, and from trial episodes for a continuous one.
#[derive(Clone, Debug, Default)]
pub struct Evaluation {
    scoring: Option<Scoring>,
    /// Each trial, and whether it is over.
    trials: Vec<(Episode, bool)>,
}

impl Evaluation {
    /// The score of the greedy policy of `table`, in one go.
    pub fn score(process: &Process, table: &QTable, limit: Limit) -> Score {
        Self::default().finish(process, |observation| process.greedy(table, observation).into(), limit)
    }

    /// The score of `policy`, which gives the actions for each observation, in one go.
    pub fn finish(mut self, process: &Process, policy: impl Fn(u32) -> ActionDistribution, limit: Limit) -> Score {
        loop {
            if let Some(score) = self.advance(process, &policy, limit, u64::MAX) {
                return score;
            }
        }
    }

    /// Follows about `work` steps, and gives the score once it is known. The policy must not change meanwhile.
    pub fn advance(
        &mut self,
        process: &Process,
        policy: &dyn Fn(u32) -> ActionDistribution,
        limit: Limit,
        work: u64,
    ) -> Option<Score> {
        match process {
            Process::Finite(observed) => {
                let scoring = self.scoring.get_or_insert_with(|| Scoring::new(&observed.nodes, limit));
                scoring.advance(&observed.nodes, |node| policy(observed.observation(node)), work)
            }
            Process::Discretised(grid) => {
                with_rule!(&grid.world, rule => self.run_trials(Sensed(grid, rule), process.description(), policy, limit, work))
            }
            Process::Tiled(tiled) => {
                // An action takes several times as long to choose as with a table.
                let work = work.div_ceil(tiled.tiling().tilings() as u64 / 2 + 1);
                with_rule!(&tiled.world, rule => self.run_trials(Sensed(tiled, rule), process.description(), policy, limit, work))
            }
        }
    }

    fn run_trials(
        &mut self,
        world: Sensed<impl Sensor, impl Continuous>,
        description: &Description,
        policy: &dyn Fn(u32) -> ActionDistribution,
        limit: Limit,
        work: u64,
    ) -> Option<Score> {
        if self.trials.is_empty() {
            let start = |index: u32| world.start_at(f64::from(index) / f64::from(TRIALS - 1), index);
            self.trials = (0..TRIALS).map(|index| (Episode::at(start(index)), false)).collect();
        }
        for _ in 0..work.div_ceil(TRIALS.into()) {
            let Some((first, _)) = self.trials.iter().find(|(_, over)| !over) else { break };
            // Seeded by the step, so that the score does not depend on how the work is sliced.
            let mut draws = Streams::Display.of(first.steps.into());
            for (episode, over) in self.trials.iter_mut().filter(|(_, over)| !over) {
                let draw = draws.draw();
                let action = policy(episode.situation.observation).sample(draw.exploration());
                *over = episode.follow(&world.step(episode.situation, action, draw.chance()), limit);
            }
        }
        let mean = |of: fn(&Episode) -> f64| {
            self.trials.iter().map(|(episode, _)| of(episode)).sum::<f64>() / f64::from(TRIALS)
        };
        self.trials.iter().all(|&(_, over)| over).then(|| Score {
            success_rate: description.words.map(|_| mean(|episode| (episode.hits > 0).into())),
            mean_steps: mean(|episode| episode.steps.into()),
            mean_return: mean(|episode| episode.earned),
        })
    }
}
