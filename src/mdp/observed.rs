//! A finite world, as one agent observes it.

use std::sync::{Arc, OnceLock};

use super::{
    ActionSet, Chance, CompiledMemory, Description, Draw, Environment, Finite, Invalid, MAX_FRAMES, MemoryRule, Model,
    Observer, Outcome, Point, Representation, Rule, Situation, State,
};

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

/// What one state shows. The order of the fields sorts terminal states last.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Sight<'a> {
    terminal: bool,
    values: &'a [u32],
    legal: ActionSet,
}

/// Numbered sights. A large world has many, so their values share one list.
#[derive(Debug)]
struct Sights {
    features: usize,
    values: Vec<u32>,
    legal: Vec<ActionSet>,
}

impl Sights {
    /// The different sights that these `features` of `world` give, in order, and the number of each state's.
    fn of(world: &Model, features: &[usize]) -> (Self, Vec<u32>) {
        let (states, count) = (0..world.states() as u32, features.len());
        let values = states.clone().flat_map(|state| features.iter().map(move |&it| world.features(state)[it]));
        let legal = states.map(|state| world.legal(state)).collect();
        let by_state = Self { features: count, values: values.collect(), legal };
        let (sights, sight_of) = number((0..by_state.count()).map(|state| by_state.get(state)));
        let values = sights.iter().flat_map(|sight| sight.values).copied().collect();
        (Self { features: count, values, legal: sights.iter().map(|sight| sight.legal).collect() }, sight_of)
    }

    fn count(&self) -> usize {
        self.legal.len()
    }

    fn get(&self, index: usize) -> Sight<'_> {
        let legal = self.legal[index];
        Sight { terminal: legal.is_empty(), values: &self.values[index * self.features..][..self.features], legal }
    }
}

/// The newest frame first. Each is a packed [`Frame`], or `BLANK`.
type Frames = [u32; MAX_FRAMES];
const BLANK: u32 = u32::MAX;

/// All that the agent observes at one moment. The memory is 0 once the episode has ended.
#[derive(Clone, Copy)]
struct Frame {
    sight: u32,
    memory: u32,
    noise: u32,
}

impl Frame {
    fn pack(self, observer: &Observer) -> u32 {
        (self.sight * observer.memory_states() + self.memory) * observer.noise_values() + self.noise
    }

    fn unpack(packed: u32, observer: &Observer) -> Self {
        let (rest, states) = (packed / observer.noise_values(), observer.memory_states());
        Self { sight: rest / states, memory: rest % states, noise: packed % observer.noise_values() }
    }
}

impl Observed {
    /// Finds the observations that can occur when `observer` watches `world`.
    pub fn new(world: Arc<Model>, observer: Observer) -> Result<Self, Invalid> {
        let states = 0..world.states() as u32;
        let (sights, sight_of) = Sights::of(&world, &observer.features);
        let memory = compile_memory(&world, &observer, &sights).map_err(|fault| fault.within("memory"))?;
        let rule = WithFrames { world: &world, observer: &observer, sight_of: &sight_of, memory };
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
            let label = sight_label(&self.world.description, &self.observer, &self.sights, sight as usize);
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

fn sight_label(description: &Description, observer: &Observer, sights: &Sights, index: usize) -> String {
    let sight = sights.get(index);
    let label = description.label(&observer.features, sight.values);
    let mut neighbours = [index.wrapping_sub(1), index + 1]
        .into_iter()
        .filter(|&other| other < sights.count())
        .map(|other| sights.get(other));
    if !neighbours.any(|other| other.terminal == sight.terminal && other.values == sight.values) {
        return label;
    }
    let offered: Vec<&str> = sight.legal.iter().map(|action| description.actions[action].as_str()).collect();
    format!("{label} [{}]", offered.join("/"))
}

/// The memory of `observer`, if it has one, ready to step on the numbers of the `sights`.
fn compile_memory(world: &Model, observer: &Observer, sights: &Sights) -> Result<Option<CompiledMemory>, Invalid> {
    let Some(memory) = &observer.memory else { return Ok(None) };
    memory.check()?;
    // The nodes follow each outcome's mean reward, which is more than the agent is told.
    Invalid::unless(
        !(world.has_noisy_rewards() && memory.rules.iter().any(MemoryRule::reads_reward)),
        "rules",
        || "this world's rewards have a deviation, so a memory's rules cannot depend on them".to_owned(),
    )?;
    let description = &world.description;
    let labels = Vec::from_iter((0..sights.count()).map(|index| sight_label(description, observer, sights, index)));
    let compiled = memory.compile(labels.iter().map(String::as_str), description.actions.iter().map(String::as_str));
    let foreign = |fault: Invalid| Invalid { cause: format!("the memory names an {}", fault.cause), ..fault };
    compiled.check_names().map_err(foreign).map(|()| Some(compiled))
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

/// The distinct `items` in order, and each item's place among them.
fn number<T: Ord + Clone>(items: impl Iterator<Item = T>) -> (Vec<T>, Vec<u32>) {
    let mut items: Vec<(T, usize)> = items.zip(0..).collect();
    items.sort_unstable();
    let (mut distinct, mut places) = (Vec::new(), vec![0; items.len()]);
    for (item, index) in items {
        if distinct.last() != Some(&item) {
            distinct.push(item);
        }
        places[index] = distinct.len() as u32 - 1;
    }
    (distinct, places)
}

/// The world and the agent's frames and memory, as one rule.
struct WithFrames<'a> {
    world: &'a Model,
    observer: &'a Observer,
    sight_of: &'a [u32],
    memory: Option<CompiledMemory>,
}

impl WithFrames<'_> {
    /// The equally likely nodes reached by entering `state` with this `memory` and the frames `before`.
    fn entering(&self, state: u32, memory: u32, before: Frames) -> impl Iterator<Item = (u32, Frames)> {
        let (depth, values) = (self.observer.frames, self.observer.noise_values());
        (0..values).map(move |noise| {
            let mut frames = [BLANK; MAX_FRAMES];
            frames[0] = Frame { sight: self.sight_of[state as usize], memory, noise }.pack(self.observer);
            frames[1..depth].copy_from_slice(&before[..depth - 1]);
            (state, frames)
        })
    }
}

impl Rule for WithFrames<'_> {
    type State = (u32, Frames);

    fn describe(&self) -> Description {
        Description { features: Vec::new(), ..Description::clone(&self.world.description) }
    }

    fn outcomes(&self, (state, frames): Self::State, action: usize) -> Vec<Outcome<Self::State>> {
        let (share, now) = (f64::from(self.observer.noise_values()), Frame::unpack(frames[0], self.observer));
        let outcomes = self.world.outcomes(state, action).iter().flat_map(|outcome| {
            let probability = outcome.probability / share;
            let memory = self.memory.as_ref().filter(|_| !outcome.ended).map_or(0, |memory| {
                memory.step(now.memory, now.sight, action as u32, self.sight_of[outcome.next as usize], outcome.reward)
            });
            self.entering(outcome.next, memory, frames)
                .map(move |next| Outcome { probability, ..outcome.leading_to(next) })
        });
        outcomes.collect()
    }
}

impl Finite for WithFrames<'_> {
    fn starts(&self) -> Vec<(f64, Self::State)> {
        let starts = self.world.start_weights().iter();
        starts
            .flat_map(|&(weight, state)| self.entering(state, 0, [BLANK; MAX_FRAMES]).map(move |node| (weight, node)))
            .collect()
    }

    fn features(&self, _: Self::State) -> Vec<u32> {
        Vec::new()
    }

    fn legal(&self, (state, _): Self::State) -> Option<ActionSet> {
        Some(self.world.legal(state))
    }
}
