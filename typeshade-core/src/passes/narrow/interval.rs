//! The values that a `u64` may have.

use crate::analysis::Range;
use crate::ir::BinaryOp;

const WORD: i128 = 1 << 32;
const WHOLE: i128 = 1 << 64;

/// A `u64` that equals, modulo 2^64, an integer from `low` to `high`.
///
/// So `len - 1` is from -1 upwards, which says more than that it may be the greatest `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl From<Range> for Interval {
    fn from(range: Range) -> Self {
        Self { low: range.low.into(), high: range.high.into() }
    }
}

impl Interval {
    pub const ANY: Self = Self { low: 0, high: WHOLE - 1 };
    /// Any `u32`.
    pub const WORD: Self = Self { low: 0, high: WORD - 1 };
    /// That, or the greatest `u64`, which a 32-bit host's greatest `usize` stands for.
    pub const STORABLE: Self = Self { low: -1, high: WORD - 1 };
    /// Any `u32` or `i32`.
    pub const EXTENDED: Self = Self { low: -WORD / 2, high: WORD - 1 };

    pub fn exactly(number: u64) -> Self {
        let number = number.cast_signed().into();
        Self { low: number, high: number }
    }

    fn new(low: i128, high: i128) -> Self {
        if low <= -WHOLE || high >= WHOLE || high - low >= WHOLE {
            Self::ANY
        } else {
            Self { low, high }
        }
    }

    fn up_to(high: i128) -> Self {
        Self::new(0, high)
    }

    pub fn join(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn holds(self, other: Self) -> bool {
        self.join(other) == self
    }

    /// The result of `+`, `-` or `*` where it does not overflow 32 bits.
    pub fn apply_within_a_word(self, op: BinaryOp, other: Self) -> Self {
        let result = self.apply(op, other);
        let bounds = [Self::WORD, Self::EXTENDED];
        match bounds.into_iter().find(|bounds| bounds.holds(self.join(other))) {
            Some(bounds) if result == Self::ANY => bounds,
            Some(Self { low, high }) => {
                Self { low: result.low.clamp(low, high), high: result.high.clamp(low, high) }
            }
            None => result,
        }
    }

    /// The next of a few intervals that holds this one, so that a search for bounds ends.
    pub fn widened(self) -> Self {
        let steps = [(0, WORD / 2), (0, WORD), (-WORD / 2, WORD / 2)];
        let mut steps = steps.into_iter().map(|(low, end)| Self { low, high: end - 1 });
        steps.find(|step| step.join(self) == *step).unwrap_or(Self::ANY)
    }

    /// The least and the greatest `u64`.
    pub fn unsigned(self) -> Self {
        match (self.low < 0, self.high < 0) {
            (false, _) => self,
            (true, true) => Self { low: self.low + WHOLE, high: self.high + WHOLE },
            (true, false) => Self::ANY,
        }
    }

    /// Whether the lower half tells each value from all the others, and orders them as a `u64` does.
    pub fn fits_a_word(self) -> bool {
        self.high.max(-1) - self.low.min(0) < WORD
    }

    /// Whether every value is a `u32` other than the greatest.
    pub fn is_below_a_full_word(self) -> bool {
        self.low >= 0 && self.high < WORD - 1
    }

    pub fn min(self, other: Self) -> Self {
        if self.low < 0 && other.low < 0 {
            return self.join(other);
        }
        let [a, b] = [self, other].map(Self::unsigned);
        Self::new(a.low.min(b.low), a.high.min(b.high))
    }

    pub fn max(self, other: Self) -> Self {
        if self.low < 0 || other.low < 0 {
            return self.join(other);
        }
        Self::new(self.low.max(other.low), self.high.max(other.high))
    }

    /// The result of an operator. For a shift, `other` is the count.
    pub fn apply(self, op: BinaryOp, other: Self) -> Self {
        let [a, b] = [self, other].map(Self::unsigned);
        let count = if b.high < 64 { b } else { Self::up_to(63) };
        match op {
            BinaryOp::Add => Self::new(self.low + other.low, self.high + other.high),
            BinaryOp::Subtract => Self::new(self.low - other.high, self.high - other.low),
            BinaryOp::Multiply => self.times(other),
            BinaryOp::ShiftLeft => self.times(Self::new(1 << count.low, 1 << count.high)),
            BinaryOp::ShiftRight => Self::new(a.low >> count.high, a.high >> count.low),
            BinaryOp::Divide => Self::up_to(a.high / b.low.max(1)),
            BinaryOp::Remainder => Self::up_to(a.high.min((b.high - 1).max(0))),
            BinaryOp::And => Self::up_to(a.high.min(b.high)),
            _ => Self::up_to((1 << (128 - a.high.max(b.high).leading_zeros())) - 1),
        }
    }

    fn times(self, other: Self) -> Self {
        let ends = [self.low, self.high].into_iter();
        let products = ends.flat_map(|a| [other.low, other.high].map(|b| a.saturating_mul(b)));
        let (low, high) = products.fold((i128::MAX, i128::MIN), |(low, high), product| {
            (low.min(product), high.max(product))
        });
        Self::new(low, high)
    }
}
