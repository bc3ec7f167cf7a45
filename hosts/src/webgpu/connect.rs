//! From an instance to a device.

use super::offer::{self, negotiate};
use crate::negotiation::{Refusal, Request, Routes};
use typeshade_core::{Code, Diagnostic, Error};
use wgpu::DeviceType::*;

/// wgpu's objects for one device.
#[derive(Clone)]
pub(super) struct Connection {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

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

/// `WGPU_BACKEND` and wgpu's other variables apply.
pub(super) async fn instance() -> Result<wgpu::Instance, Error> {
    if cfg!(target_arch = "wasm32") && !wgpu::util::is_browser_webgpu_supported().await {
        return Err(no_device("this browser has no WebGPU adapter".into()));
    }
    Ok(wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()))
}

/// Asks each adapter that can draw to `surface` for a device, until `accept` takes one.
pub(super) async fn connect<T>(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
    request: &Request,
    routes: &mut Routes,
    accept: impl Fn(Connection, Vec<Refusal>) -> Result<T, Error>,
) -> Option<T> {
    let list = async |_| {
        let all = adapters(instance, surface).await;
        if all.is_empty() { Err(no_device("wgpu found no adapter".into())) } else { Ok(all) }
    };
    for (at, adapter) in routes.attempt("wgpu", request, list).await?.into_iter().enumerate() {
        let name = offer::of_adapter(instance, &adapter).adapter.to_string();
        let mut unused = Some(adapter);
        let open = async |refusals| {
            // Asking uses an adapter up, so each further attempt needs a fresh one.
            let adapter = match unused.take() {
                Some(adapter) => Some(adapter),
                None => adapters(instance, surface).await.into_iter().nth(at),
            };
            let adapter = adapter.ok_or_else(|| no_device(format!("{name} is gone")))?;
            let asked = adapter.request_device(&negotiate(instance, &adapter, request)?).await;
            let refused = |error| {
                Diagnostic::new(Code::Driver, format!("{name} refused a device"))
                    .note(format!("{error}"))
            };
            let (device, queue) = asked.map_err(refused)?;
            accept(Connection { instance: instance.clone(), adapter, device, queue }, refusals)
        };
        if let Some(device) = routes.attempt(&name, request, open).await {
            return Some(device);
        }
    }
    None
}
