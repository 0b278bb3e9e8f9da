//! Where an agent can get to on a map, and what it takes to learn the way.

use std::{
    collections::{HashMap, VecDeque},
    fmt,
};

use crate::{
    mdp::State,
    worlds::{
        CompiledRule,
        grid::{Grid, GridState, Position, Tile},
    },
};

/// What a walk over every state of a grid world finds.
#[derive(Clone, Debug, PartialEq)]
pub struct Survey {
    /// The cells of a shortest way to success, a start first. With slip, it is the luckiest case.
    pub route: Result<Vec<Position>, Obstacle>,
    /// For each cell, row by row, whether an agent can ever be there.
    pub reached: Vec<bool>,
    pairs: usize,
    slip: f64,
}

/// Why no episode can succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// There is no goal, checkpoint, or exit that counts as a success.
    NoGoal,
    /// A door bars the way, and there is no key.
    NoKey,
    /// A door bars the way, and the key cannot be reached.
    KeyOutOfReach,
    /// The checkpoint of this turn cannot be reached.
    Checkpoint(u8),
    /// No way leads to a goal.
    CutOff,
}

/// Training settings with which Q-learning on the whole state can be expected to find the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Needs {
    /// The step limit.
    pub max_steps: u32,
    /// The budget.
    pub episodes: u64,
    /// The discount.
    pub gamma: f64,
}

impl Survey {
    /// Walks the model of `compiled`, breadth first.
    pub fn new(compiled: &CompiledRule<Grid>) -> Option<Self> {
        let (model, map) = (compiled.model.as_ref()?, &compiled.rule.map);
        let states: Vec<GridState> =
            (0..model.states() as u32).filter_map(|state| compiled.typed(State::Finite(state))).collect();
        let mut reached = vec![false; map.width() * map.height()];
        states.iter().for_each(|state| reached[map.index(state.position)] = true);

        let mut queue: VecDeque<u32> = model.starts().map(|start| start.1).collect();
        let mut came_from = vec![None; model.states()];
        queue.iter().for_each(|&start| came_from[start as usize] = Some(start));
        let mut last_step = None;
        while let (None, Some(state)) = (last_step, queue.pop_front()) {
            for outcome in (0..model.actions()).flat_map(|action| model.outcomes(state, action)) {
                if outcome.scored {
                    last_step = Some((state, outcome.next));
                } else if came_from[outcome.next as usize].is_none() {
                    came_from[outcome.next as usize] = Some(state);
                    queue.push_back(outcome.next);
                }
            }
        }

        let route = last_step.map(|(before, end)| {
            let back =
                std::iter::successors(Some(before), |&state| came_from[state as usize].filter(|&from| from != state));
            let mut cells: Vec<Position> =
                [end].into_iter().chain(back).map(|state| states[state as usize].position).collect();
            cells.reverse();
            cells
        });
        let route = route.ok_or_else(|| Obstacle::find(&compiled.rule, &states, &reached));
        Some(Self { route, reached, pairs: model.states() * model.actions(), slip: compiled.rule.spec.slip.total() })
    }

    /// The fewest steps in which an episode can succeed.
    pub fn steps(&self) -> Option<u32> {
        self.route.as_ref().ok().map(|route| route.len() as u32 - 1)
    }

    /// Whether the route leaves some cell in two different ways, as no policy on the position alone can.
    pub fn turns_back(&self) -> bool {
        let (mut exits, route) = (HashMap::new(), self.route.as_deref().unwrap_or_default());
        route.windows(2).any(|step| *exits.entry(step[0]).or_insert(step[1]) != step[1])
    }

    /// The `current` settings, each raised if this world is too large for it at a step size of `alpha`.
    ///
    /// These are rules of thumb. An episode needs room for detours. Each pair of state and action needs about 1 / α
    /// visits for each step of the route, and an episode gives at least a route's worth. The goal must not be
    /// discounted to nothing on its way back to the start.
    pub fn needs(&self, current: Needs, alpha: f64) -> Needs {
        let Some(steps) = self.steps() else { return current };
        let steps = f64::from(steps) / (1.0 - self.slip).max(0.25);
        let episodes = self.pairs as f64 / alpha.max(0.01);
        let raised = |current: f64, least: f64, wanted: f64| if current < least { round_up(wanted) } else { current };
        let is_faint = current.gamma < 1.0 - 5.0 / steps;
        Needs {
            max_steps: raised(current.max_steps.into(), 2.5 * steps, 4.0 * steps) as u32,
            episodes: raised(current.episodes as f64, 3.0 * episodes, 4.0 * episodes) as u64,
            gamma: if is_faint { (round_up(steps / 4.0) - 1.0) / round_up(steps / 4.0) } else { current.gamma },
        }
    }
}

/// The first of 1, 2, 5, 10, 20, 50… that is at least `value`.
fn round_up(value: f64) -> f64 {
    let rounds = (0..15).flat_map(|power| [1, 2, 5].map(|digit| (digit * 10u64.pow(power)) as f64));
    rounds.into_iter().find(|&round| round >= value).unwrap_or(value)
}

impl Obstacle {
    fn find(Grid { map, spec, has_goal, .. }: &Grid, states: &[GridState], reached: &[bool]) -> Self {
        if !has_goal && map.checkpoints() == 0 {
            return Self::NoGoal;
        }
        let is_at_a_door = |cell: Position| {
            let mut neighbours = spec.actions.iter().filter_map(|&direction| map.neighbour(cell, direction));
            reached[map.index(cell)] && neighbours.any(|next| map.tile(next) == Tile::Door)
        };
        let progress = states.iter().map(|state| state.progress).max().unwrap_or(0);
        if !states.iter().any(|state| state.key) && map.cells().any(|cell| is_at_a_door(cell.0)) {
            if map.has_key() { Self::KeyOutOfReach } else { Self::NoKey }
        } else if progress < map.checkpoints() {
            Self::Checkpoint(progress)
        } else {
            Self::CutOff
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::NoGoal => write!(formatter, "Paint a goal, an exit, or checkpoints to pass in turn."),
            Self::NoKey => write!(formatter, "A door stays shut, because the map has no key."),
            Self::KeyOutOfReach => write!(formatter, "A door stays shut, because no way leads to the key."),
            Self::Checkpoint(turn) => {
                write!(formatter, "No way leads to checkpoint {} in its turn.", Tile::Checkpoint(turn).symbol())
            }
            Self::CutOff => write!(formatter, "No way leads there from the start."),
        }
    }
}
