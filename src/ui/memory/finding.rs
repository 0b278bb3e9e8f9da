//! The search for an agent's smallest memory, kept for as long as its world and features stay the same.

use std::sync::Arc;

use crate::{
    experiment::{
        Experiment, MemorySpec,
        questions::{FindMemory, FoundMemory, SceneAgent},
    },
    markov::memory::Smallest,
    mdp::{Model, Observed},
    render::{Pane, Tween},
    sim::{Background, Trail},
};

/// The most work that an edit of the scene may spend on finding a memory again: about a frame.
const QUICK: u64 = 3_000_000;
/// The most states × memory states for which a memory is shown at work before it is given.
const MOST_PREVIEWED: usize = 50_000;

pub struct Finding {
    world: Arc<Model>,
    features: Vec<usize>,
    job: Background<FoundMemory>,
    /// The world as the agent would see it with the memory that was found.
    pub preview: Option<Observed>,
}

impl Finding {
    /// The finding for the `observed` of the agent at `index`, which is begun unless `slot` holds it.
    pub fn of<'a>(slot: &'a mut Option<Self>, experiment: &Experiment, index: usize, observed: &Observed) -> &'a Self {
        let Observed { world, observer, .. } = observed;
        slot.take_if(|it| !Arc::ptr_eq(&it.world, world) || it.features != observer.features);
        let finding = slot.get_or_insert_with(|| Self {
            world: world.clone(),
            features: observer.features.clone(),
            job: Background::ask(FindMemory(SceneAgent::new(experiment, index))),
            preview: None,
        });
        if finding.job.answer().is_none() && finding.job.poll() {
            let memory = finding.smallest().and_then(Smallest::memory);
            let memory = memory.filter(|memory| world.states() * memory.states as usize <= MOST_PREVIEWED).cloned();
            finding.preview = memory.and_then(|it| Observed::new(world.clone(), observer.plain().with_memory(it)).ok());
        }
        finding
    }

    /// The answer, once it is in.
    pub fn smallest(&self) -> Option<&Smallest> {
        self.job.answer().map(|found| &found.smallest)
    }

    /// What to give an agent. A memory that is quick to find follows edits of the world, and any other is fixed.
    pub fn spec(&self) -> Option<MemorySpec> {
        let FoundMemory { smallest, work } = self.job.answer()?;
        let memory = smallest.memory()?;
        Some(if *work <= QUICK { MemorySpec::Auto } else { MemorySpec::Rules(memory.clone()) })
    }

    /// The states that the memory would have gone between on the last step of `pane`, if its whole episode is known.
    pub fn would_be(&self, pane: &Pane) -> Option<Tween<u32>> {
        let preview = self.preview.as_ref().filter(|_| pane.trail.len() < Trail::LENGTH)?;
        let first = pane.trail.first().map_or(pane.state, |step| step.from).index()?;
        let mut node = preview.nodes.starts().map(|start| start.1).find(|&node| preview.state(node) == first)?;
        let mut lit = Tween { from: 0, to: 0, blend: pane.blend };
        for step in &pane.trail {
            let mut outcomes = preview.nodes.outcomes(node, step.action).iter();
            let outcome = outcomes.find(|it| {
                Some(preview.state(it.next)) == step.outcome.next.index() && it.reward == step.outcome.reward
            })?;
            node = outcome.next;
            (lit.from, lit.to) =
                (lit.to, if outcome.ended { lit.to } else { preview.memory(preview.observation(node)) });
        }
        Some(lit)
    }
}
