//! Our shaders. `shaders.wgsl` and `on_glow.rs` have the same ones, as written for each API.

use typeshade::prelude::*;

#[derive(Clone, Copy, GpuType)]
pub struct Object {
    pub place: Mat4,
    pub color: Vec4,
}

#[derive(Clone, Copy, GpuType)]
pub struct Corner {
    pub position: Vec2,
    #[format(Unorm8x4)]
    pub shade: Vec4,
}

#[derive(Clone, Copy, GpuType)]
pub struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    uv: Vec2,
    shade: Vec4,
}

#[shader(vertex)]
pub fn sprite_vs(#[builtin(vertex_index)] index: u32, #[uniform] object: &Object) -> Varyings {
    let uv = vec2((index & 1) as f32, (index >> 1) as f32);
    Varyings { clip: object.place * vec4(uv.x, uv.y, 0.0, 1.0), uv, shade: object.color }
}

#[shader(fragment)]
pub fn sprite_fs(v: Varyings, #[texture] image: &Texture2d, #[sampler] nearest: &Sampler) -> Vec4 {
    image.sample(nearest, v.uv) * v.shade
}

#[shader(vertex)]
pub fn mesh_vs(corner: Corner, #[uniform] camera: &Mat4, #[uniform] object: &Object) -> Varyings {
    let uv = corner.position;
    Varyings {
        clip: *camera * (object.place * vec4(uv.x, uv.y, 0.0, 1.0)),
        uv,
        shade: corner.shade,
    }
}

#[shader(fragment)]
pub fn plain_fs(v: Varyings, #[uniform] object: &Object) -> Vec4 {
    v.shade * object.color
}

#[shader(fragment)]
pub fn raster_fs(
    v: Varyings,
    #[uniform] object: &Object,
    #[texture] image: &Texture2d,
    #[sampler] nearest: &Sampler,
) -> Vec4 {
    image.sample(nearest, v.uv) * object.color
}

pub fn module() -> Result<Module, typeshade::Error> {
    module! { entries: [sprite_vs, sprite_fs, mesh_vs, plain_fs, raster_fs] }
}
