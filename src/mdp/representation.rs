//! What an agent makes of its history.

use super::{ActionSet, Description, Environment, Observer, Resolution, Situation, State};

/// Turns an episode's history into a numbered *observation*, which is all that a learner is told.
///
/// A choice of features, a stack of frames, a memory and a grid over a continuous state are all representations. Each carries
/// what it needs of the history in a [`Situation`], which its [`Environment`] methods start and update.
pub trait Representation: Environment {
    /// The world's names for things.
    fn description(&self) -> &Description;

    /// The features and frames that the agent observes.
    fn observer(&self) -> &Observer;

    /// The grid that the features are rounded to, if they are continuous.
    fn resolution(&self) -> Option<Resolution> {
        None
    }

    /// How many observations the agent acts in. They are numbered from 0, and are the rows of its table.
    fn rows(&self) -> usize;

    /// The actions on offer at `observation`.
    fn legal(&self, observation: u32) -> ActionSet;

    /// The name of `observation` in files. No two rows have the same name.
    fn label(&self, observation: u32) -> String;

    /// How `observation` reads on screen.
    fn reading(&self, observation: u32) -> String {
        self.label(observation)
    }

    /// How many values each observed feature can take.
    fn feature_sizes(&self) -> Vec<u32>;

    /// The value of each observed feature in the newest frame of `observation`.
    fn feature_values(&self, observation: u32) -> Vec<u32>;

    /// The world's state in `situation`.
    fn state(&self, situation: Situation) -> State;

    /// A situation in which the world is in `state`, if there is one.
    fn situation_in(&self, state: State) -> Option<Situation>;

    /// Calls `visit` with each row that the agent may be using while the world is in `state`. There are several
    /// if it stacks frames, observes noise or has a memory.
    fn for_each_row_in(&self, state: State, visit: &mut dyn FnMut(u32));

    /// Whether the agent can be about to act in `situation`. One that was read from a file needs this check.
    fn holds(&self, situation: Situation) -> bool;
}
