//! `as`, to and from `f64`.

use super::bits::{float_is_nan, nan_where, sign_bit};
use super::real::{INFINITY, Real};
use typeshade_macros::shader;

#[shader]
pub fn from_f32(x: f32) -> f64 {
    let bits = x.to_bits();
    let biased = (bits >> 23 & 0xff) as i32;
    let fraction = bits & 0x007f_ffff | if biased == 0 { 0 } else { 0x0080_0000 };
    let mut real = Real::normalized(bits >> 31 == 1, biased.max(1) - 127, (fraction as u64) << 40);
    if biased == 0xff {
        real.exponent = INFINITY.exponent;
    }
    nan_where(real.rounded(), bits & 0x7fff_ffff > 0x7f80_0000)
}

#[shader]
pub fn into_f32(x: f64) -> f32 {
    let bits = (sign_bit(x) as u32) << 31 | Real::of(x).encoded::<23, 127>() as u32;
    f32::from_bits(if float_is_nan(x) { 0x7fc0_0000 } else { bits })
}

/// A word needs no rounding.
#[shader]
fn from_word(is_negative: bool, magnitude: u32) -> f64 {
    let zeros = magnitude.leading_zeros();
    let bits = ((1053 - zeros) as u64) << 52;
    let bits = bits + ((magnitude.wrapping_shl(zeros) as u64) << 21);
    f64::from_bits(if magnitude == 0 { 0 } else { (is_negative as u64) << 63 | bits })
}

#[shader]
pub fn from_u32(number: u32) -> f64 {
    from_word(false, number)
}

#[shader]
pub fn from_i32(number: i32) -> f64 {
    from_word(number < 0, number.unsigned_abs())
}

#[shader]
pub fn from_u64(number: u64) -> f64 {
    Real::normalized(false, 63, number).rounded()
}

#[shader]
pub fn from_i64(number: i64) -> f64 {
    Real::normalized(number < 0, 63, number.unsigned_abs()).rounded()
}

/// The whole part, which stops at `most`, or at `-least` below zero. A NaN gives 0.
#[shader]
fn saturated(x: f64, least: u64, most: u64) -> u64 {
    let whole = if float_is_nan(x) { 0 } else { Real::of(x).whole() };
    if sign_bit(x) { whole.min(least).wrapping_neg() } else { whole.min(most) }
}

#[shader]
pub fn into_u32(x: f64) -> u32 {
    saturated(x, 0, 0xffff_ffff) as u32
}

#[shader]
pub fn into_i32(x: f64) -> i32 {
    saturated(x, 0x8000_0000, 0x7fff_ffff) as i32
}

#[shader]
pub fn into_u64(x: f64) -> u64 {
    saturated(x, 0, u64::MAX)
}

#[shader]
pub fn into_i64(x: f64) -> i64 {
    saturated(x, 1 << 63, u64::MAX >> 1) as i64
}
