//! Where the map is seen from.

use super::view::{SHADOW_SIZE, View};
use crate::town::{REACH, Site};
use typeshade::glam::camera::rh::proj::directx::{orthographic, perspective};
use typeshade::glam::camera::rh::view::look_at_mat4;
use typeshade::prelude::*;

const FIELD_OF_VIEW: f32 = 0.6;
const PITCH: f32 = 0.8;
const BEARING: f32 = 0.3;

/// The distance at zoom 22, where a pixel of a picture 800 high covers 1.9 cm.
const NEAREST: f32 = 24.0;
const FARTHEST: f32 = 3000.0;

#[derive(Clone, Copy)]
pub struct Camera {
    /// The point of the town that is in the middle of the picture.
    pub target: Vec2,
    pub distance: f32,
    /// The size of the picture in pixels.
    pub size: UVec2,
    /// The pixels in a point, which labels and the thinnest lines are measured in.
    pub density: f32,
}

impl Camera {
    pub fn new(size: UVec2) -> Self {
        Self { target: vec2(290.0, 130.0), distance: 1620.0, size, density: 1.0 }
    }

    /// Moves so that the ground under one pixel comes under another.
    pub fn pan(&mut self, from: Vec2, to: Vec2) {
        self.shift(self.ground_at(from) - self.ground_at(to));
    }

    /// Magnifies the map, and keeps the ground under a pixel where it is.
    pub fn zoom(&mut self, pixel: Vec2, factor: f32) {
        let before = self.ground_at(pixel);
        self.distance = (self.distance / factor).clamp(NEAREST, FARTHEST);
        self.shift(before - self.ground_at(pixel));
    }

    fn shift(&mut self, offset: Vec2) {
        let limit = Vec2::splat(REACH * 0.6);
        self.target = (self.target + offset).clamp(-limit, limit);
    }

    fn ground_at(&self, pixel: Vec2) -> Vec2 {
        // A drag may leave the picture, and above that is the horizon.
        let within = (pixel / self.size.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        let clip = (within * 2.0 - 1.0) * vec2(1.0, -1.0);
        let eye = self.eye();
        let ray = self.clip_matrix().inverse().project_point3(clip.extend(0.9)) - eye;
        self.target + (eye - ray * (eye.z / ray.z)).xy()
    }

    /// From the target, as are the points that the matrices below take.
    fn eye(&self) -> Vec3 {
        let backwards = Quat::from_rotation_z(BEARING) * Quat::from_rotation_x(PITCH) * Vec3::Z;
        backwards * self.distance
    }

    /// Depths run from 0 to 1 on every API, as they do in Direct3D.
    fn clip_matrix(&self) -> Mat4 {
        let aspect = self.size.x as f32 / self.size.y as f32;
        perspective(FIELD_OF_VIEW, aspect, self.distance * 0.05, self.distance * 4.0)
            * look_at_mat4(self.eye(), Vec3::ZERO, Vec3::Z)
    }

    /// The shadow map covers what is near the target. It moves by whole texels, so that no edge crawls.
    fn sun_matrix(&self, sun: Vec3) -> Mat4 {
        let turn = look_at_mat4(sun, Vec3::ZERO, Vec3::Z);
        let reach = self.distance * 0.9;
        let texel = 2.0 * reach / SHADOW_SIZE as f32;
        let ahead = self.target - self.eye().xy() * 0.2;
        let center = (turn.transform_point3(ahead.extend(0.0)) / texel).round() * texel;
        let center = center - turn.transform_point3(self.target.extend(0.0));
        let [least, most] = [center - reach, center + reach];
        orthographic(least.x, most.x, least.y, most.y, -2.0 * REACH, 2.0 * REACH) * turn
    }

    pub fn view(&self, site: Site) -> View {
        let sun = vec3(-0.72, -0.3, 0.62).normalize();
        let size = self.size.as_vec2();
        View {
            focus: site.locate(self.target),
            town: -self.target,
            to_clip: self.clip_matrix(),
            to_sun: self.sun_matrix(sun),
            sun,
            eye: self.eye(),
            distance: self.distance,
            size,
            density: self.density,
            point_angle: 2.0 * (FIELD_OF_VIEW / 2.0).tan() * self.density / size.y,
        }
    }
}
