//! Long work that must not stall a frame: on a thread where there are threads, and in slices on the web.

pub use platform::Background;

#[cfg(not(target_arch = "wasm32"))]
mod platform {
    use std::sync::{Arc, Mutex};

    /// Work under way. Dropping it stops the work after its current slice.
    pub struct Background<T>(Arc<Mutex<Option<T>>>);

    impl<T: Send + 'static> Background<T> {
        /// Calls `slice`, which should take a millisecond or so, until it gives a result.
        pub fn spawn(mut slice: impl FnMut() -> Option<T> + Send + 'static) -> Self {
            let mailbox = Arc::new(Mutex::new(None));
            let address = Arc::downgrade(&mailbox);
            std::thread::spawn(move || {
                let result = std::iter::from_fn(|| (address.strong_count() > 0).then(&mut slice)).flatten().next();
                if let Some(mailbox) = address.upgrade()
                    && let Ok(mut slot) = mailbox.lock()
                {
                    *slot = result;
                }
            });
            Self(mailbox)
        }

        /// The result, the first time that it is there. Call this every frame until then.
        pub fn poll(&mut self) -> Option<T> {
            self.0.lock().ok()?.take()
        }

        /// How many pieces of work can really run at once.
        pub fn workers() -> usize {
            std::thread::available_parallelism().map_or(1, usize::from)
        }
    }
}

#[cfg(target_arch = "wasm32")]
mod platform {
    use std::{cell::Cell, time::Duration};

    use bevy::platform::{cell::SyncCell, time::Instant};

    thread_local! {
        static LAST_TURN_ENDED: Cell<Instant> = Cell::new(Instant::now());
    }

    /// Less than the rest of the frame took, so that work is not starved where drawing is slow, nor input where it is fast.
    fn turn() -> Duration {
        (LAST_TURN_ENDED.get().elapsed() * 3 / 4).clamp(Duration::from_millis(10), Duration::from_millis(100))
    }

    type Slice<T> = Box<dyn FnMut() -> Option<T> + Send>;

    /// Work under way. It goes on only while it is polled.
    pub struct Background<T>(Option<SyncCell<Slice<T>>>);

    impl<T: Send + 'static> Background<T> {
        /// Calls `slice`, which should take a millisecond or so, until it gives a result.
        pub fn spawn(slice: impl FnMut() -> Option<T> + Send + 'static) -> Self {
            Self(Some(SyncCell::new(Box::new(slice))))
        }

        /// The result, the first time that it is there. Call this every frame until then.
        pub fn poll(&mut self) -> Option<T> {
            let (slice, deadline) = (self.0.as_mut()?.get(), Instant::now() + turn());
            let result = std::iter::from_fn(|| (Instant::now() < deadline).then(&mut *slice)).flatten().next();
            LAST_TURN_ENDED.set(Instant::now());
            self.0.take_if(|_| result.is_some());
            result
        }

        /// How many pieces of work can really run at once.
        pub fn workers() -> usize {
            1
        }
    }
}
