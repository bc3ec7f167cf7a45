//! The app on typeshade's GL host.

use crate::shader::{fs, vs};
use crate::{SIDE, TILE, VIEW};
use typeshade::host::*;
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
    let format = TextureFormat::Rgba8Unorm;
    let pipeline = gpu.pipeline(vs::of(module), fs::of(module), &State::new(format)).await?;
    let tile = gpu.texture_with(TextureDescriptor::d2([2, 2], format), &TILE)?;
    let picture = gpu.texture(TextureDescriptor::d2([SIDE, SIDE], format))?;

    let bindings = bind! { view: VIEW, tile: &tile, nearest: Sampler::default() };
    gpu.pass([picture.load()])?.draw(&pipeline, 0..3, bindings)?;
    gpu.present(&picture)
}
