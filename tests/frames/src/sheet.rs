//! A small square to draw on, rectangles to draw, and the check of what a texture holds.

use crate::check::{Outcome, holds, same};
use crate::texels::{Layout, Texel};
use typeshade::host::*;
use typeshade::{Error, prelude::*};

/// The width and the height of a sheet.
pub const SIDE: u32 = 8;

/// The usual format.
pub const RGBA8: TextureFormat = TextureFormat::Rgba8Unorm;

pub const RED: Vec4 = vec4(1.0, 0.0, 0.0, 1.0);
pub const GREEN: Vec4 = vec4(0.0, 1.0, 0.0, 1.0);
pub const BLUE: Vec4 = vec4(0.0, 0.0, 1.0, 1.0);

/// The most that rounding to eight bits moves a channel, with room for a driver that rounds down.
pub const ONE_STEP: f64 = 1.01 / 255.0;

/// A texture of `SIDE` by `SIDE` zeros.
pub fn sheet(gpu: &Gpu, format: TextureFormat) -> Result<Texture, Error> {
    gpu.texture(TextureDescriptor::d2([SIDE; 2], format))
}

/// The position of a point of a sheet, which is in pixels from its top left corner.
#[shader]
pub fn clip(point: Vec2, depth: f32) -> Vec4 {
    let across = point * 2.0 / SIDE as f32;
    vec4(across.x - 1.0, 1.0 - across.y, depth, 1.0)
}

/// The corners of a square, as two triangles that wind counter-clockwise on the screen.
pub const SQUARE: [Vec2; 6] = [Vec2::ZERO, Vec2::Y, Vec2::X, Vec2::X, Vec2::Y, Vec2::ONE];

/// A rectangle of one colour. It takes six vertices.
#[derive(Clone, Copy, Debug, GpuType)]
pub struct Patch {
    /// Its colour.
    pub color: Vec4,
    /// Its top left corner, in pixels.
    pub origin: Vec2,
    /// Its width and its height. If one is negative, it faces the back.
    pub size: Vec2,
    /// Its depth at its left edge, and at its right.
    pub depths: Vec2,
}

impl Patch {
    /// A rectangle at a depth of a half.
    pub fn new(origin: [u32; 2], size: [u32; 2], color: Vec4) -> Self {
        let [origin, size] = [origin, size].map(|pixels| UVec2::from(pixels).as_vec2());
        Self { color, origin, size, depths: Vec2::splat(0.5) }
    }

    /// All of a sheet.
    pub fn whole(color: Vec4) -> Self {
        Self::new([0, 0], [SIDE; 2], color)
    }

    /// One column of a sheet.
    pub fn column(x: u32, color: Vec4) -> Self {
        Self::new([x, 0], [1, SIDE], color)
    }

    /// One row of a sheet.
    pub fn row(y: u32, color: Vec4) -> Self {
        Self::new([0, y], [SIDE, 1], color)
    }

    /// The same, at another depth.
    pub fn at_depth(self, depth: f32) -> Self {
        Self { depths: Vec2::splat(depth), ..self }
    }

    /// The same pixels, facing the other way.
    pub fn turned(self) -> Self {
        Self {
            origin: self.origin + Vec2::Y * self.size,
            size: self.size * vec2(1.0, -1.0),
            ..self
        }
    }
}

/// Draws a [`Patch`].
#[shader(vertex)]
pub fn patch_vs(#[builtin(vertex_index)] vertex: u32, #[uniform] patch: &Patch) -> Vec4 {
    let corner = SQUARE[vertex as usize];
    let depth = if corner.x == 0.0 { patch.depths.x } else { patch.depths.y };
    clip(patch.origin + patch.size * corner, depth)
}

/// Colours a [`Patch`].
#[shader(fragment)]
pub fn patch_fs(#[uniform] patch: &Patch) -> Vec4 {
    patch.color
}

/// Covers any target with three vertices.
#[shader(vertex)]
pub fn cover(#[builtin(vertex_index)] vertex: u32) -> Vec4 {
    vec4((vertex & 1) as f32 * 4.0 - 1.0, (vertex >> 1) as f32 * 4.0 - 1.0, 0.0, 1.0)
}

pub async fn patches(
    gpu: &Gpu,
    state: &State,
) -> Result<RenderPipeline<patch_vs, patch_fs>, Error> {
    let module = module! { entries: [patch_vs, patch_fs] }?;
    gpu.pipeline(patch_vs::of(&module), patch_fs::of(&module), state).await
}

/// The pipeline of a vertex and a fragment function, in a module of their own.
macro_rules! pipeline {
    ($gpu:expr, $vertex:ident, $fragment:ident, $state:expr) => {
        async {
            let module = typeshade::module! { entries: [$vertex, $fragment] }?;
            $gpu.pipeline($vertex::of(&module), $fragment::of(&module), &$state).await
        }
    };
}
pub(crate) use pipeline;

/// Fails unless each pixel of one layer is within `tolerance` of what a function gives for it.
pub async fn expect_pixels(
    texture: &Texture,
    tolerance: f64,
    wanted: impl Fn(u32, u32) -> Vec4,
) -> Outcome {
    let UVec2 { x: width, y: height } = texture.size();
    let wanted = (0..width * height).map(|at| wanted(at % width, at / width));
    let wanted = Vec::from_iter(wanted.map(|color| color.to_array().map(f64::from)));
    expect_texels(texture, tolerance, &wanted).await
}

/// As [`expect_pixels`], for any part of a texture. Any value passes for a NaN.
pub async fn expect_texels(texture: &Texture, tolerance: f64, wanted: &[Texel]) -> Outcome {
    let layout = Layout::of(texture.format());
    let found = layout.decode(&texture.read().await?);
    let wanted = Vec::from_iter(wanted.iter().map(|&texel| layout.keep(texel)));
    compare(&found, &wanted, texture.size().x, tolerance)
}

pub fn compare(found: &[Texel], wanted: &[Texel], width: u32, tolerance: f64) -> Outcome {
    same("the number of texels", found.len(), wanted.len())?;
    // The least tolerance is for the `f32` that an expected value went through.
    let is_near = |(found, wanted): (&f64, &f64)| {
        wanted.is_nan() || (found - wanted).abs() <= tolerance.max(1e-7)
    };
    let is_wrong = |&at: &usize| !found[at].iter().zip(&wanted[at]).all(is_near);
    let wrong = Vec::from_iter((0..found.len()).filter(is_wrong));
    let describe = |&at: &usize| {
        let [x, y] = [at as u32 % width, at as u32 / width];
        format!("({x}, {y}) is {:.4?}, and should be {:.4?}", found[at], wanted[at])
    };
    let first = Vec::from_iter(wrong.iter().take(3).map(describe)).join("; ");
    holds(
        wrong.is_empty(),
        format_args!("{} of {} texels differ: {first}", wrong.len(), found.len()),
    )
}
