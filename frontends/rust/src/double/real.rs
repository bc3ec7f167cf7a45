//! An `f64` taken apart, with eleven more bits and an exponent that does not overflow.

use super::bits::SIGN;
use super::words::{Division, Long, TOP, root, shift_sticky};
use typeshade_macros::{GpuType, shader};

/// The exponent of infinity, and negated that of zero. Most operations then need no case for either.
const FAR: i32 = 1 << 20;
/// No operation takes a finite number this far, nor brings those two this near.
const HORIZON: i32 = 1 << 16;

/// `fraction / 2^63 * 2^exponent`, where the fraction's top bit is set.
///
/// An inexact result has its lowest bit set, so that rounding it to an `f64` rounds only once.
#[derive(Clone, Copy, GpuType)]
pub struct Real {
    pub is_negative: bool,
    pub exponent: i32,
    pub fraction: u64,
}

pub const fn positive(exponent: i32, fraction: u64) -> Real {
    Real { is_negative: false, exponent, fraction }
}

pub const ZERO: Real = positive(-FAR, TOP);
pub const ONE: Real = positive(0, TOP);
pub const TWO: Real = positive(1, TOP);
pub const INFINITY: Real = positive(FAR, TOP);

#[shader]
impl Real {
    /// A NaN is taken for infinity.
    pub fn of(x: f64) -> Self {
        let bits = x.to_bits();
        let is_negative = bits >= SIGN;
        let biased = (bits >> 52) as i32 & 0x7ff;
        let stored = bits << 11 & !TOP;
        if biased == 0 {
            return Self::normalized(is_negative, -1022, stored);
        }
        let exponent = if biased == 0x7ff { FAR } else { biased - 1023 };
        Self { is_negative, exponent, fraction: stored | TOP }
    }

    /// The fraction may have any bits.
    pub fn normalized(is_negative: bool, exponent: i32, fraction: u64) -> Self {
        let zeros = fraction.leading_zeros();
        let exponent = if zeros == 64 { -FAR } else { exponent - zeros as i32 };
        Self { is_negative, exponent, fraction: fraction.wrapping_shl(zeros) | TOP }
    }

    /// The same, with 64 more bits of fraction.
    pub fn of_long(is_negative: bool, exponent: i32, fraction: Long) -> Self {
        let is_short = fraction.high == 0;
        let high = if is_short { fraction.low } else { fraction.high };
        let low = if is_short { 0 } else { fraction.low };
        let mut real = Self::normalized(is_negative, exponent - 64 * is_short as i32, high);
        let zeros = high.leading_zeros() & 63;
        real.fraction |= low >> 1 >> (63 - zeros) | (low << zeros != 0) as u64;
        real
    }

    pub fn of_integer(number: i32) -> Self {
        Self::normalized(number < 0, 63, number.unsigned_abs() as u64)
    }

    /// The bits of the nearest magnitude in a format with so many stored bits, and this bias.
    pub fn encoded<const STORED: u32, const BIAS: i32>(self) -> u64 {
        let biased = self.exponent + BIAS;
        if biased > 2 * BIAS {
            return ((2 * BIAS + 1) as u64) << STORED;
        }
        let fraction = shift_sticky(self.fraction, (1 - biased).max(0) as u32);
        let kept = fraction >> (63 - STORED);
        let rounds_up = fraction << (STORED + 1) | kept & 1 > TOP;
        // The leading bit of `kept` adds one to the exponent, and so may rounding.
        (((biased - 1).max(0) as u64) << STORED) + kept + rounds_up as u64
    }

    pub fn rounded(self) -> f64 {
        f64::from_bits((self.is_negative as u64) << 63 | self.encoded::<52, 1023>())
    }

    /// The magnitude times 2^64, if that is below 1.
    pub fn fixed(self) -> u64 {
        self.fraction.unbounded_shr((-1 - self.exponent) as u32)
    }

    /// The whole part of the magnitude, or the greatest `u64`.
    pub fn whole(self) -> u64 {
        if self.exponent > 63 {
            u64::MAX
        } else {
            self.fraction.unbounded_shr((63 - self.exponent) as u32)
        }
    }

    pub fn is_zero(self) -> bool {
        self.exponent < -HORIZON
    }

    pub fn is_infinite(self) -> bool {
        self.exponent > HORIZON
    }

    pub fn signed(self, is_negative: bool) -> Self {
        Self { is_negative, ..self }
    }

    /// `self * 2^power`.
    pub fn scaled(self, power: i32) -> Self {
        Self { exponent: self.exponent + power, ..self }
    }

    /// Whether its magnitude is the greater.
    pub fn exceeds(self, other: Self) -> bool {
        let is_as_long = self.exponent == other.exponent;
        if is_as_long { self.fraction > other.fraction } else { self.exponent > other.exponent }
    }

    pub fn plus(self, other: Self) -> Self {
        let (large, small) = if other.exceeds(self) { (other, self) } else { (self, other) };
        let aligned = shift_sticky(small.fraction, (large.exponent - small.exponent) as u32);
        if large.is_negative != small.is_negative {
            let difference = large.fraction - aligned;
            return Self::normalized(
                large.is_negative && difference != 0,
                large.exponent,
                difference,
            );
        }
        let (sum, carries) = large.fraction.overflowing_add(aligned);
        let fraction = if carries { TOP | sum >> 1 | sum & 1 } else { sum };
        Self { exponent: large.exponent + carries as i32, fraction, ..large }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.signed(!other.is_negative))
    }

    pub fn times(self, other: Self) -> Self {
        let Long { high, low } = Long::product(self.fraction, other.fraction);
        let is_full = high >= TOP;
        let fraction = if is_full { high } else { high << 1 | low >> 63 };
        let is_inexact = if is_full { low != 0 } else { low << 1 != 0 };
        Self {
            is_negative: self.is_negative != other.is_negative,
            exponent: self.exponent + other.exponent + is_full as i32,
            fraction: fraction | is_inexact as u64,
        }
    }

    /// It looks at 61 bits of each.
    pub fn over(self, other: Self) -> Self {
        let (dividend, divisor) = (self.fraction >> 3, other.fraction >> 3);
        let is_less = dividend < divisor;
        let mut division = Division::new(dividend, divisor);
        division.advance(15 + is_less as u32);
        division.advance(16);
        division.advance(16);
        division.advance(16);
        division.settle();
        Self {
            is_negative: self.is_negative != other.is_negative,
            exponent: self.exponent - other.exponent - is_less as i32,
            fraction: division.quotient | (division.rest != 0) as u64,
        }
    }

    /// The root of the magnitude, to 60 bits, with the sign as it was.
    pub fn root(self) -> Self {
        let is_odd = self.exponent & 1 == 1;
        let (bits, is_inexact) = root(if is_odd { self.fraction } else { self.fraction >> 1 });
        Self { exponent: self.exponent >> 1, fraction: bits << 4 | is_inexact as u64, ..self }
    }
}
