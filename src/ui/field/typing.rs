//! The text that is being typed, and the order of events around its commit.
//!
//! A commit asks for an edit, which is carried out on the next frame. Whatever ended the typing, such as a click on
//! Copy link, is held back until then, so that it acts on the edited scene. If the edit is refused, so is the click.

use bevy::prelude::*;
use bevy_egui::egui::{self, Context, Event, Id, Key, RawInput};

use crate::{
    sim::{Notices, RequestSystems, Requests},
    ui::{Interface, context::PanelContext, hooks::Hooks},
};

pub(in crate::ui) fn plugin(app: &mut App) {
    app.configure_sets(Update, RequestSystems.run_if(not(would_leave_typing_behind)))
        .add_systems(Update, release_input.after(RequestSystems));
    Hooks::of(app).losses.push(half_typed);
}

fn half_typed(cx: &PanelContext) -> Vec<String> {
    with_typing(&cx.interface().context, |typing| {
        let changed = typing.open.iter().filter(|open| open.typed != open.untouched);
        changed.map(|_| "You would lose the value that you were typing.".to_owned()).collect()
    })
}

#[derive(Default)]
pub(super) struct Typing {
    /// The field that has the keyboard.
    pub open: Option<Open>,
    /// Whether a field was left, and the edit that it may have asked for is still to be carried out.
    pub has_ended: bool,
    /// Whether its text could be used, until that is reported.
    pub outcome: Option<Result<(), String>>,
    /// The input that came after the typing ended.
    held: Vec<Event>,
}

pub(super) struct Open {
    pub id: Id,
    pub rect: egui::Rect,
    pub typed: String,
    /// The text before any key was pressed.
    pub untouched: String,
    pub ending: Option<Ending>,
    /// Whether the field was drawn in this pass.
    pub is_drawn: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Commit,
    Cancel,
}

pub(super) fn with_typing<R>(context: &Context, act: impl FnOnce(&mut Typing) -> R) -> R {
    act(&mut context.plugin_or_default::<Typing>().lock())
}

impl egui::Plugin for Typing {
    fn debug_name(&self) -> &'static str {
        "typing"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        self.held.append(&mut input.events);
        let mut passed = if self.has_ended { 0 } else { self.held.len() };
        if let Some(open) = self.open.as_mut().filter(|_| !self.has_ended) {
            let end = self.held.iter().enumerate().find_map(|(index, event)| match *event {
                Event::PointerButton { pos, pressed: true, .. } if !open.rect.contains(pos) => {
                    Some((index, Ending::Commit))
                }
                Event::Key { key: Key::Enter | Key::Tab, pressed: true, .. } => Some((index + 1, Ending::Commit)),
                Event::Key { key: Key::Escape, pressed: true, .. } => Some((index + 1, Ending::Cancel)),
                _ => None,
            });
            if let Some((count, ending)) = end {
                (passed, open.ending) = (count, Some(ending));
            }
        }
        input.events.extend(self.held.drain(..passed));
    }
}

/// Whether a field holds text that the scene does not have yet. Whatever reads the scene should [`commit`] and wait.
pub fn is_busy(context: &Context) -> bool {
    with_typing(context, |typing| typing.open.is_some() || typing.has_ended)
}

/// Has the field that is being typed in, if any, commit when it is next drawn.
pub fn commit(context: &Context) {
    let is_open = with_typing(context, |typing| typing.open.as_mut().map(|open| open.ending = Some(Ending::Commit)));
    if is_open.is_some() {
        context.request_repaint();
    }
}

/// Reports what the fields of this pass refused. To be called after the last of them.
pub fn end_pass(context: &Context, notices: &mut Notices) {
    let (outcome, needs_frame) = with_typing(context, |typing| {
        typing.open.take_if(|open| !std::mem::take(&mut open.is_drawn));
        (typing.outcome.take(), typing.has_ended || !typing.held.is_empty())
    });
    match outcome {
        Some(Ok(())) => notices.drop_refusal(),
        Some(Err(cause)) => notices.refuse(cause),
        None => {}
    }
    if needs_frame {
        context.request_repaint();
    }
}

/// A dropped file or a link may ask for another scene at any time. That waits a frame, for the field to commit.
fn would_leave_typing_behind(interface: Res<Interface>, requests: Res<Requests>) -> bool {
    requests.switches_scene() && with_typing(&interface.context, |typing| typing.open.is_some())
}

fn release_input(interface: Res<Interface>, requests: Res<Requests>, notices: Res<Notices>) {
    if requests.switches_scene() {
        commit(&interface.context);
    }
    with_typing(&interface.context, |typing| {
        if std::mem::take(&mut typing.has_ended) && notices.shows_refusal() {
            typing.held.retain(|event| !matches!(event, Event::PointerButton { pressed: true, .. }));
        }
    });
}
