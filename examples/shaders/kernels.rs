//! Kernels for the runner's tests and its benchmark.

use std::f32::consts::PI;
use typeshade::prelude::*;

/// Mixes the bits of each word.
#[kernel]
pub fn hash(i: usize, words: &[u32]) -> u32 {
    let mixed = (words[i] ^ (words[i] >> 16)).wrapping_mul(0x2c1b_3c6d);
    mixed ^ (mixed >> 15)
}

/// The light on each cell of an elevation grid.
#[kernel]
pub fn hillshade(cell: UVec2, heights: &[f32], size: UVec2, sun: Vec3) -> f32 {
    let (low, high) = (cell.max(UVec2::ONE) - 1, (cell + 1).min(size - 1));
    let at = |x: u32, y: u32| heights[(y * size.x + x) as usize];
    let slope =
        vec2(at(high.x, cell.y) - at(low.x, cell.y), at(cell.x, high.y) - at(cell.x, low.y));
    (-slope).extend(2.0).normalize().dot(sun).max(0.0)
}

/// From longitude and latitude in degrees to the unit square of Web Mercator.
#[kernel]
pub fn mercator(i: usize, places: &[Vec2]) -> Vec2 {
    let sine = places[i].y.to_radians().sin();
    vec2(places[i].x / 360.0 + 0.5, 0.5 - ((1.0 + sine) / (1.0 - sine)).ln() / (4.0 * PI))
}

/// One of many.
#[derive(Clone, Copy, Debug, GpuType)]
pub struct Particle {
    /// Where it is.
    pub position: Vec2,
    /// How fast it moves.
    pub velocity: Vec2,
}

/// Each particle, `dt` later, in orbit around the origin.
#[kernel]
pub fn step(i: usize, particles: &[Particle], dt: f32) -> Particle {
    let Particle { position, velocity } = particles[i];
    let velocity = velocity - position * (dt / (position.length_squared() + 0.1));
    Particle { position: position + velocity * dt, velocity }
}

/// The mean of the nine by nine cells around each.
#[kernel]
pub fn blur(cell: UVec2, values: &[f32], size: UVec2) -> f32 {
    let mut sum = 0.0;
    for y in 0..9 {
        for x in 0..9 {
            let near = ((cell + uvec2(x, y)).max(UVec2::splat(4)) - 4).min(size - 1);
            sum += values[(near.y * size.x + near.x) as usize];
        }
    }
    sum / 81.0
}
