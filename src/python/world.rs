//! Any scene's world, step by step, for a Gymnasium environment.

use std::sync::Arc;

use pyo3::prelude::*;

use super::error;
use crate::{
    experiment::{AgentSpec, Experiment, Lesson, Scene},
    files::{disk, export::Layout, link},
    learn::{Episode, Process},
    mdp::{ActionSet, Continuous, Limit, Stream, Streams},
    worlds::Dynamics,
};

/// An observation's numbers, and whether each action is on offer.
type Observation = (Vec<f64>, Vec<bool>);

/// A world under one agent's observation.
#[pyclass(module = "markov_lab._core")]
pub struct World {
    experiment: Experiment,
    process: Arc<Process>,
    /// Where observations lie in an array, unless they are a continuous world's own numbers.
    layout: Option<Layout>,
    draws: Stream,
    /// The episode under way.
    episode: Option<Episode>,
}

#[pymethods]
impl World {
    /// The world of `scene`, with the observation of its `agent` or else of every visible feature, after `settings`.
    #[new]
    fn new(scene: &str, agent: Option<&str>, settings: Vec<(String, String)>) -> PyResult<Self> {
        let opened = disk::open_scene(scene).map_err(error)?;
        let scene = &opened.scene;
        let own = agent.map(|name| scene.agent(name)).transpose().map_err(error)?;
        let mut spec = own.map_or_else(|| AgentSpec::named("agent"), |index| scene.agents[index].clone());
        settings.iter().try_for_each(|(key, value)| spec.set(&scene.training, key, value)).map_err(error)?;
        let is_rounded = spec.resolution.is_some() || spec.frames > 1 || own.is_some();
        let experiment =
            opened.edited(Scene { agents: vec![spec], lesson: Lesson::default(), ..scene.clone() }).map_err(error)?;
        let process = experiment.agents[0].process.clone();
        let is_indexed = process.finite().is_some() || (is_rounded && process.tiled().is_none());
        let layout = is_indexed.then(|| Layout::of(&process));
        Ok(Self { experiment, process, layout, draws: Streams::Steps.of(0), episode: None })
    }

    /// The names of the actions.
    fn actions(&self) -> Vec<String> {
        self.process.description().actions.clone()
    }

    /// The names of what is observed.
    fn features(&self) -> Vec<String> {
        self.process.observer().names(self.process.description())
    }

    /// How many values each index of an observation has, if observations are indices.
    fn shape(&self) -> Option<Vec<u64>> {
        self.layout.as_ref().map(Layout::shape_with_end)
    }

    /// Otherwise, the least and the most that each number can be.
    fn bounds(&self) -> Vec<(f64, f64)> {
        let Dynamics::Continuous(world) = &self.experiment.world.dynamics else { return Vec::new() };
        let bounds = |&feature: &usize| match world.stays_in_range() {
            true => world.ranges()[feature].clone().into_inner(),
            false => (f64::NEG_INFINITY, f64::INFINITY),
        };
        self.process.observer().features.iter().map(bounds).collect()
    }

    /// The fragment of the share link of the scene with only this agent.
    fn fragment(&self) -> String {
        link::write(&self.experiment.scene)
    }

    /// Begins an episode, whose chance all comes from `seed`.
    fn reset(&mut self, seed: u64) -> Observation {
        self.draws = Streams::Steps.of(seed);
        let episode = *self.episode.insert(Episode::at(self.process.start(Streams::Starts.of(seed).draw())));
        self.observe(&episode, false)
    }

    /// Takes `action`, or the first that is on offer if it is not. Gives what is then seen, the reward, whether the
    /// episode has ended, whether it was cut short by the limit on hits, and the action taken.
    fn step(&mut self, action: i64) -> PyResult<(Observation, f64, bool, bool, usize)> {
        let (count, description) = (self.process.actions(), self.process.description());
        let action = usize::try_from(action).ok().filter(|&action| action < count).ok_or_else(|| {
            error(format!("the actions are numbered from 0 to {}, so there is no {action}", count - 1))
        })?;
        let mut episode = self.episode.ok_or_else(|| error("no episode is under way: call `reset` first"))?;
        let offered = self.offered(&episode);
        let action =
            if offered.contains(action) { action } else { offered.first_in(&description.tie_order).unwrap_or(0) };
        let outcome = self.process.step(episode.situation, action, self.draws.draw().chance());
        // Gymnasium's own wrapper limits the steps.
        let is_over = episode.follow(&outcome, Limit { steps: u32::MAX, ..self.experiment.agents[0].settings.limit() });
        self.episode = (!outcome.ended).then_some(episode);
        Ok((self.observe(&episode, outcome.ended), outcome.reward, outcome.ended, is_over && !outcome.ended, action))
    }

    /// How the present observation reads.
    fn reading(&self) -> String {
        self.episode.map_or("ended".to_owned(), |it| self.process.observation_label(it.situation.observation))
    }
}

impl World {
    fn offered(&self, episode: &Episode) -> ActionSet {
        let all = ActionSet::all(self.process.actions());
        self.process.finite().map_or(all, |observed| observed.legal(episode.situation.observation))
    }

    fn observe(&self, episode: &Episode, has_ended: bool) -> Observation {
        let situation = episode.situation;
        let numbers = match &self.layout {
            Some(layout) => {
                let indices = layout.indices(layout.place_in(&self.process, situation.observation));
                indices.into_iter().map(|index| index as f64).collect()
            }
            None => self.process.observer().features.iter().map(|&feature| situation.point[feature]).collect(),
        };
        // With every action open at the end, a maximum over the mask never fails.
        let offered = self.offered(episode);
        (numbers, (0..self.process.actions()).map(|action| has_ended || offered.contains(action)).collect())
    }
}
