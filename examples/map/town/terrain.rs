//! The hills. The CPU asks these functions where to plant trees, and the GPU shades with them.

use typeshade::prelude::*;

#[derive(Clone, Copy, Default, GpuType)]
pub struct Terrain {
    pub seed: u32,
}

/// Eases from 0 at `start` to 1 at `end`.
#[shader]
pub fn ramp(start: f32, end: f32, value: f32) -> f32 {
    let share = ((value - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

#[shader]
impl Terrain {
    /// A number from 0 to 1 for each key.
    pub fn random(self, key: u32) -> f32 {
        let mixed = (key ^ self.seed.wrapping_mul(0x85eb_ca77)).wrapping_mul(0x9e37_79b1);
        let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d);
        ((mixed ^ (mixed >> 13)).wrapping_mul(0x297a_2d39) >> 8) as f32 / 16_777_216.0
    }

    /// Smooth noise from 0 to 1, with bumps about 1 apart.
    pub fn noise(self, point: Vec2) -> f32 {
        let cell = (point.floor() + 1024.0).as_uvec2();
        let key = cell.y * 2048 + cell.x;
        let within = point - point.floor();
        let row = |key: u32| self.random(key).lerp(self.random(key + 1), ramp(0.0, 1.0, within.x));
        row(key).lerp(row(key + 2048), ramp(0.0, 1.0, within.y))
    }

    /// From 0 in the town, the valley and the coast, to 1 in the hills.
    pub fn upland(self, point: Vec2) -> f32 {
        let from_town = ((point - vec2(350.0, -150.0)) * vec2(0.85, 1.0)).length();
        ramp(800.0, 1500.0, from_town)
            * ramp(150.0, 700.0, point.y.abs())
            * ramp(1000.0, 500.0, point.x)
    }

    pub fn height(self, point: Vec2) -> f32 {
        let mut point_in_octave = point / 520.0;
        let mut amplitude = 190.0;
        let mut height = 0.0;
        for _ in 0..5 {
            let ridge = 1.0 - (2.0 * self.noise(point_in_octave) - 1.0).abs();
            height += ridge * amplitude;
            point_in_octave = vec2(1.6, 1.2).rotate(point_in_octave) + 7.3;
            amplitude *= 0.42;
        }
        height * self.upland(point)
    }
}
