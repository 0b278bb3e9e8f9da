//! Trains the agents of a built-in scene and shows their rollouts, with the `sim` and `render` plugins and no panels.
//!
//! Run it with `cargo run --example rollout -- pong`.

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, egui};
use markov_lab::{
    files::builtin,
    render::{self, Palette, Pane, Views, shapes, text},
    sim::{Document, Lab, Request, Requests, SimPlugin},
};

fn main() -> Result<AppExit, String> {
    let name = std::env::args().nth(1).unwrap_or("key-door".to_owned());
    let scene = builtin::find(&name).ok_or(format!("there is no built-in scene called {name}"))?;
    Ok(App::new()
        .add_plugins((DefaultPlugins, EguiPlugin { bindless_mode_array_size: None }))
        .add_plugins((SimPlugin(Document::builtin(scene)), render::plugin, render::compositing::plugin))
        .insert_resource(ClearColor(Color::WHITE))
        .add_systems(Startup, |requests: Res<Requests>| {
            requests.send(Request::Finish);
            requests.send(Request::Run);
        })
        .add_systems(EguiPrimaryContextPass, draw)
        .run())
}

/// Gives each agent an equal share of the window.
fn draw(world: &mut World) -> Result {
    let context = world.query::<&mut EguiContext>().single_mut(world)?.get_mut().clone();
    if context.cumulative_pass_nr() == 0 {
        // They take effect on the next frame.
        context.set_fonts(text::fonts());
        context.set_theme(egui::Theme::Light);
        return Ok(());
    }
    let (window, agents) = (context.viewport_rect(), Lab::current(world).agents().len());
    let mut ui = egui::Ui::new(context, "stage".into(), egui::UiBuilder::new().max_rect(window));
    for (agent, room) in shapes::tiles(window.shrink(20.0), agents, 1, 20.0).enumerate() {
        if let Some(pane) = Pane::live(world, agent, &Palette::LIGHT) {
            world.resource::<Views>().draw(&mut ui, room, &pane);
        }
    }
    Ok(())
}
