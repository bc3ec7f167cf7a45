//! What a page calls.

use crate::canvases;
use crate::check::{Failure, Outcome, watched};
use typeshade::host::{Canvas, GlDevice, Gpu, Request, WgpuDevice};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Tells the page why this module is about to end.
    fn panicked(message: &str);

    /// A canvas with no context.
    fn blank() -> Canvas;
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

macro_rules! by_name {
    ($($module:ident: [$($case:ident,)*])*) => {
        async fn by_name(name: &str, gpu: &Gpu) -> Outcome {
            match name {
                $($(stringify!($case) => Box::pin(crate::cases::$module::$case(gpu)).await,)*)*
                _ => Err(Failure(format!("no case is named `{name}`"))),
            }
        }
    };
}
crate::with_cases!(by_name);

/// Runs a case on WebGPU or on WebGL2, and gives its failure if it has one.
async fn run(is_webgpu: bool, case: impl AsyncFnOnce(&Gpu) -> Outcome) -> Option<String> {
    let boot = async |request: &_| match is_webgpu {
        true => WgpuDevice::boot(request).await,
        false => GlDevice::headless(request).await,
    };
    watched(boot, case).await.err().map(|Failure(failure)| failure)
}

/// Runs one of the chosen cases.
#[wasm_bindgen]
pub async fn chosen(is_webgpu: bool, name: &str) -> Option<String> {
    run(is_webgpu, async |gpu| by_name(name, gpu).await).await
}

/// Draws the random frame of a seed.
#[wasm_bindgen]
pub async fn random(is_webgpu: bool, seed: u32) -> Option<String> {
    run(is_webgpu, async |gpu| crate::random::frames(gpu, [seed]).await).await
}

/// Writes images to textures.
#[wasm_bindgen]
pub async fn images(is_webgpu: bool) -> Option<String> {
    run(is_webgpu, canvases::images_are_sources).await
}

/// Shows pictures on a new canvas, before a loss and after it.
#[wasm_bindgen]
pub async fn presented(is_webgpu: bool) -> Option<String> {
    let canvas = blank();
    let request = Request::new().on_error(|_| {});
    let outcome = async {
        let gpu = match is_webgpu {
            true => WgpuDevice::boot_with_window(&request, canvas.clone()).await?,
            false => GlDevice::boot(&request, &canvas).await?,
        };
        canvases::a_canvas_outlives_a_loss(gpu, &canvas).await
    };
    outcome.await.err().map(|Failure(failure)| failure)
}
