//! The conclusions that a person has been shown, which stay within reach when a later step or an edit replaces them.

use bevy_egui::egui::{Frame, Ui};

use super::{LessonStatus, figures, words};
use crate::{
    render::Palette,
    ui::{context::PanelContext, spoken, widgets},
};

/// One conclusion, as it was last shown.
#[derive(Clone)]
pub struct Conclusion {
    /// How many steps had been taken when it was first shown.
    pub after: usize,
    /// Whether it is about the agents as they are now.
    pub is_current: bool,
    /// Its text in the lesson.
    template: String,
    /// That text with its figures.
    text: String,
}

/// A scene's conclusions, in the order in which they were reached.
#[derive(Default)]
pub struct Reached(Vec<Conclusion>);

/// Every conclusion so far, with the figures of the current one brought up to date.
pub fn all(cx: &PanelContext) -> Vec<Conclusion> {
    let (lab, status) = (cx.lab(), cx.resource::<LessonStatus>());
    let lesson = &lab.scene().lesson;
    let mut reached = cx.scene_state::<Reached>();
    // Painting a map gives the scene another lesson.
    reached.0.retain(|it| lesson.conclusion_texts().any(|text| *text == it.template));
    reached.0.iter_mut().for_each(|it| it.is_current = false);
    if lab.is_trained() && !status.conclusion.is_empty() {
        let (template, text) = (status.conclusion.clone(), figures::filled_in(&status.conclusion, cx));
        match reached.0.iter_mut().find(|it| it.template == template) {
            Some(known) => (known.text, known.is_current) = (text, true),
            None => {
                let after = status.reached.map_or(lab.steps_taken(), |step| step + 1);
                reached.0.push(Conclusion { after, is_current: true, template, text });
            }
        }
    }
    // One that was replaced before its figures were in will not get them.
    reached.0.iter().filter(|it| it.is_current || !figures::is_pending(&it.text)).cloned().collect()
}

/// Forgets them, for a lesson that starts again.
pub fn forget(cx: &PanelContext) {
    cx.scene_state::<Reached>().0.clear();
}

impl Conclusion {
    /// Draws it on a card, in type of this `size`.
    pub fn show(&self, ui: &mut Ui, cx: &PanelContext, size: f32) {
        let palette = Palette::of(ui);
        let fill = if self.is_current { palette.wash(palette.accent) } else { palette.page };
        Frame::new().fill(fill).corner_radius(9).inner_margin(10).show(ui, |ui| {
            ui.set_width(ui.available_width());
            if !self.is_current {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.label(widgets::quiet("An earlier result"));
            }
            let label = ui.label(words::prose(&self.text, &cx.lab(), palette, size));
            if self.is_current {
                spoken::announce(&label);
            }
        });
    }
}
