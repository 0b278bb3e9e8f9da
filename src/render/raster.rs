//! Paints egui's triangles into memory, as the graphics card does: blended in sRGB, with the font atlas as coverage.

use bevy_egui::egui::{
    ClippedPrimitive, Color32, ColorImage, Context, FullOutput, Pos2, Rect, Vec2,
    epaint::{Primitive, Vertex, WHITE_UV},
    pos2,
};

/// The picture of a pass of `context` that gave this `output`. It is black where nothing is drawn.
pub fn paint(context: &Context, mut output: FullOutput) -> ColorImage {
    output.textures_delta.clear();
    let scale = output.pixels_per_point;
    let size = (context.viewport_rect().size() * scale).round();
    let mut picture = ColorImage::filled([size.x as usize, size.y as usize], Color32::BLACK);
    let primitives = context.tessellate(output.shapes, scale);
    let atlas = context.fonts(|fonts| fonts.image());
    for ClippedPrimitive { clip_rect, primitive } in primitives {
        let Primitive::Mesh(mesh) = primitive else { continue };
        let clip = (clip_rect * scale).intersect(Rect::from_min_size(Pos2::ZERO, size));
        for triangle in mesh.triangles() {
            let corners = triangle.map(|index| mesh.vertices[index as usize]);
            fill(&mut picture, corners.map(|corner| Vertex { pos: corner.pos * scale, ..corner }), clip, &atlas);
        }
    }
    picture
}

/// Blends a triangle over the pixels whose centres it holds. Of two triangles that share an edge, only one gets a pixel.
fn fill(picture: &mut ColorImage, mut corners: [Vertex; 3], clip: Rect, atlas: &ColorImage) {
    corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
    let [top, middle, bottom] = corners.map(|corner| corner.pos);
    let area = cross(middle - top, bottom - top);
    if !area.is_normal() {
        return;
    }
    let is_plain = corners.iter().all(|corner| corner.uv == WHITE_UV);
    let is_solid =
        is_plain && corners.iter().all(|corner| corner.color == corners[0].color && corner.color.is_opaque());
    let colours = corners.map(|corner| corner.color.to_array().map(f32::from));

    for y in centres(top.y.max(clip.top()), bottom.y.min(clip.bottom())) {
        let level = y as f32 + 0.5;
        let crossing = |from: Pos2, to: Pos2| from.x + (to.x - from.x) * (level - from.y) / (to.y - from.y);
        let (long, short) =
            (crossing(top, bottom), if level < middle.y { crossing(top, middle) } else { crossing(middle, bottom) });
        let columns = centres(long.min(short).max(clip.left()), long.max(short).min(clip.right()));
        let row = &mut picture.pixels[y * picture.size[0]..][..picture.size[0]];
        let Some(span) = row.get_mut(columns.clone()) else { continue };
        if is_solid {
            span.fill(corners[0].color);
            continue;
        }
        for (x, pixel) in columns.zip(span) {
            let offset = pos2(x as f32 + 0.5, level) - top;
            let weights = (cross(offset, bottom - top) / area, cross(middle - top, offset) / area);
            let mixed = |[a, b, c]: [f32; 3]| a + (b - a) * weights.0 + (c - a) * weights.1;
            let cover = match is_plain {
                true => 1.0,
                false => coverage(atlas, mixed(corners.map(|it| it.uv.x)), mixed(corners.map(|it| it.uv.y))),
            };
            let ink = |channel: usize| mixed([colours[0][channel], colours[1][channel], colours[2][channel]]) * cover;
            let kept = 1.0 - ink(3) / 255.0;
            let blended = |channel: usize| (ink(channel) + f32::from(pixel[channel]) * kept + 0.5) as u8;
            *pixel = Color32::from_rgb(blended(0), blended(1), blended(2));
        }
    }
}

/// The pixels whose centres are at or after `from`, and before `to`.
fn centres(from: f32, to: f32) -> std::ops::Range<usize> {
    (from - 0.5).ceil() as usize..(to - 0.5).ceil() as usize
}

fn cross(a: Vec2, b: Vec2) -> f32 {
    a.x * b.y - a.y * b.x
}

/// The alpha of `atlas` at a place from 0 to 1 across and down, interpolated between the four nearest texels.
fn coverage(atlas: &ColorImage, across: f32, down: f32) -> f32 {
    let around = |place: f32, texels: usize| {
        let place = (place * texels as f32 - 0.5).max(0.0);
        let first = (place as usize).min(texels - 1);
        [(first, 1.0 - place.fract()), ((first + 1).min(texels - 1), place.fract())]
    };
    let along_row = |y: usize| -> f32 {
        around(across, atlas.width()).iter().map(|&(x, weight)| weight * f32::from(atlas[(x, y)].a())).sum()
    };
    around(down, atlas.height()).iter().map(|&(y, weight)| weight * along_row(y)).sum::<f32>() / 255.0
}
