//! One pass of the interface: the panels are drawn, and then their commands are carried out.

use bevy::prelude::*;
use bevy_egui::egui::Context;

use super::{Interface, Preferences, closing, context::PanelContext, field, gif, layout, notice, simple, theme};
use crate::sim::{Lab, Notices, Playback, Requests};

/// Draws the whole interface into any egui `context`.
pub fn show(context: &Context, world: &mut World) {
    let reduces_motion = world.resource::<Preferences>().reduces_motion();
    let mut interface = world.resource_mut::<Interface>();
    if interface.context != *context {
        interface.context = context.clone();
        theme::install(context);
        return context.request_repaint();
    }
    theme::follow(context, &interface);
    theme::reduce_motion(context, reduces_motion);
    let window = context.viewport_rect();
    if window.size().min_elem() < 100.0 {
        return;
    }
    interface.narrow = window.width() < layout::NARROW;

    draw(world, |_, cx| simple::follow(cx));
    draw(world, layout::show);
    field::end_pass(context, &mut world.resource_mut::<Notices>());
    // These come last, to see what the panels have just said or changed.
    draw(world, closing::show);
    draw(world, gif::show);
    draw(world, notice::show);

    let is_busy = world.resource::<Playback>().is_busy() || Lab::current(world).is_scoring();
    if is_busy || world.resource::<Requests>().is_waiting() {
        context.request_repaint();
    }
}

/// Draws `panels`, and applies the commands that they sent.
fn draw(world: &mut World, panels: fn(&Context, &PanelContext)) {
    fn system(In(panels): In<fn(&Context, &PanelContext)>, cx: PanelContext) {
        panels(&cx.interface().context, &cx);
    }
    world.run_system_cached_with(system, panels).expect("a panel's context can always be made");
}
