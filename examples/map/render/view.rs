//! The uniform that every layer takes, and what they all compute from it.
//!
//! A place on the map of the world needs more than an `f32`. So a shader first makes it `near`, which is
//! relative to the middle of the picture, and the map holds still however close the camera comes.

use super::SMOOTH;
use super::style::rgb;
use crate::town::REACH;
use crate::town::terrain::ramp;
use typeshade::data::Compare;
use typeshade::{TwoFloat, prelude::*};

pub const SHADOW_SIZE: u32 = 2048;
pub const IS_LIT: ComparisonSampler = ComparisonSampler { sampler: SMOOTH, compare: Compare::Less };
pub const HAZE: Vec3 = rgb(0xe4ecee);

#[derive(Clone, Copy, GpuType)]
pub struct View {
    /// The place in the middle of the picture. All other points here are relative to it.
    pub focus: TwoFloat<Vec2>,
    /// The middle of the town.
    pub town: Vec2,
    pub to_clip: Mat4,
    /// To the shadow map's clip space.
    pub to_sun: Mat4,
    /// Towards the sun, of unit length.
    pub sun: Vec3,
    pub eye: Vec3,
    /// From the eye to the middle of the picture.
    pub distance: f32,
    /// The size of the picture in pixels.
    pub size: Vec2,
    /// The pixels in a point.
    pub density: f32,
    /// The metres that a point covers, for each metre from the eye.
    pub point_angle: f32,
}

impl View {
    pub fn seen_by_sun(&self) -> Self {
        Self { to_clip: self.to_sun, ..*self }
    }
}

#[shader]
impl View {
    /// A point at some offset from a place.
    pub fn near(&self, place: TwoFloat<Vec2>, offset: Vec3) -> Vec3 {
        place.relative_to(self.focus).extend(0.0) + offset
    }

    pub fn clip(&self, near: Vec3) -> Vec4 {
        self.to_clip * near.extend(1.0)
    }

    /// From the top left corner of the picture.
    pub fn pixel(&self, near: Vec3) -> Vec2 {
        (self.to_clip.project_point3(near).xy() * vec2(0.5, -0.5) + 0.5) * self.size
    }

    /// How much of a point the haze hides. It thickens with distance, and covers the world's edge.
    pub fn haze(&self, near: Vec3) -> f32 {
        let far = 0.55 * ramp(1.1, 2.3, self.eye.distance(near) / self.distance);
        far.lerp(1.0, ramp(0.78, 0.93, (near.xy() - self.town).abs().max_element() / REACH))
    }

    /// How much of the sun a point sees, from four filtered comparisons.
    pub fn sunlight(
        &self,
        shadow_map: &Texture2d<Depth>,
        is_lit: &ComparisonSampler,
        near: Vec3,
    ) -> f32 {
        let seen = self.to_sun.transform_point3(near);
        let center = seen.xy() * vec2(0.5, -0.5) + 0.5;
        let tap = |x: f32, y: f32| {
            shadow_map.sample_compare_level(
                is_lit,
                center + vec2(x, y) / SHADOW_SIZE as f32,
                seen.z,
            )
        };
        let lit = (tap(-0.6, -0.2) + tap(0.2, -0.6) + tap(0.6, 0.2) + tap(-0.2, 0.6)) / 4.0;
        lit.lerp(1.0, ramp(0.9, 1.0, seen.xy().abs().max_element()))
    }
}
