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
    },
};
use bevy_egui::render::{EGUI_SHADER_HANDLE, EguiPipeline, EguiPipelineKey, systems::EguiPipelines};

pub(super) fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("../../assets/interface.wgsl"), "interface.wgsl");
    app.world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&EGUI_SHADER_HANDLE, shader)
        .expect("a UUID handle is always valid");
    app.add_systems(Startup, spawn_camera);
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.add_systems(Render, retarget.in_set(RenderSystems::Prepare));
    }
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, CompositingSpace::Srgb, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
}

/// Points egui's pipeline at the format that this camera's texture has, which bevy_egui does not know of.
fn retarget(
    mut queued: ResMut<EguiPipelines>,
    mut specialised: ResMut<SpecializedRenderPipelines<EguiPipeline>>,
    pipeline: Res<EguiPipeline>,
    cache: Res<PipelineCache>,
) {
    let id = specialised.specialize(&cache, &pipeline, EguiPipelineKey { target_format: TextureFormat::Rgba8Unorm });
    queued.0.values_mut().for_each(|queued| *queued = id);
}
