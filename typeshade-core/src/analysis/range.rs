//! Bounds on integer values, so that a guard which cannot matter is left out.

use crate::ir::{Arena, BinaryOp, Id, Inst, Intrinsic, Kind, Op, Scalar, Type};
use rustc_hash::FxHashMap;

/// Bounds, both inclusive, that hold for every lane of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// No lane is lower.
    pub low: i64,
    /// No lane is higher.
    pub high: i64,
}

impl Range {
    fn of_type(ty: Type) -> Self {
        match ty.scalar() {
            Some(Scalar::Bool) => Self { low: 0, high: 1 },
            Some(Scalar::I32) => Self { low: i32::MIN.into(), high: i32::MAX.into() },
            _ => Self { low: 0, high: u32::MAX.into() },
        }
    }

    /// Whether every lane is from `low` to `high`.
    pub fn within(self, low: i64, high: i64) -> bool {
        low <= self.low && self.high <= high
    }

    fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// The [`Range`] of each integer in a function.
pub struct Ranges(Vec<Range>);

impl std::ops::Index<Id> for Ranges {
    type Output = Range;

    fn index(&self, id: Id) -> &Range {
        &self.0[id.index()]
    }
}

impl Ranges {
    /// Analyses a function's body.
    pub fn of(body: &Arena<Inst>) -> Self {
        let steps = counter_steps(body);
        let mut ranges = Self(Vec::with_capacity(body.len()));
        // The range of each counter, and the step up to which it holds.
        let mut counters = FxHashMap::<Id, (Range, Id)>::default();
        let (mut loops, mut last_continue) = (Vec::new(), None);
        for (id, inst) in body.iter() {
            let range = match inst.op {
                Op::Load => counters.get(&inst.args[0]).filter(|(_, end)| id < *end).map(|c| c.0),
                _ if inst.ty.is_integer() => ranges.derive(body, inst),
                _ => None,
            };
            let all = Range::of_type(inst.ty);
            // A result that leaves the type wraps, and could be anything.
            let range = range.filter(|range| range.within(all.low, all.high));
            // The counter of a loop that never runs has crossed bounds.
            ranges.0.push(range.filter(|range| range.low <= range.high).unwrap_or(all));

            match inst.op {
                _ if inst.op.opens() => loops.push(id),
                Op::End => drop(loops.pop()),
                Op::Continue => last_continue = Some(id),
                // A `continue` ahead of the test reaches the step with no bound.
                Op::While if last_continue > loops.last().copied() => {}
                Op::While => counters.extend(ranges.counter(body, inst.args[0], &steps, &loops)),
                _ => {}
            }
        }
        ranges
    }

    /// If `test` is `counter < bound`, the counter and its range in the body of the loop.
    fn counter(
        &self,
        body: &Arena<Inst>,
        test: Id,
        steps: &FxHashMap<Id, Option<Step>>,
        open: &[Id],
    ) -> Option<(Id, (Range, Id))> {
        let (Op::Binary(op), &[current, bound]) = (&body[test].op, &body[test].args[..]) else {
            return None;
        };
        let this_loop = *open.last()?;
        let counter = *body[current].args.first().filter(|_| body[current].op == Op::Load)?;
        let step = steps.get(&counter)?.filter(|step| step.in_loop == this_loop)?;
        let high = match op {
            BinaryOp::Less => self[bound].high - 1,
            BinaryOp::LessEqual => self[bound].high,
            _ => return None,
        };
        let low = body[counter].args.first().map_or(0, |&first| self[first].low);
        let cannot_wrap = high + step.size <= Range::of_type(body[counter].ty).high;
        (cannot_wrap && current > this_loop).then_some((counter, (Range { low, high }, step.store)))
    }

    fn derive(&self, body: &Arena<Inst>, inst: &Inst) -> Option<Range> {
        if let Some(numbers) = inst.numbers() {
            return numbers.map(|n| Range { low: n as i64, high: n as i64 }).reduce(Range::join);
        }
        let range = |low, high| Some(Range { low, high });
        let first = *inst.args.first()?;
        let (a, b) = (self[first], self[*inst.args.get(1).unwrap_or(&first)]);
        let natural = a.low >= 0 && b.low >= 0;
        match inst.op {
            Op::Intrinsic(Intrinsic::TextureDimensions) => range(1, i32::MAX.into()),
            _ if inst.kind != Kind::Value || body[first].ty.lanes()?.0.is_float() => None,
            Op::Let(_) | Op::Member(_) | Op::Swizzle(_) | Op::Convert => Some(a),
            Op::Construct => inst.args.iter().map(|&arg| self[arg]).reduce(Range::join),
            Op::Intrinsic(Intrinsic::Select) => Some(a.join(b)),
            Op::Intrinsic(Intrinsic::Min) => range(a.low.min(b.low), a.high.min(b.high)),
            Op::Intrinsic(Intrinsic::Max) => range(a.low.max(b.low), a.high.max(b.high)),
            Op::Intrinsic(Intrinsic::Clamp) => Some(b.join(self[inst.args[2]])),
            Op::Binary(op) => match op {
                BinaryOp::Add => range(a.low + b.low, a.high + b.high),
                BinaryOp::Subtract => range(a.low - b.high, a.high - b.low),
                BinaryOp::Multiply if natural => {
                    range(a.low.checked_mul(b.low)?, a.high.checked_mul(b.high)?)
                }
                BinaryOp::Divide if natural => range(0, a.high / b.low.max(1)),
                BinaryOp::Remainder if natural => range(0, a.high.min((b.high - 1).max(0))),
                BinaryOp::And if natural => range(0, a.high.min(b.high)),
                BinaryOp::And if b.low >= 0 => range(0, b.high),
                BinaryOp::ShiftRight if natural && b.high < 32 => range(0, a.high >> b.low),
                _ => None,
            },
            _ => None,
        }
    }
}

/// `counter += size`, in the continuing block of a loop.
#[derive(Clone, Copy)]
struct Step {
    store: Id,
    in_loop: Id,
    size: i64,
}

/// For each local variable that is written, its step if that is its only write.
fn counter_steps(body: &Arena<Inst>) -> FxHashMap<Id, Option<Step>> {
    let (mut steps, mut open) = (FxHashMap::default(), Vec::<(Id, Id)>::new());
    for (id, inst) in body.iter() {
        match inst.op {
            _ if inst.op.opens() => open.push((id, id)),
            Op::Continuing => open.last_mut().into_iter().for_each(|(_, block)| *block = id),
            Op::End => drop(open.pop()),
            Op::Store | Op::Call(_) | Op::Raw(_) => {
                for &place in inst.args.iter().filter(|&&arg| body[arg].kind == Kind::Mut) {
                    let step = open.last().and_then(|&(in_loop, block)| {
                        let sum = &body[*inst.args.get(1).filter(|_| inst.op == Op::Store)?];
                        let (Op::Binary(BinaryOp::Add), &[old, size]) = (&sum.op, &sum.args[..])
                        else {
                            return None;
                        };
                        let size = body[size].numbers()?.next()? as i64;
                        let is_step = matches!(body[place].op, Op::Var(_))
                            && matches!(body[place].ty, Type::I32 | Type::U32)
                            && (body[old].op == Op::Load && body[old].args[0] == place)
                            && (block != in_loop && old > block && size > 0);
                        is_step.then_some(Step { store: id, in_loop, size })
                    });
                    steps.entry(body.root(place)).and_modify(|step| *step = None).or_insert(step);
                }
            }
            _ => {}
        }
    }
    steps
}
