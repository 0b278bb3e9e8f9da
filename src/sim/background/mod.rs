//! Runs long work without stalling a frame.

#[cfg(target_arch = "wasm32")]
mod page;
#[cfg(not(target_arch = "wasm32"))]
mod threads;
#[cfg(target_arch = "wasm32")]
mod workers;

use std::sync::Arc;

use bevy::platform::cell::SyncCell;
#[cfg(target_arch = "wasm32")]
use page as platform;
#[cfg(not(target_arch = "wasm32"))]
use threads as platform;

use crate::{
    experiment::{Experiment, Job, Keep, Runner},
    task::{Meter, Question, Task},
};

/// About a millisecond's work.
const SLICE: u64 = 200_000;

/// A task under way, and then its answer. Dropping it stops the work after its current slice.
pub struct Background<T> {
    running: Option<SyncCell<Poll<T>>>,
    answer: Option<Box<T>>,
    meter: Meter,
}

/// Gives the answer, if it is there.
type Poll<T> = Box<dyn FnMut() -> Option<T> + Send>;

impl<T: Send + 'static> Background<T> {
    /// Starts on `question`: on a thread, or on the web in a worker.
    pub fn ask(question: impl Question<Answer = T>) -> Self {
        platform::ask(question)
    }

    /// Starts `task`: on a thread, or on the web in slices that take time from the frames.
    pub fn spawn(task: Task<T>) -> Self {
        platform::spawn(task)
    }

    fn polling(meter: Meter, poll: impl FnMut() -> Option<T> + Send + 'static) -> Self {
        Self { running: Some(SyncCell::new(Box::new(poll))), answer: None, meter }
    }

    /// Does so much `work` on `task` at once, so that a quick answer is on screen in the same frame, and spawns the rest.
    pub fn spawn_after(work: u64, mut task: Task<T>) -> Self {
        match task.advance(work) {
            None => Self::spawn(task),
            answer => Self { running: None, answer: answer.map(Box::new), meter: task.meter().clone() },
        }
    }

    /// Says whether the answer is there. Call this every frame until then: on the web, it may be what does the work.
    pub fn poll(&mut self) -> bool {
        if let Some(answer) = self.running.as_mut().and_then(|poll| poll.get()()) {
            (self.running, self.answer) = (None, Some(Box::new(answer)));
        }
        self.answer.is_some()
    }

    /// The answer, once a poll has found it.
    pub fn answer(&self) -> Option<&T> {
        self.answer.as_deref()
    }

    /// Polls the task in `slot`. If it is done, empties the slot and gives the answer.
    pub fn collect(slot: &mut Option<Self>) -> Option<T> {
        slot.take_if(Self::poll)?.answer.map(|answer| *answer)
    }

    /// The share of the work that is done, if the task reports it.
    pub fn share(&self) -> f32 {
        self.meter.share()
    }
}

impl Background<()> {
    /// Whether the workers of [`Self::train`] bring a frame when they have something new. If not, keep asking for frames.
    pub const WAKES_THE_APP: bool = platform::WAKES_THE_APP;

    /// How many tasks can really run at once.
    pub fn workers() -> usize {
        platform::workers()
    }

    /// Starts `jobs` of `experiment` on every core. Their results reach the runner as the workers are polled.
    pub fn train(experiment: &Experiment, jobs: Vec<Job>, keep: Keep) -> (Arc<Runner>, Vec<Self>) {
        platform::train(experiment, jobs, keep)
    }
}
