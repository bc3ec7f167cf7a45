//! The operations whose result for a NaN Rust defines, and WGSL does not.
//!
//! A driver may assume that no float is NaN, so each of these looks at the bits.

use super::support::*;

library! {
    /// Called by their names alone, from the library and by `lower/floats`.
    trait NanHelpers {
        fn sign_bit(value) { to_bits(value) >= 0x8000_0000 }
        fn magnitude_bits(value) { to_bits(value) & 0x7fff_ffff }
        fn finite_lanes(value) { magnitude_bits(value) < 0x7f80_0000 }
        fn normal_lanes(value) { magnitude_bits(value) - 0x0080_0000 < 0x7f00_0000 }
        fn float_is_nan(value) {
            let magnitude = magnitude_bits(value);
            magnitude > 0x7f80_0000
        }
        fn nan_where(value, condition) { from_bits(Select(to_bits(value), 0x7fc0_0000, condition)) }
        fn has_direction(v) { normal_lanes(Dot(v, v)) }
        fn with_other_sign(value) { if is_double(value) { -value } else { from_bits(to_bits(value) ^ 0x8000_0000) } }
        fn total_order_key(value) { Select(to_bits(value) | 0x8000_0000, !to_bits(value), sign_bit(value)) }
        fn are_numbers(a, b) { !(float_is_nan(a) | float_is_nan(b)) }

        // A call, so that a compiler does not see a constant, which it would refuse.
        fn float_from_bits(bits) {
            let value = from_bits(bits);
            value
        }
        fn zero_if_nan(value) {
            let is_nan = float_is_nan(value);
            Select(value, 0.0, is_nan)
        }

        fn float_eq(a, b) {
            let are_numbers = are_numbers(a, b);
            are_numbers & (a == b)
        }
        fn float_ne(a, b) {
            let are_numbers = are_numbers(a, b);
            !are_numbers | (a != b)
        }
        fn float_lt(a, b) {
            let are_numbers = are_numbers(a, b);
            are_numbers & (a < b)
        }
        fn float_le(a, b) {
            let are_numbers = are_numbers(a, b);
            are_numbers & (a <= b)
        }
        fn float_gt(a, b) {
            let are_numbers = are_numbers(a, b);
            are_numbers & (a > b)
        }
        fn float_ge(a, b) {
            let are_numbers = are_numbers(a, b);
            are_numbers & (a >= b)
        }
        fn float_step(edge, value) {
            let is_below = float_lt(value, edge);
            Select(1.0, 0.0, is_below)
        }

        fn float_exp(x) {
            let is_nan = float_is_nan(x);
            Select(Exp(x), x, is_nan)
        }
        fn float_exp2(x) {
            let is_nan = float_is_nan(x);
            Select(Exp2(x), x, is_nan)
        }
        fn float_fract(x) {
            let is_finite = finite_lanes(x);
            nan_where(Fract(x), !is_finite)
        }

        // For `f32`, a NaN yields to the other operand of `min` and `max`, and stays through `clamp`.
        fn float_min(a, b) {
            let least = Select(Min(a, b), a, float_is_nan(b));
            Select(least, b, float_is_nan(a))
        }
        fn float_max(a, b) {
            let greatest = Select(Max(a, b), a, float_is_nan(b));
            Select(greatest, b, float_is_nan(a))
        }
        fn float_clamp(value, low, high) {
            let is_nan = float_is_nan(value);
            Select(Clamp(value, low, high), value, is_nan)
        }
        fn float_saturate(value) {
            let is_nan = float_is_nan(value);
            Select(Saturate(value), value, is_nan)
        }
        fn float_smoothstep(from, to, value) {
            let t = float_saturate((value - from) / (to - from));
            t * t * (3.0 - 2.0 * t)
        }

        // For glam's vectors, the second operand wins if either is NaN.
        fn lanes_min(a, b) {
            let are_numbers = are_numbers(a, b);
            Select(b, Min(a, b), are_numbers)
        }
        fn lanes_max(a, b) {
            let are_numbers = are_numbers(a, b);
            Select(b, Max(a, b), are_numbers)
        }
        fn lanes_clamp(value, low, high) {
            let raised = lanes_max(value, low);
            lanes_min(raised, high)
        }
        fn lanes_saturate(value) { Saturate(zero_if_nan(value)) }
        fn lanes_smoothstep(from, to, value) {
            let t = lanes_saturate((value - from) / (to - from));
            t * t * (3.0 - 2.0 * t)
        }

        // glam's order of combining lanes, which decides what a NaN among them comes to.
        fn pairwise(v, combine) {
            if scalars(v).len() == 4 { combine(combine(v.x, v.y), combine(v.z, v.w)) } else { across(v, combine) }
        }
        // No lane equals a NaN, and the position is then 0.
        fn position_of(v, lane) { (CountTrailingZeros((v == lane).bitmask()) & 3) as usize }
    }
}
