//! Shaders for what the examples do not show of baking.

use std::ops::Mul;
use typeshade::prelude::*;

/// A generic kernel.
#[kernel]
pub fn scaled<T: Copy + GpuType + Mul<Output = T>>(i: usize, values: &[T], by: T) -> T {
    values[i] * by
}

/// The kernel that the manual bakes.
#[kernel]
pub fn slope(i: usize, heights: &[f32]) -> f32 {
    heights[i + 1] - heights[i]
}

/// A kernel over a grid, with a texture.
#[kernel]
pub fn texels(cell: UVec2, map: &Texture2d, shift: &Vec2) -> Vec2 {
    map.load(cell, 0).xy() + *shift
}

const SQUARES: [u32; 32] = {
    let mut squares = [0; 32];
    let mut at = 0;
    while at < 32 {
        squares[at] = (at * at) as u32;
        at += 1;
    }
    squares
};

/// A kernel with a table, and a loop as long as its input.
#[kernel]
pub fn sum_of_squares(i: u32, values: &[u32]) -> u32 {
    values.iter().fold(i, |sum, &value| sum + SQUARES[value as usize])
}

/// The same as a portable entry.
#[shader(compute, workgroup_size = 4, portable)]
pub fn summed(
    #[builtin(global_invocation_id)] id: UVec3,
    #[uniform(group = 0, binding = 0)] _dispatch: &UVec4,
    #[storage(group = 0, binding = 1)] values: &[u32],
    #[storage(group = 0, binding = 2)] out: &mut [u32],
) {
    out[id.x as usize] = sum_of_squares(id.x, values);
}

#[shader]
fn last_set(first: u32, second: u32) -> u32 {
    if second == 0 { first } else { second }
}

combine!(pub Last: u32 = last_set);

#[shader(compute, workgroup_size = 4, portable)]
fn tuned(
    #[builtin(global_invocation_id)] id: UVec3,
    #[uniform(group = 0, binding = 0)] _dispatch: &UVec4,
    #[storage(group = 0, binding = 1)] out: &mut [u32],
    #[overridable] base: i32,
    #[overridable(default = 0.5)] gain: f32,
    #[overridable(default = false)] doubles: bool,
) {
    out[id.x as usize] = ((base + 10) as f32 * gain) as u32 * if doubles { 2 } else { 1 } + id.x;
}

/// A portable entry with overrides of each kind.
pub fn module() -> Result<Module, typeshade::Error> {
    module! { entries: [tuned] }
}
