//! Brings the answers of dialogs, threads and the browser back into a frame.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use super::context::PanelContext;
use crate::sim::RequestSystems;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Callbacks>().add_systems(Update, run.before(RequestSystems));
}

type Callback = Box<dyn FnOnce(&PanelContext) + Send>;

#[derive(Resource, Default)]
struct Callbacks(Arc<Mutex<Vec<Callback>>>);

/// A function that may be called from anywhere. It wakes the window, and calls `finish` on the next frame.
pub fn later<T: Send + 'static, F: FnOnce(&PanelContext, T) + Send + 'static>(
    cx: &PanelContext,
    finish: F,
) -> impl FnOnce(T) + Send + use<T, F> {
    let (callbacks, context) = (cx.resource::<Callbacks>().0.clone(), cx.interface().context.clone());
    move |value| {
        if let Ok(mut callbacks) = callbacks.lock() {
            callbacks.push(Box::new(move |cx| finish(cx, value)));
        }
        context.request_repaint();
    }
}

fn run(cx: PanelContext) {
    let callbacks = cx.resource::<Callbacks>().0.lock().map(|mut callbacks| std::mem::take(&mut *callbacks));
    callbacks.into_iter().flatten().for_each(|callback| callback(&cx));
}
