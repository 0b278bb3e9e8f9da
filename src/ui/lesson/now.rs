//! The lesson's words that hold for the scene as it now stands.

use super::{figures, status::LessonStatus};
use crate::ui::context::PanelContext;

/// What one needs to know first, unless it describes other agents than these.
pub fn setup_now<'w>(cx: &PanelContext<'w, '_>) -> &'w str {
    if cx.resource::<LessonStatus>().has_other_agents { "" } else { &cx.lab().scene().lesson.setup }
}

/// The conclusion with its figures, once the agents are trained.
pub fn conclusion_now(cx: &PanelContext) -> Option<String> {
    cx.lab().is_trained().then(|| figures::filled_in(&cx.resource::<LessonStatus>().conclusion, cx))
}
