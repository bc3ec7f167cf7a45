//! The methods of the integers that depend on how many bits they have.

use super::support::*;

implement! {
    Bits32: i32, u32;
    Bits64: usize;
    Word: u32;
}

library! {
    /// `i32` and `u32`.
    trait Bits32: Describe {
        priv fn bits(self) { 32u32 }
        fn ilog2(self) { FirstLeadingBit(self as u32) }
        fn isqrt(self) {
            // The float is within one of the root.
            let near = Min(Sqrt(self as f32) as u32, 65535);
            let below = near - (near * near > self as u32) as u32;
            Self(below + (self as u32 - below * below > 2 * below) as u32)
        }
        fn count_ones(self) { CountOneBits(self as u32) }
        fn leading_zeros(self) { CountLeadingZeros(self as u32) }
        fn trailing_zeros(self) { CountTrailingZeros(self as u32) }
        fn reverse_bits(self) { ReverseBits(self) }
        fn rotate_left(self, count) { Self((self as u32) << count | self as u32 >> (32 - count)) }
        fn rotate_right(self, count) { Self(self as u32 >> count | (self as u32) << (32 - count)) }
        fn swap_bytes(self) { Self((self as u32 & 0x00ff_00ff).rotate_right(8u32) | (self as u32 & 0xff00_ff00).rotate_left(8u32)) }
    }

    /// `u32`.
    trait Word: Describe {
        fn cast_signed(self) { self as i32 }
    }

    /// `usize`.
    trait Bits64: Describe {
        priv fn bits(self) { 64u32 }
        priv fn high(self) { (self >> 32) as u32 }
        fn ilog2(self) { 63 - self.leading_zeros() }
        fn isqrt(self) {
            // One step of Newton's method from the float's root is the root, or one more.
            let guess = Max(Sqrt(self as f32) as u32, 1) as usize;
            let near = Min((guess + self / guess) >> 1, 0xffff_ffff);
            near - (near * near > self) as usize
        }
        fn count_ones(self) { CountOneBits(self as u32) + CountOneBits(self.high()) }
        fn leading_zeros(self) { Select(CountLeadingZeros(self.high()), 32 + CountLeadingZeros(self as u32), self.high() == 0) }
        fn trailing_zeros(self) { Select(CountTrailingZeros(self as u32), 32 + CountTrailingZeros(self.high()), self as u32 == 0) }
        fn reverse_bits(self) { from_halves(ReverseBits(self.high()), ReverseBits(self as u32)) }
        fn rotate_left(self, count) { self << count | self >> (64 - count) }
        fn rotate_right(self, count) { self >> count | self << (64 - count) }
        fn swap_bytes(self) { from_halves(self.high().swap_bytes(), (self as u32).swap_bytes()) }
    }
}
