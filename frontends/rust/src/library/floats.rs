//! The floats, and what they share with glam's vectors.
//!
//! A built-in function or an operator here has Rust's accuracy and treats NaN as Rust does, because
//! `lower/floats` replaces those of WGSL that fall short. For an `f64`, a routine of `double` takes
//! the place of the method or the helper of its name.

use super::support::*;
use typeshade_core::half::f16;

implement! {
    Numbers: f16, f32, f64, Vec2, Vec3, Vec3A, Vec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4;
    Floats: f32, f64, Vec2, Vec3, Vec3A, Vec4;
    Blends: Vec2, Vec3, Vec3A, Vec4;
    FloatScalar: f32, f64;
    Half: f16;
}

library! {
    /// Every float and vector of numbers. An integer has these from `Ord`.
    trait Numbers: Describe {
        fn min(self, other) { Min(self, other) }
        fn max(self, other) { Max(self, other) }
        fn clamp(self, low, high) { Clamp(self, low, high) }
    }

    /// `f32`, `f64` and their vectors.
    trait Floats: Describe {
        fn abs(self) { Abs(self) }
        fn floor(self) { Floor(self) }
        fn ceil(self) { Ceil(self) }
        fn trunc(self) { Trunc(self) }
        fn fract(self) { if at_least(self, 0.0) { Fract(self) } else { self - Trunc(self) } }
        fn signum(self) { nan_where(Select(1.0, -1.0, sign_bit(self)), float_is_nan(self)) }
        fn copysign(self, sign) { from_bits(magnitude_bits(self) | to_bits(sign) & 0x8000_0000) }
        fn round(self) {
            // Adding a half first would take 0.49999997 up to 1.
            let whole = Trunc(self);
            Select(whole, whole + Sign(self), Abs(self - whole) >= 0.5)
        }

        fn recip(self) { 1.0 / self }
        fn sqrt(self) { Sqrt(self) }
        fn exp(self) { Exp(self) }
        fn exp2(self) { Exp2(self) }
        fn ln(self) { Log(self) }
        fn log2(self) { Log2(self) }
        fn sin(self) { Sin(self) }
        fn cos(self) { Cos(self) }
        fn sin_cos(self) { (Sin(self), Cos(self)) }
        fn powf(self, exponent) {
            if is_constant(exponent) && (exponent == 2.0 || exponent == 3.0 || exponent == 4.0) {
                unrolled_power(self, exponent)
            } else if at_least(self, 1.000001) && at_most(self, 1e37) || at_least(self, 0.0) && at_least(exponent, 1e-37) && at_most(exponent, 1e37) {
                Exp2(exponent * Log2(self))
            } else {
                Pow(self, exponent)
            }
        }

        fn mul_add(self, times, plus) { Fma(self, times, plus) }
        fn div_euclid(self, divisor) {
            let quotient = Trunc(if is_double(self) { self / divisor } else { float_div(self, divisor) });
            Select(quotient, quotient - Sign(divisor), self % divisor < 0.0)
        }
        fn rem_euclid(self, divisor) {
            let remainder = self % divisor;
            Select(remainder, remainder + Abs(divisor), remainder < 0.0)
        }

        fn midpoint(self, other) { 0.5 * self + 0.5 * other }
        fn is_finite(self) { All(finite_lanes(self)) }
        fn is_nan(self) { Any(float_is_nan(self)) }
    }

    /// The two scalars.
    trait FloatScalar: Describe {
        fn round_ties_even(self) { Round(self) }
        fn tan(self) { Tan(self) }
        fn asin(self) { Asin(self) }
        fn acos(self) { Acos(self) }
        fn atan(self) { Atan(self) }
        fn atan2(self, x) { Atan2(self, x) }
        fn sinh(self) { Sinh(self) }
        fn cosh(self) { Cosh(self) }
        fn tanh(self) { Tanh(self) }
        fn asinh(self) { Asinh(self) }
        fn acosh(self) { Acosh(self) }
        fn atanh(self) { Atanh(self) }
        fn to_degrees(self) { Degrees(self) }
        fn to_radians(self) { Radians(self) }

        fn log10(self) { Log2(self) * 0.30103 }
        fn log(self, base) { Log2(self) / Log2(base) }
        fn exp_m1(self) { float_exp_m1(self) }
        fn ln_1p(self) { float_ln_1p(self) }
        fn powi(self, exponent) {
            if is_constant(exponent) && exponent >= 1 && exponent <= 8 { unrolled_power(self, exponent) } else { signed_power(self, exponent) }
        }
        fn cbrt(self) {
            // One step of Newton's method makes up for the error of the logarithm.
            let root = Exp2(Log2(Abs(self)) / 3.0).copysign(self);
            Select(self, root - (root - self / rounded(root * root)) / 3.0, normal_lanes(self))
        }
        fn hypot(self, other) {
            // Scaled by a power of two, so that the squares neither overflow nor vanish.
            let exponent = Clamp(Max(magnitude_bits(self), magnitude_bits(other)) & 0x7f80_0000, 0x0080_0000, 0x7e80_0000);
            let length = from_bits(exponent) * Length(rounded(vec2(self, other) * from_bits(0x7f00_0000 - exponent)));
            from_bits(Select(to_bits(length), 0x7f80_0000, self.is_infinite() | other.is_infinite()))
        }

        fn to_bits(self) { to_bits(self) }
        fn from_bits(bits) { from_bits(bits) }
        fn is_sign_negative(self) { sign_bit(self) }
        fn is_sign_positive(self) { !sign_bit(self) }
        fn is_infinite(self) { magnitude_bits(self) == 0x7f80_0000 }
        fn is_normal(self) { normal_lanes(self) }
        fn is_subnormal(self) { magnitude_bits(self) - 1 < 0x007f_ffff }
        fn next_up(self) {
            let bits = to_bits(self);
            let next = Select(magnitude_bits(self) + 1, bits - 1, bits > 0x8000_0000);
            from_bits(Select(next, bits, float_is_nan(self) | (bits == 0x7f80_0000)))
        }
        fn next_down(self) { with_other_sign(with_other_sign(self).next_up()) }
        fn total_cmp(&self, other) { ordering_of(total_order_key(self), total_order_key(other)) }
    }

    /// What the vectors have of their own, and the scalars from `FloatExt`.
    trait Blends: Describe {
        fn fract_gl(self) { Fract(self) }
        fn saturate(self) { Saturate(self) }
        fn lerp(self, other, amount) { Mix(self, other, amount) }
        fn lerp_monotonic(self, other, amount) { self + (other - self) * amount }
        fn step(self, value) { Step(self, value) }
        fn smoothstep(self, from, to) { Smoothstep(from, to, self) }
    }

    /// The rest of `FloatExt`.
    #[of_a_trait]
    trait ScalarBlends: Describe {
        fn inverse_lerp(from, to, value) { (value - from) / (to - from) }
        fn remap(self, from, to, new_from, new_to) { Mix(new_from, new_to, (self - from) / (to - from)) }
        fn move_towards(self, target, distance) {
            Select(self + (target - self).signum() * distance, target, Abs(target - self) <= distance)
        }
    }

    /// `f16`.
    trait Half: Describe {
        fn from_f32(value) { value as f16 }
        fn to_f32(self) { self as f32 }
    }
}
