//! The values that WGSL allows a scalar to have.
//!
//! A number such as §15.7.4 is a section of the WGSL specification.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// Both ends count. An integer or a `bool` is one number, or unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    /// WGSL does not say, as after an overflow (§15.7.2, "Finite Math Assumption").
    pub const UNKNOWN: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    pub const fn exactly(number: f64) -> Self {
        Self { low: number, high: number }
    }

    pub fn is_known(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    pub fn point(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// The floats around some real numbers. "Correctly rounded" is up or down (§15.7.4), and a
    /// subnormal one may be flushed to zero (§15.7.2).
    pub fn around(numbers: impl IntoIterator<Item = f64>) -> Self {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for number in numbers {
            if number.is_nan() || number.abs() > f32::MAX.into() {
                return Self::UNKNOWN;
            }
            let near = number as f32;
            let below = if f64::from(near) > number { near.next_down() } else { near };
            let above = if f64::from(near) < number { near.next_up() } else { near };
            let flushed = if number.abs() < f32::MIN_POSITIVE.into() { 0.0 } else { near };
            (low, high) = (low.min(below.min(flushed).into()), high.max(above.max(flushed).into()));
        }
        Self { low, high }
    }

    /// The values of a function with no turning point within this.
    pub fn map(self, f: impl Fn(f64) -> f64) -> Self {
        if self.is_known() { Self::around([f(self.low), f(self.high)]) } else { self }
    }

    /// The same, for a function of two.
    pub fn map_with(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        let corners = [self.low, self.high]
            .into_iter()
            .flat_map(|a| [other.low, other.high].map(|b| f(a, b)));
        if self.is_known() && other.is_known() { Self::around(corners) } else { Self::UNKNOWN }
    }

    pub fn give_or_take(self, error: f64) -> Self {
        Self::around([self.low - error, self.high + error])
    }

    /// Wider by so many units in the last place, as §15.7.4 defines those.
    pub fn ulps(self, count: f64) -> Self {
        self.give_or_take(
            count
                * self.magnitude().max(f32::MIN_POSITIVE.into()).log2().floor().exp2()
                * f64::from(f32::EPSILON),
        )
    }

    /// What allows either.
    pub fn or(self, other: Self) -> Self {
        Self::around([self.low, self.high, other.low, other.high])
    }

    /// Outside the range that an accuracy is stated for, there is none (§15.7.4).
    pub fn within(self, low: f64, high: f64) -> Self {
        if low <= self.low && self.high <= high { self } else { Self::UNKNOWN }
    }

    pub fn abs(self) -> Self {
        let ends = self.map(f64::abs);
        if self.low < 0.0 && self.high > 0.0 { ends.or(0.0.into()) } else { ends }
    }

    /// A sum in any order, since "an implementation may reassociate operations" (§15.7.5).
    pub fn sum(terms: impl Iterator<Item = Self> + Clone) -> Self {
        let slack = Self::exactly(terms.clone().map(Self::magnitude).sum())
            .ulps(terms.clone().count() as f64);
        terms.fold(Self::exactly(0.0), Add::add).give_or_take((slack.high - slack.low) / 2.0)
    }
}

impl From<f64> for Range {
    fn from(number: f64) -> Self {
        Self::exactly(number)
    }
}

impl Neg for Range {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}

impl<R: Into<Self>> Add<R> for Range {
    type Output = Self;

    fn add(self, other: R) -> Self {
        // A double can lose the smaller term too, which must still count.
        let lost =
            |a: f64, b: f64| if a.abs() > b.abs() { b - ((a + b) - a) } else { a - ((a + b) - b) };
        self.map_with(other.into(), |a, b| match lost(a, b) {
            0.0 => a + b,
            rest if rest > 0.0 => (a + b).next_up(),
            _ => (a + b).next_down(),
        })
    }
}

impl<R: Into<Self>> Sub<R> for Range {
    type Output = Self;

    fn sub(self, other: R) -> Self {
        self + -other.into()
    }
}

impl<R: Into<Self>> Mul<R> for Range {
    type Output = Self;

    fn mul(self, other: R) -> Self {
        self.map_with(other.into(), |a, b| a * b)
    }
}

impl<R: Into<Self>> Div<R> for Range {
    type Output = Self;

    fn div(self, other: R) -> Self {
        // §15.7.4.1: 2.5 ULP, for a divisor whose size is from 2^-126 to 2^126.
        let (divisor, least) = (other.into(), f64::from(f32::MIN_POSITIVE));
        if divisor.abs().within(least, least.recip()).is_known() {
            self.map_with(divisor, |a, b| a / b).ulps(2.5)
        } else {
            Self::UNKNOWN
        }
    }
}
