//! Where a pipeline's entries come from, and how they are bound.

use crate::check::{Outcome, refused};
use crate::sheet::*;
use typeshade::builder::{ModuleBuilder, input};
use typeshade::host::*;
use typeshade::prelude::*;

#[shader(vertex)]
fn band_vs(#[builtin(vertex_index)] vertex: u32, #[overridable] row: u32) -> Vec4 {
    clip(SQUARE[vertex as usize] * vec2(SIDE as f32, 1.0) + Vec2::Y * row as f32, 0.5)
}

#[shader(fragment)]
fn band_fs(
    #[overridable(default = 0.2)] red: f32,
    #[overridable(default = -1)] green: i32,
    #[overridable(default = false)] is_blue: bool,
) -> Vec4 {
    vec4(red, green as f32 / -5.0, f32::from(is_blue), 1.0)
}

/// All the pipelines start before the first is awaited.
pub async fn overrides_reach_stages_of_two_modules(gpu: &Gpu) -> Outcome {
    let [first, second] = [module! { entries: [band_vs] }?, module! { entries: [band_fs] }?];
    let row = |row: u32| State::new(RGBA8).override_("row", row);
    let states = [
        row(0),
        row(1).override_("red", 0.8).override_("is_blue", 1),
        row(2).override_("green", -3),
    ];
    let pipelines =
        states.map(|state| gpu.pipeline(band_vs::of(&first), band_fs::of(&second), &state));
    let picture = sheet(gpu, RGBA8)?;
    let mut pass = gpu.pass([picture.load()])?;
    for pipeline in pipelines {
        pass.draw(&pipeline.await?, 0..6, bind! {})?;
    }
    drop(pass);
    let rows = [band_fs(0.2, -1, false), band_fs(0.8, -1, true), band_fs(0.2, -3, false)];
    expect_pixels(&picture, 0.0, |_, y| rows.get(y as usize).copied().unwrap_or_default()).await
}

#[shader(fragment)]
fn tinted_fs(#[uniform] tint: &Vec4, #[storage] gains: &[f32], #[uniform] patch: &Patch) -> Vec4 {
    *tint * gains[gains.len() - 1] + patch.color
}

/// Both modules number their bindings from 0, and one name is in both at different numbers.
pub async fn two_modules_number_their_bindings_alike(gpu: &Gpu) -> Outcome {
    let [first, second] = [module! { entries: [patch_vs] }?, module! { entries: [tinted_fs] }?];
    let bindings = bind! { patch: Patch::row(1, RED), tint: Vec4::Y, gains: vec![1.0_f32, 0.4] };
    let pipeline = gpu.pipeline(patch_vs::of(&first), tinted_fs::of(&second), &State::new(RGBA8));
    let picture = sheet(gpu, RGBA8)?;
    gpu.pass([picture.load()])?.draw(&pipeline.await?, 0..6, bindings)?;
    expect_pixels(&picture, 0.0, |_, y| if y == 1 { RED.with_y(0.4) } else { Vec4::ZERO }).await
}

#[derive(BindGroup)]
struct Style<'a> {
    #[uniform]
    fill: &'a Vec4,
    #[storage]
    lines: &'a [Vec4],
}

#[shader(fragment)]
fn fill_fs(#[group(1)] style: &Style) -> Vec4 {
    *style.fill
}

#[shader(fragment)]
fn line_fs(#[group(1)] style: &Style) -> Vec4 {
    style.lines[1] + *style.fill
}

pub async fn one_set_of_bindings_serves_two_pipelines(gpu: &Gpu) -> Outcome {
    let module = module! { entries: [patch_vs, fill_fs, line_fs] }?;
    let state = State::new(RGBA8);
    let fills = gpu.pipeline(patch_vs::of(&module), fill_fs::of(&module), &state).await?;
    let strokes = gpu.pipeline(patch_vs::of(&module), line_fs::of(&module), &state).await?;
    let [fill, lines] = [gpu.buffer(&[RED])?, gpu.buffer(&[GREEN, Vec4::Z])?];
    let bindings = bind! { patch: Patch::whole(RED), fill: &fill, lines: &lines };
    let picture = sheet(gpu, RGBA8)?;
    let mut pass = gpu.pass([picture.load()])?;
    pass.draw(&fills, 0..6, bindings)?;
    pass.scissor([0, 0], [SIDE, 3])?;
    pass.draw(&strokes, 0..6, bindings)?;
    drop(pass);
    expect_pixels(&picture, 0.0, |_, y| if y < 3 { RED + Vec4::Z } else { RED }).await
}

pub async fn built_entries_bind_by_name(gpu: &Gpu) -> Outcome {
    let mut m = ModuleBuilder::new();
    let color = m.uniform::<Vec4>("color", (0, 0));
    m.vertex("vs", || {
        (input::<Vec2>("corner", 0) + input::<Vec2>("shift", 1)).extend(0.0).extend(1.0)
    });
    m.fragment("fs", || color.get() * 0.4);
    let module = m.finish()?;
    let state = State::new(RGBA8).per_instance("shift");
    let pipeline =
        gpu.pipeline(Entry::new(&module, "vs"), Entry::new(&module, "fs"), &state).await?;
    let binds = Binds::new()
        .with("corner", SQUARE.to_vec())
        .with("shift", vec![Vec2::NEG_X, Vec2::NEG_Y])
        .with("color", GREEN);
    let picture = sheet(gpu, RGBA8)?;
    gpu.pass([picture.load()])?.draw(&pipeline, Draw::vertices(0..6).instances(0..2), &binds)?;
    expect_pixels(&picture, 0.0, |x, y| if x / 4 == y / 4 { GREEN * 0.4 } else { Vec4::ZERO }).await
}

#[derive(Clone, Copy, GpuType)]
struct Slanted {
    #[builtin(position)]
    clip: Vec4,
    #[interpolate(linear)]
    across: f32,
}

#[shader(vertex)]
fn slanted_vs(#[builtin(vertex_index)] vertex: u32) -> Slanted {
    let corner = SQUARE[vertex as usize];
    Slanted { clip: clip(corner * SIDE as f32, 0.5) * (1.0 + 3.0 * corner.x), across: corner.x }
}

#[shader(fragment)]
fn slanted_fs(slanted: Slanted) -> Vec4 {
    Vec4::splat(slanted.across)
}

/// What `verify` accepts must draw.
pub async fn linear_varyings_draw_or_fail_verify(gpu: &Gpu) -> Outcome {
    let module = module! { entries: [slanted_vs, slanted_fs] }?;
    let state = State::new(RGBA8);
    let pipeline = gpu.pipeline(slanted_vs::of(&module), slanted_fs::of(&module), &state).await;
    if let Err(lack) = gpu.verify(&module) {
        return refused("what `verify` refused", lack.diagnostics()[0].code, pipeline);
    }
    let picture = sheet(gpu, RGBA8)?;
    gpu.pass([picture.load()])?.draw(&pipeline?, 0..6, bind! {})?;
    expect_pixels(&picture, ONE_STEP, |x, _| Vec4::splat((x as f32 + 0.5) / 8.0)).await
}
