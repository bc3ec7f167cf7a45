//! Boots whatever device there is, picks a module that it can run, draws, and times the passes.

use std::sync::atomic::{AtomicU32, Ordering};
use typeshade::host::{Allocate, Binds, Format, GlDevice, Gpu, Host, Options, Reading, Request};
use typeshade::host::{TileFormat, Usage, WgpuDevice, boot, wgpu};
use typeshade::{Error, prelude::*};

const SIZE: UVec2 = uvec2(1024, 768);
const FRAMES: u32 = 3;

#[shader(vertex)]
fn vs(#[builtin(vertex_index)] i: u32) -> Vec4 {
    (uvec2(i & 1, i >> 1).as_vec2() * 4.0 - 1.0).extend(0.0).extend(1.0)
}

/// Ripples. With `COUNT` it also counts its bright pixels, which WebGL2 cannot.
#[shader(fragment)]
fn fs<const COUNT: bool>(
    #[builtin(position)] pixel: Vec4,
    #[uniform(group = 0, binding = 0)] center: Vec3,
    #[storage(group = 0, binding = 1)] bright: &AtomicU32,
) -> Vec4 {
    let wave = (pixel.xy().distance(center.xy()) * 0.1 - center.z).sin();
    if COUNT && wave > 0.99 {
        bright.fetch_add(1, Ordering::Relaxed);
    }
    Vec3::splat(wave * 0.5 + 0.5).extend(1.0)
}

fn main() -> Result<(), Error> {
    let fancy = module! { targets: [Wgsl], entries: [vs, fs::<true>] }?;
    let plain = module! { targets: [Wgsl, GlslEs300], entries: [vs, fs::<false>] }?;
    let request = Request::new()
        .need("plain", &plain)
        .wish_for(&fancy)
        .wish(TileFormat::FEATURES)
        .wish(["float32-filterable"])
        .wish_limit("maxTextureDimension2D", 1 << 16)
        .profile();

    let gpu = pollster::block_on(boot(&request))?;
    println!("{}\n", gpu.record());
    let choice = gpu.choose([&fancy, &plain])?;
    choice.passed_over.iter().for_each(|why| println!("{why}"));
    println!("drawing with the {} module\n", ["fancy", "plain"][choice.index]);
    let readings = match &gpu {
        Gpu::Wgpu(gpu) => draw_on_wgpu(gpu, choice.module)?,
        Gpu::Gl(gpu) => draw_on_gl(gpu, choice.module)?,
    };
    readings.iter().for_each(|reading| println!("{reading}"));
    Ok(())
}

fn center(frame: u32) -> [Vec3; 1] {
    [(SIZE.as_vec2() / 2.0).extend(frame as f32)]
}

// From here on it is what any renderer does, with plain wgpu or glow objects.

fn draw_on_wgpu(gpu: &WgpuDevice, module: &Module) -> Result<Vec<Reading>, Error> {
    let program = gpu.program(module, "fs", Options::default())?;
    let pipeline =
        program.render_pipeline(&[], &[Some(wgpu::TextureFormat::Rgba8Unorm.into())], |_| {})?;
    let (uniform, bright) = (
        gpu.buffer("center", Usage::Uniform, &center(0))?,
        gpu.buffer("bright", Usage::Storage, &[0_u32]),
    );
    let binds = Binds::new().buffer("center", &uniform);
    let group = program.bind_group(
        0,
        &bright.iter().fold(binds, |binds, bright| binds.buffer("bright", bright)),
    )?;
    let (target, mut profiler) = (gpu.target(SIZE, Format::Rgba8Unorm)?, gpu.profiler());
    for frame in 0..FRAMES {
        uniform.write(0, &center(frame))?;
        let (mut encoder, stamps) =
            (gpu.device.create_command_encoder(&Default::default()), profiler.pass("ripples"));
        let attachment = wgpu::RenderPassColorAttachment {
            view: &target,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            timestamp_writes: stamps.render(),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        profiler.end_frame();
    }
    Ok(std::iter::from_fn(|| profiler.is_waiting().then(|| profiler.readings()))
        .flatten()
        .collect())
}

fn draw_on_gl(gpu: &GlDevice, module: &Module) -> Result<Vec<Reading>, Error> {
    let program = gpu.program(module, "fs", Options::default())?;
    let (uniform, vertices) =
        (gpu.buffer("center", Usage::Uniform, &center(0))?, program.vertex_array(&[])?);
    let (target, mut profiler) = (gpu.target(SIZE, Format::Rgba8Unorm, false)?, gpu.profiler());
    for frame in 0..FRAMES {
        uniform.write(0, &center(frame))?;
        let timing = profiler.pass("ripples");
        target.begin()?;
        program.bind(&Binds::new().buffer("center", &uniform), &[])?;
        program.draw(&vertices, 3, 1)?;
        drop(timing);
        profiler.end_frame();
    }
    Ok(std::iter::from_fn(|| profiler.is_waiting().then(|| profiler.readings()))
        .flatten()
        .collect())
}
