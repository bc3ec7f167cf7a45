//! A sum in workgroup memory. It is outside the portable tier, so it runs on WebGPU alone.

use std::sync::atomic::{AtomicU32, Ordering};
use typeshade::prelude::*;

const WIDTH: usize = 64;

/// Adds every element of `values` to `total`.
#[shader(compute, workgroup_size = WIDTH)]
fn sum(
    #[builtin(global_invocation_id)] id: UVec3,
    #[builtin(local_invocation_index)] lane: usize,
    #[storage(group = 0, binding = 0)] values: &[u32],
    #[storage(group = 0, binding = 1)] total: &AtomicU32,
    #[workgroup] partial: &mut [u32; WIDTH],
) {
    if (id.x as usize) < values.len() {
        partial[lane] = values[id.x as usize];
    }
    let mut stride = WIDTH / 2;
    while stride > 0 {
        workgroup_barrier();
        if lane < stride {
            partial[lane] += partial[lane + stride];
        }
        stride /= 2;
    }
    if lane == 0 {
        total.fetch_add(partial[0], Ordering::Relaxed);
    }
}

/// The entry `sum`.
pub fn module() -> Result<Module, typeshade::Error> {
    module! { targets: [Wgsl], entries: [sum] }
}
