//! Background work on a desktop: a thread for each task.

use std::sync::{Arc, Mutex};

use super::{Background, SLICE};
use crate::{
    experiment::{Experiment, Job, Keep, Runner},
    task::{Question, Task},
};

/// A thread cannot wake the window.
pub const WAKES_THE_APP: bool = false;

pub fn workers() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn spawn<T: Send + 'static>(mut task: Task<T>) -> Background<T> {
    let (meter, answer) = (task.meter().clone(), Arc::new(Mutex::new(None)));
    let wanted = Arc::downgrade(&answer);
    std::thread::spawn(move || {
        let mut slices = std::iter::from_fn(|| (wanted.strong_count() > 0).then(|| task.advance(SLICE)));
        let found = slices.find_map(|answer| answer);
        if let Some(answer) = wanted.upgrade()
            && let Ok(mut answer) = answer.lock()
        {
            *answer = found;
        }
    });
    Background::polling(meter, move || answer.lock().ok()?.take())
}

pub fn ask<Q: Question>(question: Q) -> Background<Q::Answer> {
    spawn(question.task())
}

pub fn train(experiment: &Experiment, jobs: Vec<Job>, keep: Keep) -> (Arc<Runner>, Vec<Background<()>>) {
    let (workers, runner) = (workers().min(jobs.len()), Runner::new(&experiment.agents, jobs, keep));
    let workers = (0..workers).map(|_| spawn(runner.worker())).collect();
    (runner, workers)
}
