//! `i32`, `u32` and `usize`, and their vectors.

use super::support::*;

implement! {
    Integers: i32, u32, usize, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4;
    Signed: i32, IVec2, IVec3, IVec4;
    Unsigned: u32, usize, UVec2, UVec3, UVec4;
    IntegerScalar: i32, u32, usize;
    IntegerVector: IVec2, IVec3, IVec4, UVec2, UVec3, UVec4;
}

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
        fn add_overflows(self, other) { (self ^ (self + other)) & (other ^ (self + other)) < 0 }
        fn sub_overflows(self, other) { (self ^ other) & (self ^ (self - other)) < 0 }
        fn mul_overflows(self, other) { (other != 0) & (self * other / other != self) | (self == -0x8000_0000) & (other == -1) }
        fn div_fails(self, other) { (other == 0) | (self == -0x8000_0000) & (other == -1) }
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
        fn saturating_neg(self) { -Max(self, -0x7fff_ffff) }
        fn saturating_abs(self) { Abs(Max(self, -0x7fff_ffff)) }
        fn checked_abs(self) { (self != -0x8000_0000).then_some(Abs(self)) }
        fn unbounded_shr(self, count) { self >> Min(count, 31) }

        fn abs(self) { Abs(self) }
        fn wrapping_abs(self) { Abs(self) }
        fn unsigned_abs(self) { Abs(self) as u32 }
        fn signum(self) { Sign(self) }
        fn is_positive(self) { self > 0 }
        fn is_negative(self) { self < 0 }
        fn cast_unsigned(self) { self as u32 }
        fn div_euclid(self, divisor) { self / divisor - Select(0, Sign(divisor), self % divisor < 0) }
        fn rem_euclid(self, divisor) { self % divisor + Select(0, Abs(divisor), self % divisor < 0) }
        fn midpoint(self, other) {
            let floor = (self & other) + ((self ^ other) >> 1);
            floor + ((floor >> 31) & (self ^ other) & 1)
        }
    }

    /// `u32`, `usize` and the vectors of `u32`.
    trait Unsigned: Describe {
        fn add_overflows(self, other) { self > !other }
        fn sub_overflows(self, other) { self < other }
        fn mul_overflows(self, other) { self > 0xffff_ffff / other }
        fn div_fails(self, other) { other == 0 }
        fn saturating_add(self, other) { Min(self, !other) + other }
        fn saturating_sub(self, other) { Max(self, other) - other }
        fn saturating_mul(self, other) { Select(self * other, 0xffff_ffff, self.mul_overflows(other)) }
        fn saturating_div(self, other) { self / other }
        fn wrapping_add_signed(self, other) { self + other as u32 }
        fn saturating_add_signed(self, other) { Select(self.saturating_add(other as u32), self.saturating_sub(-other as u32), other < 0) }
        fn checked_add_signed(self, other) { All(((self + other as u32) < self) == (other < 0)).then_some(self + other as u32) }
        fn unbounded_shr(self, count) { Select(0, self >> count, count < 32) }

        fn cast_signed(self) { self as i32 }
        fn div_euclid(self, divisor) { self / divisor }
        fn rem_euclid(self, divisor) { self % divisor }
        fn div_ceil(self, divisor) { self / divisor + Min(self % divisor, 1) }
        fn is_multiple_of(self, other) { Select(self % other, self, other == 0) == 0 }
        fn next_multiple_of(self, other) { self.div_ceil(other) * other }
        fn is_power_of_two(self) { CountOneBits(self) == 1 }
        fn next_power_of_two(self) { Select(2u32 << FirstLeadingBit(self - 1), 1, self <= 1) }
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
        fn checked_shl(self, count) { (count < 32).then_some(self << count) }
        fn checked_shr(self, count) { (count < 32).then_some(self >> count) }
        fn unbounded_shl(self, count) { Select(0, self << count, count < 32) }
        fn overflowing_neg(self) { Self(0).overflowing_sub(self) }
        fn overflowing_add(self, other) { (self + other, self.add_overflows(other)) }
        fn overflowing_sub(self, other) { (self - other, self.sub_overflows(other)) }
        fn overflowing_mul(self, other) { (self * other, self.mul_overflows(other)) }
        fn abs_diff(self, other) { (Max(self, other) - Min(self, other)) as u32 }
        fn wrapping_pow(self, exponent) { self.pow(exponent) }
        fn pow(self, exponent) {
            if is_constant(exponent) && exponent >= 1 && exponent <= 8 { unrolled_power(self, exponent) } else { whole_power(self, exponent, Self(1)) }
        }
        fn ilog2(self) { FirstLeadingBit(self as u32) }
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
        fn isqrt(self) {
            // The float is within one of the root.
            let near = Min(Sqrt(self as f32) as u32, 65535);
            let below = near - (near * near > self as u32) as u32;
            Self(below + (self as u32 - below * below > 2 * below) as u32)
        }

        fn count_ones(self) { CountOneBits(self as u32) }
        fn count_zeros(self) { CountOneBits(!self as u32) }
        fn leading_zeros(self) { CountLeadingZeros(self as u32) }
        fn leading_ones(self) { CountLeadingZeros(!self as u32) }
        fn trailing_zeros(self) { CountTrailingZeros(self as u32) }
        fn trailing_ones(self) { CountTrailingZeros(!self as u32) }
        fn reverse_bits(self) { ReverseBits(self) }
        fn rotate_left(self, count) { Self((self as u32) << count | self as u32 >> (32 - count)) }
        fn rotate_right(self, count) { Self(self as u32 >> count | (self as u32) << (32 - count)) }
        fn swap_bytes(self) { Self((self as u32 & 0x00ff_00ff).rotate_right(8u32) | (self as u32 & 0xff00_ff00).rotate_left(8u32)) }
    }

    /// The vectors of integers.
    trait IntegerVector: Describe {
        fn is_negative_mask(self) { self < 0 }
        fn is_negative_bitmask(self) { (self < 0).bitmask() }
        fn manhattan_distance(self, other) { ((Max(self, other) - Min(self, other)) as u32).element_sum() }
        fn chebyshev_distance(self, other) { ((Max(self, other) - Min(self, other)) as u32).max_element() }
    }
}
