//! Booting on GL alone.

use super::device::Gl;
use super::door::GlDevice;
use super::platform::{self, Context};
use crate::device::Window;
use crate::gpu::Gpu;
use crate::negotiation::{Request, Routes};
use std::sync::Arc;
use typeshade_core::Error;

impl GlDevice {
    pub(crate) async fn try_routes(
        request: &Request,
        window: Option<&Window>,
        routes: &mut Routes,
    ) -> Option<Gpu> {
        platform::open(request, window, routes, |context, refusals| {
            Gpu::new(Gl::new(context, request, refusals)?)
        })
        .await
    }

    async fn boot_maybe_with(request: &Request, window: Option<&Window>) -> Result<Gpu, Error> {
        let mut routes = Routes::default();
        let gpu = Self::try_routes(request, window, &mut routes).await;
        routes.finish(gpu)
    }

    /// Opens a context with no window. In a browser it has a canvas that is never shown.
    pub async fn headless(request: &Request) -> Result<Gpu, Error> {
        Self::boot_maybe_with(request, None).await
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl GlDevice {
    /// Opens a context with no window, on the first GPU that meets a request.
    pub async fn boot(request: &Request) -> Result<Gpu, Error> {
        Self::headless(request).await
    }

    /// Opens a context that presents to a window of Xlib, Android or Windows.
    pub async fn boot_with_window(request: &Request, window: Window) -> Result<Gpu, Error> {
        Self::boot_maybe_with(request, Some(&window)).await
    }

    /// As [`boot`](Self::boot), with nothing asked for.
    pub fn open() -> Result<Gpu, Error> {
        pollster::block_on(Self::boot(&Request::new()))
    }

    /// Takes on a context that the app made. Fails unless it meets the request's needs.
    ///
    /// # Safety
    ///
    /// The context must be current whenever the result, or anything made with it, is used or dropped.
    pub unsafe fn adopt(gl: Arc<glow::Context>, request: &Request) -> Result<Gpu, Error> {
        Gpu::new(Gl::new(Context::adopt(gl), request, Vec::new())?)
    }
}

#[cfg(target_arch = "wasm32")]
impl GlDevice {
    /// Opens WebGL2 on a canvas. The canvas is claimed only once a context has met the request.
    pub async fn boot(request: &Request, canvas: &Window) -> Result<Gpu, Error> {
        Self::boot_maybe_with(request, Some(canvas)).await
    }

    /// Takes on a context that the app made, with the glow context that it made of that.
    pub fn adopt(
        raw: web_sys::WebGl2RenderingContext,
        gl: Arc<glow::Context>,
        request: &Request,
    ) -> Result<Gpu, Error> {
        Gpu::new(Gl::new(Context::adopt(raw, gl)?, request, Vec::new())?)
    }
}
