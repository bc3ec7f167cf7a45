//! Kernels that the suite runs in a context whose state it has disturbed.

use typeshade::{Error, prelude::*};

#[kernel]
fn a(i: usize, values: &[u32], gain: u32) -> u32 {
    values[values.len() - 1 - i] * gain
}

#[kernel]
fn b(cell: UVec2, first: &[u32], second: &[u32], map: &Texture2d<u32>) -> u32 {
    first[cell.x as usize] + second[cell.y as usize] + map.load(cell, 0).z
}

/// What [`a_b_a`] gives.
pub const A_B_A: [[u32; 2]; 3] = [[39_998, 0], [40_001, 40_003], [39_998, 0]];

/// The first and the last element of one kernel, of another, and of the first again.
pub async fn a_b_a(runner: &Runner) -> Result<[[u32; 2]; 3], Error> {
    let values: Vec<u32> = (0..20_000).collect();
    let map = Texture2d::<u32>::new(uvec3(2, 2, 1), vec![[3, 4, 5, 6].map(UVec4::splat).into()]);
    let ends =
        async |buffer: &Buffer<u32>| buffer.read().await.map(|all| [all[0], all[all.len() - 1]]);
    let first = a::launch(runner, values.len(), &values, 2)?;
    let second = b::launch(runner, uvec2(2, 2), &first, &values, &map)?;
    Ok([
        ends(&first).await?,
        ends(&second).await?,
        ends(&a::launch(runner, values.len(), &values, 2)?).await?,
    ])
}
