//! Integer arithmetic that is wider than Rust's own on a GPU.

use typeshade_macros::{GpuType, shader};

pub const TOP: u64 = 1 << 63;

/// `number >> count`, with the lowest bit set if any bit that was shifted out is.
#[shader]
pub fn shift_sticky(number: u64, count: u32) -> u64 {
    let count = count.min(63);
    let kept = number >> count;
    kept | (kept << count != number) as u64
}

/// An unsigned integer of 128 bits.
#[derive(Clone, Copy, GpuType)]
pub struct Long {
    pub high: u64,
    pub low: u64,
}

#[shader]
impl Long {
    pub fn product(a: u64, b: u64) -> Self {
        let (a_low, a_high) = (a & 0xffff_ffff, a >> 32);
        let (b_low, b_high) = (b & 0xffff_ffff, b >> 32);
        let lowest = a_low * b_low;
        let first = a_high * b_low + (lowest >> 32);
        let second = a_low * b_high + (first & 0xffff_ffff);
        Self {
            high: a_high * b_high + (first >> 32) + (second >> 32),
            low: second << 32 | lowest & 0xffff_ffff,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        let (low, carries) = self.low.overflowing_add(other.low);
        Self { high: self.high.wrapping_add(other.high).wrapping_add(carries as u64), low }
    }

    pub fn negated(self) -> Self {
        Self {
            high: (!self.high).wrapping_add((self.low == 0) as u64),
            low: self.low.wrapping_neg(),
        }
    }

    /// As [`shift_sticky`].
    pub fn shifted(self, count: u32) -> Self {
        if count >= 64 {
            return Self {
                high: 0,
                low: shift_sticky(self.high, count - 64) | (self.low != 0) as u64,
            };
        }
        let crossing = self.high << 1 << (63 - count);
        Self { high: self.high >> count, low: crossing | shift_sticky(self.low, count) }
    }
}

/// A long division, at most 16 bits at a time.
///
/// A float guesses each digit, and may be off by one. The remainder is exact and may be negative, so
/// the next digit makes up for that, and no result depends on how a device rounds.
#[derive(Clone, Copy, GpuType)]
pub struct Division {
    pub quotient: u64,
    pub rest: u64,
    divisor: u64,
    reciprocal: f32,
}

#[shader]
impl Division {
    /// Both are from 2^60 up to 2^61.
    pub fn new(dividend: u64, divisor: u64) -> Self {
        Self {
            quotient: 0,
            rest: dividend,
            divisor,
            reciprocal: 1.0 / (divisor >> 32) as u32 as f32,
        }
    }

    pub fn advance(&mut self, bits: u32) {
        let leading = (self.rest >> 32) as i32 as f32;
        let digit = (leading * self.reciprocal * (1_u32 << bits) as f32) as i32 as u64;
        self.rest = (self.rest << bits).wrapping_sub(digit.wrapping_mul(self.divisor));
        self.quotient = (self.quotient << bits).wrapping_add(digit);
    }

    /// Makes the remainder the true one.
    pub fn settle(&mut self) {
        let below =
            (self.rest >= TOP) as u64 + (self.rest.wrapping_add(self.divisor) >= TOP) as u64;
        self.rest = self.rest.wrapping_add(below * self.divisor);
        let is_above = self.rest >= self.divisor;
        self.rest -= if is_above { self.divisor } else { 0 };
        self.quotient = self.quotient.wrapping_sub(below).wrapping_add(is_above as u64);
    }
}

/// The 60 leading bits of the root of a number from 2^62 up, and whether there are more.
///
/// Each of Newton's steps adds 14 bits. As in a [`Division`], a float only guesses them.
#[shader]
pub fn root(number: u64) -> (u64, bool) {
    let guess = ((number >> 32) as u32 as f32).sqrt() * 4.0;
    let scale = 8192.0 / guess;
    let mut root = guess as u32 as u64;
    root = refined(root, number >> 28, 0, scale);
    root = refined(root, number, 14, scale);
    root = refined(root, number << 28, 28, scale);

    let rest = (number << 56).wrapping_sub(root.wrapping_mul(root));
    let is_over = rest >= TOP;
    let is_under = !is_over && rest > 2 * root;
    root = root + is_under as u64 - is_over as u64;
    (root, number << 56 != root.wrapping_mul(root))
}

/// One step from a root of `18 + extra` bits. `square` has the lowest bits of what that is the root of.
#[shader]
fn refined(root: u64, square: u64, extra: u32, scale: f32) -> u64 {
    let rest = square.wrapping_sub(root.wrapping_mul(root));
    let digit = ((rest >> extra) as i32 as f32 * scale).floor() as i32;
    (root << 14).wrapping_add(digit as u64)
}
