//! Measures each function's worst error against `f64`, and prints the table of `docs/promise.md`.

use super::*;

const SAMPLES: usize = 1 << 16;

/// The distance between the floats around a number.
fn ulp(number: f64) -> f64 {
    let size = (number.abs() as f32).clamp(f32::MIN_POSITIVE, f32::MAX);
    f64::from(f32::from_bits(size.to_bits() & 0x7f80_0000)) * f64::from(f32::EPSILON)
}

/// In units of the last place of `exact`, plus `slack`. A subnormal result may be zero.
fn error(found: f32, exact: f64, slack: f64) -> f64 {
    let nearest = exact as f32;
    let is_flushed = found.abs().max(nearest.abs()) <= f32::MIN_POSITIVE;
    if !(found.is_finite() && nearest.is_finite()) {
        let is_same = found == nearest || (found.is_nan() && nearest.is_nan());
        return if is_same { 0.0 } else { f64::INFINITY };
    }
    if is_flushed { 0.0 } else { (f64::from(found) - exact).abs() / (ulp(exact) + slack.max(0.0)) }
}

/// Prints a row of the table, and returns each route's worst input if that is past the bound.
fn measure(
    name: &str,
    bound: f64,
    inputs: &[Vec3],
    found: [Vec<f32>; 3],
    exact: impl Fn([f64; 3]) -> [f64; 2],
) -> Vec<String> {
    let exact: Vec<_> = inputs.iter().map(|input| exact(input.to_array().map(f64::from))).collect();
    let mut row = format!("| `{name}` | {bound} |");
    let mut faults = Vec::new();
    for (route, found) in GPUS.into_iter().zip(found) {
        let errors = (0..inputs.len()).map(|i| (error(found[i], exact[i][0], exact[i][1]), i));
        let (worst, at) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        row += &format!(" {worst:.1} |");
        if worst > bound {
            let (input, found, [exact, _]) = (inputs[at], found[at], exact[at]);
            faults.push(format!("{route:?}: `{name}` of {input:?} is {found:e}, not {exact:e}"));
        }
    }
    println!("{row}");
    faults
}

/// Each row has a bound, an expression that serves `f32` and `f64`, any slack, and its arguments.
macro_rules! table {
    ($x:ident $y:ident $z:ident $exact:ident $r:ident:
        $($bound:literal, $expression:expr, $(slack $slack:expr,)? [$($argument:expr),+];)*) => {
        RUNNERS.with(|runners| println!("{runners:?}"));
        println!("| Function | Bound | Compute | Fragment | Gles |");
        let mut faults = Vec::new();
        $({
            #[kernel]
            #[allow(unused_variables)]
            fn function(i: usize, inputs: &[Vec3]) -> f32 {
                let [$x, $y, $z] = inputs[i].to_array();
                $expression
            }
            let mut inputs = Floats::sample(SAMPLES, |$r| {
                let given = [$($argument),+];
                Vec3::from_array(std::array::from_fn(|at| given[at % given.len()]))
            });
            inputs.extend(edge_pairs().into_iter().map(|(a, b)| vec3(a, b, 1.0)));
            let found = on_gpus(|runner| function::launch(runner, inputs.len(), &inputs));
            #[allow(unused_variables)]
            let exact = |[$x, $y, $z]: [f64; 3]| {
                let $exact: f64 = $expression;
                [$exact, 0.0 $(+ $slack)?]
            };
            faults.extend(measure(stringify!($expression), $bound, &inputs, found, exact));
        })*
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    };
}

impl Floats {
    /// Half are within `range` of zero, and the others of any size.
    fn any(&mut self, range: f64) -> f32 {
        if self.0.bool() { self.between(-range, range) } else { self.scaled(-120, 127) }
    }

    /// Half are from 0 to 2, and the others ever closer to 1.
    fn near_one(&mut self) -> f32 {
        if self.0.bool() { self.between(0.0, 2.0) } else { 1.0 + self.scaled(-24, -1) }
    }

    fn positive(&mut self) -> f32 {
        if self.0.bool() { self.near_one() } else { self.scaled(-126, 127).abs() }
    }

    fn sine(&mut self) -> f32 {
        if self.0.bool() { self.any(1.0) } else { self.near_one().copysign(self.any(1.0)) }
    }
}

/// How far one unit in the last place of `x` moves a sine or a cosine that has this slope there.
fn moved(x: f64, slope: f64) -> f64 {
    ulp(x) * (slope.abs() + ulp(x))
}

/// The same for a tangent, which may be anything within a few units of a pole.
fn moved_tangent(x: f64, tangent: f64) -> f64 {
    let is_near_pole = x.cos().abs() < 8.0 * ulp(x);
    if is_near_pole { f64::INFINITY } else { ulp(x) * (1.0 + tangent * tangent) }
}

#[test]
fn each_function_is_within_its_bound() {
    table! { x y z exact r:
        // A GPU multiplies by the reciprocal, which vanishes for a divisor past 2^126.
        2.5, x / y.clamp(-8e37, 8e37), [r.any(4.0), r.scaled(-100, 100)];
        3.0, x.sqrt(), [r.positive()];
        1.5, x.mul_add(y, z), slack if (x * y).abs() < 1e-30 { 1e-38 } else { 0.0 }, [r.between(-4.0, 4.0), r.between(-4.0, 4.0), r.between(-8.0, 8.0)];
        4.0, x.sin(), slack moved(x, x.cos()), [r.any(20.0)];
        4.0, x.cos(), slack moved(x, x.sin()), [r.any(20.0)];
        4.0, x.tan(), slack moved_tangent(x, exact), [r.any(20.0)];
        4.0, x.asin(), [r.sine()];
        4.0, x.acos(), [r.sine()];
        4.0, x.atan(), [r.any(4.0)];
        4.0, x.atan2(y), [r.any(4.0), r.any(4.0)];
        4.0, x.exp(), slack ulp(x) * exact, [r.any(87.0)];
        4.0, x.exp2(), slack ulp(x) * exact, [r.any(125.0)];
        5.0, x.exp_m1(), slack ulp(x) * x.exp(), [r.any(4.0)];
        5.0, x.ln(), [r.positive()];
        5.0, x.log2(), [r.positive()];
        6.0, x.log10(), [r.positive()];
        5.0, x.ln_1p(), [r.any(2.0)];
        5.0, x.powf(y), slack ulp(y) * (exact * x.abs().ln()).abs(), [r.near_one(), r.scaled(-8, 12)];
        5.0, x.powf(y.round()), slack ulp(y) * (exact * x.abs().ln()).abs(), [r.between(-9.0, 9.0), r.between(-30.0, 30.0)];
        3.0, x.cbrt(), [r.any(30.0)];
        3.0, x.hypot(y), [r.any(4.0), r.any(4.0)];
        4.0, x.sinh(), slack ulp(x) * x.cosh(), [r.any(10.0)];
        4.0, x.cosh(), slack ulp(x) * x.sinh().abs(), [r.any(10.0)];
        6.0, x.tanh(), [r.any(4.0)];
        6.0, x.asinh(), [r.any(4.0)];
        6.0, x.acosh(), [r.positive()];
        6.0, x.atanh(), [r.sine()];
    }
}

/// A rotation by nothing changes nothing, and no sine is past 1.
#[test]
fn well_known_values_are_exact() {
    use std::f32::consts::{FRAC_PI_2, PI};
    exactly!([(0.0, 1.0, FRAC_PI_2, PI)], |(zero, one, right, straight) = (f32, f32, f32, f32)| -> [f32; 14] {
        [
            zero.sin(),
            zero.cos(),
            right.sin(),
            straight.cos(),
            one.asin(),
            (-one).acos(),
            one.acos(),
            zero.atan2(-one),
            one.atan2(zero),
            zero.exp(),
            zero.cosh(),
            one.ln(),
            (one * 1024.0).log2(),
            (one * 2.0).powf(one * 10.0),
        ]
    });
    let near_right = Floats::sample(4096, |r| FRAC_PI_2 + r.scaled(-23, -8));
    exactly!(near_right, |angle = f32| -> bool { angle.sin() <= 1.0 && (angle * 2.0).cos() >= -1.0 });
}
