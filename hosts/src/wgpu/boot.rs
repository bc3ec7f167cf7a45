//! From an instance to a device, and to another when that one is lost.

use crate::{WgpuDevice, negotiate, offer};
use typeshade_core::{Code, Diagnostic, Error};
use typeshade_host::{End, Request, Routes};
use wgpu::DeviceType::*;

fn no_device(message: String) -> Error {
    let problem = Diagnostic::new(Code::NoDevice, message);
    problem.help("use a browser with WebGPU, or install a Vulkan, Metal or Direct3D 12 driver; Mesa has one that needs no GPU").into()
}

/// The adapters that can draw to `surface`, best first.
async fn adapters(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
) -> Vec<wgpu::Adapter> {
    let mut all = Vec::new();
    if cfg!(target_arch = "wasm32") {
        // A browser lists no adapters. It gives one for each preference.
        for power_preference in
            [wgpu::PowerPreference::HighPerformance, wgpu::PowerPreference::LowPower]
        {
            let adapter = instance
                .request_adapter(&wgpu::RequestAdapterOptions {
                    power_preference,
                    ..Default::default()
                })
                .await;
            let is_new = |adapter: &wgpu::Adapter| {
                all.iter().all(|known: &wgpu::Adapter| known.get_info() != adapter.get_info())
            };
            all.extend(adapter.ok().filter(is_new));
        }
        return all;
    }
    all = instance.enumerate_adapters(wgpu::Backends::all()).await;
    all.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    all.sort_by_key(|adapter| {
        let info = adapter.get_info();
        // A GPU through GL ranks as `Other`, and so ahead of a CPU. Limits break ties.
        let rank = [DiscreteGpu, IntegratedGpu, VirtualGpu, Other, Cpu]
            .iter()
            .position(|&kind| kind == info.device_type);
        (
            rank,
            info.backend == wgpu::Backend::Gl,
            std::cmp::Reverse(adapter.limits().max_compute_invocations_per_workgroup),
        )
    });
    all
}

impl WgpuDevice {
    /// The instance that [`boot`](Self::boot) uses. `WGPU_BACKEND` and wgpu's other variables apply.
    pub async fn instance() -> Result<wgpu::Instance, Error> {
        if cfg!(target_arch = "wasm32") && !wgpu::util::is_browser_webgpu_supported().await {
            return Err(no_device("this browser has no WebGPU adapter".into()));
        }
        Ok(wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()))
    }

    /// Opens the fastest adapter that meets a request. It touches no canvas and no window.
    pub async fn boot(request: &Request) -> Result<Self, Error> {
        let mut routes = Routes::default();
        let device = Self::try_routes(request, &mut routes).await;
        routes.finish(device)
    }

    /// As [`boot`](Self::boot), among the adapters of an instance that can draw to `surface`.
    pub async fn boot_on(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        request: &Request,
    ) -> Result<Self, Error> {
        let mut routes = Routes::default();
        let device = Self::try_adapters(instance, surface, request, &mut routes).await;
        routes.finish(device)
    }

    /// As [`boot`](Self::boot), for a caller that has other routes to try next.
    pub async fn try_routes(request: &Request, routes: &mut Routes) -> Option<Self> {
        let instance = routes.attempt("wgpu", request, async |_| Self::instance().await).await?;
        Self::try_adapters(&instance, None, request, routes).await
    }

    async fn try_adapters(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        request: &Request,
        routes: &mut Routes,
    ) -> Option<Self> {
        let list = async |_| {
            Some(adapters(instance, surface).await)
                .filter(|all| !all.is_empty())
                .ok_or_else(|| no_device("wgpu found no adapter".into()))
        };
        for (at, adapter) in routes.attempt("wgpu", request, list).await?.into_iter().enumerate() {
            let (name, mut unused) =
                (offer::of_adapter(instance, &adapter).adapter.to_string(), Some(adapter));
            let open = async |refusals| {
                // Asking uses an adapter up, so each further attempt needs a fresh one.
                let adapter = match unused.take() {
                    Some(adapter) => adapter,
                    None => adapters(instance, surface)
                        .await
                        .into_iter()
                        .nth(at)
                        .ok_or_else(|| no_device(format!("{name} is gone")))?,
                };
                let asked = adapter.request_device(&negotiate(instance, &adapter, request)?).await;
                let refused = |error| {
                    Diagnostic::new(Code::Driver, format!("{name} refused a device"))
                        .note(format!("{error}"))
                };
                let device =
                    Self::new(instance, adapter, asked.map_err(refused)?, request, refusals)?;
                device.watch();
                Ok(device)
            };
            if let Some(device) = routes.attempt(&name, request, open).await {
                return Some(device);
            }
        }
        None
    }

    /// If the device was lost, boots another in its place and returns true. The app then makes its
    /// resources again. On an error the device stays lost, and a later call tries again.
    pub async fn recover(&mut self, surface: Option<&wgpu::Surface<'_>>) -> Result<bool, Error> {
        let is_lost = matches!(self.record.end(), Some(End::Lost(_)));
        if is_lost {
            *self = Self::boot_on(&self.instance, surface, &self.request).await?;
        }
        Ok(is_lost)
    }
}
