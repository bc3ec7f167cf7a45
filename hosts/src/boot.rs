//! Booting on whichever API works.

use crate::device::Window;
#[cfg(feature = "gl")]
use crate::gl::GlDevice;
use crate::gpu::Gpu;
use crate::negotiation::{Request, Routes};
#[cfg(feature = "wgpu")]
use crate::webgpu::WgpuDevice;
use typeshade_core::Error;

async fn first_route(request: &Request, window: Option<&Window>) -> Result<Gpu, Error> {
    let mut routes = Routes::default();
    #[cfg(feature = "wgpu")]
    if let Some(gpu) = WgpuDevice::try_routes(request, window, &mut routes).await {
        return Ok(gpu);
    }
    #[cfg(feature = "gl")]
    if let Some(gpu) = GlDevice::try_routes(request, window, &mut routes).await {
        return Ok(gpu);
    }
    routes.finish(None)
}

/// Tries each of wgpu's adapters, fastest first, and then GL, as far as their cargo features are on.
///
/// In a browser it takes the canvas that [`Gpu::present`] shows pictures on. WebGL2 claims that at
/// once, and WebGPU at the first picture.
pub async fn boot(
    request: &Request,
    #[cfg(target_arch = "wasm32")] canvas: &Window,
) -> Result<Gpu, Error> {
    #[cfg(target_arch = "wasm32")]
    let window = Some(canvas);
    #[cfg(not(target_arch = "wasm32"))]
    let window = None;
    first_route(request, window).await
}

/// As [`boot`], among the devices that can present to a window or a canvas.
pub async fn boot_with_window(request: &Request, window: Window) -> Result<Gpu, Error> {
    first_route(request, Some(&window)).await
}
