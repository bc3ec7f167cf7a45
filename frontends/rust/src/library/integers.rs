//! The arithmetic of the integers, and of their vectors.
//!
//! An operator here is that of a whole word. What may leave a narrow integer's range is `wrapped`.

use super::support::*;

implement! {
    Integers: i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4;
    Signed: i8, i16, i32, i64, isize, IVec2, IVec3, IVec4;
    SignedScalar: i8, i16, i32, i64, isize;
    SignedVector: IVec2, IVec3, IVec4;
    Unsigned: u8, u16, u32, u64, usize, UVec2, UVec3, UVec4;
    UnsignedScalar: u8, u16, u32, u64, usize;
    IntegerScalar: i8, i16, i32, i64, isize, u8, u16, u32, u64, usize;
    IntegerVector: IVec2, IVec3, IVec4, UVec2, UVec3, UVec4;
}

library! {
    /// Every integer and vector of integers.
    trait Integers: Describe {
        fn wrapping_add(self, other) { wrapped(self + other) }
        fn wrapping_sub(self, other) { wrapped(self - other) }
        fn wrapping_mul(self, other) { wrapped(self * other) }
        fn wrapping_div(self, other) { wrapped(self / other) }
        fn checked_add(self, other) { (!Any(self.add_overflows(other))).then_some(self + other) }
        fn checked_sub(self, other) { (!Any(self.sub_overflows(other))).then_some(self - other) }
        fn checked_mul(self, other) { (!Any(self.mul_overflows(other))).then_some(self * other) }
        fn checked_div(self, other) { (!Any(self.div_fails(other))).then_some(self / other) }
    }

    /// The signed ones.
    trait Signed: Describe {
        priv fn add_overflows(self, other) { (self ^ wrapped(self + other)) & (other ^ wrapped(self + other)) < 0 }
        priv fn sub_overflows(self, other) { (self ^ other) & (self ^ wrapped(self - other)) < 0 }
        priv fn negates_least(self, other) { (self == lowest(self)) & (other == -1) }
        priv fn mul_overflows(self, other) { (other != 0) & (wrapped(self * other) / other != self) | self.negates_least(other) }
        priv fn div_fails(self, other) { (other == 0) | self.negates_least(other) }
        // The end of the range on its side of zero.
        priv fn limit(self) { (self >> (bits(self) - 1)) ^ highest(self) }
        fn saturating_add(self, other) { Select(self + other, self.limit(), self.add_overflows(other)) }
        fn saturating_sub(self, other) { Select(self - other, self.limit(), self.sub_overflows(other)) }
        fn saturating_mul(self, other) { Select(self * other, (self ^ other).limit(), self.mul_overflows(other)) }
        fn saturating_div(self, other) { Select(self / other, highest(self), self.negates_least(other)) }
        priv fn room_above(self) { unsigned(highest(self) - self) }
        priv fn room_below(self) { unsigned(self ^ lowest(self)) }
        fn wrapping_add_unsigned(self, other) { wrapped(self + signed(other)) }
        fn wrapping_sub_unsigned(self, other) { wrapped(self - signed(other)) }
        fn checked_add_unsigned(self, other) { All(other <= self.room_above()).then_some(self.wrapping_add_unsigned(other)) }
        fn checked_sub_unsigned(self, other) { All(other <= self.room_below()).then_some(self.wrapping_sub_unsigned(other)) }
        fn saturating_add_unsigned(self, other) { self.wrapping_add_unsigned(Min(other, self.room_above())) }
        fn saturating_sub_unsigned(self, other) { self.wrapping_sub_unsigned(Min(other, self.room_below())) }
        fn abs(self) { wrapped(Abs(self)) }
        fn signum(self) { Sign(self) }
        fn div_euclid(self, divisor) { wrapped(self / divisor - Select(0, Sign(divisor), self % divisor < 0)) }
        fn rem_euclid(self, divisor) { self % divisor + Select(0, Abs(divisor), self % divisor < 0) }
    }

    /// The signed scalars.
    trait SignedScalar: Describe {
        fn saturating_neg(self) { -Max(self, -highest(self)) }
        fn saturating_abs(self) { Abs(Max(self, -highest(self))) }
        fn checked_abs(self) { (self != lowest(self)).then_some(Abs(self)) }
        fn overflowing_abs(self) { (self.abs(), self == lowest(self)) }
        fn unbounded_shr(self, count) { self >> Min(count, bits(self) - 1) }
        fn wrapping_abs(self) { self.abs() }
        fn unsigned_abs(self) { unsigned(Abs(self)) }
        fn abs_diff(self, other) { unsigned(Max(self, other) - Min(self, other)) }
        fn is_positive(self) { self > 0 }
        fn is_negative(self) { self < 0 }
        fn cast_unsigned(self) { unsigned(self) }
        fn checked_isqrt(self) { (self >= 0).then_some(self.isqrt()) }
        fn midpoint(self, other) {
            let floor = (self & other) + ((self ^ other) >> 1);
            floor + ((floor >> (bits(self) - 1)) & (self ^ other) & 1)
        }
        priv fn power_limit(self, exponent) { Select(highest(self), lowest(self), (self < 0) & (exponent & 1 == 1)) }
    }

    /// The signed vectors.
    trait SignedVector: Describe {
        fn is_negative_mask(self) { self < 0 }
        fn is_negative_bitmask(self) { (self < 0).bitmask() }
    }

    /// The unsigned ones.
    trait Unsigned: Describe {
        priv fn add_overflows(self, other) { self > wrapped(!other) }
        priv fn sub_overflows(self, other) { self < other }
        priv fn mul_overflows(self, other) { self > highest(self) / other }
        priv fn div_fails(self, other) { other == 0 }
        fn saturating_add(self, other) { Min(self, wrapped(!other)) + other }
        fn saturating_sub(self, other) { at_most_of(Max(self, other) - other, self) }
        fn saturating_mul(self, other) { Select(self * other, highest(self), self.mul_overflows(other)) }
        fn saturating_div(self, other) { self / other }
        fn wrapping_add_signed(self, other) { wrapped(self + unsigned(other)) }
        fn saturating_add_signed(self, other) { Select(self.saturating_add(unsigned(other)), self.saturating_sub(unsigned(-other)), other < 0) }
        fn checked_add_signed(self, other) {
            All((self.wrapping_add_signed(other) < self) == (other < 0)).then_some(self.wrapping_add_signed(other))
        }
    }

    /// The unsigned scalars.
    trait UnsignedScalar: Describe {
        fn unbounded_shr(self, count) { Select(0, self >> count, count < bits(self)) }
        fn abs_diff(self, other) { Max(self, other) - Min(self, other) }
        fn div_euclid(self, divisor) { self / divisor }
        fn rem_euclid(self, divisor) { self % divisor }
        fn div_ceil(self, divisor) { self / divisor + Min(self % divisor, 1) }
        fn is_multiple_of(self, other) { Select(self % other, self, other == 0) == 0 }
        fn next_multiple_of(self, other) { wrapped(self.div_ceil(other) * other) }
        fn is_power_of_two(self) { self.count_ones() == 1 }
        fn next_power_of_two(self) { Select(wrapped(Self(2) << (self - 1).ilog2()), 1, self <= 1) }
        fn checked_next_power_of_two(self) { (self <= highest(self) / 2 + 1).then_some(self.next_power_of_two()) }
        fn midpoint(self, other) { (self & other) + ((self ^ other) >> 1) }
        fn cast_signed(self) { signed(self) }
        priv fn power_limit(self, exponent) { highest(self) }
    }

    /// Every scalar.
    trait IntegerScalar: Describe {
        fn wrapping_neg(self) { wrapped(0 - self) }
        fn wrapping_rem(self, other) { self % other }
        fn wrapping_div_euclid(self, other) { self.div_euclid(other) }
        fn wrapping_rem_euclid(self, other) { self.rem_euclid(other) }
        fn wrapping_shl(self, count) { wrapped(self << shift_count(count)) }
        fn wrapping_shr(self, count) { self >> shift_count(count) }
        fn checked_rem(self, other) { (!self.div_fails(other)).then_some(self % other) }
        fn checked_div_euclid(self, other) { (!self.div_fails(other)).then_some(self.div_euclid(other)) }
        fn checked_rem_euclid(self, other) { (!self.div_fails(other)).then_some(self.rem_euclid(other)) }
        fn checked_neg(self) { Self(0).checked_sub(self) }
        fn checked_shl(self, count) { (count < bits(self)).then_some(wrapped(self << count)) }
        fn checked_shr(self, count) { (count < bits(self)).then_some(self >> count) }
        fn unbounded_shl(self, count) { Select(0, wrapped(self << count), count < bits(self)) }
        fn overflowing_neg(self) { Self(0).overflowing_sub(self) }
        fn overflowing_add(self, other) { (wrapped(self + other), self.add_overflows(other)) }
        fn overflowing_sub(self, other) { (wrapped(self - other), self.sub_overflows(other)) }
        fn overflowing_mul(self, other) { (wrapped(self * other), self.mul_overflows(other)) }
        fn overflowing_shl(self, count) { (self.wrapping_shl(count), count >= bits(self)) }
        fn overflowing_shr(self, count) { (self.wrapping_shr(count), count >= bits(self)) }

        fn wrapping_pow(self, exponent) { self.pow(exponent) }
        fn pow(self, exponent) {
            wrapped(if is_constant(exponent) && exponent >= 1 && exponent <= 8 { unrolled_power(self, exponent) } else { whole_power(self, exponent, Self(1)) })
        }
        fn overflowing_pow(self, exponent) {
            let (mut product, mut square, mut rest, mut overflows) = (Self(1), self, exponent, false);
            while rest > 0 {
                overflows |= (rest & 1 == 1) & product.mul_overflows(square) | (rest > 1) & square.mul_overflows(square);
                product = Select(product, wrapped(product * square), rest & 1 == 1);
                square = wrapped(square * square);
                rest >>= 1;
            }
            (product, overflows)
        }
        fn checked_pow(self, exponent) {
            let (power, overflows) = self.overflowing_pow(exponent);
            (!overflows).then_some(power)
        }
        fn saturating_pow(self, exponent) {
            let (power, overflows) = self.overflowing_pow(exponent);
            Select(power, self.power_limit(exponent), overflows)
        }

        fn checked_ilog2(self) { (self > 0).then_some(self.ilog2()) }
        fn ilog10(self) { self.ilog(Self(10)) }
        fn checked_ilog10(self) { (self > 0).then_some(self.ilog10()) }
        fn checked_ilog(self, base) { ((self > 0) & (base > 1)).then_some(self.ilog(base)) }
        fn ilog(self, base) {
            // Rust panics on a base below 2, where this must still end.
            let (mut rest, mut count, divisor) = (self, 0u32, Max(base, 2));
            while rest >= divisor {
                rest /= divisor;
                count += 1;
            }
            count
        }
        fn count_zeros(self) { wrapped(!self).count_ones() }
        fn leading_ones(self) { wrapped(!self).leading_zeros() }
        fn trailing_ones(self) { wrapped(!self).trailing_zeros() }
        fn to_le(self) { self }
        fn from_le(number) { number }
        fn to_be(self) { self.swap_bytes() }
        fn from_be(number) { number.swap_bytes() }
    }

    /// The vectors.
    trait IntegerVector: Describe {
        fn manhattan_distance(self, other) { unsigned(Max(self, other) - Min(self, other)).element_sum() }
        fn chebyshev_distance(self, other) { unsigned(Max(self, other) - Min(self, other)).max_element() }
    }
}
