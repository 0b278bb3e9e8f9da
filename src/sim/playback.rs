//! What the stage is doing, and how fast. None of this can change a result: only how soon it arrives.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::TICK_RATE;

/// What is on stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity {
    /// The training episode.
    #[default]
    Train,
    /// Rollouts of the greedy policy.
    Run,
    /// Rollouts steered by a person.
    Play,
    /// Rollouts of random moves, which show what a world is like before anything is learned.
    Preview,
}

/// How fast training goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Speed {
    /// Slowly enough to read each update.
    Reading,
    /// Step by step, at the world's own pace.
    Steps,
    /// A few episodes a second.
    Episodes,
    /// The whole budget in a few seconds.
    #[default]
    Batches,
    /// As fast as the machine can.
    Full,
}

/// How fast rollouts go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// A third of normal.
    Slow,
    /// The world's own pace.
    #[default]
    Normal,
    /// A step every tick.
    Fast,
}

/// The state of the transport controls.
#[derive(Resource, Clone, Debug, Default)]
pub struct Playback {
    /// What is on stage.
    pub activity: Activity,
    /// Whether it goes on by itself.
    pub running: bool,
    /// How fast training goes.
    pub speed: Speed,
    /// How fast rollouts go.
    pub pace: Pace,
    /// The action that a person is holding down, in a real-time world such as Pong.
    pub held: Option<usize>,
    /// The action that a person has asked for and that is not yet taken.
    pub(super) asked: Option<usize>,
    /// Single steps of training that were asked for and are not yet taken.
    pub(super) steps: u32,
    /// For each agent, an episode to reach at full speed before anything else.
    pub(super) targets: EntityHashMap<u64>,
    /// The fraction of a step or episode that is due, carried from one tick to the next.
    pub(super) credit: f64,
}

impl Speed {
    /// Whether each step goes through the environment systems.
    pub fn is_watched(self) -> bool {
        matches!(self, Self::Reading | Self::Steps)
    }
}

impl Playback {
    /// Whether the next tick has anything to do.
    pub fn is_busy(&self) -> bool {
        self.running || self.steps > 0 || self.asked.is_some() || self.is_catching_up()
    }

    /// Whether something that a person has asked for goes on by itself. A preview does not count.
    pub fn is_going(&self) -> bool {
        self.running && self.activity != Activity::Preview || self.is_catching_up()
    }

    /// Whether agents are training at full speed up to a set episode, as they do after an edit.
    pub fn is_catching_up(&self) -> bool {
        !self.targets.is_empty()
    }

    /// Whether training is going as fast as the machine can.
    pub(super) fn is_at_full_speed(&self) -> bool {
        self.running && self.activity == Activity::Train && self.speed == Speed::Full
    }

    /// Stops everything, and shows `activity`.
    pub(super) fn stop(&mut self, activity: Activity) {
        *self = Self { activity, speed: self.speed, pace: self.pace, ..default() };
    }

    /// Whether a step falls on this tick, at a `rate` in steps a second.
    pub(super) fn is_step_due(&mut self, rate: f64) -> bool {
        self.credit += rate / TICK_RATE;
        let due = self.credit >= 1.0;
        self.credit = self.credit.fract();
        due
    }
}
