//! The camera, and blending in sRGB as egui expects.
//!
//! bevy_egui blends in linear light, which turns every translucent colour grey and thins dark text.

use bevy::{
    camera::CompositingSpace,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{PipelineCache, SpecializedRenderPipelines, TextureFormat},
        view::{ExtractedView, prepare_view_targets},
    },
};
use bevy_egui::render::{EGUI_SHADER_HANDLE, EguiPipeline, EguiPipelineKey, systems::EguiPipelines};

/// The format of the camera's texture. Bevy gives an 8-bit one a second, sRGB view, which WebGL2 cannot have.
const FORMAT: TextureFormat =
    if cfg!(target_arch = "wasm32") { TextureFormat::Rgb10a2Unorm } else { TextureFormat::Rgba8Unorm };

/// Spawns the camera. An app with a window adds this after Bevy's renderer and egui.
pub fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("../../assets/interface.wgsl"), "interface.wgsl");
    app.world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&EGUI_SHADER_HANDLE, shader)
        .expect("a UUID handle is always valid");
    app.add_systems(Startup, spawn_camera);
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
