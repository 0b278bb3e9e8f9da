//! Runs a [`Task`] without stalling a frame: on a thread where there are threads, and in slices on the web.

use crate::task::{Meter, Task};

/// About a millisecond's work.
const SLICE: u64 = 200_000;

/// A task under way, and then its answer. Dropping it stops the work after its current slice.
pub struct Background<T> {
    running: Option<platform::Running<T>>,
    answer: Option<Box<T>>,
    meter: Meter,
}

impl<T: Send + 'static> Background<T> {
    /// Starts `task`.
    pub fn spawn(task: Task<T>) -> Self {
        Self { meter: task.meter().clone(), running: Some(platform::Running::new(task)), answer: None }
    }

    /// Does so much `work` on `task` at once, so that a quick answer is on screen in the same frame, and spawns the rest.
    pub fn spawn_after(work: u64, mut task: Task<T>) -> Self {
        match task.advance(work) {
            None => Self::spawn(task),
            answer => Self { running: None, answer: answer.map(Box::new), meter: task.meter().clone() },
        }
    }

    /// Says whether the answer is there. Call this every frame until then: on the web, it is what does the work.
    pub fn poll(&mut self) -> bool {
        if let Some(answer) = self.running.as_mut().and_then(platform::Running::poll) {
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
    /// How many tasks can really run at once.
    pub fn workers() -> usize {
        // A page has no threads, and there this is an error.
        std::thread::available_parallelism().map_or(1, usize::from)
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod platform {
    use std::sync::{Arc, Mutex};

    use super::{SLICE, Task};

    pub struct Running<T>(Arc<Mutex<Option<T>>>);

    impl<T: Send + 'static> Running<T> {
        pub fn new(mut task: Task<T>) -> Self {
            let answer = Arc::new(Mutex::new(None));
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
            Self(answer)
        }

        pub fn poll(&mut self) -> Option<T> {
            self.0.lock().ok()?.take()
        }
    }
}

#[cfg(target_arch = "wasm32")]
mod platform {
    use std::{cell::Cell, time::Duration};

    use bevy::platform::{cell::SyncCell, time::Instant};

    use super::{SLICE, Task};

    thread_local! {
        static LAST_TURN_ENDED: Cell<Instant> = Cell::new(Instant::now());
    }

    /// Less than the rest of the frame took, so that work is not starved where drawing is slow, nor input where it is fast.
    fn turn() -> Duration {
        (LAST_TURN_ENDED.get().elapsed() * 3 / 4).clamp(Duration::from_millis(10), Duration::from_millis(100))
    }

    pub struct Running<T>(SyncCell<Task<T>>);

    impl<T: Send + 'static> Running<T> {
        pub fn new(task: Task<T>) -> Self {
            Self(SyncCell::new(task))
        }

        pub fn poll(&mut self) -> Option<T> {
            let (task, deadline) = (self.0.get(), Instant::now() + turn());
            let answer =
                std::iter::from_fn(|| (Instant::now() < deadline).then(|| task.advance(SLICE))).flatten().next();
            LAST_TURN_ENDED.set(Instant::now());
            answer
        }
    }
}
