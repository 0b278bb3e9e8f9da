//! A sliced computation in the background, and then its answer.

use std::sync::Arc;

use crate::{markov::Sliced, sim::Background};

/// About a millisecond's work.
const SLICE: u64 = 200_000;

/// Dropping it stops the work.
pub enum Job<T> {
    Running(Background<T>),
    Done(Arc<T>),
}

impl<T: Send + 'static> Job<T> {
    pub fn new(computation: Sliced<T>) -> Self {
        Self::Running(Background::spawn(slices(computation)))
    }

    /// Lets the work go on, and says whether it is done.
    pub fn poll(&mut self) -> bool {
        if let Self::Running(work) = self
            && let Some(answer) = work.poll()
        {
            *self = Self::Done(Arc::new(answer));
        }
        self.answer().is_some()
    }

    pub fn answer(&self) -> Option<&Arc<T>> {
        if let Self::Done(answer) = self { Some(answer) } else { None }
    }
}

/// Does a slice of `computation` on each call, and gives its answer once.
pub fn slices<T>(computation: Sliced<T>) -> impl FnMut() -> Option<T> {
    let mut computation = Some(computation);
    move || computation.take_if(|it| it.advance(SLICE).is_some()).map(Sliced::finish)
}
