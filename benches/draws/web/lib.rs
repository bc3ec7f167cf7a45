//! Our GL host and wgpu's `webgl` feature in one page, each with a WebGL2 context of its own.

#![cfg(target_arch = "wasm32")]

#[path = "../by_hand.rs"]
mod by_hand;
#[path = "../clock.rs"]
mod clock;
#[path = "../on_wgpu.rs"]
mod on_wgpu;
#[path = "../ours.rs"]
mod ours;
#[path = "../race.rs"]
mod race;
#[path = "../scenes.rs"]
mod scenes;
#[path = "../shaders.rs"]
mod shaders;

use ::wgpu;
use std::time::Duration;
use typeshade::host::{Canvas, GlDevice, Request};
use wasm_bindgen::prelude::*;
use web_time::Instant;

// `page.js` has these.
#[wasm_bindgen]
extern "C" {
    async fn pause();
    fn fail(message: String);
}

async fn wait_for(device: &wgpu::Device) {
    pause().await;
    device.poll(wgpu::PollType::Poll).unwrap();
}

/// Our milliseconds a frame, wgpu's, and how many objects our steady frames made.
#[wasm_bindgen]
pub async fn run(canvas: Canvas, name: &str, seconds: f64) -> Result<Vec<f64>, JsError> {
    std::panic::set_hook(Box::new(|panic| fail(panic.to_string())));
    let scene = scenes::Scene::all().into_iter().find(|scene| scene.name == name);
    let mut scene = scene.ok_or_else(|| JsError::new("there is no such frame"))?;

    let instance = wgpu::Instance::default();
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
    let options =
        wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
    let adapter = instance.request_adapter(&options).await?;
    // These have the device's own alignment of uniforms, which ours uses too.
    let descriptor =
        wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = adapter.request_device(&descriptor).await?;
    let baseline = on_wgpu::OnWgpu::new(&device, &queue, &scene);

    let gpu = GlDevice::headless(&Request::new()).await?;
    let ours = ours::Ours::new(&gpu, &scene).await?;
    let outcome = race::race(&mut scene, ours, baseline, Duration::from_secs_f64(seconds)).await;
    Ok(vec![outcome.ours, outcome.baseline, outcome.allocations as f64])
}
