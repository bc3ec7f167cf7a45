//! Arithmetic that is rounded as Rust rounds it, whatever a driver would reorder or fuse.

use super::support::*;

/// What a call of `precise` runs. `lower/floats` knows it by its name.
pub(crate) const PRECISE: &Def = &RoundingHelpersTable::METHODS[0];

library! {
    /// Called by their names alone, from the library and by `lower/floats`.
    trait RoundingHelpers {
        fn precise(value) {
            let result = rounded(value);
            result
        }

        // The same float, which a compiler cannot see through: the `min` changes the bits of one NaN,
        // so it may not be dropped.
        fn rounded(value) {
            let bits = to_bits(value);
            from_bits(Min(bits, 0xffff_fffe))
        }

        // What `product`, which is `a * b` rounded, lacks. Halves of 12 bits multiply exactly.
        fn product_error(a, b, product) {
            let a_high = from_bits(to_bits(a) & 0xffff_f000);
            let b_high = from_bits(to_bits(b) & 0xffff_f000);
            let a_low = rounded(a - a_high);
            let b_low = rounded(b - b_high);
            let coarse = rounded(rounded(a_high * b_high - product) + a_high * b_low);
            rounded(rounded(coarse + a_low * b_high) + a_low * b_low)
        }
        fn sum_error(a, b, sum) {
            let of_b = rounded(sum - a);
            rounded(rounded(a - rounded(sum - of_b)) + rounded(b - of_b))
        }

        fn fused_mul_add(a, b, c) {
            let (a, b, c) = (rounded(a), rounded(b), rounded(c));
            let product = rounded(a * b);
            let sum = rounded(product + c);
            let error = rounded(sum_error(product, c, sum) + product_error(a, b, product));
            Select(sum, sum + error, finite_lanes(error))
        }
        // Unless the terms cancel, to round the product costs one unit in the last place at most.
        fn float_mul_add(a, b, c) {
            let sum = Fma(a, b, c);
            if Any(Abs(sum) < 0.5 * Abs(a * b)) { fused_mul_add(a, b, c) } else { sum }
        }

        // A driver's `mix` may be `from + (to - from) * amount`, which misses a `to` that is much smaller.
        fn float_lerp(from, to, amount) {
            let rest = rounded(1.0 - amount);
            from * rest + to * amount
        }

        // A GPU multiplies by a reciprocal, so that 33 / 33 may fall short of 1. The residual mends that.
        fn float_div(a, b) {
            let (a, b) = (rounded(a), rounded(b));
            let near = rounded(a / b);
            let product = rounded(near * b);
            let error = rounded(rounded(rounded(a - product) - product_error(near, b, product)) / b);
            Select(near, near + error, finite_lanes(error))
        }

        // On the significands as integers. There is no loop, as some drivers limit the passes of all loops together.
        fn float_rem(a, b) {
            let size = magnitude_bits(a);
            let unit = magnitude_bits(b);
            let modulus = unit & 0x007f_ffff | 0x0080_0000;
            let gap = (Max(size, unit) >> 23) - (unit >> 23);
            let scale = if Any(gap > 23) { power_of_two_modulo(gap, modulus) } else { 1u32 << gap };
            let rest = product_modulo(size & 0x007f_ffff | 0x0080_0000, scale, modulus);
            let remainder = rounded(rest as f32 * 1.1920929e-7) * from_bits(unit & 0x7f80_0000);
            let is_undefined = (size >= 0x7f80_0000) | (unit > 0x7f80_0000) | (unit < 0x0080_0000);
            nan_where(Select(remainder.copysign(a), a, size < unit), is_undefined)
        }
        // Each step is exact if `b` is 1, 2, 4 and so on.
        fn rem_by_power_of_two(a, b) {
            let whole = rounded(Trunc(a * (1.0 / b)) * b);
            a - whole
        }
        // The modulus has 24 bits. A float gives the quotient within 16, so the rest fits a word though the products wrap.
        // No float is named, since a named one may be `mediump`.
        fn product_modulo(a, b, modulus) {
            let quotient = (a as f32 * b as f32 / modulus as f32) as u32;
            let rough = (a * b - quotient * modulus) as i32;
            let rest = rough - Round(rough as f32 / modulus as f32) as i32 * modulus as i32;
            rest as u32 + (modulus & (rest >> 31) as u32)
        }
        // By squaring, for an exponent of eight bits.
        fn power_of_two_modulo(exponent, modulus) {
            let mut power = 1u32 << (exponent >> 4);
            power = product_modulo(power, power << (exponent >> 3 & 1), modulus);
            power = product_modulo(power, power << (exponent >> 2 & 1), modulus);
            power = product_modulo(power, power << (exponent >> 1 & 1), modulus);
            product_modulo(power, power << (exponent & 1), modulus)
        }
    }
}
