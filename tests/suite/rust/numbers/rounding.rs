//! Code that recovers a rounding error, written in the ways that people write it.

use super::*;

fn pairs() -> Vec<(f32, f32)> {
    let mut pairs = Floats::sample(2048, |r| (r.scaled(-20, 20), r.scaled(-20, 20)));
    pairs.push((6894563.5, 0.123));
    pairs
}

#[shader]
fn two_sum(a: f32, b: f32) -> Vec2 {
    let sum = a + b;
    let of_b = sum - a;
    vec2(sum, (a - (sum - of_b)) + (b - of_b))
}

#[shader]
fn add(a: f32, b: f32) -> f32 {
    a + b
}

#[shader]
fn subtract(a: f32, b: f32) -> f32 {
    a - b
}

#[test]
fn sums_keep_their_errors() {
    exactly!(pairs(), |(a, b) = (f32, f32)| -> Vec2 { two_sum(a, b) });
    exactly!(pairs(), |(a, b) = (f32, f32)| -> Vec2 { two_sum(a * b, b * 0.3) });
    exactly!(pairs(), |(a, b) = (f32, f32)| -> f32 { subtract(b, subtract(add(a, b), a)) });
    exactly!(pairs(), |(a, b) = (f32, f32)| -> f32 {
        let sum = a + b;
        let (large, small) = if a.abs() > b.abs() { (a, b) } else { (b, a) };
        small - (sum - large)
    });
    exactly!(pairs(), |(a, b) = (f32, f32)| -> (Vec3, f32) {
        let v = vec3(a, b, -a);
        let sum = v + b;
        (b - (sum - v), sum.z + a)
    });
    exactly!(pairs(), |(a, b) = (f32, f32)| -> Vec2 { vec2(a + b, b + 0.1) - vec2(a, b) });
    exactly!(pairs(), |(a, b) = (f32, f32)| -> Vec2 {
        let v = vec2(a, b).extend(1.0);
        (v + a * b).zx() - v.zx()
    });
    exactly!(pairs(), |(a, b) = (f32, f32)| -> [bool; 2] { [a + b == a, 1.0 + b * 1e-3 > 1.0] });
    exactly!(pairs(), |(a, b) = (f32, f32)| -> [f32; 3] {
        [(a + 12582912.0) - 12582912.0, (1.0 + b) + -1.0, [a + b, a][0] - a]
    });
}

#[derive(Clone, Copy, Default, GpuType)]
struct Kahan {
    sum: f32,
    lost: f32,
}

#[shader]
impl Kahan {
    fn add(&mut self, value: f32) {
        let term = value - self.lost;
        let next = self.sum + term;
        self.lost = (next - self.sum) - term;
        self.sum = next;
    }
}

#[test]
fn compensated_sums_keep_their_errors() {
    let lists = Floats::sample(256, |r| std::array::from_fn(|_| r.scaled(-8, 16)));
    exactly!(lists, |list = [f32; 12]| -> Vec2 {
        let mut total = Kahan::default();
        for value in list {
            total.add(value * 0.1);
        }
        vec2(total.sum, total.lost)
    });
    // Neumaier's.
    exactly!(lists, |list = [f32; 12]| -> (f32, f32) {
        list.iter().fold((0.0_f32, 0.0_f32), |(sum, lost), &value| {
            let next = sum + value;
            let error = if sum.abs() >= value.abs() { (sum - next) + value } else { (value - next) + sum };
            (next, lost + error)
        })
    });
    // The error is taken one pass after the sum.
    exactly!(lists, |list = [f32; 12]| -> Vec2 {
        let [mut before, mut term, mut sum] = [0.0_f32; 3];
        for value in list {
            term = value - ((sum - before) - term);
            before = sum;
            sum += term;
        }
        vec2(sum, term)
    });
}

#[shader]
fn veltkamp(a: f32) -> (f32, f32) {
    let scaled = a * 4097.0;
    let high = scaled - (scaled - a);
    (high, a - high)
}

#[shader]
fn masked(a: f32) -> (f32, f32) {
    let high = f32::from_bits(a.to_bits() & 0xffff_f000);
    (high, a - high)
}

#[shader]
fn dekker(a: f32, b: f32, split: impl Fn(f32) -> (f32, f32)) -> Vec2 {
    let product = a * b;
    let (a_high, a_low) = split(a);
    let (b_high, b_low) = split(b);
    vec2(product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low)
}

#[test]
fn products_keep_their_errors() {
    exactly!(pairs(), |(a, b) = (f32, f32)| -> Vec2 { dekker(a, b, veltkamp) });
    exactly!(pairs(), |(a, b) = (f32, f32)| -> Vec2 { dekker(a, b, masked) });
    exactly!(pairs(), |(a, b) = (f32, f32)| -> (f32, Vec2) {
        let v = vec2(a, b);
        (a.mul_add(b, -(a * b)), (-v).mul_add(v, v * v))
    });
    exactly!(pairs(), |(a, b) = (f32, f32)| -> [f32; 2] { [(-(a / b)).mul_add(b, a), a - a / b * b] });
    let cancelling: Vec<_> = pairs().into_iter().map(|(a, b)| (a, b, -(a * b))).collect();
    exactly!(cancelling, |(a, b, c) = (f32, f32, f32)| -> f32 { a.mul_add(b, c) });
}

#[test]
fn precise_rounds_each_step_as_written() {
    let fours = Floats::sample(4096, |r| std::array::from_fn(|_| r.scaled(-4, 4)));
    exactly!(fours, |[a, b, c, d] = [f32; 4]| -> [f32; 5] {
        [
            precise(a * b + c * d),
            precise(a * c + a * d),
            precise(add(a, 0.1) + 0.2),
            precise(a / b / 3.0),
            precise(a.mul_add(d, b)),
        ]
    });
    exactly!(fours, |[a, b, c, d] = [f32; 4]| -> Vec2 { precise(vec2(a, b) * c * 0.1 * 0.7 - d) });
}

#[shader(fragment)]
fn ordinary(#[location(0)] a: Vec4, #[location(1)] b: Vec4) -> Vec4 {
    let slope = (a.x + 2.0 * a.y + a.z) - (b.x + 2.0 * b.y + b.z);
    a + (b - a) * slope - (a.w - b.w)
}

#[test]
fn other_arithmetic_is_left_to_the_driver() {
    let text = module! { entries: [ordinary] }.unwrap().wgsl().unwrap();
    assert_eq!(text.matches("fn ").count(), 1, "{text}");
}
