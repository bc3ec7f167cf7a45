//! The app on typeshade's GL host.

use crate::{SIDE, TILE, VIEW};
use typeshade::host::*;
use typeshade::ir::Dimension;
use typeshade::prelude::*;
use wasm_bindgen::prelude::*;

#[cfg(feature = "baked")]
#[wasm_bindgen]
pub async fn baked(canvas: Canvas) -> Result<(), JsError> {
    mod constants {
        typeshade::include_baked!();
    }
    Ok(draw(&canvas, &constants::TILE).await?)
}

#[cfg(feature = "live")]
#[wasm_bindgen]
pub async fn live(canvas: Canvas) -> Result<(), JsError> {
    Ok(draw(&canvas, &crate::shader::module()?).await?)
}

async fn draw(canvas: &Canvas, module: &dyn Shader) -> Result<(), typeshade::Error> {
    let gpu = GlDevice::boot(&Request::new().need("tile", module), canvas).await?;
    let program = gpu.program(module, "fs", Options::default())?;
    let texels =
        TextureData { format: Format::Rgba8Unorm, size: uvec3(2, 2, 1), levels: vec![TILE.into()] };
    let (view, tile) = (
        gpu.buffer("view", Usage::Uniform, &[VIEW])?,
        gpu.texture("tile", &texels, Dimension::D2)?,
    );
    let (nearest, target) = (
        gpu.sampler(Sampler::default())?,
        gpu.target(UVec2::splat(SIDE), Format::Rgba8Unorm, false)?,
    );

    target.begin()?;
    program.bind(
        &Binds::new().buffer("view", &view).texture("tile", &tile).sampler("nearest", &nearest),
        &[],
    )?;
    program.draw(&program.vertex_array(&[])?, 3, 1)?;
    target.present()
}
