//! The operations that IEEE 754 rounds once.

use super::bits::*;
use super::real::Real;
use super::words::{Division, Long, TOP};
use typeshade_macros::shader;

#[shader]
pub fn add(a: f64, b: f64) -> f64 {
    let cancels = is_infinite(a) & (a.to_bits() ^ b.to_bits() == SIGN);
    nan_where(Real::of(a).plus(Real::of(b)).rounded(), either_is_nan(a, b) | cancels)
}

#[shader]
pub fn subtract(a: f64, b: f64) -> f64 {
    add(a, negate(b))
}

/// Whether one of two is zero and the other infinite.
#[shader]
fn has_no_product(a: Real, b: Real) -> bool {
    a.is_zero() & b.is_infinite() | a.is_infinite() & b.is_zero()
}

#[shader]
pub fn multiply(a: f64, b: f64) -> f64 {
    let (x, y) = (Real::of(a), Real::of(b));
    nan_where(x.times(y).rounded(), either_is_nan(a, b) | has_no_product(x, y))
}

#[shader]
pub fn divide(a: f64, b: f64) -> f64 {
    let (x, y) = (Real::of(a), Real::of(b));
    let is_undefined = x.is_zero() & y.is_zero() | x.is_infinite() & y.is_infinite();
    nan_where(x.over(y).rounded(), either_is_nan(a, b) | is_undefined)
}

#[shader]
pub fn remainder(a: f64, b: f64) -> f64 {
    let (x, y) = (Real::of(a), Real::of(b));
    let is_undefined = x.is_infinite() | y.is_zero() | float_is_nan(b);
    if is_undefined | y.exceeds(x) {
        return nan_where(a, is_undefined);
    }
    let mut division = Division::new(x.fraction >> 3, y.fraction >> 3);
    let bits = (x.exponent - y.exponent) as u32;
    division.advance(bits % 16);
    for _ in 0..(bits / 16).min(132) {
        division.advance(16);
    }
    division.settle();
    Real::normalized(x.is_negative, y.exponent, division.rest << 3).rounded()
}

#[shader]
pub fn mul_add(a: f64, b: f64, c: f64) -> f64 {
    let (x, y, z) = (Real::of(a), Real::of(b), Real::of(c));
    let is_negative = x.is_negative != y.is_negative;
    let subtracts = is_negative != z.is_negative;
    let cancels = (x.is_infinite() | y.is_infinite()) & z.is_infinite() & subtracts;
    let is_undefined = either_is_nan(a, b) | float_is_nan(c) | has_no_product(x, y) | cancels;

    // Both terms leave two bits free, for a carry and a sign.
    let own = x.exponent + y.exponent + 1;
    let exponent = own.max(z.exponent) + 2;
    let product = Long::product(x.fraction, y.fraction).shifted((exponent - own) as u32);
    let addend = Long { high: if z.is_zero() { 0 } else { z.fraction }, low: 0 };
    let addend = addend.shifted((exponent - z.exponent) as u32);
    let sum = product.plus(if subtracts { addend.negated() } else { addend });
    let flips = sum.high >= TOP;
    let mut result =
        Real::of_long(is_negative != flips, exponent, if flips { sum.negated() } else { sum });
    result.is_negative &= !(subtracts & result.is_zero());
    nan_where(result.rounded(), is_undefined)
}

#[shader]
pub fn sqrt(x: f64) -> f64 {
    nan_where(Real::of(x).root().rounded(), has_no_logarithm(x))
}

#[shader]
pub fn hypot(a: f64, b: f64) -> f64 {
    let (x, y) = (Real::of(a), Real::of(b));
    let length = x.times(x).plus(y.times(y)).root();
    nan_where(length.rounded(), either_is_nan(a, b) & !is_infinite(a) & !is_infinite(b))
}
