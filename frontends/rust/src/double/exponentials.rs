//! Powers, logarithms and the hyperbolic functions.

use super::bits::{self, either_is_nan, float_is_nan, has_no_logarithm, magnitude, nan_where};
use super::real::{INFINITY, ONE, Real, TWO, ZERO, positive};
use super::series::{ATANH, EXP, EXP_M1};
use super::words::Long;
use typeshade_macros::shader;

const LN_2: Real = positive(-1, 0xb172_17f7_d1cf_79ac);
const LOG2_E: Real = positive(0, 0xb8aa_3b29_5c17_f0bc);
const LOG10_2: Real = positive(-2, 0x9a20_9a84_fbcf_f799);
const THIRD: Real = positive(-2, 0xaaaa_aaaa_aaaa_aaab);
const ROOT_OF_TWO: u64 = 0xb504_f333_f9de_6484;

#[shader]
impl Real {
    fn power_of_two(self) -> Self {
        if self.exponent > 11 {
            return if self.is_negative { ZERO } else { INFINITY };
        }
        let part =
            if self.exponent < 0 { self.fixed() } else { self.fraction << (self.exponent + 1) };
        let whole = self.whole() as i32;
        let power = EXP.at(Long::product(part, LN_2.fraction).high, self.is_negative);
        power.scaled(if self.is_negative { -whole } else { whole })
    }

    fn power_of_e(self) -> Self {
        self.times(LOG2_E).power_of_two()
    }

    fn power_of_e_less_one(self) -> Self {
        if self.exponent < -1 {
            return self.times(EXP_M1.at(self.fixed(), self.is_negative));
        }
        self.power_of_e().minus(ONE)
    }

    /// `excess` is `self - 1`, which the caller may know better than that.
    fn log2_with(self, excess: Self) -> Self {
        if self.is_zero() | self.is_infinite() {
            return INFINITY.signed(self.is_zero());
        }
        let whole = self.exponent + (self.fraction > ROOT_OF_TWO) as i32;
        let near_one = self.scaled(-whole);
        let excess = if whole == 0 { excess } else { near_one.minus(ONE) };
        let ratio = excess.over(near_one.plus(ONE));
        let half_ln = ratio.times(ATANH.at(ratio.times(ratio).fixed(), false));
        half_ln.times(LOG2_E).scaled(1).plus(Self::of_integer(whole))
    }

    /// That of the magnitude.
    fn log2(self) -> Self {
        let magnitude = self.signed(false);
        magnitude.log2_with(magnitude.minus(ONE))
    }

    fn ln_of_one_plus(self) -> Self {
        self.plus(ONE).log2_with(self).times(LN_2)
    }
}

/// Rounds the value of an odd function, which was computed of the magnitude of `x`.
#[shader]
fn odd(value: Real, x: f64) -> f64 {
    nan_where(value.signed(bits::sign_bit(x)).rounded(), float_is_nan(x))
}

#[shader]
pub fn exp(x: f64) -> f64 {
    nan_where(Real::of(x).power_of_e().rounded(), float_is_nan(x))
}

#[shader]
pub fn exp2(x: f64) -> f64 {
    nan_where(Real::of(x).power_of_two().rounded(), float_is_nan(x))
}

#[shader]
pub fn exp_m1(x: f64) -> f64 {
    nan_where(Real::of(x).power_of_e_less_one().rounded(), float_is_nan(x))
}

#[shader]
fn logarithm(x: f64, of_two: Real) -> f64 {
    let value = Real::of(x).log2().times(of_two);
    nan_where(value.signed(magnitude(x) < bits::ONE).rounded(), has_no_logarithm(x))
}

#[shader]
pub fn ln(x: f64) -> f64 {
    logarithm(x, LN_2)
}

#[shader]
pub fn log2(x: f64) -> f64 {
    logarithm(x, ONE)
}

#[shader]
pub fn log10(x: f64) -> f64 {
    logarithm(x, LOG10_2)
}

#[shader]
pub fn ln_1p(x: f64) -> f64 {
    let is_below = bits::sign_bit(x) & (magnitude(x) > bits::ONE);
    nan_where(odd(Real::of(x).ln_of_one_plus(), x), is_below)
}

#[shader]
pub fn powf(x: f64, y: f64) -> f64 {
    let is_one = x.to_bits() == bits::ONE || (magnitude(x) == bits::ONE) & bits::is_infinite(y);
    if is_one | (magnitude(y) == 0) {
        return f64::from_bits(bits::ONE);
    }
    let (base, exponent) = (Real::of(x), Real::of(y));
    let is_whole = bits::trunc(y).to_bits() == y.to_bits();
    let is_odd = is_whole & (exponent.exponent < 53) & (exponent.whole() & 1 == 1);
    let has_no_root = base.is_negative & !is_whole & !base.is_zero() & !base.is_infinite();
    let power = base.log2().times(exponent).power_of_two().signed(base.is_negative & is_odd);
    nan_where(power.rounded(), either_is_nan(x, y) | has_no_root)
}

#[shader]
pub fn cbrt(x: f64) -> f64 {
    odd(Real::of(x).log2().times(THIRD).power_of_two(), x)
}

#[shader]
pub fn sinh(x: f64) -> f64 {
    let excess = Real::of(x).signed(false).power_of_e_less_one();
    odd(excess.plus(excess.over(excess.plus(ONE))).scaled(-1), x)
}

#[shader]
pub fn cosh(x: f64) -> f64 {
    let power = Real::of(x).power_of_e();
    nan_where(power.plus(ONE.over(power)).scaled(-1).rounded(), float_is_nan(x))
}

#[shader]
pub fn tanh(x: f64) -> f64 {
    let excess = Real::of(x).signed(false).scaled(1).power_of_e_less_one();
    odd(excess.over(excess.plus(TWO)), x)
}

#[shader]
pub fn asinh(x: f64) -> f64 {
    let size = Real::of(x).signed(false);
    let square = size.times(size);
    odd(size.plus(square.over(square.plus(ONE).root().plus(ONE))).ln_of_one_plus(), x)
}

#[shader]
pub fn acosh(x: f64) -> f64 {
    let excess = Real::of(x).minus(ONE);
    let value = excess.plus(excess.times(excess.plus(TWO)).root()).ln_of_one_plus();
    nan_where(odd(value, x), excess.is_negative)
}

#[shader]
pub fn atanh(x: f64) -> f64 {
    let size = Real::of(x).signed(false);
    let value = size.scaled(1).over(ONE.minus(size)).ln_of_one_plus().scaled(-1);
    nan_where(odd(value, x), magnitude(x) > bits::ONE)
}
