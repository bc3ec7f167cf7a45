//! Angles.

use super::bits::{self, either_is_nan, finite_lanes, float_is_nan, magnitude, nan_where};
use super::real::{ONE, Real, ZERO, positive};
use super::series::{ATAN, COS, SIN};
use super::words::{Long, TOP};
use typeshade_macros::shader;

const RIGHT_ANGLE: Real = positive(0, 0xc90f_daa2_2168_c235);
/// The tangent of a sixteenth of a turn.
const SHALLOW: Real = positive(-2, 0xd413_cccf_e779_9211);

/// The bits of `2 / pi`, from 128 places before the point to as far as the greatest `f64` needs.
const RIGHT_ANGLES_PER_RADIAN: [u64; 20] = [
    0,
    0,
    0xa2f9_836e_4e44_1529,
    0xfc27_57d1_f534_ddc0,
    0xdb62_9599_3c43_9041,
    0xfe51_63ab_debb_c561,
    0xb724_6e3a_424d_d2e0,
    0x0649_2eea_09d1_921c,
    0xfe1d_eb1c_b129_a73e,
    0xe882_35f5_2ebb_4484,
    0xe99c_7026_b45f_7e41,
    0x3991_d639_8353_39f4,
    0x9c84_5f8b_bdf9_283b,
    0x1ff8_97ff_de05_980f,
    0xef2f_118b_5a0a_6d1f,
    0x6d36_7ecf_27cb_09b7,
    0x4f46_3f66_9e5f_ea2d,
    0x7527_bac7_ebe5_f17b,
    0x3d07_39f7_8a52_92ea,
    0x6bfb_5fb1_1f8d_5d08,
];

/// 64 of those bits.
#[shader]
fn window(start: u32) -> u64 {
    let at = (start / 64) as usize;
    let shift = start % 64;
    RIGHT_ANGLES_PER_RADIAN[at] << shift | RIGHT_ANGLES_PER_RADIAN[at + 1] >> 1 >> (63 - shift)
}

/// The nearest number of right angles to the magnitude, and the angle that is left over.
///
/// Bits of `2 / pi` that would only add whole turns are passed over, so it is exact at any size.
#[shader]
fn reduced(angle: Real) -> (u32, Real) {
    if angle.exponent < -1 {
        return (0, angle.signed(false));
    }
    let start = (angle.exponent.min(1023) + 63) as u32;
    let upper = angle.fraction.wrapping_mul(window(start));
    let lower = Long::product(angle.fraction, window(start + 128)).high;
    let count =
        Long::product(angle.fraction, window(start + 64)).plus(Long { high: upper, low: lower });

    let part = Long { high: count.high << 2 | count.low >> 62, low: count.low << 2 };
    let is_over = part.high >= TOP;
    let part = Real::of_long(is_over, -1, if is_over { part.negated() } else { part });
    ((count.high >> 62) as u32 + is_over as u32, part.times(RIGHT_ANGLE))
}

/// The sine of so many right angles and a little more.
#[shader]
fn sine(right_angles: u32, rest: Real) -> Real {
    let is_cosine = right_angles & 1 == 1;
    let series = if is_cosine { COS } else { SIN };
    let value = series.at(rest.times(rest).fixed(), true).times(if is_cosine { ONE } else { rest });
    value.signed(value.is_negative != (right_angles & 2 == 2))
}

#[shader]
pub fn sin(x: f64) -> f64 {
    let (right_angles, rest) = reduced(Real::of(x));
    nan_where(sine(right_angles + 2 * bits::sign_bit(x) as u32, rest).rounded(), !finite_lanes(x))
}

#[shader]
pub fn cos(x: f64) -> f64 {
    let (right_angles, rest) = reduced(Real::of(x));
    nan_where(sine(right_angles + 1, rest).rounded(), !finite_lanes(x))
}

#[shader]
pub fn tan(x: f64) -> f64 {
    let (right_angles, rest) = reduced(Real::of(x));
    let rise = sine(right_angles + 2 * bits::sign_bit(x) as u32, rest);
    nan_where(rise.over(sine(right_angles + 1, rest)).rounded(), !finite_lanes(x))
}

/// The angle of a point.
#[shader]
fn angle_of(y: Real, x: Real) -> f64 {
    let is_steep = y.exceeds(x);
    let (rise, run) = if is_steep { (x, y) } else { (y, x) };
    let (rise, run) = (rise.signed(false), run.signed(false));
    // Past a sixteenth of a turn, the angle is measured from the diagonal.
    let is_near_diagonal = rise.exceeds(run.times(SHALLOW)) & !run.is_zero();
    let (rise, run) =
        if is_near_diagonal { (rise.minus(run), rise.plus(run)) } else { (rise, run) };
    let slope = if rise.is_zero() { ZERO } else { rise.over(run) };
    let small = slope.times(ATAN.at(slope.times(slope).fixed(), true));

    let mut eighths = is_near_diagonal as i32;
    eighths = if is_steep { 2 - eighths } else { eighths };
    eighths = if x.is_negative { 4 - eighths } else { eighths };
    let whole = Real::of_integer(eighths).times(RIGHT_ANGLE).scaled(-1);
    let angle = whole.plus(small.signed(small.is_negative != (is_steep != x.is_negative)));
    angle.signed(y.is_negative).rounded()
}

#[shader]
pub fn atan2(y: f64, x: f64) -> f64 {
    nan_where(angle_of(Real::of(y), Real::of(x)), either_is_nan(y, x))
}

#[shader]
pub fn atan(x: f64) -> f64 {
    nan_where(angle_of(Real::of(x), ONE), float_is_nan(x))
}

/// The other side of a right triangle whose longest is 1.
#[shader]
fn other_side(side: Real) -> Real {
    ONE.minus(side).times(ONE.plus(side)).root()
}

#[shader]
pub fn asin(x: f64) -> f64 {
    let side = Real::of(x);
    nan_where(angle_of(side, other_side(side)), magnitude(x) > bits::ONE)
}

#[shader]
pub fn acos(x: f64) -> f64 {
    let side = Real::of(x);
    nan_where(angle_of(other_side(side), side), magnitude(x) > bits::ONE)
}
