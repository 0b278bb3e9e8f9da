//! A picture of the window: asked for with one event, and given back with another.

use bevy::prelude::*;

/// Asks for a picture of the next frame. It may take a few more frames to come.
#[derive(Event)]
pub struct Capture;

/// The picture as a PNG file, or why there is none.
#[derive(Event)]
pub struct Captured(pub Result<Vec<u8>, String>);
