//! The routines on the CPU, beside its own `f64`. The suite runs them on the drivers.

use super::{arithmetic::*, bits::*, conversions::*, exponentials::*, trigonometry::*};

const EDGES: [f64; 16] = [
    0.0,
    5e-324,
    f64::MIN_POSITIVE,
    f64::EPSILON,
    0.499_999_999_999_999_94,
    0.5,
    1.0,
    1.5,
    2.0,
    3.0,
    std::f64::consts::PI,
    4_503_599_627_370_497.0,
    // The nearest of all to a multiple of a right angle.
    5.319_372_648_326_541e255,
    f64::MAX,
    f64::INFINITY,
    f64::NAN,
];

/// Any bits, few bits, ordinary sizes, edges, and the neighbours of `near`.
fn operand(random: &mut fastrand::Rng, near: f64) -> f64 {
    let sign = if random.bool() { 1.0 } else { -1.0 };
    sign * match random.u8(..7) {
        0 => f64::from_bits(random.u64(..)),
        1 => f64::from_bits(random.u64(..) << random.u32(..64) >> random.u32(..13)),
        2 => random.f64() * 2.0_f64.powi(random.i32(-12..12)),
        3 => f64::from(random.u32(..2000)) / 8.0,
        4 => EDGES[random.usize(..EDGES.len())],
        5 => 1.0 + (random.f64() - 0.5) * 0.5_f64.powi(random.i32(0..54)),
        _ => f64::from_bits(near.to_bits() ^ random.u64(..) >> random.u32(6..64)),
    }
}

fn each_triple(mut check: impl FnMut(f64, f64, f64)) {
    let scale = std::env::var("TYPESHADE_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..50_000 * scale {
        let a = operand(random, 1.0);
        let b = operand(random, a);
        check(a, b, operand(random, a * b));
    }
}

/// How many `f64`s lie from one to the other. The two zeros differ, and NaNs do not.
fn distance(a: f64, b: f64) -> u64 {
    if a.is_nan() && b.is_nan() { 0 } else { total_order_key(a).abs_diff(total_order_key(b)) }
}

macro_rules! within {
    ($bound:literal, |$a:ident, $b:ident, $c:ident| $($ours:expr => $real:expr,)*) => {
        each_triple(|$a, $b, $c| {$(
            let (ours, real) = ($ours, $real);
            let name = stringify!($ours);
            assert!(distance(ours, real) < $bound, "{name} of {:e} {:e} {:e} is {ours:e}, not {real:e}", $a, $b, $c);
        )*})
    };
}

#[test]
fn what_is_rounded_once_has_the_cpus_bits() {
    within!(1, |a, b, c|
        add(a, b) => a + b,
        subtract(a, b) => a - b,
        multiply(a, b) => a * b,
        divide(a, b) => a / b,
        remainder(a, b) => a % b,
        mul_add(a, b, c) => a.mul_add(b, c),
        sqrt(a) => a.sqrt(),
        sqrt(a * a) => (a * a).sqrt(),
        trunc(a) => a.trunc(),
        floor(a) => a.floor(),
        ceil(a) => a.ceil(),
        round(a) => a.round(),
        round_ties_even(a) => a.round_ties_even(),
        signum(a) => a.signum(),
        next_up(a) => a.next_up(),
        min(a, b) + 0.0 => a.min(b) + 0.0,
        max(a, b) + 0.0 => a.max(b) + 0.0,
        from_f32(a as f32) => f64::from(a as f32),
        f64::from(into_f32(a)) => f64::from(a as f32),
        from_u64(b.to_bits()) => b.to_bits() as f64,
        from_i64(a as i64) => a as i64 as f64,
        from_u32(a as u32) => f64::from(a as u32),
        from_i32(a as i32) => f64::from(a as i32),
    );
}

#[test]
fn comparisons_and_casts_agree() {
    each_triple(|a, b, _| {
        assert_eq!(
            [equal(a, b), less(a, b), less_or_equal(a, b)],
            [a == b, a < b, a <= b],
            "{a:e} {b:e}"
        );
        assert_eq!([normal_lanes(a), is_subnormal(a)], [a.is_normal(), a.is_subnormal()], "{a:e}");
        assert_eq!((into_u32(a), into_i32(a)), (a as u32, a as i32), "{a:e}");
        assert_eq!((into_u64(a), into_i64(a)), (a as u64, a as i64), "{a:e}");
    });
}

#[test]
fn the_other_functions_are_within_four_ulp() {
    within!(4, |a, b, c|
        hypot(a, b) => a.hypot(b),
        exp(a) => a.exp(),
        exp2(a) => a.exp2(),
        exp_m1(a) => a.exp_m1(),
        ln(a) => a.ln(),
        ln_1p(a) => a.ln_1p(),
        log2(a) => a.log2(),
        log10(a) => a.log10(),
        powf(a, b) => a.powf(b),
        powf(a, 700.0 / a.ln()) => a.powf(700.0 / a.ln()),
        cbrt(a) => a.cbrt(),
        sin(a) => a.sin(),
        cos(a) => libm::cos(a),
        tan(a) => libm::tan(a),
        asin(a) => a.asin(),
        acos(a) => a.acos(),
        atan(a) => a.atan(),
        atan2(a, b) => a.atan2(b),
        sinh(a) => a.sinh(),
        cosh(a) => a.cosh(),
        tanh(a) => a.tanh(),
        // Rust's own lose digits near their ends, as the C library's `cos` and `tan` may.
        asinh(a) => libm::asinh(a),
        acosh(a) => if a < 1.0 { f64::NAN } else { libm::acosh(a) },
        atanh(a) => libm::atanh(a),
    );
}
