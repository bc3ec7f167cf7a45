//! The arithmetic of `i32`, `u32` and `usize`, and of their vectors.

use super::floats::Numbers;
use super::support::*;

implement! {
    Integers: i32, u32, usize, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4;
    Signed: i32, IVec2, IVec3, IVec4;
    SignedScalar: i32;
    SignedVector: IVec2, IVec3, IVec4;
    Unsigned: u32, usize, UVec2, UVec3, UVec4;
    Unsigned32: u32, UVec2, UVec3, UVec4;
    UnsignedScalar: u32, usize;
    IntegerScalar: i32, u32, usize;
    IntegerVector: IVec2, IVec3, IVec4, UVec2, UVec3, UVec4;
}

/// A reference to an integer has `Ord`'s methods itself.
impl<T: Numbers + Ord> Numbers for &T {}

library! {
    /// Every integer and vector of integers.
    trait Integers: Describe {
        fn wrapping_add(self, other) { self + other }
        fn wrapping_sub(self, other) { self - other }
        fn wrapping_mul(self, other) { self * other }
        fn wrapping_div(self, other) { self / other }
        fn checked_add(self, other) { (!Any(self.add_overflows(other))).then_some(self + other) }
        fn checked_sub(self, other) { (!Any(self.sub_overflows(other))).then_some(self - other) }
        fn checked_mul(self, other) { (!Any(self.mul_overflows(other))).then_some(self * other) }
        fn checked_div(self, other) { (!Any(self.div_fails(other))).then_some(self / other) }
    }

    /// `i32` and its vectors.
    trait Signed: Describe {
        priv fn add_overflows(self, other) { (self ^ (self + other)) & (other ^ (self + other)) < 0 }
        priv fn sub_overflows(self, other) { (self ^ other) & (self ^ (self - other)) < 0 }
        priv fn mul_overflows(self, other) { (other != 0) & (self * other / other != self) | (self == -0x8000_0000) & (other == -1) }
        priv fn div_fails(self, other) { (other == 0) | (self == -0x8000_0000) & (other == -1) }
        fn saturating_add(self, other) { Select(self + other, (self >> 31) ^ 0x7fff_ffff, self.add_overflows(other)) }
        fn saturating_sub(self, other) { Select(self - other, (self >> 31) ^ 0x7fff_ffff, self.sub_overflows(other)) }
        fn saturating_mul(self, other) { Select(self * other, ((self ^ other) >> 31) ^ 0x7fff_ffff, self.mul_overflows(other)) }
        fn saturating_div(self, other) { Select(self / other, 0x7fff_ffff, (self == -0x8000_0000) & (other == -1)) }
        fn wrapping_add_unsigned(self, other) { self + other as i32 }
        fn wrapping_sub_unsigned(self, other) { self - other as i32 }
        fn checked_add_unsigned(self, other) { All(other <= (0x7fff_ffff - self) as u32).then_some(self + other as i32) }
        fn checked_sub_unsigned(self, other) { All(other <= self as u32 ^ 0x8000_0000).then_some(self - other as i32) }
        fn saturating_add_unsigned(self, other) { self + Min(other, (0x7fff_ffff - self) as u32) as i32 }
        fn saturating_sub_unsigned(self, other) { self - Min(other, self as u32 ^ 0x8000_0000) as i32 }
        fn abs(self) { Abs(self) }
        fn signum(self) { Sign(self) }
        fn div_euclid(self, divisor) { self / divisor - Select(0, Sign(divisor), self % divisor < 0) }
        fn rem_euclid(self, divisor) { self % divisor + Select(0, Abs(divisor), self % divisor < 0) }
    }

    /// `i32`.
    trait SignedScalar: Describe {
        fn saturating_neg(self) { -Max(self, -0x7fff_ffff) }
        fn saturating_abs(self) { Abs(Max(self, -0x7fff_ffff)) }
        fn checked_abs(self) { (self != -0x8000_0000).then_some(Abs(self)) }
        fn unbounded_shr(self, count) { self >> Min(count, 31) }
        fn wrapping_abs(self) { Abs(self) }
        fn unsigned_abs(self) { Abs(self) as u32 }
        fn abs_diff(self, other) { (Max(self, other) - Min(self, other)) as u32 }
        fn is_positive(self) { self > 0 }
        fn is_negative(self) { self < 0 }
        fn cast_unsigned(self) { self as u32 }
        fn midpoint(self, other) {
            let floor = (self & other) + ((self ^ other) >> 1);
            floor + ((floor >> 31) & (self ^ other) & 1)
        }
    }

    /// The vectors of `i32`.
    trait SignedVector: Describe {
        fn is_negative_mask(self) { self < 0 }
        fn is_negative_bitmask(self) { (self < 0).bitmask() }
    }

    /// `u32`, `usize` and the vectors of `u32`.
    trait Unsigned: Describe {
        priv fn add_overflows(self, other) { self > !other }
        priv fn sub_overflows(self, other) { self < other }
        priv fn mul_overflows(self, other) { self > !zeroed(self) / other }
        priv fn div_fails(self, other) { other == 0 }
        fn saturating_add(self, other) { Min(self, !other) + other }
        fn saturating_sub(self, other) { at_most_of(Max(self, other) - other, self) }
        fn saturating_mul(self, other) { Select(self * other, !zeroed(self), self.mul_overflows(other)) }
        fn saturating_div(self, other) { self / other }
    }

    /// `u32` and its vectors.
    trait Unsigned32: Describe {
        fn wrapping_add_signed(self, other) { self + other as u32 }
        fn saturating_add_signed(self, other) { Select(self.saturating_add(other as u32), self.saturating_sub(-other as u32), other < 0) }
        fn checked_add_signed(self, other) { All(((self + other as u32) < self) == (other < 0)).then_some(self + other as u32) }
    }

    /// `u32` and `usize`.
    trait UnsignedScalar: Describe {
        fn unbounded_shr(self, count) { Select(0, self >> count, count < self.bits()) }
        fn abs_diff(self, other) { Max(self, other) - Min(self, other) }
        fn div_euclid(self, divisor) { self / divisor }
        fn rem_euclid(self, divisor) { self % divisor }
        fn div_ceil(self, divisor) { self / divisor + Min(self % divisor, 1) }
        fn is_multiple_of(self, other) { Select(self % other, self, other == 0) == 0 }
        fn next_multiple_of(self, other) { self.div_ceil(other) * other }
        fn is_power_of_two(self) { self.count_ones() == 1 }
        fn next_power_of_two(self) { Select(Self(2) << (self - 1).ilog2(), 1, self <= 1) }
        fn midpoint(self, other) { (self & other) + ((self ^ other) >> 1) }
    }

    /// `i32`, `u32` and `usize`.
    trait IntegerScalar: Describe {
        fn wrapping_neg(self) { 0 - self }
        fn wrapping_rem(self, other) { self % other }
        fn wrapping_shl(self, count) { self << count }
        fn wrapping_shr(self, count) { self >> count }
        fn checked_rem(self, other) { (!self.div_fails(other)).then_some(self % other) }
        fn checked_neg(self) { Self(0).checked_sub(self) }
        fn checked_shl(self, count) { (count < self.bits()).then_some(self << count) }
        fn checked_shr(self, count) { (count < self.bits()).then_some(self >> count) }
        fn unbounded_shl(self, count) { Select(0, self << count, count < self.bits()) }
        fn overflowing_neg(self) { Self(0).overflowing_sub(self) }
        fn overflowing_add(self, other) { (self + other, self.add_overflows(other)) }
        fn overflowing_sub(self, other) { (self - other, self.sub_overflows(other)) }
        fn overflowing_mul(self, other) { (self * other, self.mul_overflows(other)) }
        fn wrapping_pow(self, exponent) { self.pow(exponent) }
        fn pow(self, exponent) {
            if is_constant(exponent) && exponent >= 1 && exponent <= 8 { unrolled_power(self, exponent) } else { whole_power(self, exponent, Self(1)) }
        }
        fn checked_ilog2(self) { (self > 0).then_some(self.ilog2()) }
        fn ilog10(self) { self.ilog(Self(10)) }
        fn checked_ilog10(self) { (self > 0).then_some(self.ilog10()) }
        fn ilog(self, base) {
            // Rust panics on a base below 2, where this must still end.
            let (mut rest, mut count, divisor) = (self, 0u32, Max(base, 2));
            while rest >= divisor {
                rest /= divisor;
                count += 1;
            }
            count
        }
        fn count_zeros(self) { (!self).count_ones() }
        fn leading_ones(self) { (!self).leading_zeros() }
        fn trailing_ones(self) { (!self).trailing_zeros() }
    }

    /// The vectors of integers.
    trait IntegerVector: Describe {
        fn manhattan_distance(self, other) { ((Max(self, other) - Min(self, other)) as u32).element_sum() }
        fn chebyshev_distance(self, other) { ((Max(self, other) - Min(self, other)) as u32).max_element() }
    }
}
