//! Booting, verifying, binding, profiling and recovering, on each real device.

mod bind;
mod boot;
mod profile;
mod recover;
mod verify;

use crate::capabilities::needing;
use crate::rig::{Blend, Draw, Format, Inputs, Jobs, TextureData, on_gl, on_wgpu, pixels};
use crate::rig::{FIREFOX, LLVMPIPE, SWIFTSHADER, WEBKIT};
use pollster::block_on;
use std::sync::{Arc, LazyLock, Mutex};
use typeshade::host::glow::HasContext;
use typeshade::host::*;
use typeshade::{Error, prelude::*};

/// lavapipe, SwiftShader, and wgpu's OpenGL ES 3.0.
static ADAPTERS: LazyLock<Vec<wgpu::Adapter>> = LazyLock::new(|| {
    let all =
        block_on(on_wgpu().wgpu().unwrap().instance.enumerate_adapters(wgpu::Backends::all()));
    let named = |name, backend| {
        let found = all.iter().find(|adapter| {
            adapter.get_info().name.contains(name) && adapter.get_info().backend == backend
        });
        found
            .unwrap_or_else(|| panic!("there is no {name} on {backend}; see .cargo/config.toml"))
            .clone()
    };
    vec![
        named("llvmpipe", wgpu::Backend::Vulkan),
        named("SwiftShader", wgpu::Backend::Vulkan),
        named("llvmpipe", wgpu::Backend::Gl),
    ]
});

/// A device that the app makes itself.
fn made_on(adapter: &wgpu::Adapter, request: &Request) -> Result<Gpu, Error> {
    let instance = on_wgpu().wgpu().unwrap().instance;
    let descriptor = negotiate(&instance, adapter, request)?;
    let (device, queue) = block_on(adapter.request_device(&descriptor)).unwrap();
    WgpuDevice::adopt(&instance, adapter, &device, &queue, request)
}

fn on_each(request: &Request) -> Vec<Gpu> {
    let wgpu = ADAPTERS.iter().map(|adapter| made_on(adapter, request).unwrap());
    wgpu.chain([block_on(GlDevice::boot(request)).unwrap()]).collect()
}

/// The request, with a handler that keeps what it is given.
fn listening(request: Request) -> (Request, impl Fn() -> Vec<String>) {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let kept = seen.clone();
    (request.on_error(move |problem| kept.lock().unwrap().push(problem.to_string())), move || {
        std::mem::take(&mut *seen.lock().unwrap())
    })
}

const FEATURES: [&str; 23] = [
    "core-features-and-limits",
    "depth-clip-control",
    "depth32float-stencil8",
    "texture-compression-bc",
    "texture-compression-bc-sliced-3d",
    "texture-compression-etc2",
    "texture-compression-astc",
    "texture-compression-astc-sliced-3d",
    "timestamp-query",
    "indirect-first-instance",
    "shader-f16",
    "rg11b10ufloat-renderable",
    "bgra8unorm-storage",
    "float32-filterable",
    "float32-blendable",
    "clip-distances",
    "dual-source-blending",
    "subgroups",
    "texture-formats-tier1",
    "texture-formats-tier2",
    "primitive-index",
    "texture-component-swizzle",
    "subgroup-size-control",
];

/// Draws the scene, and waits for its pixels and its timings.
fn scene(gpu: &Gpu) -> Result<(Vec<u8>, Vec<Reading>), Error> {
    let mut profiler = gpu.profiler();
    let pixels = block_on(block_on(web_test::draw(gpu, &mut profiler))?.read())?;
    Ok((pixels, all_readings(&mut profiler)))
}

fn all_readings(profiler: &mut Profiler) -> Vec<Reading> {
    std::iter::from_fn(|| profiler.is_waiting().then(|| profiler.readings())).flatten().collect()
}
