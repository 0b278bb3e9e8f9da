//! The window's camera, and blending in sRGB as egui expects.
//!
//! bevy_egui blends in linear light, which turns every translucent colour grey and thins dark text.

use std::io::Cursor;

use bevy::{
    camera::CompositingSpace,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{PipelineCache, SpecializedRenderPipelines, TextureFormat},
        view::{
            ExtractedView, prepare_view_targets,
            screenshot::{Screenshot, ScreenshotCaptured},
        },
    },
};
use bevy_egui::render::{EGUI_SHADER_HANDLE, EguiPipeline, EguiPipelineKey, systems::EguiPipelines};

use super::{Capture, Captured};

/// The format of the camera's texture.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// Spawns the camera. An app with a window adds this after Bevy's renderer and egui.
pub fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("../../assets/interface.wgsl"), "interface.wgsl");
    app.world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&EGUI_SHADER_HANDLE, shader)
        .expect("a UUID handle is always valid");
    app.add_systems(Startup, spawn_camera).add_observer(capture);
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.add_systems(Render, reformat.after(RenderSystems::ExtractCommands).before(prepare_view_targets));
        render_app.add_systems(Render, retarget.in_set(RenderSystems::Prepare));
    }
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, CompositingSpace::Srgb, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
}

fn reformat(mut views: Query<&mut ExtractedView>) {
    views.iter_mut().for_each(|mut view| view.target_format = FORMAT);
}

/// Points egui's pipeline at the format that this camera's texture has, which bevy_egui does not know of.
fn retarget(
    mut queued: ResMut<EguiPipelines>,
    mut specialised: ResMut<SpecializedRenderPipelines<EguiPipeline>>,
    pipeline: Res<EguiPipeline>,
    cache: Res<PipelineCache>,
) {
    let id = specialised.specialize(&cache, &pipeline, EguiPipelineKey { target_format: FORMAT });
    queued.0.values_mut().for_each(|queued| *queued = id);
}

fn capture(_: On<Capture>, mut commands: Commands) {
    commands.spawn(Screenshot::primary_window()).observe(|shot: On<ScreenshotCaptured>, mut commands: Commands| {
        commands.trigger(Captured(png(shot.image.clone()).map_err(|cause| cause.to_string())));
    });
}

fn png(window: Image) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let picture = window.try_into_dynamic()?.into_rgb8();
    let mut bytes = Cursor::new(Vec::new());
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut bytes))?;
    Ok(bytes.into_inner())
}
