//! Taylor series, summed in fixed point.

use super::real::Real;
use super::words::{Long, TOP};
use typeshade_macros::{GpuType, shader};

const FACTORIALS: usize = 21;
const ODD_NUMBERS: usize = 25;

/// 2^63 over each factorial, and then over each odd number.
const RECIPROCALS: [u64; FACTORIALS + ODD_NUMBERS] = {
    let mut all = [TOP; FACTORIALS + ODD_NUMBERS];
    let mut at = 1;
    while at < all.len() {
        all[at] = match at.checked_sub(FACTORIALS) {
            None => all[at - 1] / at as u64,
            Some(term) => TOP / (2 * term as u64 + 1),
        };
        at += 1;
    }
    all
};

/// Which of the reciprocals are the coefficients of a series. There are enough for 64 bits.
#[derive(Clone, Copy, GpuType)]
pub struct Series {
    first: u32,
    step: u32,
    terms: u32,
}

/// `exp(x)`, up to `ln 2`.
pub const EXP: Series = Series { first: 0, step: 1, terms: 19 };
/// `exp_m1(x) / x`, up to a half.
pub const EXP_M1: Series = Series { first: 1, step: 1, terms: 17 };
/// `cos(x)` of `x * x`, up to an eighth of a turn.
pub const COS: Series = Series { first: 0, step: 2, terms: 11 };
/// `sin(x) / x` of the same.
pub const SIN: Series = Series { first: 1, step: 2, terms: 10 };
/// `atanh(x) / x` of `x * x`, for `x` up to 0.18.
pub const ATANH: Series = Series { first: FACTORIALS as u32, step: 1, terms: 13 };
/// `atan(x) / x` of `x * x`, for `x` up to 0.42.
pub const ATAN: Series = Series { terms: ODD_NUMBERS as u32, ..ATANH };

#[shader]
impl Series {
    /// Its sum at `x / 2^64`, or at the negative of that.
    pub fn at(self, x: u64, is_negative: bool) -> Real {
        let mut sum = 0;
        for term in (0..self.terms.min(25)).rev() {
            let coefficient = RECIPROCALS[(self.first + term * self.step) as usize];
            let rest = Long::product(sum, x).high;
            sum = if is_negative { coefficient - rest } else { coefficient + rest };
        }
        Real::normalized(false, 0, sum)
    }
}
