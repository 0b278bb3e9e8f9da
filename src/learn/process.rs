//! Any world through one agent's eyes.

use super::QTable;
use crate::{
    mdp::{ActionSet, Chance, Draw, Environment, Invalid, Observed, Observer, Outcome, Situation, State},
    worlds::{
        CompiledWorld, Dynamics, Transition,
        mountain_car::{Cells, DEFAULT_RESOLUTION, MAX_SPEED, TRACK},
    },
};

/// The decision process that one agent faces. Whether it is Markov is the lab's main question.
#[derive(Debug)]
pub enum Process {
    /// A finite world.
    Finite(Observed),
    /// The mountain car.
    Car(Cells),
}

impl Process {
    /// `world`, as `observer` sees it. Only a continuous world has a `resolution`.
    pub fn new(world: &CompiledWorld, observer: Observer, resolution: Option<(u32, u32)>) -> Result<Self, Invalid> {
        match &world.dynamics {
            Dynamics::Finite(model) => {
                Invalid::unless(resolution.is_none(), "resolution", || {
                    "only the mountain car has a resolution".to_owned()
                })?;
                Observed::new(model.clone(), observer).map(Self::Finite)
            }
            Dynamics::MountainCar => Cells::new(observer, resolution.unwrap_or(DEFAULT_RESOLUTION)).map(Self::Car),
        }
    }

    /// The process of a finite world.
    pub fn finite(&self) -> Option<&Observed> {
        if let Self::Finite(observed) = self { Some(observed) } else { None }
    }

    /// What the agent observes.
    pub fn observer(&self) -> &Observer {
        match self {
            Self::Finite(observed) => &observed.observer,
            Self::Car(cells) => &cells.observer,
        }
    }

    /// How many rows the agent's table has.
    pub fn rows(&self) -> usize {
        match self {
            Self::Finite(observed) => observed.rows(),
            Self::Car(cells) => cells.rows(),
        }
    }

    /// A table for this process, every value `initial`.
    pub fn table(&self, initial: f64) -> QTable {
        let rows = 0..self.rows() as u32;
        match self {
            Self::Finite(observed) => {
                QTable::new(observed.world.actions(), rows.map(|row| observed.legal(row)), initial)
            }
            Self::Car(_) => QTable::new(3, rows.map(|_| ActionSet::all(3)), initial),
        }
    }

    /// How `observation` reads.
    pub fn label(&self, observation: u32) -> String {
        match self {
            Self::Finite(observed) => observed.label(observation),
            Self::Car(cells) => cells.label(observation),
        }
    }

    /// As [`Self::label`], but in the world's own units where that gives the numbers of cells.
    pub fn reading(&self, observation: u32) -> String {
        match self {
            Self::Finite(observed) => observed.label(observation),
            Self::Car(cells) => cells.reading(observation),
        }
    }

    /// The world's state in `situation`.
    pub fn state(&self, situation: Situation) -> State {
        match self {
            Self::Finite(observed) => State::Finite(observed.state(situation.node)),
            Self::Car(_) => State::Continuous(situation.point),
        }
    }

    /// A stage's `transition` as the agent sees it, who believes that it was in `expected`: where it began, and its outcome.
    pub fn witness(&self, expected: Situation, transition: &Transition) -> (Situation, Outcome<Situation>) {
        let from = self.reconcile(expected, transition.from);
        // The stage knows nothing of the agent's frames and noise, so these come from the agent's own process.
        let remembered = self.step(from, transition.action, transition.chance).next;
        (from, transition.outcome.leading_to(self.reconcile(remembered, transition.outcome.next)))
    }

    /// `expected`, if the world is then in `state`. Otherwise its entities were moved, and the agent finds itself there.
    fn reconcile(&self, expected: Situation, state: State) -> Situation {
        let found = match self {
            _ if self.state(expected) == state => None,
            Self::Finite(observed) => {
                state.index().and_then(|state| observed.node(state)).map(|node| observed.situation(node))
            }
            Self::Car(cells) => {
                state.point().filter(|&point| on_track(point)).map(|point| cells.enter(point.into(), 0))
            }
        };
        found.unwrap_or(expected)
    }

    /// Whether the agent can be about to act in a `situation` that was read from a file.
    pub fn holds(&self, situation: Situation) -> bool {
        (situation.observation as usize) < self.rows()
            && match self {
                Self::Finite(observed) => {
                    (situation.node as usize) < observed.nodes.states()
                        && observed.situation(situation.node) == situation
                }
                Self::Car(_) => on_track(situation.point),
            }
    }
}

fn on_track([position, velocity]: [f64; 2]) -> bool {
    TRACK.contains(&position) && velocity.abs() <= MAX_SPEED
}

impl Environment for Process {
    fn start(&self, draw: Draw) -> Situation {
        match self {
            Self::Finite(observed) => observed.start(draw),
            Self::Car(cells) => cells.start(draw),
        }
    }

    fn step(&self, from: Situation, action: usize, chance: Chance) -> Outcome<Situation> {
        match self {
            Self::Finite(observed) => observed.step(from, action, chance),
            Self::Car(cells) => cells.step(from, action, chance),
        }
    }
}
