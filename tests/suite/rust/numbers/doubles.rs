//! `f64` and the 64-bit integers, on random and edge operands. `TYPESHADE_TEST_SCALE=2500` tries ten million.

use super::{GPUS, on_gpus};
use typeshade::glam::*;
use typeshade::{TwoFloat, prelude::*};

fn count() -> usize {
    4096 * std::env::var("TYPESHADE_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

/// Any bits, few bits, ordinary sizes, edges, and the neighbours of the number before.
fn operands() -> Vec<[f64; 3]> {
    let edges = [
        0.0,
        5e-324,
        f64::MIN_POSITIVE,
        0.5,
        1.0,
        2.5,
        2e9,
        9.3e18,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let mut next = |before: f64| {
        let magnitude = match random.u8(..5) {
            0 => f64::from_bits(random.u64(..)),
            1 => f64::from_bits(random.u64(..) << random.u32(..64) >> random.u32(..64)),
            2 => random.f64() * f64::from(1 << random.u32(..10)),
            3 => edges[random.usize(..edges.len())],
            _ => f64::from_bits(before.to_bits() ^ random.u64(..) >> random.u32(8..64)),
        };
        if random.bool() { magnitude } else { -magnitude }
    };
    let triple = |_| {
        let a = next(1.0);
        let b = next(a);
        [a, b, next(a * b)]
    };
    (0..count()).map(triple).collect()
}

/// How many `f64`s lie from one to the other. The two zeros differ, and NaNs do not.
fn distance(a: f64, b: f64) -> u64 {
    let key = |x: f64| if x.is_sign_negative() { !x.to_bits() } else { x.to_bits() | 1 << 63 };
    if a.is_nan() && b.is_nan() { 0 } else { key(a).abs_diff(key(b)) }
}

/// Checks that each expression is less than so many ULP from the CPU's, on every GPU route.
macro_rules! within {
    ($bound:literal, $inputs:expr, |$a:ident, $b:ident, $c:ident| $($value:expr),+ $(,)?) => {{
        const NAMES: &[&str] = &[$(stringify!($value)),*];
        #[kernel]
        #[allow(unused_variables)]
        fn case(i: usize, inputs: &[[f64; 3]]) -> [f64; NAMES.len()] {
            let [$a, $b, $c] = inputs[i];
            [$($value),*]
        }
        for inputs in $inputs.chunks(1 << 19) {
            let expected = Vec::from_iter((0..inputs.len()).map(|i| case(i, inputs)));
            let found = on_gpus(|runner| case::launch(runner, inputs.len(), inputs));
            for (route, found) in GPUS.into_iter().zip(found) {
                for ((input, found), expected) in inputs.iter().zip(found).zip(&expected) {
                    for ((name, found), expected) in NAMES.iter().zip(found).zip(expected) {
                        let is_near = distance(found, *expected) < $bound;
                        assert!(is_near, "{route:?}: `{name}` of {input:?} is {found:e}, not {expected:e}");
                    }
                }
            }
        }
    }};
}

#[test]
fn arithmetic_has_the_cpus_bits() {
    let all = operands();
    within!(1, all, |a, b, c| a + b, a * b - 0.1, a / b, a.sqrt(), a.mul_add(b, c), a % b);
    within!(
        1,
        all,
        |a, b, c| a.floor(),
        a.ceil(),
        a.round(),
        a.round_ties_even(),
        a.trunc(),
        a.abs().copysign(-b),
        a.signum(),
        a.next_up(),
        a.next_down(),
        a.min(b).abs(),
        a.max(b).abs()
    );
}

#[test]
fn comparisons_and_casts_have_the_cpus_bits() {
    let all = operands();
    within!(
        1,
        all,
        |a, b, c| a as f32 as f64,
        a as i32 as f64,
        a as u32 as f64,
        a as i64 as f64,
        a as u64 as f64,
        a as i8 as f64,
        f64::from(b as u16),
        f64::from_be_bytes(a.to_le_bytes()).abs()
    );
    within!(
        1,
        all,
        |a, b, c| {
            let tests = [
                a == b,
                a != b,
                a < b,
                a <= b,
                a > b,
                a >= b,
                a.is_nan(),
                a.is_finite(),
                a.is_infinite(),
                a.is_normal(),
                a.is_subnormal(),
                (0.5..2.5).contains(&a),
                matches!(a, 0.0 | 2.5),
            ];
            tests.iter().fold(0, |bits, &test| bits * 2 + u32::from(test)) as f64
        },
        a.total_cmp(&b) as i32 as f64
    );
}

#[test]
fn the_other_functions_are_within_four_ulp() {
    let all = operands();
    within!(4, all, |a, b, c| a.sin(), a.atan2(b));
    within!(4, all, |a, b, c| a.exp(), a.ln());
    // Rust leaves it open whether a signalling NaN to the power of zero is 1.
    let quiet = |x: f64| if x.is_nan() { f64::NAN } else { x };
    let all = Vec::from_iter(all.into_iter().map(|triple| triple.map(quiet)));
    within!(4, all, |a, b, c| a.powf(b), a.to_radians());
}

#[test]
fn wide_integers_have_the_cpus_bits() {
    let pairs = Vec::from_iter(
        operands().iter().map(|all| all.map(f64::to_bits)).map(|[a, b, c]| (a, b >> (c % 64))),
    );
    for pairs in pairs.chunks(1 << 19) {
        exactly!(*pairs, |(a, b) = (u64, u64)| -> [u64; 8] {
            let (x, y) = (a as i64, b as i64 | 1);
            let order = u64::from(a < b) | u64::from(x < y) << 1 | u64::from(((x as f32) as i64) < y) << 2;
            [
                a.wrapping_mul(b).wrapping_sub(a).wrapping_add(b),
                a / b.max(1),
                a % b.max(1),
                (a << (b % 64)) ^ a >> (b % 61),
                x.wrapping_div(y) as u64,
                x.wrapping_rem(y) as u64,
                (x >> (b % 64)) as u64,
                order,
            ]
        });
    }
}

fn ordinary() -> Vec<[f64; 3]> {
    let mut random = fastrand::Rng::with_seed(5);
    (0..64).map(|_| [0; 3].map(|_| random.f64() + 0.5)).collect()
}

#[test]
fn vectors_matrices_and_quaternions() {
    // glam's own order of rounding differs from one CPU to another.
    within!(
        64,
        ordinary(),
        |a, b, c| dvec3(a, b, c).cross(DVec3::new(-c, 3.0, a)).length(),
        (dvec2(a, b).normalize().yx() * 2.0).extend(c).max_element(),
        dvec2(a, b).lerp(DVec2::ONE, 0.25).as_vec2().as_dvec2()[(a < b) as usize]
    );
    within!(64, ordinary(), |a, b, c| {
        let m = DMat2::from_cols(dvec2(a + 4.0, b), dvec2(-c, 5.0));
        (m.inverse().transpose() * m * dvec2(a, b)).x + m.determinant()
    });
    within!(64, ordinary(), |a, b, c| (dquat(a, b, c, 9.0).conjugate() * dvec3(c, 0.0, 0.0)).x);
    let zeros = [Mat2::ZERO.as_dmat2()];
    exactly!(zeros, |m = DMat2| -> (Mat2, Mat3, Mat4, Quat) {
        let q = Quat::from_xyzw(m.x_axis.x as f32, 1.0, 2.0, 3.0);
        let big = Mat4::from_diagonal(q.into());
        (m.as_mat2(), Mat3::from_mat4(big).as_dmat3().as_mat3(), big.as_dmat4().as_mat4(), q.as_dquat().as_quat())
    });
}

#[test]
fn a_latitude_is_right_to_a_nanometre() {
    let places = Vec::from_iter(ordinary().into_iter().map(|[a, b, c]| [a * 50.0, b, c]));
    within!(64, places, |latitude, b, c| {
        let y = (std::f64::consts::FRAC_PI_4 + latitude.to_radians() / 2.0).tan().ln();
        y.sinh().atan().to_degrees()
    });
}

#[test]
fn two_floats_keep_a_millimetre_at_the_edge_of_the_world() {
    let eye = 20_037_508.342_789_244;
    let pairs = Vec::from_iter(
        ordinary()
            .iter()
            .map(|[a, b, _]| [[eye + a, -eye - b], [eye, -eye]].map(TwoFloat::<Vec2>::from)),
    );
    #[kernel]
    fn offset(i: usize, pairs: &[[TwoFloat<Vec2>; 2]]) -> Vec2 {
        pairs[i][0].relative_to(pairs[i][1])
    }
    for found in on_gpus(|runner| offset::launch(runner, pairs.len(), &pairs)) {
        for (found, [a, b, _]) in found.into_iter().zip(ordinary()) {
            assert!(found.abs_diff_eq(vec2(a as f32, -b as f32), 1e-6), "{found} for {a} and {b}");
        }
    }
}

#[test]
fn an_f64_by_accident_is_refused() {
    refused! { |n|
        InvalidType "nothing in the shader asks for one": {
            let mut t = 0.0;
            for _ in 0..n {
                t += 0.1;
            }
            t as u32
        };
    }
    #[kernel]
    fn counted(n: u32) -> u32 {
        (0..n).fold(0.0, |t, _| t + 0.1) as u32
    }
    let cpu = pollster::block_on(Runner::open(Route::Cpu)).unwrap();
    let error = counted::launch(&cpu, 4).unwrap_err();
    assert_eq!(Vec::from_iter(error.codes()), [Code::InvalidType]);

    #[shader(fragment)]
    fn folded(#[location(0)] n: u32) -> u32 {
        let half = 0.5;
        n * (half * 6.0) as u32
    }
    assert!(!module! { entries: [folded] }.unwrap().wgsl().unwrap().contains("f64_"));
}

#[test]
fn the_builder_takes_a_bare_float_for_an_f32_except_in_a_call() {
    use typeshade::builder::*;

    #[shader]
    fn low_word(number: f64) -> u32 {
        number.to_bits() as u32
    }

    let exact = crate::rig::kernel(crate::rig::kernel_builder(), |_| call!(low_word(0.1)));
    crate::rig::assert_everywhere(&exact, &crate::rig::Inputs::new(), &[low_word(0.1)]);

    let mut m = ModuleBuilder::new();
    m.fragment("fs", || Outputs::new("Out").with("depth", 0, var("depth", 0.1)));
    assert!(m.finish().unwrap().wgsl().unwrap().contains("depth: f32"));

    let mut m = ModuleBuilder::new();
    m.fragment("fs", || call!(low_word(var("narrowed", 0.1))));
    assert_eq!(Vec::from_iter(m.finish().unwrap_err().codes()), [Code::TypeMismatch]);
}
