//! What a screen reader is told of the things that egui cannot name by itself.

use bevy_egui::egui::{
    Rect, Response, Shape, Ui, UiBuilder, WidgetInfo, WidgetType,
    accesskit::{self, Live, Role},
    accesskit_root_id,
};

/// Names one of several options that we paint ourselves.
pub fn option(response: &Response, name: &str, is_chosen: bool) {
    response.widget_info(|| WidgetInfo::selected(WidgetType::RadioButton, response.enabled(), is_chosen, name));
}

/// Names one of egui's own widgets that has no words, such as a slider, or has only a sign.
pub fn name(response: &Response, name: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
}

/// Has a label read out when it appears or changes.
pub fn announce(label: &Response) {
    label.ctx.accesskit_node_builder(label.id, |node| node.set_live(Live::Polite));
}

/// Names the axes of the plot that `ui` has just drawn. Tab stops at each, and egui_plot gives no response for them.
pub fn axes(ui: &Ui, plot: &Response, names: impl Fn() -> [String; 2]) {
    let axes = ui.ctx().viewport(|viewport| {
        let later = viewport.this_pass.widgets.get_layer(ui.layer_id()).skip_while(|widget| widget.id != plot.id);
        Vec::from_iter(later.filter(|widget| widget.sense.is_focusable()).map(|widget| widget.id).take(2))
    });
    for (index, axis) in axes.into_iter().enumerate() {
        ui.ctx().accesskit_node_builder(axis, |node| {
            node.set_role(Role::Image);
            node.set_label(names()[index].as_str());
        });
    }
}

/// Gives the words for what is painted in `rect`. They are made only if a screen reader is there, and without using `ui`.
pub fn painted(ui: &mut Ui, rect: Rect, words: impl FnOnce() -> String) {
    let id = ui.new_child(UiBuilder::new().max_rect(rect)).unique_id();
    ui.ctx().accesskit_node_builder(id, |node| {
        let [x0, y0, x1, y1] = [rect.left(), rect.top(), rect.right(), rect.bottom()].map(f64::from);
        node.set_role(Role::Label);
        node.set_bounds(accesskit::Rect { x0, y0, x1, y1 });
        node.set_value(words());
    });
}

/// Calls `paint`, and gives a screen reader the words that it has painted, in that order, as one label.
pub fn read_out<R>(ui: &mut Ui, paint: impl FnOnce(&mut Ui) -> R) -> R {
    let layer = ui.layer_id();
    let first = ui.ctx().graphics(|layers| layers.get(layer).map_or(0, |shapes| shapes.next_idx().0));
    let result = paint(ui);
    if ui.ctx().accesskit_node_builder(accesskit_root_id(), |_| ()).is_some() {
        let (mut words, mut rect) = (Vec::new(), Rect::NOTHING);
        ui.ctx().graphics(|layers| {
            for clipped in layers.get(layer).into_iter().flat_map(|shapes| shapes.all_entries().skip(first)) {
                if let Shape::Text(text) = &clipped.shape {
                    words.push(text.galley.text().to_owned());
                    rect = rect.union(text.visual_bounding_rect());
                }
            }
        });
        if rect.is_positive() {
            painted(ui, rect, || words.join(" "));
        }
    }
    result
}
