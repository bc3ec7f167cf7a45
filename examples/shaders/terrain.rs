//! Hillshade over an elevation grid, as a portable kernel.

use typeshade::prelude::*;

/// The grid and the light.
#[derive(Clone, Copy, GpuType)]
pub struct Scene {
    /// Towards the sun, of unit length.
    pub sun: Vec3,
    /// Metres from one cell to the next.
    pub cell: f32,
    /// Cells across and down.
    pub size: UVec2,
}

const SEA: Vec3 = vec3(0.16, 0.33, 0.52);
const RAMP: [Vec3; 4] =
    [vec3(0.22, 0.45, 0.25), vec3(0.62, 0.58, 0.36), vec3(0.52, 0.42, 0.36), Vec3::ONE];

#[shader]
impl Scene {
    fn height_at(&self, heights: &[f32], cell: IVec2) -> f32 {
        let size = self.size.as_ivec2();
        let inside = cell.clamp(IVec2::ZERO, size - 1);
        heights[(inside.y * size.x + inside.x) as usize]
    }
}

#[shader]
fn tint(height: f32) -> Vec3 {
    if height < 0.0 {
        return SEA;
    }
    let along = (height / 600.0).clamp(0.0, 2.999);
    let stop = along as usize;
    RAMP[stop].lerp(RAMP[stop + 1], along.fract())
}

/// One RGBA pixel for each cell of `heights`.
#[shader(compute, workgroup_size = 64, portable)]
pub fn hillshade(
    #[builtin(global_invocation_id)] id: UVec3,
    #[uniform(group = 0, binding = 0)] dispatch: &UVec4,
    #[uniform(group = 0, binding = 1)] scene: &Scene,
    #[storage(group = 0, binding = 2)] heights: &[f32],
    #[storage(group = 0, binding = 3)] pixels: &mut [u32],
) {
    if id.x >= dispatch.x {
        return;
    }
    let cell = uvec2(id.x % scene.size.x, id.x / scene.size.x).as_ivec2();
    let land = |cell| scene.height_at(heights, cell).max(0.0);
    let east = land(cell + IVec2::X) - land(cell - IVec2::X);
    let south = land(cell + IVec2::Y) - land(cell - IVec2::Y);
    let normal = vec3(-east, -south, scene.cell * 2.0).normalize();
    let light = 0.3 + 0.8 * normal.dot(scene.sun).max(0.0);
    let color = tint(scene.height_at(heights, cell)) * light;
    pixels[id.x as usize] = pack4x8unorm(color.extend(1.0));
}

/// The kernel [`hillshade()`].
pub fn module() -> Result<Module, typeshade::Error> {
    module! { targets: [Wgsl, GlslEs300], entries: [hillshade] }
}
