//! How a lesson presses a control of any panel, by its id, and brings its subject into view.

use bevy_egui::egui::{Context, Id, Rect, Ui, style::ScrollAnimation};

use crate::experiment::ControlId;

/// The passes that a cue waits for its control, which may be on a tab that is only just opening.
const WAIT: u64 = 3;

/// What a lesson presses.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Cue {
    Control(ControlId),
    /// The agent at this index, where the main area shows one agent at a time.
    Agent(usize),
    /// The agent at this index, above the settings.
    SettingsOf(usize),
}

impl From<ControlId> for Cue {
    fn from(id: ControlId) -> Self {
        Self::Control(id)
    }
}

/// Has the control of `cue` pressed, if it is on screen.
pub fn give(context: &Context, cue: Cue) {
    let deadline = context.cumulative_pass_nr() + WAIT;
    context.data_mut(|data| data.insert_temp(Id::new(("cue", cue)), deadline));
    context.request_repaint();
}

/// Whether the control of `cue` is to act as if it were clicked.
pub fn take(ui: &Ui, cue: Cue) -> bool {
    let deadline = ui.data_mut(|data| data.remove_temp::<u64>(Id::new(("cue", cue))));
    deadline.is_some_and(|deadline| ui.ctx().cumulative_pass_nr() <= deadline)
}

/// What a step of a lesson wants seen.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// The panes of the stage, or the main picture of a tab.
    Main,
    /// The chart of the stage.
    Curves,
}

/// Has `subject` scrolled into view, which matters where the window is low or the text large.
pub fn scroll_to(context: &Context, subject: Subject) {
    // A step also changes the panels around its subject, some frames later.
    let deadline = context.cumulative_pass_nr() + 2 * WAIT;
    context.data_mut(|data| data.insert_temp(Id::new("subject"), (subject, deadline)));
    context.request_repaint();
}

/// Whether a step of a lesson has just been taken.
pub fn step_was_just_taken(context: &Context) -> bool {
    let wanted = context.data(|data| data.get_temp::<(Subject, u64)>(Id::new("subject")));
    wanted.is_some_and(|(_, deadline)| context.cumulative_pass_nr() <= deadline)
}

/// Says that `subject` is in this `rect`.
pub fn reveal(ui: &Ui, subject: Subject, rect: Rect) {
    let wanted = ui.data(|data| data.get_temp::<(Subject, u64)>(Id::new("subject"))).filter(|it| it.0 == subject);
    let Some(left) = wanted.and_then(|(_, deadline)| deadline.checked_sub(ui.ctx().cumulative_pass_nr())) else {
        return;
    };
    ui.ctx().request_repaint();
    // A scroll takes effect two passes later, and any that are asked for meanwhile add to it.
    if left % WAIT == 0 {
        ui.scroll_to_rect_animation(rect, None, ScrollAnimation::none());
    }
}
