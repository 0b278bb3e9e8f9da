//! A picture of the main area, for a slide.

use std::io::Cursor;

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};

use super::{Interface, access::Access, documents};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, shoot.run_if(resource_exists::<Countdown>))
        .add_systems(Update, stay_awake.run_if(any_with_component::<Screenshot>));
}

/// Frames to wait for the controls to be gone and the layout to settle.
#[derive(Resource)]
struct Countdown(u8);

/// Takes the picture, and saves it.
pub fn take(world: &mut World) {
    world.notices().0 = None;
    world.insert_resource(Countdown(8));
}

fn shoot(mut countdown: ResMut<Countdown>, mut interface: ResMut<Interface>, mut commands: Commands) {
    interface.posing = true;
    interface.context.request_repaint();
    countdown.0 -= 1;
    if countdown.0 == 0 {
        commands.remove_resource::<Countdown>();
        commands.spawn(Screenshot::primary_window()).observe(|shot: On<ScreenshotCaptured>, mut commands: Commands| {
            let image = shot.image.clone();
            commands.queue(|world: &mut World| {
                world.interface_mut().posing = false;
                world.interface().context.request_repaint();
                match png(image) {
                    Ok(bytes) => documents::save(world, &format!("{}.png", world.lab().scene().name), bytes),
                    Err(cause) => world.notices().fail(format!("The picture could not be made: {cause}")),
                }
            });
        });
    }
}

/// The picture comes back from the graphics card over the next few frames.
fn stay_awake(interface: Res<Interface>) {
    interface.context.request_repaint();
}

fn png(window: Image) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let picture = window.try_into_dynamic()?.into_rgb8();
    let mut bytes = Cursor::new(Vec::new());
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut bytes))?;
    Ok(bytes.into_inner())
}
