//! Random worlds, with logs of them and the exact return of any policy.

use markov_lab::learn::replay::{Log, LogAgent, Row};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

pub const GAMMA: f64 = 0.9;

pub struct Dice(pub Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn unit(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / 2.0_f64.powi(32)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.unit() * bound as f64) as usize
    }

    pub fn normal(&mut self) -> f64 {
        (-2.0 * self.unit().ln()).sqrt() * (std::f64::consts::TAU * self.unit()).cos()
    }

    fn pick(&mut self, shares: &[f64]) -> usize {
        let mut left = self.unit();
        shares
            .iter()
            .position(|share| {
                left -= share;
                left < 0.0
            })
            .unwrap_or(0)
    }

    /// Shares of 1, the more uneven the higher the `power`.
    fn shares(&mut self, count: usize, power: i32) -> Vec<f64> {
        let weights = Vec::from_iter((0..count).map(|_| 0.02 + self.unit().powi(power)));
        weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect()
    }
}

pub struct World {
    /// For each state and action, the mean reward, the chance of ending, and each next state's share of the rest.
    pairs: Vec<Vec<(f64, f64, Vec<f64>)>>,
    behaviour: Vec<Vec<f64>>,
    starts: Vec<f64>,
    noise: f64,
    /// Whether the noise is a rare jackpot, and not normal.
    is_skewed: bool,
}

impl World {
    /// A world whose actions differ in their mean rewards by about `signal`. At 0 no policy is better than another.
    pub fn new(dice: &mut Dice, signal: f64) -> Self {
        let (states, actions) = ([3, 6, 12, 30][dice.below(4)], 2 + dice.below(3));
        let (ends, power) = (signal > 0.0 && dice.below(2) == 0, [1, 8, 30][dice.below(3)]);
        let pair = |dice: &mut Dice| {
            (signal * dice.normal(), if ends { 0.2 * dice.unit() } else { 0.0 }, dice.shares(states, power))
        };
        Self {
            pairs: (0..states).map(|_| (0..actions).map(|_| pair(dice)).collect()).collect(),
            behaviour: (0..states).map(|_| dice.shares(actions, 2)).collect(),
            starts: dice.shares(states, 8),
            noise: [0.3, 1.0, 3.0][dice.below(3)],
            is_skewed: dice.below(4) == 0,
        }
    }

    /// A log of so many `rows`, whose episodes are cut after `limit` steps, and its first states.
    pub fn log(&self, dice: &mut Dice, rows: usize, limit: usize, has_next: bool) -> (Log, Vec<usize>) {
        let (mut log, mut firsts) = (Log { has_episodes: true, ..Log::default() }, Vec::new());
        for state in 0..self.pairs.len() {
            log.states.number(&state.to_string());
        }
        for action in 0..self.pairs[0].len() {
            log.actions.number(&action.to_string());
        }
        let missing = log.states.number("");
        while log.rows.len() < rows {
            let (mut state, episode) = (dice.pick(&self.starts), firsts.len() as u32);
            firsts.push(state);
            for step in 1..=limit.min(rows - log.rows.len()) {
                let action = dice.pick(&self.behaviour[state]);
                let (mean, ending, nexts) = &self.pairs[state][action];
                let luck = if self.is_skewed { (f64::from(dice.unit() < 0.1) - 0.1) / 0.3 } else { dice.normal() };
                let (next, ended) = (dice.pick(nexts), dice.unit() < *ending);
                let shown = if step == limit && !has_next { missing } else { next as u32 };
                let reward = mean + self.noise * luck;
                log.rows.push(Row {
                    state: state as u32,
                    action: action as u32,
                    reward,
                    next: shown,
                    episode,
                    ended,
                    place: 0,
                });
                state = next;
                if ended {
                    break;
                }
            }
        }
        (log, firsts)
    }

    /// The exact Q of acting by `shares`, or of the best policy.
    pub fn q(&self, shares: Option<&[Vec<f64>]>) -> Vec<Vec<f64>> {
        (0..200).fold(vec![vec![0.0; self.pairs[0].len()]; self.pairs.len()], |q: Vec<Vec<f64>>, _| {
            let value = |state: usize| match shares {
                Some(shares) => dot(&q[state], &shares[state]),
                None => q[state].iter().copied().fold(f64::MIN, f64::max),
            };
            let values = Vec::from_iter((0..q.len()).map(value));
            let back_up =
                |(mean, ending, nexts): &(f64, f64, Vec<f64>)| mean + GAMMA * (1.0 - ending) * dot(nexts, &values);
            self.pairs.iter().map(|actions| actions.iter().map(back_up).collect()).collect()
        })
    }

    /// How much more `agent` earns than the behaviour, from these `firsts`. Where it knows nothing, it does as that does.
    pub fn gain(&self, agent: &LogAgent, firsts: &[usize]) -> f64 {
        let chosen = |(state, usual): (usize, &Vec<f64>)| match agent.best(state as u32) {
            Some(best) => (0..usual.len() as u32).map(|action| f64::from(action == best.action)).collect(),
            None => usual.clone(),
        };
        let policy = Vec::from_iter(self.behaviour.iter().enumerate().map(chosen));
        let [learned, logged] = [&policy, &self.behaviour].map(|shares| {
            let q = self.q(Some(shares));
            firsts.iter().map(|&state| dot(&q[state], &shares[state])).sum::<f64>() / firsts.len() as f64
        });
        learned - logged
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
