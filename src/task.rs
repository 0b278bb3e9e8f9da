//! Long computations that read from top to bottom and can still stop and go on.
//!
//! Each is an `async` function that reports its work to a [`Meter`] as it goes. No executor is involved:
//! [`Task::advance`] polls it, and it pauses once the work that was allowed is spent. Work is counted and never timed,
//! so the answer does not depend on the machine.
//!
//! ```
//! use markov_lab::task::Task;
//!
//! let mut sum = Task::new(|meter| async move {
//!     let mut sum = 0;
//!     for number in 1..=1000 {
//!         sum += number;
//!         meter.spend(1).await;
//!     }
//!     sum
//! });
//! assert_eq!(sum.advance(100), None);
//! assert_eq!(sum.finish(), 500_500);
//! ```

use std::{
    future::poll_fn,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
    },
    task::{Context, Poll, Waker},
};

use serde::{Serialize, de::DeserializeOwned};

/// A computation as data: all that it needs, from which its task is made. Since it and its answer can be serialised,
/// it can be done where there is no shared memory, as in a web worker.
pub trait Question: Serialize + DeserializeOwned + 'static {
    /// What it comes to.
    type Answer: Serialize + DeserializeOwned + Send + 'static;

    /// The work of answering it.
    fn task(self) -> Task<Self::Answer>;
}

/// A computation that has not finished.
pub struct Task<T> {
    meter: Meter,
    future: Pin<Box<dyn Future<Output = T> + Send>>,
}

/// Counts the work of one computation. A unit takes a few nanoseconds, as one step of training does.
#[derive(Clone, Default)]
pub struct Meter(Arc<Counts>);

#[derive(Default)]
struct Counts {
    spent: AtomicU64,
    allowed: AtomicU64,
    /// The bits of an `f32`.
    share: AtomicU32,
}

impl<T: 'static> Task<T> {
    /// A task that has not begun.
    pub fn new<F: Future<Output = T> + Send + 'static>(computation: impl FnOnce(Meter) -> F) -> Self {
        let meter = Meter::default();
        Self { future: Box::pin(computation(meter.clone())), meter }
    }

    /// Does about so much `work`, and gives the answer if that was enough.
    ///
    /// # Panics
    /// If it has already given its answer.
    pub fn advance(&mut self, work: u64) -> Option<T> {
        self.meter.0.allowed.store(self.meter.spent().saturating_add(work), Relaxed);
        match self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(answer) => Some(answer),
            Poll::Pending => None,
        }
    }

    /// The answer, in one go.
    pub fn finish(mut self) -> T {
        loop {
            if let Some(answer) = self.advance(u64::MAX) {
                return answer;
            }
        }
    }

    /// The same work, with `change` applied to its answer.
    pub fn map<U>(self, change: impl FnOnce(T) -> U + Send + 'static) -> Task<U> {
        let Self { meter, future } = self;
        Task { meter, future: Box::pin(async move { change(future.await) }) }
    }

    /// Its meter, from which another thread can read how far it has come.
    pub fn meter(&self) -> &Meter {
        &self.meter
    }
}

impl Meter {
    /// The work done so far.
    #[inline]
    pub fn spent(&self) -> u64 {
        self.0.spent.load(Relaxed)
    }

    /// Counts `work`, and pauses if that uses up what was allowed.
    pub async fn spend(&self, work: usize) {
        self.0.spent.store(self.spent() + work as u64, Relaxed);
        let mut pause = self.spent() >= self.0.allowed.load(Relaxed);
        poll_fn(|_| if std::mem::take(&mut pause) { Poll::Pending } else { Poll::Ready(()) }).await;
    }

    /// Does all of another `task` as a part of this one.
    pub async fn run<T: 'static>(&self, mut task: Task<T>) -> T {
        loop {
            let before = task.meter.spent();
            let answer = task.advance(self.0.allowed.load(Relaxed).saturating_sub(self.spent()));
            let work = task.meter.spent() - before;
            if let Some(answer) = answer {
                self.0.spent.store(self.spent() + work, Relaxed);
                return answer;
            }
            self.spend(work as usize).await;
        }
    }

    /// Says what `share` of the work is done, from 0 to 1, for a progress bar.
    pub fn report(&self, share: f32) {
        self.0.share.store(share.to_bits(), Relaxed);
    }

    /// The share that was last reported.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.0.share.load(Relaxed))
    }
}
