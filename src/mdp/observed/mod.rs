//! A finite world, as one agent observes it.

mod frames;
mod sights;

use std::sync::{Arc, OnceLock};

use super::{
    ActionSet, Chance, Description, Draw, Environment, Invalid, MAX_FRAMES, Model, Observer, Outcome, Point,
    Representation, Situation, State,
};
use frames::{BLANK, Frame, Frames, WithFrames};
use sights::{Sight, Sights, number};

/// A finite world with an observation on each of its nodes.
///
/// A *node* is a state of the world together with the frames that the agent remembers, each with the state of its
/// memory. With one frame and no noise or memory the nodes are simply the states. An agent always sees which actions
/// it is offered, so all nodes behind one observation offer the same. Observations in which the agent acts come first,
/// and are the rows of its Q-table.
#[derive(Debug)]
pub struct Observed {
    /// What the agent observes.
    pub observer: Observer,
    /// The world's own model.
    pub world: Arc<Model>,
    /// The model over nodes.
    pub nodes: Arc<Model>,
    state_of: Vec<u32>,
    observation_of: Vec<u32>,
    /// The observation that each of the nodes' outcomes leads to, so that a step need not wait for the node first.
    observation_after: Vec<u32>,
    sights: Sights,
    observations: Vec<Frames>,
    rows: usize,
    rows_of_state: OnceLock<Vec<Vec<u32>>>,
}

impl Observed {
    /// Finds the observations that can occur when `observer` watches `world`.
    pub fn new(world: Arc<Model>, observer: Observer) -> Result<Self, Invalid> {
        let states = 0..world.states() as u32;
        let (sights, sight_of) = Sights::of(&world, &observer.features);
        let rule = WithFrames::new(&world, &observer, &sights, &sight_of)?;
        let (nodes, contents): (_, Vec<(u32, Frames)>) = if observer.is_plain() {
            (world.clone(), states.flat_map(|state| rule.entering(state, 0, [BLANK; MAX_FRAMES])).collect())
        } else {
            let key = if observer.memory.is_some() && observer.frames == 1 { "memory" } else { "frames" };
            let (model, contents) = Model::compile(&rule).map_err(|fault| fault.within(key))?;
            let contents = (0..model.states() as u32).map(|node| contents.get(node)).collect();
            (Arc::new(model), contents)
        };

        let (observations, observation_of) = number(contents.iter().map(|node| node.1));
        let rows = observations
            .partition_point(|frames| !sights.get(Frame::unpack(frames[0], &observer).sight as usize).terminal);
        let state_of = contents.iter().map(|node| node.0).collect();
        let observation_after = nodes.slots().iter().map(|outcome| observation_of[outcome.next as usize]).collect();
        let rows_of_state = OnceLock::new();
        Ok(Self {
            observer,
            world,
            nodes,
            state_of,
            observation_of,
            observation_after,
            sights,
            observations,
            rows,
            rows_of_state,
        })
    }

    /// How many observations the agent acts in.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// How many observations there are, those at the end of an episode included.
    pub fn observations(&self) -> usize {
        self.observations.len()
    }

    /// The world's state at `node`.
    #[inline(always)]
    pub fn state(&self, node: u32) -> u32 {
        self.state_of[node as usize]
    }

    /// What the agent observes at `node`.
    #[inline]
    pub fn observation(&self, node: u32) -> u32 {
        self.observation_of[node as usize]
    }

    /// Being at `node`.
    #[inline]
    pub fn situation(&self, node: u32) -> Situation {
        Situation { observation: self.observation(node), node, point: Point::default() }
    }

    /// The first node at which the world is in `state`.
    pub fn node(&self, state: u32) -> Option<u32> {
        self.state_of.iter().position(|&known| known == state).map(|node| node as u32)
    }

    /// The rows that the agent may be using while the world is in `state`: one, unless it has frames, noise or a memory.
    pub fn rows_of(&self, state: u32) -> &[u32] {
        &self.rows_of_state.get_or_init(|| {
            let mut rows = vec![Vec::new(); self.world.states()];
            for (&state, &observation) in self.state_of.iter().zip(&self.observation_of) {
                rows[state as usize].extend(Some(observation).filter(|&row| (row as usize) < self.rows));
            }
            rows
        })[state as usize]
    }

    /// The actions on offer at `observation`.
    pub fn legal(&self, observation: u32) -> ActionSet {
        self.newest(observation).legal
    }

    /// The values of the observed features in the newest frame of `observation`.
    pub fn values(&self, observation: u32) -> &[u32] {
        self.newest(observation).values
    }

    /// The state of the agent's memory at `observation`: 0 if it has none, or if the episode has ended.
    pub fn memory(&self, observation: u32) -> u32 {
        self.newest_frame(observation).memory
    }

    /// How `observation` reads. No two rows read the same.
    pub fn label(&self, observation: u32) -> String {
        let read = |Frame { sight, memory, noise }: Frame| {
            let label = self.sights.label(sight as usize, &self.world.description, &self.observer.features);
            let has_memory = self.observer.memory.is_some() && !self.sights.get(sight as usize).terminal;
            (if has_memory { format!("{label} memory={memory}") } else { label }, noise)
        };
        let frames = self.observations[observation as usize][..self.observer.frames].iter();
        self.observer.label(frames.map(|&frame| (frame != BLANK).then(|| read(Frame::unpack(frame, &self.observer)))))
    }

    fn newest_frame(&self, observation: u32) -> Frame {
        Frame::unpack(self.observations[observation as usize][0], &self.observer)
    }

    fn newest(&self, observation: u32) -> Sight<'_> {
        self.sights.get(self.newest_frame(observation).sight as usize)
    }
}

impl Environment for Observed {
    fn actions(&self) -> usize {
        self.world.actions()
    }

    #[inline(always)]
    fn start(&self, draw: Draw) -> Situation {
        self.situation(self.nodes.start(draw.chance()))
    }

    #[inline(always)]
    fn step(&self, from: Situation, action: usize, chance: Chance) -> Outcome<Situation> {
        let mut outcome = Noiseless(self).step(from, action, chance);
        if self.world.has_noisy_rewards() {
            outcome.reward = self.world.reward(self.state(from.node), action, chance);
        }
        outcome
    }
}

/// An observed world that always pays the mean reward. Where no reward is noisy, it saves training a test at each step.
pub struct Noiseless<'a>(pub &'a Observed);

impl Environment for Noiseless<'_> {
    fn actions(&self) -> usize {
        self.0.actions()
    }

    #[inline(always)]
    fn start(&self, draw: Draw) -> Situation {
        self.0.start(draw)
    }

    #[inline(always)]
    fn step(&self, from: Situation, action: usize, chance: Chance) -> Outcome<Situation> {
        let slot = self.0.nodes.slot(from.node, action, chance);
        let outcome = &self.0.nodes.slots()[slot];
        outcome.leading_to(Situation { observation: self.0.observation_after[slot], node: outcome.next, ..from })
    }
}

impl Representation for Observed {
    fn description(&self) -> &Description {
        &self.world.description
    }

    fn observer(&self) -> &Observer {
        &self.observer
    }

    fn rows(&self) -> usize {
        self.rows
    }

    fn legal(&self, observation: u32) -> ActionSet {
        self.legal(observation)
    }

    fn label(&self, observation: u32) -> String {
        self.label(observation)
    }

    fn feature_sizes(&self) -> Vec<u32> {
        let features = &self.world.description.features;
        self.observer.features.iter().map(|&feature| features[feature].labels.len() as u32).collect()
    }

    fn feature_values(&self, observation: u32) -> Vec<u32> {
        self.values(observation).to_vec()
    }

    fn state(&self, situation: Situation) -> State {
        State::Finite(self.state(situation.node))
    }

    fn situation_in(&self, state: State) -> Option<Situation> {
        self.node(state.index()?).map(|node| self.situation(node))
    }

    fn for_each_row_in(&self, state: State, visit: &mut dyn FnMut(u32)) {
        state.index().into_iter().flat_map(|state| self.rows_of(state)).copied().for_each(visit);
    }

    fn holds(&self, situation: Situation) -> bool {
        (situation.observation as usize) < self.rows
            && (situation.node as usize) < self.nodes.states()
            && self.situation(situation.node) == situation
    }
}
