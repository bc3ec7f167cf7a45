//! A map tile: a texture, turned and tinted by a uniform.

use typeshade::prelude::*;

#[derive(Clone, Copy, GpuType)]
pub struct View {
    pub tint: Vec4,
    pub angle: f32,
}

#[derive(Clone, Copy, GpuType)]
pub struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    #[location(0)]
    uv: Vec2,
}

#[shader(vertex)]
pub fn vs(
    #[builtin(vertex_index)] i: u32,
    #[uniform(group = 0, binding = 0)] view: &View,
) -> Varyings {
    let corner = vec2((i & 1) as f32, (i >> 1) as f32) * 4.0 - 1.0;
    Varyings {
        clip: corner.extend(0.0).extend(1.0),
        uv: Mat2::from_angle(view.angle) * corner * 0.5 + 0.5,
    }
}

#[shader(fragment)]
pub fn fs(
    v: Varyings,
    #[uniform(group = 0, binding = 0)] view: &View,
    #[texture(group = 0, binding = 1)] tile: &Texture2d,
    #[sampler(group = 0, binding = 2)] nearest: &Sampler,
) -> Vec4 {
    tile.sample(nearest, v.uv) * view.tint
}

pub fn module() -> Result<Module, typeshade::Error> {
    module! { entries: [vs, fs] }
}
