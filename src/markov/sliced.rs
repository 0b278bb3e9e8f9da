//! Long computations that read from top to bottom and can still stop and go on.
//!
//! Each is an `async fn` that pays for its work as it goes. No executor is involved: [`Sliced::advance`] polls it, and
//! it pauses once the slice is spent. Work is counted and never timed, so the answer does not depend on the machine.

use std::{
    future::poll_fn,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    task::{Context, Poll, Waker},
};

/// An answer in the making.
pub struct Sliced<T> {
    meter: Meter,
    progress: Progress<T>,
}

enum Progress<T> {
    Running(Pin<Box<dyn Future<Output = T> + Send + Sync>>),
    Done(T),
}

/// Counts the work of one computation. A unit takes a few nanoseconds.
#[derive(Clone, Default)]
pub(super) struct Meter(Arc<Counts>);

#[derive(Default)]
struct Counts {
    spent: AtomicU64,
    allowed: AtomicU64,
}

impl<T> Sliced<T> {
    pub(super) fn new<F: Future<Output = T> + Send + Sync + 'static>(computation: impl FnOnce(Meter) -> F) -> Self {
        let meter = Meter::default();
        Self { progress: Progress::Running(Box::pin(computation(meter.clone()))), meter }
    }

    /// Does about `work` steps' worth, and gives the answer once it is known.
    pub fn advance(&mut self, work: u64) -> Option<&T> {
        if let Progress::Running(computation) = &mut self.progress {
            self.meter.0.allowed.store(self.meter.spent().saturating_add(work), Relaxed);
            if let Poll::Ready(answer) = computation.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                self.progress = Progress::Done(answer);
            }
        }
        self.answer()
    }

    /// The answer, if it is known.
    pub fn answer(&self) -> Option<&T> {
        if let Progress::Done(answer) = &self.progress { Some(answer) } else { None }
    }

    /// The answer, in one go.
    pub fn finish(mut self) -> T {
        loop {
            self.advance(u64::MAX);
            if let Progress::Done(answer) = self.progress {
                return answer;
            }
        }
    }
}

impl Meter {
    /// The work done so far.
    pub fn spent(&self) -> u64 {
        self.0.spent.load(Relaxed)
    }

    /// Counts `work`, and pauses if that uses up the slice.
    pub async fn spend(&self, work: usize) {
        self.0.spent.store(self.spent() + work as u64, Relaxed);
        let mut pause = self.spent() >= self.0.allowed.load(Relaxed);
        poll_fn(|_| if std::mem::take(&mut pause) { Poll::Pending } else { Poll::Ready(()) }).await;
    }
}
