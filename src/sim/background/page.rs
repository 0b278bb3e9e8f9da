//! Background work on a web page: in workers where it can be serialised, and otherwise in slices between frames.

use std::{
    cell::Cell,
    sync::{Arc, mpsc},
    time::Duration,
};

use bevy::platform::time::Instant;
use serde::{Deserialize, Serialize};

pub use super::workers::size as workers;
use super::{
    Background, SLICE,
    workers::{Sent, Work},
};
use crate::{
    experiment::{Experiment, Finished, Job, Keep, Runner},
    task::{Meter, Question, Task},
};

/// Each update from a worker brings a frame.
pub const WAKES_THE_APP: bool = true;

thread_local! {
    static LAST_TURN_ENDED: Cell<Instant> = Cell::new(Instant::now());
}

/// It grows with the rest of the frame, so that work is not starved where drawing is slow, nor input where it is fast.
fn turn() -> Duration {
    (LAST_TURN_ENDED.get().elapsed() * 3 / 2).clamp(Duration::from_millis(10), Duration::from_millis(100))
}

pub fn spawn<T: Send + 'static>(mut task: Task<T>) -> Background<T> {
    Background::polling(task.meter().clone(), move || {
        let deadline = Instant::now() + turn();
        let answer = std::iter::from_fn(|| (Instant::now() < deadline).then(|| task.advance(SLICE))).flatten().next();
        LAST_TURN_ENDED.set(Instant::now());
        answer
    })
}

pub fn ask<Q: Question>(question: Q) -> Background<Q::Answer> {
    let (sent, meter) = (Sent::new(&question), Meter::default());
    Background::polling(meter.clone(), move || {
        sent.updates().find_map(|((share, answer), _)| {
            meter.report(share);
            answer
        })
    })
}

impl<Q: Question> Work for Q {
    /// The share that is done, and at last the answer.
    type Update = (f32, Option<Q::Answer>);

    fn begin(self) -> (Task<()>, impl FnMut() -> Self::Update + 'static) {
        let (found, answer) = mpsc::channel();
        let task = self.task().map(move |answer| _ = found.send(answer));
        let meter = task.meter().clone();
        (task, move || (meter.share(), answer.try_recv().ok()))
    }
}

/// The runner that is returned trains nothing. It gathers what the workers' own runners finish.
pub fn train(experiment: &Experiment, jobs: Vec<Job>, keep: Keep) -> (Arc<Runner>, Vec<Background<()>>) {
    let runner = Runner::new(&experiment.agents, jobs.clone(), keep);
    let workers = Job::deal(jobs, workers()).into_iter().map(|jobs| {
        let (sent, runner) = (Sent::new(&Jobs { experiment: experiment.clone(), jobs, keep }), runner.clone());
        Background::polling(Meter::default(), move || {
            sent.updates().find_map(|((episodes, finished), is_last)| {
                runner.gather(episodes, finished);
                is_last.then_some(())
            })
        })
    });
    let workers = workers.collect();
    (runner, workers)
}

/// One worker's share of a study.
#[derive(Serialize, Deserialize)]
struct Jobs {
    experiment: Experiment,
    jobs: Vec<Job>,
    keep: Keep,
}

impl Work for Jobs {
    /// The episodes trained and the runs finished since the last.
    type Update = (u64, Vec<Finished>);

    fn begin(self) -> (Task<()>, impl FnMut() -> Self::Update + 'static) {
        let (runner, mut told) = (Runner::new(&self.experiment.agents, self.jobs, self.keep), 0);
        (runner.worker(), move || {
            let trained = runner.progress().0;
            (trained - std::mem::replace(&mut told, trained), runner.take_finished())
        })
    }
}
