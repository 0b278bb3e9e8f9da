// Draws egui's triangles without leaving sRGB. The only texture is the font atlas, whose alpha is coverage.

struct Placement {
    scale: vec2<f32>,
    offset: vec2<f32>,
}

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec4<f32>,
    @location(1) texel: vec2<f32>,
}

@group(0) @binding(0) var<uniform> placement: Placement;
@group(1) @binding(0) var atlas: texture_2d<f32>;
@group(1) @binding(1) var atlas_sampler: sampler;

@vertex
fn vs_main(@location(0) point: vec2<f32>, @location(1) texel: vec2<f32>, @location(2) colour: vec4<f32>) -> Corner {
    return Corner(vec4(point * placement.scale + placement.offset, 0.0, 1.0), colour, texel);
}

@fragment
fn fs_main(corner: Corner) -> @location(0) vec4<f32> {
    return corner.colour * textureSample(atlas, atlas_sampler, corner.texel).a;
}
