//! How a lesson presses a control of any panel, knowing only its label.

use bevy_egui::egui::{Context, Id, Ui};

/// The passes that a cue waits for its control, which may be on a tab that is only just opening.
const PATIENCE: u64 = 3;

fn id(label: &str) -> Id {
    Id::new(("cue", label))
}

/// Has the control with this `label` pressed, if it is on screen.
pub fn give(context: &Context, label: &str) {
    let deadline = context.cumulative_pass_nr() + PATIENCE;
    context.data_mut(|data| data.insert_temp(id(label), deadline));
    context.request_repaint();
}

/// Whether the control with this `label` is to act as if it were clicked.
pub fn take(ui: &Ui, label: &str) -> bool {
    let deadline = ui.data_mut(|data| data.remove_temp::<u64>(id(label)));
    deadline.is_some_and(|deadline| ui.ctx().cumulative_pass_nr() <= deadline)
}
