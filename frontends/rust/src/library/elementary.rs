//! The elementary functions that WGSL lets a driver get far wrong, to within a few units in the last place.
//!
//! Each polynomial is a minimax fit of the relative error over the range that its comment gives, and
//! is itself within half a unit.

use super::support::*;

library! {
    /// Called by their names alone, from the library and by `lower/floats`.
    trait ElementaryHelpers {
        // An angle as a part of a turn, from -1/2 to 1/2. Only the product rounds.
        fn part_of_turn(angle) {
            let turns = angle * 0.15915494;
            turns - Round(turns)
        }
        // From -1/4 to 1/4 of a turn.
        fn sin_of_turns(t) {
            let u = t * t;
            Clamp(t * (6.2831855 + u * (-41.341763 + u * (81.60829 + u * (-76.71898 + u * 40.803658)))), -1.0, 1.0)
        }
        fn float_sin(angle) {
            let turns = part_of_turn(angle);
            nan_where(sin_of_turns(2.0 * Clamp(turns, -0.25, 0.25) - turns), !finite_lanes(angle))
        }
        fn float_cos(angle) {
            let turns = part_of_turn(angle);
            nan_where(sin_of_turns(0.25 - Abs(turns)), !finite_lanes(angle))
        }
        // No float is a right angle, so no tangent is infinite. The constant is the cosine of the nearest.
        fn float_tan(angle) {
            let cosine = float_cos(angle);
            float_sin(angle) / Select(cosine, -4.371139e-8, magnitude_bits(cosine) == 0)
        }

        // From 0 to 1.
        fn atan_to_one(t) {
            let u = t * t;
            let tail = -0.075519934 + u * (0.043209426 + u * (-0.01636652 + u * 0.0029203598));
            t + t * u * (-0.33333153 + u * (0.19993769 + u * (-0.14211024 + u * (0.10665893 + u * tail))))
        }
        fn float_atan(x) {
            let is_steep = magnitude_bits(x) > 0x3f80_0000;
            let angle = atan_to_one(Select(Abs(x), 1.0 / Abs(x), is_steep));
            nan_where(Select(angle, 1.5707964 - angle, is_steep).copysign(x), float_is_nan(x))
        }
        fn float_atan2(y, x) {
            let short = Min(magnitude_bits(x), magnitude_bits(y));
            let long = Max(magnitude_bits(x), magnitude_bits(y));
            // The reciprocal of a huge divisor would vanish.
            let scale = Select(1.0, 0.25, long > 0x7e00_0000);
            let ratio = rounded(from_bits(short) * scale) / rounded(from_bits(long) * scale);
            let slope = Select(Select(ratio, 1.0, short == long), 0.0, long < 0x0080_0000);
            let octant = atan_to_one(slope);
            let quadrant = Select(octant, 1.5707964 - octant, magnitude_bits(y) > magnitude_bits(x));
            nan_where(Select(quadrant, 3.1415927 - quadrant, sign_bit(x)).copysign(y), long > 0x7f80_0000)
        }

        // From -1/2 to 1/2, the arc sine. Beyond, half the arc cosine of the magnitude.
        fn short_arc(x, is_far) {
            let u = Select(x * x, 0.5 - 0.5 * Abs(x), is_far);
            let t = Select(x, Sqrt(u), is_far);
            t + t * u * (0.16666754 + u * (0.07495252 + u * (0.04547604 + u * (0.024152093 + u * 0.042211797))))
        }
        fn float_asin(x) {
            let is_far = magnitude_bits(x) > 0x3f00_0000;
            let arc = short_arc(x, is_far);
            nan_where(Select(arc, (1.5707964 - 2.0 * arc).copysign(x), is_far), magnitude_bits(x) > 0x3f80_0000)
        }
        fn float_acos(x) {
            let is_far = magnitude_bits(x) > 0x3f00_0000;
            let arc = short_arc(x, is_far);
            let far = Select(2.0 * arc, 3.1415927 - 2.0 * arc, sign_bit(x));
            nan_where(Select(1.5707964 - arc, far, is_far), magnitude_bits(x) > 0x3f80_0000)
        }

        // A logarithm, given its values for 2 and for e. A driver's own loses all its digits near 1.
        fn logarithm(x, of_two, of_e) {
            let bits = to_bits(x);
            // This leaves a significand between the square roots of 1/2 and of 2.
            let octaves = (bits - 0x3f35_04f3) as i32 >> 23;
            let significand = from_bits(bits - (octaves << 23) as u32);
            let t = (significand - 1.0) / (significand + 1.0);
            let u = t * t;
            let natural = t * (2.0 + u * (0.66666776 + u * (0.39977583 + u * 0.29870808)));
            // Zero gives minus infinity. A negative number has every bit set, which makes a NaN.
            let special = Select(bits | (bits as i32 >> 31) as u32, 0xff80_0000, magnitude_bits(x) < 0x0080_0000);
            from_bits(Select(special, to_bits(octaves as f32 * of_two + natural * of_e), bits - 0x0080_0000 < 0x7f00_0000))
        }
        fn float_ln(x) { logarithm(x, 0.6931472, 1.0) }
        fn float_log2(x) { logarithm(x, 1.0, 1.442695) }
        fn float_ln_1p(x) {
            let sum = rounded(1.0 + x);
            let lost = rounded(x - rounded(sum - 1.0));
            float_ln(sum) + Select(0.0, lost / sum, normal_lanes(sum))
        }

        fn float_pow(base, exponent) {
            let size = Select(Exp2(exponent * float_log2(Abs(base))), Abs(base), exponent == 1.0);
            let is_whole = Trunc(exponent) == exponent;
            let is_odd = is_whole & (Trunc(0.5 * exponent) != 0.5 * exponent);
            let is_undefined = !are_numbers(base, exponent) | sign_bit(base) & normal_lanes(base) & !is_whole;
            let is_one = (magnitude_bits(exponent) == 0)
                | (to_bits(base) == 0x3f80_0000)
                | (to_bits(base) == 0xbf80_0000) & (magnitude_bits(exponent) == 0x7f80_0000);
            Select(nan_where(Select(size, -size, sign_bit(base) & is_odd), is_undefined), 1.0, is_one)
        }
        // The polynomial serves from -0.7 to 0.7.
        fn float_exp_m1(x) {
            let tail = 0.04166167 + x * (0.008333902 + x * (0.0014098439 + x * 0.00019897711));
            Select(float_exp(x) - 1.0, x + x * x * (0.5000003 + x * (0.16666655 + x * tail)), magnitude_bits(x) < 0x3f33_3333)
        }

        // Half of `exp(|x|)`, which is finite a little longer than the whole.
        fn half_exp(x) { float_exp2(Abs(x) * 1.442695 - 1.0) }
        // Below 1 it is Taylor's series.
        fn float_sinh(x) {
            let half = half_exp(x);
            let u = x * x;
            let series = x + x * u * (0.16666667 + u * (0.008333334 + u * (0.0001984127 + u * 2.7557319e-6)));
            Select((half - 0.25 / half).copysign(x), series, magnitude_bits(x) < 0x3f80_0000)
        }
        fn float_cosh(x) {
            let half = half_exp(x);
            half + 0.25 / half
        }
        // From 9 on it rounds to 1.
        fn float_tanh(x) {
            let grown = float_exp_m1(2.0 * Abs(x));
            nan_where(Select(1.0, Min(grown / (grown + 2.0), 1.0), magnitude_bits(x) < 0x4110_0000).copysign(x), float_is_nan(x))
        }
        // From 4,096 on, each is the logarithm of twice the argument, whose square might overflow.
        fn float_asinh(x) {
            let is_large = magnitude_bits(x) > 0x4580_0000;
            let excess = Select(Abs(x) + x * x / (1.0 + Sqrt(1.0 + x * x)), Abs(x) - 1.0, is_large);
            (float_ln_1p(excess) + Select(0.0, 0.6931472, is_large)).copysign(x)
        }
        fn float_acosh(x) {
            let is_large = to_bits(x) > 0x4580_0000;
            let above = rounded(x - 1.0);
            let excess = Select(above + Sqrt(above * (above + 2.0)), above, is_large);
            nan_where(float_ln_1p(excess) + Select(0.0, 0.6931472, is_large), (to_bits(x) as i32) < 0x3f80_0000)
        }
        fn float_atanh(x) {
            let doubled = float_ln_1p(2.0 * Abs(x) / (1.0 - Abs(x)));
            nan_where((0.5 * doubled).copysign(x), magnitude_bits(x) > 0x3f80_0000)
        }
    }
}
