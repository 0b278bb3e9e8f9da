//! Logs from small simulated worlds, under policies that depend on the past.

use markov_lab::{
    learn::replay::{Log, Row},
    mdp::{Stream, Streams},
};

pub struct Dice(Stream);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Streams::Display.of(seed))
    }

    pub fn unit(&mut self) -> f64 {
        self.0.draw().unit()
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    pub fn below(&mut self, count: u32) -> u32 {
        (self.unit() * f64::from(count)) as u32
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize]
    }

    /// Bell-shaped, with mean 0 and standard deviation 1.
    pub fn noise(&mut self) -> f64 {
        2.0 * (self.unit() + self.unit() + self.unit() - 1.5)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Policy {
    Random,
    /// Keeps its action while the rewards do not fall.
    WinStay,
    /// Q-learning, exploring less and less.
    Learning,
    /// Mostly decided by the first state of the episode and the state three steps back.
    Remembering,
}

#[derive(Clone, Copy, Debug)]
pub struct Logging {
    pub rows: usize,
    pub actions: u32,
    /// Episodes begin in one of the first so many states.
    pub starts: u32,
    /// The steps after which an episode is cut.
    pub limit: usize,
    pub policy: Policy,
}

/// The next state, the reward, and whether the episode ends.
pub type Outcome = (u32, f64, bool);

impl Logging {
    pub fn random(rows: usize, actions: u32, starts: u32, limit: usize) -> Self {
        Self { rows, actions, starts, limit, policy: Policy::Random }
    }

    /// `world` is given the episode so far, the state and the action.
    pub fn run(self, dice: &mut Dice, mut world: impl FnMut(&[Row], u32, u32, &mut Dice) -> Outcome) -> Log {
        let (mut log, mut values) = (Log { has_episodes: true, ..Log::default() }, Vec::new());
        let (mut first, mut episode, mut state) = (0, 0, dice.below(self.starts));
        while log.rows.len() < self.rows {
            let (past, random) = (&log.rows[first..], dice.below(self.actions));
            values.resize(values.len().max(state as usize + 1), vec![0.0_f64; self.actions as usize]);
            let action = match (self.policy, past) {
                (Policy::WinStay, [.., before, last]) if last.reward >= before.reward && dice.chance(0.95) => {
                    last.action
                }
                (Policy::Remembering, [start, .., third, _, _]) if dice.chance(0.9) => {
                    (start.state + third.state) % self.actions
                }
                (Policy::Learning, _) if dice.chance(4.0 * log.rows.len() as f64 / self.rows as f64) => {
                    let value = |action: &u32| values[state as usize][*action as usize];
                    (0..self.actions).max_by(|a, b| value(a).total_cmp(&value(b))).unwrap()
                }
                _ => random,
            };
            let (next, reward, ended) = world(past, state, action, dice);
            let ahead = values.get(next as usize).filter(|_| !ended).into_iter().flatten().copied().reduce(f64::max);
            let value = &mut values[state as usize][action as usize];
            *value += 0.2 * (reward + 0.9 * ahead.unwrap_or(0.0) - *value);
            log.rows.push(Row { state, action, reward, next, episode, ended, place: 0 });
            state = next;
            if ended || log.rows.len() - first == self.limit {
                (first, episode, state) = (log.rows.len(), episode + 1, dice.below(self.starts));
            }
        }
        for state in 0..=log.rows.iter().map(|row| row.state.max(row.next)).max().unwrap() {
            log.states.number(&format!("s{state}"));
        }
        for action in 0..self.actions {
            log.actions.number(&format!("a{action}"));
        }
        log
    }
}

/// The row so many `steps` back in an episode, or one of zeros before its start.
pub fn back(past: &[Row], steps: usize) -> Row {
    past.len().checked_sub(steps).map_or(Row::default(), |place| past[place])
}
