//! An agent's frames, noise and memory, folded into the state of its world so that the two compile to one model.

use super::sights::Sights;
use crate::mdp::{
    ActionSet, CompiledMemory, Description, Finite, Invalid, MAX_FRAMES, MemoryRule, Model, Observer, Outcome, Rule,
};

/// The newest frame first. Each is a packed [`Frame`], or `BLANK`.
pub type Frames = [u32; MAX_FRAMES];
pub const BLANK: u32 = u32::MAX;

/// All that the agent observes at one moment. The memory is 0 once the episode has ended.
#[derive(Clone, Copy)]
pub struct Frame {
    pub sight: u32,
    pub memory: u32,
    pub noise: u32,
}

impl Frame {
    fn pack(self, observer: &Observer) -> u32 {
        (self.sight * observer.memory_states() + self.memory) * observer.noise_values() + self.noise
    }

    pub fn unpack(packed: u32, observer: &Observer) -> Self {
        let (rest, states) = (packed / observer.noise_values(), observer.memory_states());
        Self { sight: rest / states, memory: rest % states, noise: packed % observer.noise_values() }
    }
}

/// The world and the agent's frames and memory, as one rule.
pub struct WithFrames<'a> {
    world: &'a Model,
    observer: &'a Observer,
    sight_of: &'a [u32],
    memory: Option<CompiledMemory>,
}

impl<'a> WithFrames<'a> {
    /// `sight_of` has the number of each state's sight among the `sights`.
    pub fn new(
        world: &'a Model,
        observer: &'a Observer,
        sights: &Sights,
        sight_of: &'a [u32],
    ) -> Result<Self, Invalid> {
        let memory = compile_memory(world, observer, sights).map_err(|fault| fault.within("memory"))?;
        Ok(Self { world, observer, sight_of, memory })
    }

    /// The equally likely nodes reached by entering `state` with this `memory` and the frames `before`.
    pub fn entering(&self, state: u32, memory: u32, before: Frames) -> impl Iterator<Item = (u32, Frames)> {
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
    let labels = Vec::from_iter((0..sights.count()).map(|index| sights.label(index, description, &observer.features)));
    let compiled = memory.compile(labels.iter().map(String::as_str), description.actions.iter().map(String::as_str));
    let foreign =
        |fault: Invalid| Invalid { cause: format!("the memory does not suit this agent: {}", fault.cause), ..fault };
    compiled.check_names().map_err(foreign).map(|()| Some(compiled))
}
