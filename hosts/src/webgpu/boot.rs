//! Booting on wgpu alone.

use super::connect::{self, Connection};
use super::device::Wgpu;
use super::door::WgpuDevice;
use crate::device::Window;
use crate::gpu::Gpu;
use crate::negotiation::{Request, Routes};
use typeshade_core::Error;

impl WgpuDevice {
    /// The instance that [`boot`](Self::boot) uses. `WGPU_BACKEND` and wgpu's other variables apply.
    pub async fn instance() -> Result<wgpu::Instance, Error> {
        connect::instance().await
    }

    pub(crate) async fn try_routes(
        request: &Request,
        window: Option<&Window>,
        routes: &mut Routes,
    ) -> Option<Gpu> {
        let instance = routes.attempt("wgpu", request, async |_| Self::instance().await).await?;
        let device = Wgpu::boot(&instance, window, request, routes).await?;
        routes.attempt("wgpu", request, async |_| Gpu::new(device.clone())).await
    }

    async fn boot_maybe_with(request: &Request, window: Option<&Window>) -> Result<Gpu, Error> {
        let mut routes = Routes::default();
        let gpu = Self::try_routes(request, window, &mut routes).await;
        routes.finish(gpu)
    }

    /// Opens the fastest adapter that meets a request. It touches no canvas and no window.
    pub async fn boot(request: &Request) -> Result<Gpu, Error> {
        Self::boot_maybe_with(request, None).await
    }

    /// As [`boot`](Self::boot), among the adapters that can present to a window or a canvas.
    pub async fn boot_with_window(request: &Request, window: Window) -> Result<Gpu, Error> {
        Self::boot_maybe_with(request, Some(&window)).await
    }

    /// As [`boot`](Self::boot), among the adapters of an instance that can draw to a surface of the app's.
    pub async fn boot_on(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        request: &Request,
    ) -> Result<Gpu, Error> {
        let mut routes = Routes::default();
        let accept =
            |connection, refusals| Gpu::new(Wgpu::watched(connection, None, request, refusals)?);
        let gpu = connect::connect(instance, surface, request, &mut routes, accept).await;
        routes.finish(gpu)
    }

    /// Opens the fastest adapter that gives a device, with all its standard features and limits.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn open() -> Result<Gpu, Error> {
        pollster::block_on(Self::boot(&Request::new().wish_everything()))
    }

    /// Takes on a device that the app made. Fails unless it meets the request's needs.
    ///
    /// The app's own error and loss callbacks stay, unless it calls [`watch`](Self::watch).
    pub fn adopt(
        instance: &wgpu::Instance,
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        request: &Request,
    ) -> Result<Gpu, Error> {
        let connection = Connection {
            instance: instance.clone(),
            adapter: adapter.clone(),
            device: device.clone(),
            queue: queue.clone(),
        };
        Gpu::new(Wgpu::new(connection, None, request, Vec::new())?)
    }
}
