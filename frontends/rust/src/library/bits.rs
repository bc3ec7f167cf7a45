//! The bits and the bytes of numbers.

use super::support::*;

implement! {
    Bits32: i8, u8, i16, u16, i32, u32;
    Bits64: i64, u64, isize, usize;
    Bytes: i8, u8, i16, u16, i32, u32, i64, u64, isize, usize, f32, f64;
}

library! {
    /// The integers that a word holds.
    trait Bits32: Describe {
        priv fn spare_bits(self) { 32 - bits(self) }
        fn ilog2(self) { FirstLeadingBit(self as u32) }
        fn isqrt(self) {
            // The float is within one of the root.
            let near = Min(Sqrt(self as f32) as u32, 65535);
            let below = near - (near * near > self as u32) as u32;
            Self(below + (self as u32 - below * below > 2 * below) as u32)
        }
        fn count_ones(self) { CountOneBits(unsigned(self)) }
        fn leading_zeros(self) {
            if bits(self) == 32 { CountLeadingZeros(self as u32) } else { CountLeadingZeros(unsigned(self)) - self.spare_bits() }
        }
        fn trailing_zeros(self) {
            if bits(self) == 32 { CountTrailingZeros(self as u32) } else { Min(CountTrailingZeros(self as u32), bits(self)) }
        }
        fn reverse_bits(self) { if bits(self) == 32 { ReverseBits(self) } else { ReverseBits(self) >> self.spare_bits() } }
        fn rotate_left(self, count) {
            wrapped(Self(unsigned(self) << shift_count(count) | unsigned(self) >> shift_count(32 - count)))
        }
        fn rotate_right(self, count) {
            wrapped(Self(unsigned(self) >> shift_count(count) | unsigned(self) << shift_count(32 - count)))
        }
        fn swap_bytes(self) {
            if bits(self) == 32 {
                Self((self as u32 & 0x00ff_00ff).rotate_right(8u32) | (self as u32 & 0xff00_ff00).rotate_left(8u32))
            } else {
                self.rotate_left(8u32)
            }
        }
    }

    /// The integers of 64 bits.
    trait Bits64: Describe {
        priv fn high(self) { (unsigned(self) >> 32) as u32 }
        fn ilog2(self) { 63 - self.leading_zeros() }
        fn isqrt(self) {
            // One step of Newton's method from the float's root is the root, or one more.
            let square = unsigned(self);
            let guess = Max(Sqrt(square as f32) as u32, 1) as usize;
            let near = Min((guess + square / guess) >> 1, 0xffff_ffff);
            Self(near - (near * near > square) as usize)
        }
        fn count_ones(self) { CountOneBits(self as u32) + CountOneBits(self.high()) }
        fn leading_zeros(self) { Select(CountLeadingZeros(self.high()), 32 + CountLeadingZeros(self as u32), self.high() == 0) }
        fn trailing_zeros(self) { Select(CountTrailingZeros(self as u32), 32 + CountTrailingZeros(self.high()), self as u32 == 0) }
        fn reverse_bits(self) { Self(from_halves(ReverseBits(self.high()), ReverseBits(self as u32))) }
        fn rotate_left(self, count) { Self(unsigned(self) << count | unsigned(self) >> (64 - count)) }
        fn rotate_right(self, count) { Self(unsigned(self) >> count | unsigned(self) << (64 - count)) }
        fn swap_bytes(self) { Self(from_halves(self.high().swap_bytes(), (self as u32).swap_bytes())) }
    }

    /// Every integer and float. A CPU is taken to be little-endian, as every GPU's host is.
    trait Bytes: Describe {
        fn to_le_bytes(self) { bytes_of(self) }
        fn to_ne_bytes(self) { bytes_of(self) }
        fn to_be_bytes(self) { reversed(bytes_of(self)) }
        fn from_le_bytes(bytes) { of_bytes(bytes) }
        fn from_ne_bytes(bytes) { of_bytes(bytes) }
        fn from_be_bytes(bytes) { of_bytes(reversed(bytes)) }
    }
}
