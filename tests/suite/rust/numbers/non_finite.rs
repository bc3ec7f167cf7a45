//! Infinity and NaN as values.

use super::*;

#[derive(Clone, Copy, Debug, GpuType)]
struct Extent {
    low: Vec2,
    high: Vec2,
    count: u32,
}

const EMPTY: Extent = Extent { low: Vec2::INFINITY, high: Vec2::NEG_INFINITY, count: 0x7fc0_0000 };
const STEPS: [f32; 4] = [f32::NEG_INFINITY, 1.0, f32::NAN, f32::INFINITY];
const FLAGGED: [(bool, f32); 2] = [(true, f32::NAN), (false, 1.0)];
const NESTED: [[f32; 2]; 2] = [[1.0, 2.0], [f32::INFINITY, 3.0]];
const LONG: [f32; 80] = {
    let mut table = [2.0; 80];
    table[3] = f32::INFINITY;
    table
};

#[test]
#[allow(clippy::cast_nan_to_int)]
fn constants() {
    exactly!([0, 1, 2, 3], |at = u32| -> (Extent, [f32; 4]) {
        let at = at as usize;
        (EMPTY, [STEPS[at], STEPS[1], LONG[at], if at == 1 { f32::NAN } else { -f32::INFINITY }])
    });
    exactly!([0, 1], |at = u32| -> ((bool, f32), [f32; 2], Mat2) {
        (FLAGGED[at as usize], NESTED[at as usize], Mat2::NAN)
    });
    exactly!([1.0], |one = f32| -> ([f32; 8], [i32; 3], [bool; 3]) {
        let zero = 0.0_f32;
        let floats = [
            1.0 / zero,
            zero / 0.0,
            (-1.0_f32).sqrt(),
            zero.ln(),
            f32::MAX * 2.0,
            f32::from_bits(0xff80_0000),
            f32::NAN.max(one),
            f32::NAN.clamp(0.0, 1.0),
        ];
        let integers = [f32::NAN as i32, f32::INFINITY as i32, f32::NEG_INFINITY as i32];
        (floats, integers, [one < f32::INFINITY, STEPS[2] == STEPS[2], STEPS[2].is_nan()])
    });
    exactly!([1.0], |one = f32| -> [Vec3; 3] {
        [Vec3::ZERO.normalize_or_zero(), Vec3::NAN.min(Vec3::ONE), Vec3::splat(one).max(Vec3::NAN)]
    });
}

#[test]
#[allow(clippy::eq_op, clippy::neg_cmp_op_on_partial_ord, clippy::nonminimal_bool)]
fn comparisons() {
    exactly!(edge_pairs(), |(a, b) = (f32, f32)| -> [bool; 8] {
        [a < b, a <= b, a > b, a >= b, a == b, a != b, a != a, a == a]
    });
    exactly!(edge_pairs(), |(a, b) = (f32, f32)| -> [bool; 8] {
        let patterns = matches!(a, 0.0..=2.0 | f32::INFINITY);
        [!(a < b), !(a >= 1.0), (0.0..b).contains(&a), patterns, (a, 1) == (b, 1), a.is_nan(), a.is_finite(), a.is_infinite()]
    });
    exactly!(edge_pairs(), |(a, b) = (f32, f32)| -> ([u32; 3], [f32; 3]) {
        let v = vec3(a, b, 1.0);
        let masks = [v.cmpne(v).bitmask(), (!v.cmplt(v.yzx())).bitmask(), v.cmpge(v.yzx()).bitmask()];
        (masks, [if a < b { a } else { b }, if a > 0.0 { a } else { 0.0 }, a.step(b)])
    });
}

#[test]
fn casts() {
    exactly!(EDGES, |a = f32| -> (i32, u32, IVec2, UVec2) {
        (a as i32, a.clamp(0.0, 255.0) as u32, vec2(a, 1.0).as_ivec2(), vec2(1.0, a).as_uvec2())
    });
    exactly!(EDGES, |a = f32| -> u32 { a.fract_gl().min(1e30) as u32 });
}

#[test]
#[allow(clippy::manual_clamp)]
fn extremes() {
    exactly!(edge_pairs(), |(a, b) = (f32, f32)| -> [f32; 8] {
        let least = [a, b].iter().fold(f32::INFINITY, |least, &next| least.min(next));
        let clamped = a.clamp(-1.0, f32::INFINITY);
        [a.min(b), a.max(b), a.max(0.0).min(1.0), least, clamped, a.saturate(), a.smoothstep(0.0, 2.0), a.signum()]
    });
    exactly!(edge_pairs(), |(a, b) = (f32, f32)| -> [Vec4; 6] {
        let v = vec4(a, b, 1.0, a);
        let clamped = v.clamp(Vec4::NEG_ONE, Vec4::ONE);
        [v.min(v.yxwz()), v.max(v.yxwz()), clamped, v.saturate(), v.smoothstep(Vec4::ZERO, Vec4::splat(2.0)), v.signum()]
    });
    exactly!(edge_pairs(), |(a, b) = (f32, f32)| -> ([f32; 4], [u32; 2]) {
        let v = vec4(a, 1.0, b, 2.0);
        let elements = [v.min_element(), v.wzyx().max_element(), v.xyz().min_element(), v.xz().max_element()];
        (elements, [v.min_position() as u32, v.xyz().max_position() as u32])
    });
}

#[test]
fn arithmetic() {
    exactly!(edge_pairs(), |(a, b) = (f32, f32)| -> [f32; 4] { [a + b, -a, a.abs(), a.copysign(1.0)] });
    exactly!(EDGES, |a = f32| -> [f32; 7] {
        [a.floor(), a.ceil(), a.round(), a.round_ties_even(), a.trunc(), a.fract(), a.fract_gl()]
    });
}

#[test]
fn reductions_take_nan_as_missing() {
    let mut heights = vec![f32::NAN; 100];
    heights[40] = 2.0;
    heights[41] = -1.0;
    heights[98] = f32::INFINITY;
    let pairs: Vec<_> = heights.iter().map(|&height| vec2(height, f32::NAN)).collect();
    for route in Route::ALL {
        let runner = block_on(Runner::open(route)).unwrap();
        let heights = runner.upload(&heights).unwrap();
        assert_eq!(block_on(heights.min()).unwrap(), Some(-1.0), "{route:?}");
        assert_eq!(block_on(heights.max()).unwrap(), Some(f32::INFINITY), "{route:?}");
        assert!(block_on(heights.sum()).unwrap().is_nan(), "{route:?}");
        let pairs = runner.upload(&pairs).unwrap();
        let extremes = [block_on(pairs.min()), block_on(pairs.max())].map(|v| v.unwrap().unwrap());
        assert_eq!(format!("{extremes:?}"), "[Vec2(-1.0, NaN), Vec2(inf, NaN)]", "{route:?}");
    }
}
