//! A cancelled touch changes nothing.
//!
//! A browser cancels a touch when it takes the gesture for scrolling the page, and a system does so for gestures of
//! its own. egui does not act on that: its pointer would stay down, on whatever the finger had begun to drag.

use std::{collections::VecDeque, mem};

use bevy::prelude::*;
use bevy_egui::egui::{self, Context, Event, PointerState, Pos2, RawInput, TouchId, TouchPhase};

use super::{context::PanelContext, field};
use crate::{
    experiment::Scene,
    sim::{Activity, Request, RequestSystems, Requests},
};

/// How many points a finger must move sideways to count as dragging.
const SIDEWAYS: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, undo_cancelled_touch.before(RequestSystems));
}

/// Undoes the edits of a touch that was cancelled after its press had reached the controls.
fn undo_cancelled_touch(cx: PanelContext, mut before: Local<Option<(Entity, Scene)>>) {
    // While a person plays, a finger that rests on a button must act at once.
    let delays = cx.interface().embed && cx.playback().activity != Activity::Play;
    // A value that is committed because the finger came down elsewhere is not the finger's edit.
    let is_typing = field::is_busy(&cx.interface().context);
    let filter = cx.interface().context.plugin_or_default::<Filter>();
    let mut filter = filter.lock();
    filter.delays = delays;
    let lab = cx.lab();
    if mem::take(&mut filter.was_cancelled)
        && let Some((touched, scene)) = before.take()
        && touched == lab.entity
        && (scene != *lab.scene() || cx.resource::<Requests>().is_waiting())
    {
        cx.request(Request::Edit(Box::new(scene)));
    }
    if filter.finger.is_none() || is_typing {
        *before = None;
    } else if before.is_none() {
        *before = Some((lab.entity, lab.scene().clone()));
    }
}

/// Stands between the platform's events and egui.
#[derive(Default)]
struct Filter {
    /// Whether a press waits until the touch is known to be a tap or a sideways drag. Any other scrolls an embed's page.
    delays: bool,
    /// The touch that works the pointer.
    finger: Option<Finger>,
    /// Events that wait for the next frame.
    queue: VecDeque<Event>,
    was_cancelled: bool,
}

struct Finger {
    id: TouchId,
    start: Pos2,
    /// Whether the controls have yet to hear of it.
    is_delayed: bool,
}

impl Finger {
    /// Whether `event` shows that the browser leaves this touch to the lab.
    fn is_confirmed_by(&self, event: &Event) -> bool {
        let Event::Touch { id, phase, pos, .. } = *event else { return false };
        let moved = (pos - self.start).abs();
        match phase {
            TouchPhase::Start => id != self.id,
            TouchPhase::Move => moved.x > moved.y.max(SIDEWAYS),
            TouchPhase::End => true,
            TouchPhase::Cancel => false,
        }
    }
}

impl egui::Plugin for Filter {
    fn debug_name(&self) -> &'static str {
        "touch"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        self.queue.extend(input.events.drain(..));
        while let Some(event) = self.queue.pop_front() {
            match (&event, &mut self.finger) {
                (_, Some(finger)) if finger.is_delayed && finger.is_confirmed_by(&event) => {
                    finger.is_delayed = false;
                    let (pos, button, modifiers) = (finger.start, egui::PointerButton::Primary, default());
                    let press = Event::PointerButton { pos, button, pressed: true, modifiers };
                    input.events.extend([Event::PointerMoved(pos), press]);
                    // egui finds what was pressed by the pointer's last place in the frame, so the press has its own.
                    return self.queue.push_front(event);
                }
                (_, Some(finger)) if finger.is_delayed && is_pointer(&event) => continue,
                (&Event::Touch { id, phase: TouchPhase::Start, pos, .. }, None) => {
                    self.finger = Some(Finger { id, start: pos, is_delayed: self.delays });
                }
                (Event::Touch { id, phase: TouchPhase::End, .. }, Some(finger)) if *id == finger.id => {
                    self.finger = None;
                }
                (Event::Touch { id, phase: TouchPhase::Cancel, .. }, Some(finger)) if *id == finger.id => {
                    self.was_cancelled |= !finger.is_delayed;
                    self.finger = None;
                    // A release would be a click, so the pointer is forgotten instead.
                    input.events.retain(|event| !is_pointer(event));
                    context.input_mut(|input| input.pointer = PointerState::default());
                    context.stop_dragging();
                }
                _ => {}
            }
            input.events.push(event);
        }
    }
}

fn is_pointer(event: &Event) -> bool {
    matches!(event, Event::PointerMoved(_) | Event::PointerButton { .. })
}
