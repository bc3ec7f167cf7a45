//! Commands take effect in the order that the program makes them.

use super::draws::{numbered_fs, numbered_vs, of_triangles, triangles};
use super::formats::floats_fs;
use crate::check::{Outcome, same};
use crate::sheet::*;
use typeshade::host::*;
use typeshade::prelude::*;

pub async fn a_uniform_is_written_between_draws(gpu: &Gpu) -> Outcome {
    let pipeline = patches(gpu, &State::new(RGBA8)).await?;
    let patch = gpu.buffer(&[Patch::row(0, RED)])?;
    let picture = sheet(gpu, RGBA8)?;
    let mut pass = gpu.pass([picture.clear(BLUE)])?;
    pass.scissor([0, 0], [6, SIDE])?;
    pass.draw(&pipeline, 0..6, bind! { patch: &patch })?;
    patch.write(0, &[Patch::row(1, GREEN)])?;
    pass.draw(&pipeline, 0..6, bind! { patch: &patch })?;
    pass.draw(&pipeline, 0..6, bind! { patch: Patch::row(2, RED) })?;
    gpu.buffer(&[Patch::row(3, GREEN)])?.copy_to(&patch)?;
    pass.draw(&pipeline, 0..6, bind! { patch: &patch })?;
    drop(pass);
    let wanted = |x, y: u32| if x < 6 && y < 4 { [RED, GREEN][y as usize % 2] } else { BLUE };
    expect_pixels(&picture, 0.0, wanted).await
}

pub async fn vertices_and_indices_are_written_between_draws(gpu: &Gpu) -> Outcome {
    let format = TextureFormat::Rgba32Uint;
    let pipeline = pipeline!(gpu, numbered_vs, numbered_fs, State::new(format)).await?;
    let corners = triangles();
    let point = gpu.buffer(&[&corners[..6], &[Vec2::ZERO; 3]].concat())?;
    let indices = gpu.indices(&[9_u16, 0, 1, 2])?;
    let picture = sheet(gpu, format)?;
    let mut pass = gpu.pass([picture.load()])?;
    let mut draw =
        || pass.draw(&pipeline, Draw::indexed(&indices).range(1..4), bind! { point: &point });
    draw()?;
    indices.write(1, &[6, 7, 8])?;
    draw()?;
    point.write(6, &corners[6..9])?;
    draw()?;
    point.write(0, &[Vec2::ZERO; 9])?;
    drop(pass);
    expect_pixels(&picture, 0.0, of_triangles(0, &[0, 2], 0..1)).await
}

/// Two passes are alive at once, and one samples what the other has drawn so far.
pub async fn passes_writes_and_reads_interleave(gpu: &Gpu) -> Outcome {
    let paints = patches(gpu, &State::new(RGBA8)).await?;
    let copies = pipeline!(gpu, patch_vs, floats_fs, State::new(RGBA8)).await?;
    let [source, picture] = [sheet(gpu, RGBA8)?, sheet(gpu, RGBA8)?];
    let mut inner = gpu.pass([source.clear(RED)])?;
    let mut outer = gpu.pass([picture.load()])?;
    let mut copy_row =
        |y| outer.draw(&copies, 0..6, bind! { patch: Patch::row(y, RED), source: &source });
    copy_row(0)?;
    let early = source.area([0, 0], [1, 1]).read();
    inner.draw(&paints, 0..6, bind! { patch: Patch::whole(GREEN) })?;
    copy_row(1)?;
    source.write(&[[0_u8, 0, 255, 255]; 64])?;
    copy_row(2)?;
    // What is dropped lasts as long as a command needs it.
    drop((inner, outer, source, copies));
    same("a read from before the draw", early.await?, [255, 0, 0, 255])?;
    let wanted = |_, y| [RED, GREEN, BLUE].get(y as usize).copied().unwrap_or_default();
    expect_pixels(&picture, 0.0, wanted).await
}

pub async fn ranges_of_buffers_are_written_copied_and_read(gpu: &Gpu) -> Outcome {
    let values = Vec::from_iter((0..100).map(|at| Vec3::splat(at as f32)));
    let [first, second] = [gpu.buffer(&values)?, gpu.buffer(&[Vec3::ZERO; 4])?];
    let early = first.read_range(97..);
    first.write(98, &[Vec3::X])?;
    first.copy_range_to(97..99, &second, 1)?;
    first.write(97, &[Vec3::Y])?;
    same("the early read", early.await?, &values[97..])?;
    same("the copy", second.read().await?, [Vec3::ZERO, values[97], Vec3::X, Vec3::ZERO])?;
    same("a range", first.read_range(96..=97).await?, [values[96], Vec3::Y])?;
    same("an empty range", first.read_range(100..).await?, [Vec3::ZERO; 0])?;
    same("an empty buffer", gpu.buffer::<u32>(&[])?.read().await?, [0; 0])
}

#[kernel]
fn shifted(at: usize, values: &[u32]) -> u32 {
    values[at + 1]
}

/// Each result takes the memory of the input before it, so one pass samples what the next draws to.
pub async fn a_read_waits_for_a_launch_that_is_not_the_last(gpu: &Gpu) -> Outcome {
    let runner = gpu.runner()?;
    for round in 0..10 {
        let [_, second, _] = [1, 2, 3].map(|value| shifted::launch(&runner, 2, &[0, value, round]));
        same("the second result", second?.read().await?, [2, round])?;
    }
    Ok(())
}
