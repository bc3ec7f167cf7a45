//! The raster layer: shaded hills, which one pass draws into a texture with mips.

use super::COLOR;
use super::style::rgb;
use crate::town::REACH;
use crate::town::terrain::{Terrain, ramp};
use typeshade::host::*;
use typeshade::{Error, prelude::*};

const SIZE: u32 = 1024;
const TEXEL: f32 = 2.0 * REACH / SIZE as f32;

const PLAIN: Vec3 = rgb(0xf1eee4);
const SLOPE: Vec3 = rgb(0xc3dcaa);
const SUMMIT: Vec3 = rgb(0xe2e2bb);
const SHADE: Vec3 = rgb(0x63857f);
const GLARE: Vec3 = rgb(0xfffdea);
const CONTOUR: Vec3 = rgb(0x8c8a5a);

/// The metres of height between two contours.
const CONTOUR_STEP: f32 = 30.0;

/// One triangle that covers the target.
#[shader(vertex)]
fn cover_vs(#[builtin(vertex_index)] corner: u32) -> Vec4 {
    (uvec2(corner & 1, corner >> 1).as_vec2() * 4.0 - 1.0).extend(0.0).extend(1.0)
}

#[shader(fragment)]
fn relief_fs(#[builtin(position)] texel: Vec4, #[uniform] terrain: Terrain) -> Vec4 {
    let point = texel.xy() * TEXEL - REACH;
    let height = terrain.height(point);
    // By custom, a map's hills are lit from the north-west.
    let steepness = (terrain.height(point + vec2(-0.8, 0.6) * TEXEL) - height) / TEXEL;
    let land = PLAIN.lerp(SLOPE, ramp(0.0, 50.0, height)).lerp(SUMMIT, ramp(130.0, 300.0, height));
    let light = if steepness > 0.0 { SHADE } else { GLARE };
    let shaded = land.lerp(light, 0.7 * steepness.abs() / (0.8 + steepness.abs()));

    let levels = height / CONTOUR_STEP;
    let texels_from_contour = (levels.fract() - 0.5).abs() / fwidth(levels).max(1e-4);
    shaded.lerp(CONTOUR, 0.3 * ramp(0.9, 0.0, texels_from_contour)).extend(1.0)
}

pub fn module() -> Result<Module, Error> {
    module! { targets: [Wgsl, GlslEs300], entries: [cover_vs, relief_fs] }
}

/// The whole world, with the south in its first row.
pub async fn shade(gpu: &Gpu, terrain: Terrain) -> Result<Texture, Error> {
    let module = module()?;
    let pipeline =
        gpu.pipeline(cover_vs::of(&module), relief_fs::of(&module), &State::new(COLOR)).await?;
    let relief = gpu.texture(TextureDescriptor::d2([SIZE; 2], COLOR).mipmapped())?;
    gpu.pass([relief.level(0).load()])?.draw(&pipeline, 0..3, bind! { terrain })?;
    relief.generate_mips()?;
    Ok(relief)
}
