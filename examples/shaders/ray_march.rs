//! A ray marcher that is generic over the `Sdf` trait of another crate.

use sdf::{Blend, Ground, Sdf, Sphere, march};
use typeshade::prelude::*;

/// A shape of this crate's own: a ring around the y axis.
#[derive(Clone, Copy, GpuType)]
pub struct Torus {
    /// From the axis to the middle of the tube.
    pub radius: f32,
    /// Half the width of the tube.
    pub tube: f32,
}

#[shader]
impl Sdf for Torus {
    fn distance(&self, p: Vec3) -> f32 {
        vec2(p.xz().length() - self.radius, p.y).length() - self.tube
    }
}

/// A scene. Its shapes are a uniform, so a host moves them with no new shader.
pub type Scene = Blend<Blend<Sphere, Torus>, Ground>;

const SUN: Vec3 = vec3(0.48, 0.8, 0.36);
const EYE: Vec3 = vec3(0.0, 1.2, 3.0);

#[shader]
fn shade(shape: &impl Sdf, direction: Vec3) -> Option<Vec3> {
    let hit = march::<96>(shape, EYE, direction)?;
    let normal = shape.normal(hit);
    let is_lit = march::<32>(shape, hit + normal * 0.02, SUN).is_none();
    let sunlight = if is_lit { normal.dot(SUN).max(0.0) } else { 0.0 };
    Some(vec3(0.9, 0.7, 0.5) * (0.15 + sunlight))
}

#[shader(vertex)]
fn vs(#[builtin(vertex_index)] i: u32) -> Vec4 {
    vec4((i & 1) as f32 * 4.0 - 1.0, (i >> 1) as f32 * 4.0 - 1.0, 0.0, 1.0)
}

/// The colour of one pixel.
#[shader(fragment)]
pub fn fs<S: Sdf + GpuType>(
    #[builtin(position)] pixel: Vec4,
    #[uniform(group = 0, binding = 0)] size: Vec2,
    #[uniform(group = 0, binding = 1)] scene: &S,
) -> Vec4 {
    let screen = (pixel.xy() - size / 2.0) / size.y;
    let direction = Quat::from_rotation_x(-0.35) * vec3(screen.x, -screen.y, -1.0).normalize();
    shade(scene, direction).unwrap_or(vec3(0.5, 0.7, 0.9)).extend(1.0)
}

/// The entries `vs` and `fs`, for a [`Scene`]. Draw three vertices.
pub fn module() -> Result<Module, typeshade::Error> {
    module! { targets: [Wgsl, GlslEs300], entries: [vs, fs::<Scene>] }
}
