//! Bounds on float values, so that a guard which cannot matter is left out.

use crate::ir::{Arena, BinaryOp, Id, Inst, Intrinsic, Op, Scalar};
use std::ops::RangeInclusive;

/// How many operations back the search looks.
const DEPTH: u32 = 8;
const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Bounds that hold for every lane of a number that is not NaN.
pub fn float_bounds(body: &Arena<Inst>, value: Id) -> RangeInclusive<f64> {
    let [low, high] = bounds(body, value, DEPTH);
    low..=high
}

fn bounds(body: &Arena<Inst>, value: Id, depth: u32) -> [f64; 2] {
    use Intrinsic::*;
    let Some(inst) = body.get(value).filter(|_| depth > 0) else { return ANY };
    if let Some(numbers) = inst.numbers() {
        return hull(numbers);
    }
    match inst.ty.scalar() {
        Some(Scalar::Bool) => return [0.0, 1.0],
        Some(Scalar::U32) => return [0.0, ANY[1]],
        Some(Scalar::F32) => {}
        _ => return ANY,
    }
    let arg = |at: usize| bounds(body, inst.args[at], depth - 1);
    let each = |f: fn(f64, f64) -> f64| {
        let (a, b) = (arg(0), arg(1));
        hull(a.into_iter().flat_map(|a| b.map(|b| f64::from(f(a, b) as f32))))
    };
    let is_matrix = |&arg: &Id| body[arg].ty.lanes().is_none();
    match inst.op {
        _ if inst.args.iter().any(is_matrix) => ANY,
        Op::Let(_) | Op::Member(_) | Op::Swizzle(_) | Op::Convert => arg(0),
        Op::Construct => hull((0..inst.args.len()).flat_map(arg)),
        Op::Binary(BinaryOp::Add) => each(|a, b| a + b),
        Op::Binary(BinaryOp::Subtract) => each(|a, b| a - b),
        Op::Binary(BinaryOp::Multiply) => each(|a, b| a * b),
        Op::Intrinsic(Min) => each(f64::min),
        Op::Intrinsic(Max) => each(f64::max),
        Op::Intrinsic(Clamp) => hull(arg(1).into_iter().chain(arg(2))),
        Op::Intrinsic(Select) => hull(arg(0).into_iter().chain(arg(1))),
        Op::Intrinsic(Floor | Ceil | Round | Trunc) => [arg(0)[0].floor(), arg(0)[1].ceil()],
        Op::Intrinsic(Saturate | Fract | Step | Smoothstep) => [0.0, 1.0],
        Op::Intrinsic(Abs) => [0.0, arg(0).into_iter().map(f64::abs).fold(0.0, f64::max)],
        Op::Intrinsic(Length | Distance | Sqrt | Exp | Exp2) => [0.0, ANY[1]],
        _ => ANY,
    }
}

/// The lowest and the highest. NaN, as from zero times infinity, says nothing.
fn hull(mut numbers: impl Iterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], n: f64| (!n.is_nan()).then(|| [low.min(n), high.max(n)]);
    numbers.try_fold([ANY[1], ANY[0]], widen).unwrap_or(ANY)
}
