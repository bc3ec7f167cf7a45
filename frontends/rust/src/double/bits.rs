//! What the bits of an `f64` show at once: its class, its order and its whole part.

use typeshade_macros::{GpuType, shader};

pub const SIGN: u64 = 1 << 63;
const LEAST_NORMAL: u64 = f64::MIN_POSITIVE.to_bits();
const HALF: u64 = 0.5_f64.to_bits();
pub const ONE: u64 = 1.0_f64.to_bits();
const INFINITY: u64 = f64::INFINITY.to_bits();
const NAN: u64 = 0x7ff8 << 48;

#[shader]
pub fn magnitude(x: f64) -> u64 {
    x.to_bits() & !SIGN
}

#[shader]
pub fn negate(x: f64) -> f64 {
    f64::from_bits(x.to_bits() ^ SIGN)
}

#[shader]
pub fn abs(x: f64) -> f64 {
    f64::from_bits(magnitude(x))
}

#[shader]
pub fn copysign(x: f64, sign: f64) -> f64 {
    f64::from_bits(magnitude(x) | sign.to_bits() & SIGN)
}

#[shader]
pub fn signum(x: f64) -> f64 {
    nan_where(f64::from_bits(ONE | x.to_bits() & SIGN), float_is_nan(x))
}

#[shader]
pub fn sign_bit(x: f64) -> bool {
    x.to_bits() >= SIGN
}

#[shader]
pub fn float_is_nan(x: f64) -> bool {
    magnitude(x) > INFINITY
}

#[shader]
pub fn is_infinite(x: f64) -> bool {
    magnitude(x) == INFINITY
}

#[shader]
pub fn finite_lanes(x: f64) -> bool {
    magnitude(x) < INFINITY
}

#[shader]
pub fn normal_lanes(x: f64) -> bool {
    magnitude(x).wrapping_sub(LEAST_NORMAL) < INFINITY - LEAST_NORMAL
}

#[shader]
pub fn is_subnormal(x: f64) -> bool {
    magnitude(x).wrapping_sub(1) < LEAST_NORMAL - 1
}

#[shader]
pub fn nan_where(x: f64, condition: bool) -> f64 {
    f64::from_bits(if condition { NAN } else { x.to_bits() })
}

/// Whether it is below zero, or a NaN.
#[shader]
pub fn has_no_logarithm(x: f64) -> bool {
    (x.to_bits() > INFINITY) & (x.to_bits() != SIGN)
}

/// A number that grows with `x`, as `total_cmp` has it.
#[shader]
pub fn total_order_key(x: f64) -> u64 {
    if sign_bit(x) { !x.to_bits() } else { x.to_bits() | SIGN }
}

/// The same, but with one key for both zeros.
#[shader]
fn key(x: f64) -> u64 {
    total_order_key(x).wrapping_add(sign_bit(x) as u64)
}

#[shader]
pub fn either_is_nan(a: f64, b: f64) -> bool {
    float_is_nan(a) | float_is_nan(b)
}

#[shader]
pub fn equal(a: f64, b: f64) -> bool {
    (key(a) == key(b)) & !float_is_nan(a)
}

#[shader]
pub fn less(a: f64, b: f64) -> bool {
    (key(a) < key(b)) & !either_is_nan(a, b)
}

#[shader]
pub fn less_or_equal(a: f64, b: f64) -> bool {
    (key(a) <= key(b)) & !either_is_nan(a, b)
}

#[shader]
pub fn min(a: f64, b: f64) -> f64 {
    if less(b, a) | float_is_nan(a) { b } else { a }
}

#[shader]
pub fn max(a: f64, b: f64) -> f64 {
    if less(a, b) | float_is_nan(a) { b } else { a }
}

#[shader]
pub fn clamp(x: f64, low: f64, high: f64) -> f64 {
    let raised = if less(x, low) { low } else { x };
    if less(high, raised) { high } else { raised }
}

#[shader]
pub fn next_up(x: f64) -> f64 {
    let bits = x.to_bits();
    let next = if bits > SIGN { bits - 1 } else { magnitude(x) + 1 };
    if float_is_nan(x) | (bits == INFINITY) { x } else { f64::from_bits(next) }
}

/// A number, cut at its point. All four are in the units of its bits.
#[derive(Clone, Copy, GpuType)]
struct Cut {
    whole: u64,
    /// What makes the magnitude of the whole part one more.
    step: u64,
    rest: u64,
    half: u64,
}

#[shader]
impl Cut {
    fn of(x: f64) -> Self {
        let bits = x.to_bits();
        if magnitude(x) < ONE {
            return Self { whole: bits & SIGN, step: ONE, rest: magnitude(x), half: HALF };
        }
        let step = 1_u64 << 1075_u32.saturating_sub((magnitude(x) >> 52) as u32);
        let rest = bits & (step - 1);
        Self { whole: bits - rest, step, rest, half: step >> 1 }
    }

    fn away_if(self, condition: bool) -> f64 {
        f64::from_bits(self.whole + if condition && self.rest != 0 { self.step } else { 0 })
    }
}

#[shader]
pub fn trunc(x: f64) -> f64 {
    f64::from_bits(Cut::of(x).whole)
}

#[shader]
pub fn floor(x: f64) -> f64 {
    Cut::of(x).away_if(sign_bit(x))
}

#[shader]
pub fn ceil(x: f64) -> f64 {
    Cut::of(x).away_if(!sign_bit(x))
}

#[shader]
pub fn round(x: f64) -> f64 {
    let cut = Cut::of(x);
    cut.away_if(cut.rest >= cut.half)
}

#[shader]
pub fn round_ties_even(x: f64) -> f64 {
    let cut = Cut::of(x);
    let is_odd = cut.whole & cut.step != 0;
    cut.away_if(cut.rest + is_odd as u64 > cut.half)
}
