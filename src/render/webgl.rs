//! Paints egui's triangles on a page's canvas. They are all that the lab draws, so the page does without Bevy's
//! renderer, which would be a third of the download. The browser's side is `web/canvas.js`.

use std::sync::Arc;

use bevy::{prelude::*, window::PrimaryWindow};
use bevy_camera::{Camera, RenderTargetInfo};
use bevy_egui::{EguiOutput, EguiPostUpdateSet, EguiPreUpdateSet, EguiRenderOutput};
use egui_glow::{Painter, glow};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

use super::capture::{Capture, Captured};

#[wasm_bindgen(raw_module = "./host.js", js_namespace = host)]
extern "C" {
    fn graphics() -> WebGl2RenderingContext;
    #[wasm_bindgen(js_name = sizeCanvas)]
    fn size_canvas(width: u32, height: u32);
    #[wasm_bindgen(catch, js_name = canvasAsPng)]
    fn canvas_as_png() -> Result<Uint8Array, js_sys::Error>;
}

/// What shows where nothing is drawn.
const BACKGROUND: [f32; 4] = [0.95, 0.96, 0.97, 1.0];

/// The canvas of the page, ready to be painted.
pub struct Canvas {
    painter: Painter,
    is_picture_wanted: bool,
}

impl Canvas {
    /// Compiles the shaders, or says why the graphics card refused them.
    pub fn new() -> Result<Self, String> {
        #[expect(clippy::arc_with_non_send_sync, reason = "the painter takes nothing else")]
        let context = Arc::new(glow::Context::from_webgl2_context(graphics()));
        let painter = Painter::new(context, "", None, false).map_err(|fault| fault.to_string())?;
        Ok(Self { painter, is_picture_wanted: false })
    }

    /// Has `app` paint here at the end of each frame.
    pub fn attach(self, app: &mut App) {
        // egui takes its size and pixel ratio from a camera.
        app.world_mut().spawn(Camera::default());
        app.insert_non_send(self)
            .add_observer(|_: On<Capture>, mut canvas: NonSendMut<Self>| canvas.is_picture_wanted = true)
            .add_systems(PreUpdate, fit_camera.before(EguiPreUpdateSet::InitContexts))
            .add_systems(PostUpdate, paint.in_set(EguiPostUpdateSet::PostProcessOutput));
    }
}

fn fit_camera(window: Single<&Window, With<PrimaryWindow>>, mut camera: Single<&mut Camera>) {
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: window.physical_size(), scale_factor: window.scale_factor() });
}

fn paint(
    mut canvas: NonSendMut<Canvas>,
    view: Single<(&Camera, &EguiOutput, &mut EguiRenderOutput)>,
    mut commands: Commands,
) {
    let (camera, output, mut shapes) = view.into_inner();
    let size = camera.physical_target_size().unwrap_or_default().max(UVec2::ONE).to_array();
    size_canvas(size[0], size[1]);
    let EguiRenderOutput { paint_jobs, textures_delta } = &mut *shapes;
    canvas.painter.clear(size, BACKGROUND);
    canvas.painter.paint_and_update_textures(size, output.pixels_per_point, paint_jobs, textures_delta);
    // The browser keeps the pixels only until the end of this frame.
    if std::mem::take(&mut canvas.is_picture_wanted) {
        commands.trigger(Captured(canvas_as_png().map(|png| png.to_vec()).map_err(|fault| fault.message().into())));
    }
}
