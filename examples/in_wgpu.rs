//! A plain wgpu app that takes one typed pipeline into a render pass of its own.

use std::error::Error;
use typeshade::host::{Request, State, WgpuDevice, bind, wgpu};
use typeshade::ir::Dimension;
use typeshade::prelude::*;

const SIDE: u32 = 64;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

#[derive(Clone, Copy, GpuType)]
struct Corner {
    position: Vec2,
    #[format(Unorm8x4)]
    color: Vec4,
}

#[derive(Clone, Copy, GpuType)]
struct Shaded {
    #[builtin(position)]
    clip: Vec4,
    color: Vec4,
}

#[shader(vertex)]
fn vs(corner: Corner, #[uniform] turn: Mat2) -> Shaded {
    Shaded { clip: (turn * corner.position).extend(0.0).extend(1.0), color: corner.color }
}

#[shader(fragment)]
fn fs(shaded: Shaded) -> Vec4 {
    shaded.color
}

async fn run() -> Result<(), Box<dyn Error>> {
    // The app has a device already.
    let instance = wgpu::Instance::default();
    let adapter = instance.request_adapter(&Default::default()).await?;
    let (device, queue) = adapter.request_device(&Default::default()).await?;

    // typeshade makes the pipeline, its layouts and its bind groups on that device.
    let module = module! { targets: [Wgsl], entries: [vs, fs] }?;
    let request = Request::new().need("triangle", &module);
    let gpu = WgpuDevice::adopt(&instance, &adapter, &device, &queue, &request)?;
    let pipeline = gpu.pipeline(vs::of(&module), fs::of(&module), &State::new(FORMAT)).await?;
    let color = vec4(1.0, 0.6, 0.0, 1.0);
    let positions = [vec2(0.0, -0.8), vec2(0.8, 0.0), vec2(0.0, 0.8)];
    let corners = gpu.vertices(&positions.map(|position| Corner { position, color }))?;
    let turn = Mat2::from_angle(std::f32::consts::FRAC_PI_2);
    let wgpu_side = gpu.wgpu().expect("it was adopted from wgpu");
    let triangle = wgpu_side.bind(&pipeline, bind! { corner: &corners, turn })?;

    // The target, the encoder and the pass are the app's own.
    let target = target(&device);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLUE),
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    });
    triangle.set(&mut pass);
    pass.draw(0..3, 0..1);
    drop(pass);
    queue.submit([encoder.finish()]);

    // The triangle pointed right, and is turned to point up.
    let pixels = wgpu_side.adopt_texture(&target, Dimension::D2)?.read_as::<[u8; 4]>().await?;
    let pixel = |x: u32, y: u32| pixels[(y * SIDE + x) as usize];
    assert_eq!(pixel(SIDE / 2, SIDE / 4), [255, 153, 0, 255], "the triangle is in the upper half");
    assert_eq!(pixel(SIDE / 2, SIDE * 3 / 4), [0, 0, 255, 255], "the app's clear shows below it");
    println!("drew a triangle in the app's own pass, on {}", gpu.record().adapter);
    Ok(())
}

fn target(device: &wgpu::Device) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    pollster::block_on(run())
}
