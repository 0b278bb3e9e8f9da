//! The folding sections of the side panel.
//!
//! An edit in one section may add words to another, or take them away. What is under the pointer stays where it is.

use bevy_egui::egui::{CollapsingHeader, Id, Pos2, Ui, style::ScrollAnimation, vec2};

use super::{context::PanelContext, hooks::Hooks, transport, widgets};

pub fn show(ui: &mut Ui, cx: &PanelContext) {
    ui.set_width(ui.available_width());
    transport::show(ui, cx);
    let mut sections = cx.resource::<Hooks>().sections.clone();
    sections.retain(|section| (section.applies)(cx));
    sections.sort_by_key(|section| section.id);
    let pointer = last_pointer(ui).filter(|pointer| ui.max_rect().x_range().contains(pointer.x));
    for section in sections {
        ui.separator();
        let (id, top) = (Id::new(("section's height", cx.lab().entity, section.id)), ui.cursor().top());
        let before = ui.data(|data| data.get_temp::<f32>(id));
        let kept = before.filter(|height| pointer.is_some_and(|pointer| pointer.y > top + height));
        let header =
            CollapsingHeader::new(widgets::strong(section.title, 14.0)).id_salt(section.id).default_open(section.open);
        header.show_unindented(ui, |ui| (section.show)(ui, cx));

        // A section above the pointer is padded if it has shrunk, and scrolled up by as much as it has grown.
        let growth = kept.map_or(0.0, |height| ui.cursor().top() - top - height);
        if growth < 0.0 {
            ui.add_space(-growth);
        } else if growth > 0.5 {
            ui.scroll_with_delta_animation(vec2(0.0, -growth), ScrollAnimation::none());
        }
        let height = ui.cursor().top() - top;
        ui.data_mut(|data| data.insert_temp(id, height));
    }
}

/// Where the pointer is or, between two taps of a finger, where it last was.
fn last_pointer(ui: &Ui) -> Option<Pos2> {
    let (id, now) = (Id::new("last pointer"), ui.input(|input| input.pointer.interact_pos()));
    ui.data_mut(|data| {
        let last = data.get_temp_mut_or_default::<Option<Pos2>>(id);
        *last = now.or(*last);
        *last
    })
}
