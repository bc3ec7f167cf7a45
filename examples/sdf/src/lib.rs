//! Signed distance fields. A shader library is an ordinary crate.

use typeshade::prelude::*;

/// A shape, known by how far each point is from it.
#[shader]
pub trait Sdf {
    /// The distance to the surface, negative inside.
    fn distance(&self, p: Vec3) -> f32;

    /// The direction out of the surface.
    fn normal(&self, p: Vec3) -> Vec3 {
        let slope = |axis: Vec3| self.distance(p + axis * 0.01) - self.distance(p - axis * 0.01);
        vec3(slope(Vec3::X), slope(Vec3::Y), slope(Vec3::Z)).normalize()
    }
}

/// A ball.
#[derive(Clone, Copy, GpuType)]
pub struct Sphere {
    /// Its centre.
    pub center: Vec3,
    /// Its radius.
    pub radius: f32,
}

#[shader]
impl Sdf for Sphere {
    fn distance(&self, p: Vec3) -> f32 {
        p.distance(self.center) - self.radius
    }
}

/// Everything below a height.
#[derive(Clone, Copy, GpuType)]
pub struct Ground(pub f32);

#[shader]
impl Sdf for Ground {
    fn distance(&self, p: Vec3) -> f32 {
        p.y - self.0
    }

    fn normal(&self, _: Vec3) -> Vec3 {
        Vec3::Y
    }
}

/// Two shapes, melted together.
#[derive(Clone, Copy, GpuType)]
pub struct Blend<A, B> {
    /// One shape.
    pub first: A,
    /// The other.
    pub second: B,
    /// How far the joint reaches.
    pub reach: f32,
}

#[shader]
impl<A: Sdf, B: Sdf> Sdf for Blend<A, B> {
    fn distance(&self, p: Vec3) -> f32 {
        let (a, b) = (self.first.distance(p), self.second.distance(p));
        let overlap = (self.reach - (a - b).abs()).max(0.0);
        a.min(b) - overlap * overlap / (4.0 * self.reach)
    }
}

/// Where a ray first meets a shape, if that is within `STEPS` steps.
#[shader]
pub fn march<const STEPS: u32>(shape: &impl Sdf, from: Vec3, direction: Vec3) -> Option<Vec3> {
    let mut p = from;
    for _ in 0..STEPS {
        match shape.distance(p) {
            gap if gap < 0.001 => return Some(p),
            gap if gap > 50.0 => break,
            gap => p += direction * gap,
        }
    }
    None
}

/// How much of a pixel is inside a shape, from its distance. Fragment entries only.
#[shader]
pub fn coverage(distance: f32) -> f32 {
    (0.5 - distance / fwidth(distance)).saturate()
}

/// The nearest distance that any invocation of the subgroup found. It needs `subgroups`.
#[shader]
pub fn nearest_in_subgroup(distance: f32) -> f32 {
    subgroup_min(distance)
}
