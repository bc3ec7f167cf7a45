//! Made-up terrain.

use typeshade::prelude::*;

/// Heights in metres: ridged noise, sinking into a sea towards the right.
pub fn elevation(size: UVec2) -> Vec<f32> {
    let corner = |cell: IVec2| {
        let seed = cell.as_uvec2().wrapping_mul(uvec2(0x9e37_79b1, 0x85eb_ca77));
        let mixed = (seed.x ^ seed.y ^ ((seed.x ^ seed.y) >> 15)).wrapping_mul(0x2c1b_3c6d);
        (mixed >> 8) as f32 / (1 << 24) as f32
    };
    let noise = |p: Vec2| {
        let (cell, t) = (p.floor().as_ivec2(), p.fract_gl());
        let t = t * t * (3.0 - 2.0 * t);
        let row = |y| corner(cell + ivec2(0, y)) * (1.0 - t.x) + corner(cell + ivec2(1, y)) * t.x;
        row(0) * (1.0 - t.y) + row(1) * t.y
    };
    let height = |index: u32| {
        let cell = uvec2(index % size.x, index / size.x).as_vec2();
        let octaves = (0..7).map(|octave| {
            let p = Mat2::from_angle(0.7 * octave as f32) * cell / 150.0 * 2_f32.powi(octave);
            (1.0 - (2.0 * noise(p + 17.0) - 1.0).abs()) * 0.47_f32.powi(octave)
        });
        1500.0 * octaves.sum::<f32>() - 650.0 - 1500.0 * cell.x / size.x as f32
    };
    (0..size.element_product()).map(height).collect()
}
