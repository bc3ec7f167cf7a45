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
