//! Work in a page's web workers, from both ends. The browser's side is `web/pool.js` and `web/serve.js`.
//!
//! A worker runs its own instance of the page's WebAssembly module. The two share no memory, so work and its results
//! cross as MessagePack.

use std::{cell::Cell, marker::PhantomData};

use js_sys::WebAssembly::Table;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

use crate::task::Task;

#[wasm_bindgen(raw_module = "./host.js", js_namespace = ["host", "pool"])]
extern "C" {
    /// How many workers can run at once.
    pub fn size() -> usize;
    fn send(kind: u32, work: &[u8]) -> u32;
    fn receive(id: u32) -> Option<Vec<u8>>;
    fn cancel(id: u32);
}

/// Work that a worker can do from its serialised form.
pub trait Work: Serialize + DeserializeOwned + 'static {
    /// What the worker tells the page several times a second, and once more at the end.
    type Update: Serialize + DeserializeOwned;

    /// The task that does it, and a function that says what is new.
    fn begin(self) -> (Task<()>, impl FnMut() -> Self::Update + 'static);
}

/// The page's end of some work. Dropping it stops the work.
pub struct Sent<W> {
    id: u32,
    work: PhantomData<fn() -> W>,
}

impl<W: Work> Sent<W> {
    /// Hands `work` to the least busy worker.
    pub fn new(work: &W) -> Self {
        let kind: extern "C" fn() = choose::<W>;
        Self { id: send(kind as usize as u32, &encode(work)), work: PhantomData }
    }

    /// The updates that have come since the last call, and for each whether it is the last.
    pub fn updates(&self) -> impl Iterator<Item = (W::Update, bool)> {
        std::iter::from_fn(|| receive(self.id)).map(|bytes| decode(&bytes))
    }
}

impl<W> Drop for Sent<W> {
    fn drop(&mut self) {
        cancel(self.id);
    }
}

/// The worker's end of some work.
#[wasm_bindgen]
pub struct Served {
    task: Task<()>,
    update: Box<dyn FnMut(bool) -> Vec<u8>>,
}

#[wasm_bindgen]
impl Served {
    /// Begins on the `work` that the page sent. Its `kind` is the place of its `choose` in the module's table of
    /// functions. Every instance of a module has the same table, so no list of kinds has to be kept.
    #[wasm_bindgen(constructor)]
    pub fn new(kind: u32, work: &[u8]) -> Result<Self, JsValue> {
        wasm_bindgen::function_table().unchecked_into::<Table>().get(kind)?.call0(&JsValue::NULL)?;
        Ok(CHOSEN.take().ok_or("this is no kind of work")?(work))
    }

    /// Does one slice, and says whether that was the last.
    pub fn advance(&mut self) -> bool {
        self.task.advance(super::SLICE).is_some()
    }

    /// What is new, for the page.
    pub fn update(&mut self, is_last: bool) -> Vec<u8> {
        (self.update)(is_last)
    }
}

type Reader = fn(&[u8]) -> Served;

thread_local! {
    static CHOSEN: Cell<Option<Reader>> = const { Cell::new(None) };
}

/// Has the next work read as a `W`.
extern "C" fn choose<W: Work>() {
    CHOSEN.set(Some(|bytes| {
        let (task, mut update) = decode::<W>(bytes).begin();
        Served { task, update: Box::new(move |is_last| encode(&(update(), is_last))) }
    }));
}

/// Fields go by name, since some are left out when they have their default.
fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("MessagePack can write all that serde describes")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    rmp_serde::from_slice(bytes).expect("the same module wrote it")
}
