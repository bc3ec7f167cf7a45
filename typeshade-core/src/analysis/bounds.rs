//! Bounds on float values, so that a guard which cannot matter is left out.
//!
//! WGSL does not say what becomes of a NaN. Here it is what Rust and glam make of one.

use crate::ir::{Arena, BinaryOp, Id, Inst, Intrinsic, Op, Scalar, Type, UnaryOp};
use std::ops::RangeInclusive;

/// How many operations back the search looks.
const DEPTH: u32 = 8;

/// Bounds that hold for every lane of a number that is not NaN.
pub fn float_bounds(body: &Arena<Inst>, value: Id) -> RangeInclusive<f64> {
    let Bounds { low, high, .. } = bounds(body, value, DEPTH);
    low..=high
}

/// Whether any lane of a number may be NaN.
pub fn may_be_nan(body: &Arena<Inst>, value: Id) -> bool {
    bounds(body, value, DEPTH).nan
}

#[derive(Clone, Copy)]
struct Bounds {
    low: f64,
    high: f64,
    nan: bool,
}

impl Bounds {
    const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY, nan: true };

    fn between(low: impl Into<f64>, high: impl Into<f64>) -> Self {
        Self { low: low.into(), high: high.into(), nan: false }
    }

    /// From the lowest to the highest. NaN, as from zero times infinity, says nothing.
    fn of(numbers: impl IntoIterator<Item = f64>) -> Self {
        let each = |n: f64| if n.is_nan() { Self::ANY } else { Self::between(n, n) };
        numbers.into_iter().map(each).reduce(Self::or).unwrap_or(Self::ANY)
    }

    fn or(self, other: Self) -> Self {
        Self::between(self.low.min(other.low), self.high.max(other.high))
            .nan_if(self.nan || other.nan)
    }

    fn nan_if(self, nan: bool) -> Self {
        Self { nan, ..self }
    }

    fn is_finite(self) -> bool {
        !self.nan && self.low.is_finite() && self.high.is_finite()
    }

    /// Of a function that has its extremes at the corners.
    fn with(self, other: Self, f: fn(f64, f64) -> f64) -> Self {
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| f(a, b)));
        Self::of(corners.as_flattened().iter().map(|&number| f64::from(number as f32)))
    }

    fn arithmetic(self, other: Self, f: fn(f64, f64) -> f64) -> Self {
        self.with(other, f).nan_if(!(self.is_finite() && other.is_finite()))
    }

    /// Of `min` or `max`. For scalars a NaN yields to the other operand, and for vectors the second wins.
    fn extreme(self, other: Self, f: fn(f64, f64) -> f64, ty: Type) -> Self {
        let mut either = self.with(other, f);
        if self.nan {
            either = either.or(other);
        }
        if other.nan {
            either = either.or(self);
        }
        either.nan_if(other.nan && (self.nan || ty != Type::F32))
    }
}

fn bounds(body: &Arena<Inst>, value: Id, depth: u32) -> Bounds {
    use Intrinsic::*;
    let Some(inst) = body.get(value).filter(|_| depth > 0) else { return Bounds::ANY };
    if let Some(numbers) = inst.numbers() {
        return Bounds::of(numbers);
    }
    match inst.ty.scalar() {
        Some(Scalar::Bool) => return Bounds::between(0, 1),
        Some(Scalar::U32) => return Bounds::between(0, u32::MAX as f32),
        Some(Scalar::I32) => return Bounds::between(i32::MIN, i32::MAX as f32),
        Some(Scalar::F32) => {}
        _ => return Bounds::ANY,
    }
    let arg = |at: usize| bounds(body, inst.args[at], depth - 1);
    let from_first = |change: fn(Bounds) -> Bounds| change(arg(0));
    let is_composite = |&arg: &Id| body[arg].ty.lanes().is_none();
    match inst.op {
        _ if inst.args.iter().any(is_composite) => Bounds::ANY,
        Op::Override(_) => Bounds::between(f32::MIN, f32::MAX),
        Op::Let(_) | Op::Member(_) | Op::Swizzle(_) | Op::Convert => arg(0),
        Op::Construct => (1..inst.args.len()).map(arg).fold(arg(0), Bounds::or),
        Op::Unary(UnaryOp::Negate) => from_first(|a| Bounds { low: -a.high, high: -a.low, ..a }),
        Op::Binary(BinaryOp::Add) => arg(0).arithmetic(arg(1), |a, b| a + b),
        Op::Binary(BinaryOp::Subtract) => arg(0).arithmetic(arg(1), |a, b| a - b),
        Op::Binary(BinaryOp::Multiply) => arg(0).arithmetic(arg(1), |a, b| a * b),
        Op::Binary(BinaryOp::Divide) => match arg(1) {
            // A quotient may be a few units off in its last place.
            divisor if divisor.low > 1e-37 => arg(0)
                .arithmetic(divisor, |a, b| a / b)
                .arithmetic(Bounds::between(0.999_999, 1.000_001), |a, b| a * b),
            _ => Bounds::ANY,
        },
        Op::Intrinsic(Min) => arg(0).extreme(arg(1), f64::min, inst.ty),
        Op::Intrinsic(Max) => arg(0).extreme(arg(1), f64::max, inst.ty),
        Op::Intrinsic(Clamp) => {
            let ends = arg(1).or(arg(2));
            ends.nan_if(ends.nan || arg(0).nan)
        }
        Op::Intrinsic(Select) => arg(0).or(arg(1)),
        Op::Intrinsic(Floor | Ceil | Round | Trunc) => {
            from_first(|a| Bounds { low: a.low.floor(), high: a.high.ceil(), ..a })
        }
        Op::Intrinsic(Abs) => from_first(|a| Bounds { low: 0.0, high: a.high.max(-a.low), ..a }),
        Op::Intrinsic(Step) => Bounds::between(0, 1),
        Op::Intrinsic(Saturate) => Bounds::between(0, 1).nan_if(arg(0).nan),
        Op::Intrinsic(Fract) => Bounds::between(0, 1).nan_if(!arg(0).is_finite()),
        Op::Intrinsic(Smoothstep) => Bounds::between(0, 1).nan_if(true),
        Op::Intrinsic(Length | Distance | Sqrt | Exp | Exp2) => Bounds { low: 0.0, ..Bounds::ANY },
        _ => Bounds::ANY,
    }
}
