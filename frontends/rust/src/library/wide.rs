//! What the lowering calls in the place of an operation that the IR has only for words.

use super::support::*;

library! {
    /// `wide_x` stands for the built-in function `x`. The helpers of `i64` take and give its bits.
    trait WideHelpers {
        fn wide_min(a, b) { Select(b, a, a < b) }
        fn wide_max(a, b) { Select(b, a, a > b) }
        fn wide_clamp(value, low, high) { wide_min(wide_max(value, low), high) }
        fn wide_abs(value) { Select(value, -value, value < 0) }
        fn wide_sign(value) { Select(Select(value, 1, value > 0), -1, value < 0) }

        fn wide_round(value) { value.round_ties_even() }
        fn wide_fract(value) { value - Floor(value) }
        fn wide_saturate(value) { Clamp(value, 0.0, 1.0) }
        fn wide_step(edge, value) { Select(1.0, 0.0, value < edge) }
        fn wide_mix(from, to, amount) { from * (1.0 - amount) + to * amount }
        fn wide_smoothstep(from, to, value) {
            let t = Saturate((value - from) / (to - from));
            t * t * (3.0 - 2.0 * t)
        }
        fn wide_log(value) { value.ln() }
        fn wide_inversesqrt(value) { 1.0 / Sqrt(value) }
        fn wide_degrees(angle) { angle * 57.29577951308232 }
        fn wide_radians(angle) { angle * 0.017453292519943295 }

        fn wide_dot(a, b) {
            let products = a * b;
            across(products, |sum, product| sum + product)
        }
        fn wide_cross(a, b) { a.yzx() * b.zxy() - b.yzx() * a.zxy() }
        fn wide_length(v) { Sqrt(Dot(v, v)) }
        fn wide_distance(a, b) { Length(a - b) }
        fn wide_normalize(v) { v * (1.0 / Length(v)) }
        fn wide_reflect(v, normal) { v - 2.0 * Dot(v, normal) * normal }
        fn wide_refract(v, normal, ratio) {
            let cosine = Dot(normal, v);
            let k = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
            Select(0.0, ratio * v - (ratio * cosine + Sqrt(k)) * normal, k >= 0.0)
        }
        fn wide_determinant(m) {
            if m.len() == 2 {
                m[0].perp_dot(m[1])
            } else if m.len() == 3 {
                Dot(m[2], Cross(m[0], m[1]))
            } else {
                let (a, b, c, d) = (m[0].xyz(), m[1].xyz(), m[2].xyz(), m[3].xyz());
                Dot(Cross(a, b), c * m[3].w - d * m[2].w) + Dot(Cross(c, d), a * m[1].w - b * m[0].w)
            }
        }
        fn combination_of(m, v) {
            let columns = tabulate(m, |at| m[at] * v[at]);
            across(columns, |sum, column| sum + column)
        }
        fn dots_with(m, v) { each_of(m, |column| Dot(column, v)) }
        fn matrix_product(a, b) { each_of(b, |column| a * column) }

        // All ones below zero, and otherwise none.
        fn i64_sign(a) { 0 - (a >> 63) }
        fn negated_by(a, sign) { (a ^ sign) - sign }
        fn i64_magnitude(a) { negated_by(a, i64_sign(a)) }
        fn i64_divide(a, b) {
            let quotient = i64_magnitude(a) / i64_magnitude(b);
            negated_by(quotient, i64_sign(a ^ b))
        }
        fn i64_remainder(a, b) {
            let remainder = i64_magnitude(a) % i64_magnitude(b);
            negated_by(remainder, i64_sign(a))
        }
        fn i64_shift_right(a, count) {
            let sign = i64_sign(a);
            (a ^ sign) >> count ^ sign
        }
        fn i64_to_f32(a) {
            let magnitude = i64_magnitude(a) as f32;
            Select(magnitude, -magnitude, a >> 63 == 1)
        }
        fn to_i64(value) {
            let sign = 0 - (value < 0.0) as usize;
            negated_by(Min(to_u64(Abs(value)), 0x7fff_ffff_ffff_ffff - sign), sign)
        }
        fn is_same_number(value, converted, back) { (back == value) & ((value < 0) == (converted < 0)) }
    }
}
