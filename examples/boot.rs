//! Boots whatever device there is, picks a module that it can run, draws, and times the passes.

use std::sync::atomic::{AtomicU32, Ordering};
use typeshade::host::*;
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
    #[uniform] center: Vec3,
    #[storage] bright: &AtomicU32,
) -> Vec4 {
    let wave = (pixel.xy().distance(center.xy()) * 0.1 - center.z).sin();
    if COUNT && wave > 0.99 {
        bright.fetch_add(1, Ordering::Relaxed);
    }
    Vec3::splat(wave * 0.5 + 0.5).extend(1.0)
}

async fn run() -> Result<(), Error> {
    let fancy = module! { targets: [Wgsl], entries: [vs, fs::<true>] }?;
    let plain = module! { targets: [Wgsl, GlslEs300], entries: [vs, fs::<false>] }?;
    let request = Request::new()
        .need("plain", &plain)
        .wish_for(&fancy)
        .wish(TileFormat::FEATURES)
        .wish(["float32-filterable"])
        .wish_limit("maxTextureDimension2D", 1 << 16)
        .profile();

    let gpu = boot(&request).await?;
    println!("{}\n", gpu.record());
    let choice = gpu.choose([&fancy, &plain])?;
    choice.passed_over.iter().for_each(|why| println!("{why}"));
    println!("drawing with the {} module\n", ["fancy", "plain"][choice.index]);

    let format = TextureFormat::Rgba8Unorm;
    let [vertex, fragment] = ["vs", "fs"].map(|name| Entry::new(choice.module, name));
    let ripples = gpu.pipeline(vertex, fragment, &State::new(format)).await?;
    let picture = gpu.texture(TextureDescriptor::d2(SIZE, format))?;
    // The plain module has no `bright`, and a name that a pipeline lacks is ignored.
    let bright = gpu.buffer(&[0_u32])?;

    let mut profiler = gpu.profiler();
    for frame in 0..FRAMES {
        let center = (SIZE.as_vec2() / 2.0).extend(frame as f32);
        let timing = profiler.pass("ripples");
        gpu.pass([picture.clear(0.0)])?.draw(&ripples, 0..3, bind! { center, bright: &bright })?;
        drop(timing);
        profiler.end_frame();
    }
    while profiler.is_waiting() {
        profiler.readings().iter().for_each(|reading| println!("{reading}"));
    }
    println!("it counted {} bright pixels", bright.read().await?[0]);
    Ok(())
}

fn main() -> Result<(), Error> {
    pollster::block_on(run())
}
