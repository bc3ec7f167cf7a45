//! What a device keeps.

use super::formats::floats_fs;
use crate::check::{Outcome, holds, same};
use crate::sheet::*;
use typeshade::host::*;
use typeshade::prelude::*;

#[kernel]
fn counting(at: u32) -> u32 {
    at
}

/// No two results are of one size, and none is alive at the end.
pub async fn the_pool_is_bounded_in_bytes(gpu: &Gpu) -> Outcome {
    let runner = gpu.runner()?;
    let live = gpu.memory().live;
    let mut launched = 0;
    for step in 0..12 {
        let count = 2_000_000 - 120_000 * step;
        drop(counting::launch(&runner, count)?);
        runner.finish().await?;
        launched += 4 * count as u64;
    }
    let spare = gpu.memory().spare;
    holds(spare <= 32 << 20, format_args!("{spare} of {launched} dropped bytes are kept"))?;
    gpu.trim()?;
    same("the spare bytes after a trim", gpu.memory().spare, 0)?;
    let grown = gpu.memory().live - live;
    holds(grown < 1 << 20, format_args!("{grown} more bytes are alive"))
}

#[kernel]
fn moved(_: u32, row: u32) -> Patch {
    Patch { color: GREEN, origin: Vec2::Y * row as f32, size: Vec2::ONE, depths: Vec2::ZERO }
}

#[shader(vertex)]
fn listed_vs(corner: Vec2, #[storage] rows: &[f32]) -> Vec4 {
    clip(corner + vec2(4.0, rows[0]), 0.5)
}

/// Each frame has a kernel, values, slices, a count, writes, a resolve, mips, a copy and a read.
pub async fn a_steady_frame_allocates_nothing(gpu: &Gpu) -> Outcome {
    let runner = gpu.runner()?;
    let state = State::new(RGBA8).samples(4);
    let paints = patches(gpu, &state).await?;
    let lists = pipeline!(gpu, listed_vs, floats_fs, state).await?;
    let samples = gpu.texture(TextureDescriptor::d2([SIDE; 2], RGBA8).samples(4))?;
    let picture = gpu.texture(TextureDescriptor::d2([SIDE; 2], RGBA8).mipmapped())?;
    let [source, copy] = [sheet(gpu, RGBA8)?, sheet(gpu, RGBA8)?];
    let indices = gpu.indices(&[0_u16, 1, 2, 3, 4, 5])?;
    let count = gpu.buffer(&[0_u32])?;
    let mut allocations = Vec::new();
    for row in 0..SIDE {
        source.write(&[[255_u8, 0, 0, 255]; 64])?;
        count.write(0, &[6])?;
        let patch = moved::launch(&runner, 1, row)?;
        let mut pass = gpu.pass([samples.clear(0).resolve(&picture.level(0)).discard()])?;
        pass.draw(&paints, 0..6, bind! { patch: &patch })?;
        pass.draw(&paints, 0..6, bind! { patch: Patch::new([2, row], [1, 1], BLUE) })?;
        let bindings = bind! { corner: &SQUARE[..], rows: vec![row as f32], source: &source };
        pass.draw(&lists, Draw::indexed(&indices).vertex_count_from(&count), bindings)?;
        drop(pass);
        picture.generate_mips()?;
        picture.copy_to(&copy)?;
        let wanted = |x, y| match x {
            0 | 2 | 4 if y == row => [GREEN, BLUE, RED][x as usize / 2],
            _ => Vec4::ZERO,
        };
        expect_pixels(&copy, 0.0, wanted).await?;
        allocations.push(gpu.memory().allocations);
    }
    let is_steady = allocations[2..].iter().all(|&count| count == allocations[2]);
    holds(is_steady, format_args!("the allocations after each frame are {allocations:?}"))
}
