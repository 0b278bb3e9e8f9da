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

/// Frames to wait for the menu and any message to be gone.
#[derive(Resource)]
struct Countdown(u8);

/// Takes the picture, and saves it.
pub fn take(world: &mut World) {
    world.notices().0 = None;
    world.insert_resource(Countdown(8));
}

fn shoot(mut countdown: ResMut<Countdown>, interface: Res<Interface>, mut commands: Commands) {
    interface.context.request_repaint();
    countdown.0 -= 1;
    if countdown.0 == 0 {
        commands.remove_resource::<Countdown>();
        commands.spawn(Screenshot::primary_window()).observe(|shot: On<ScreenshotCaptured>, mut commands: Commands| {
            let image = shot.image.clone();
            commands.queue(|world: &mut World| match png(image, world.interface()) {
                Ok(bytes) => documents::save(world, &format!("{}.png", world.lab().scene().name), bytes),
                Err(cause) => world.notices().fail(format!("The picture could not be made: {cause}")),
            });
        });
    }
}

/// The picture comes back from the graphics card over the next few frames.
fn stay_awake(interface: Res<Interface>) {
    interface.context.request_repaint();
}

fn png(window: Image, interface: &Interface) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let part = interface.picture * interface.context.pixels_per_point();
    let window = window.try_into_dynamic()?.into_rgb8();
    let picture = image::imageops::crop_imm(
        &window,
        part.left() as u32,
        part.top() as u32,
        part.width() as u32,
        part.height() as u32,
    )
    .to_image();
    let mut bytes = Cursor::new(Vec::new());
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut bytes))?;
    Ok(bytes.into_inner())
}
