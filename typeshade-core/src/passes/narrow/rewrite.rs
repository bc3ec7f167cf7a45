//! Builds each `u64` again as the [`Plan`] says: as a `u32`, or as its two halves.

use super::arithmetic::{Routine, Routines};
use super::interval::Interval;
use super::plan::{Plan, Value};
use crate::build::Builder;
use crate::ir::BinaryOp::*;
use crate::ir::*;

/// A `u64` that was already built again.
#[derive(Clone, Copy)]
struct Number {
    /// Its lower half, or both.
    id: Id,
    interval: Interval,
}

struct Rewriter<'a> {
    b: &'a mut Builder,
    routines: &'a mut Routines,
}

pub(super) fn function(
    b: &mut Builder,
    handle: Handle<Function>,
    plan: &Plan,
    routines: &mut Routines,
) {
    let old = b.program().functions[handle].body.clone();
    b.rewrite(handle, |b, id, mut inst| {
        let is_u64 = |at: usize| old[id].args.get(at).is_some_and(|&arg| old[arg].ty == Type::U64);
        if inst.ty != Type::U64 && !(0..inst.args.len()).any(is_u64) {
            return b.push(inst);
        }
        let args = inst.args.clone();
        let number = |at: usize| Number {
            id: args[at],
            interval: plan.interval(Value::Inst(handle, old[id].args[at])),
        };
        let ty = if inst.ty == Type::U64 { plan.ty(Value::Inst(handle, id)) } else { inst.ty };
        let mut this = Rewriter { b, routines };
        let built = match inst.op {
            Op::Literal | Op::Constant(_) => this.constant(&inst, ty),
            Op::Convert if inst.ty == Type::U64 => this.b.convert(args[0], Scalar::U32),
            Op::Convert => return this.convert(number(0), ty),
            Op::AtMost => return this.as_type(number(0), ty),
            Op::Binary(op) if op.is_comparison() => return this.compare(op, number(0), number(1)),
            Op::Binary(op) if op.is_shift() => this.shift(op, number(0), args[1], ty),
            Op::Binary(op) if op.is_division() => this.divide(op, number(0), number(1)),
            Op::Binary(op) => this.combine(op, number(0), number(1), ty),
            Op::Intrinsic(Intrinsic::Min) => this.extreme(Less, number(0), number(1), ty),
            Op::Intrinsic(Intrinsic::Max) => this.extreme(Greater, number(0), number(1), ty),
            Op::Load => {
                let id = this.b.load(args[0]);
                return this.as_type(Number { id, ..number(0) }, ty);
            }
            Op::Store => {
                inst.args[1] = this.as_type(number(1), this.b.ty(args[0]));
                return this.b.push(inst);
            }
            _ => {
                let is_value =
                    |&at: &usize| is_u64(at) && old[old[id].args[at]].kind == Kind::Value;
                for at in (0..args.len()).filter(is_value) {
                    let expected = operand_type(this.b.program(), handle, &inst, at, ty);
                    inst.args[at] = this.as_type(number(at), expected);
                }
                this.keep(inst, ty)
            }
        };
        if old[id].ty != Type::U64 || old[id].kind != Kind::Value {
            return built;
        }
        let source = match old[id].op {
            Op::Call(callee) => Value::Result(callee),
            _ => Value::Inst(handle, id),
        };
        this.as_type(Number { id: built, interval: plan.interval(source) }, ty)
    });
}

/// How an instruction that only passes a `u64` on takes it, if its own value is to have type `own`.
fn operand_type(
    program: &Program,
    function: Handle<Function>,
    inst: &Inst,
    at: usize,
    own: Type,
) -> Type {
    match inst.op {
        Op::Call(callee) => program.functions[callee].params[at].ty,
        Op::Return => program.functions[function].result,
        Op::Construct | Op::Raw(_) => Type::HALVES,
        _ => own,
    }
}

impl Rewriter<'_> {
    /// An instruction that computes nothing with a `u64`, once its operands fit.
    fn keep(&mut self, mut inst: Inst, ty: Type) -> Id {
        if inst.ty == Type::U64 {
            inst.ty = match inst.op {
                Op::Call(callee) => self.b.program().functions[callee].result,
                Op::Let(_) | Op::Var(_) | Op::Param(_) | Op::Intrinsic(Intrinsic::Select) => ty,
                _ => Type::HALVES,
            };
            let count = if inst.ty == Type::U32 { 1 } else { 2 };
            inst.known.iter_mut().for_each(|words| words.truncate(count));
        }
        self.b.push(inst)
    }

    fn constant(&mut self, inst: &Inst, ty: Type) -> Id {
        let mut words = inst.known.clone().unwrap_or_default();
        let is_small = words[1] == 0;
        words.truncate(if ty == Type::U32 { 1 } else { 2 });
        match inst.op {
            // Half of a constant is not what its name stands for.
            Op::Constant(named) if is_small || ty == Type::HALVES => {
                let name = self.b.program().constants[named].name.clone();
                let constant = self.b.add_constant(&name, ty, words);
                self.b.constant(constant)
            }
            _ => self.b.literal(ty, words),
        }
    }

    fn word(&mut self, word: u32) -> Id {
        self.b.number(Type::U32, word)
    }

    fn half(&mut self, halves: Id, at: u32) -> Id {
        match self.b.body().get(halves) {
            Some(Inst { op: Op::Construct, args, .. }) => args[at as usize],
            _ => self.b.part(halves, at),
        }
    }

    fn low(&mut self, number: Number) -> Id {
        if self.b.ty(number.id) == Type::U32 { number.id } else { self.half(number.id, 0) }
    }

    fn high(&mut self, number: Number) -> Id {
        if self.b.ty(number.id) == Type::HALVES {
            return self.half(number.id, 1);
        }
        let [zero, ones] = [0, u32::MAX].map(|word| self.word(word));
        match number.interval {
            Interval { low: 0.., .. } => zero,
            Interval { high: ..0, .. } => ones,
            Interval { high, .. } => {
                let is_negative = self.b.binary_with(Greater, number.id, high as u32);
                self.select(zero, ones, is_negative)
            }
        }
    }

    fn halves(&mut self, number: Number) -> Id {
        if self.b.ty(number.id) == Type::HALVES {
            return number.id;
        }
        let high = self.high(number);
        self.join(number.id, high)
    }

    fn join(&mut self, low: Id, high: Id) -> Id {
        self.b.construct(Type::HALVES, &[low, high])
    }

    fn as_type(&mut self, number: Number, ty: Type) -> Id {
        if ty == Type::U32 { self.low(number) } else { self.halves(number) }
    }

    fn select(&mut self, otherwise: Id, then: Id, condition: Id) -> Id {
        self.b.intrinsic(Intrinsic::Select, &[otherwise, then, condition])
    }

    fn is_zero(&self, word: Id) -> bool {
        self.b.body().get(word).is_some_and(|inst| inst.known.as_deref() == Some(&[0]))
    }

    /// An operator on two words, left out where a zero leaves the other as it is.
    fn on_words(&mut self, op: BinaryOp, left: Id, right: Id) -> Id {
        match op {
            Add | Subtract | Or | Xor if self.is_zero(right) => left,
            Add | Or | Xor if self.is_zero(left) => right,
            _ => self.b.binary(op, left, right),
        }
    }

    /// The number, or the greatest `u32` if it is greater.
    fn saturated(&mut self, number: Number) -> Id {
        let low = self.low(number);
        let high = self.high(number);
        let is_greater = self.b.binary_with(NotEqual, high, 0);
        let greatest = self.word(u32::MAX);
        self.select(low, greatest, is_greater)
    }

    /// Two words that compare as two numbers do, if that is cheap.
    fn comparable(&mut self, left: Number, right: Number) -> Option<[Id; 2]> {
        if left.interval.join(right.interval).fits_a_word() {
            Some([self.low(left), self.low(right)])
        } else if left.interval.is_below_a_full_word() {
            Some([self.low(left), self.saturated(right)])
        } else if right.interval.is_below_a_full_word() {
            Some([self.saturated(left), self.low(right)])
        } else {
            None
        }
    }

    fn call(&mut self, routine: Routine, args: &[Id]) -> Id {
        self.routines.call(self.b, routine, args)
    }

    fn convert(&mut self, number: Number, to: Type) -> Id {
        if to == Type::F32 && number.interval.unsigned().high > u32::MAX.into() {
            let halves = self.halves(number);
            return self.call(Routine::ToF32, &[halves]);
        }
        let low = self.low(number);
        self.b.convert(low, to.scalar().unwrap_or(Scalar::U32))
    }

    fn compare(&mut self, op: BinaryOp, left: Number, right: Number) -> Id {
        if let Some([left, right]) = self.comparable(left, right) {
            return self.b.binary(op, left, right);
        }
        let [left, right] = [left, right].map(|side| self.halves(side));
        let holds = match op {
            Less | GreaterEqual => self.call(Routine::Less, &[left, right]),
            Greater | LessEqual => self.call(Routine::Less, &[right, left]),
            _ => {
                let lanes = self.b.binary(Equal, left, right);
                self.b.intrinsic(Intrinsic::All, &[lanes])
            }
        };
        if matches!(op, Less | Greater | Equal) { holds } else { self.b.unary(UnaryOp::Not, holds) }
    }

    /// The lesser or the greater of two numbers.
    fn extreme(&mut self, order: BinaryOp, left: Number, right: Number, ty: Type) -> Id {
        let [a, b] = [left, right].map(|side| side.interval.unsigned());
        if a.high <= b.low || b.high <= a.low {
            let is_left = (a.high <= b.low) == (order == Less);
            return self.as_type(if is_left { left } else { right }, ty);
        }
        let intrinsic = if order == Less { Intrinsic::Min } else { Intrinsic::Max };
        let interval = left.interval.join(right.interval);
        if interval.fits_a_word() {
            let words = [left, right].map(|side| self.low(side));
            let id = self.b.intrinsic(intrinsic, &words);
            return self.as_type(Number { id, interval }, ty);
        }
        if order == Less && a.high.min(b.high) <= u32::MAX.into() {
            let words = [(left, a), (right, b)].map(|(side, bounds)| {
                if bounds.high <= u32::MAX.into() { self.low(side) } else { self.saturated(side) }
            });
            return self.b.intrinsic(intrinsic, &words);
        }
        let is_left = self.compare(order, left, right);
        let [left, right] = [left, right].map(|side| self.as_type(side, ty));
        self.select(right, left, is_left)
    }

    /// An operator whose lower half follows from the lower halves alone.
    fn combine(&mut self, op: BinaryOp, left: Number, right: Number, ty: Type) -> Id {
        let [a, b] = [left, right].map(|side| self.low(side));
        let low = self.on_words(op, a, b);
        if ty == Type::U32 {
            return low;
        }
        if op == Multiply {
            if let Some(count) = self.power_of_two(right) {
                return self.shift(ShiftLeft, left, count, ty);
            }
            let factors = [left, right].map(|side| self.halves(side));
            return self.call(Routine::Multiply, &factors);
        }
        let [a_high, b_high] = [left, right].map(|side| self.high(side));
        let mut high = self.on_words(op, a_high, b_high);
        if op == Add || op == Subtract {
            let carries =
                if op == Add { self.b.binary(Less, low, a) } else { self.b.binary(Less, a, b) };
            let carry = self.b.convert(carries, Scalar::U32);
            high = self.on_words(op, high, carry);
        }
        self.join(low, high)
    }

    /// The exponent of a constant that is a power of two.
    fn power_of_two(&mut self, number: Number) -> Option<Id> {
        let Interval { low, high } = number.interval.unsigned();
        (low == high && low.count_ones() == 1).then(|| self.word(low.trailing_zeros()))
    }

    fn divide(&mut self, op: BinaryOp, left: Number, right: Number) -> Id {
        let is_word = |number: Number| number.interval.unsigned().high <= u32::MAX.into();
        let dividend = self.low(left);
        if is_word(left) && is_word(right) {
            let divisor = self.low(right);
            return self.b.binary(op, dividend, divisor);
        }
        if left.interval.is_below_a_full_word() {
            let divisor = self.saturated(right);
            return self.b.binary(op, dividend, divisor);
        }
        match self.power_of_two(right) {
            Some(count) if op == Divide => self.shift(ShiftRight, left, count, Type::HALVES),
            Some(_) if is_word(right) => {
                self.b.binary_with(And, dividend, (right.interval.low - 1) as u32)
            }
            _ => {
                let operands = [left, right].map(|side| self.halves(side));
                self.call(
                    if op == Divide { Routine::Divide } else { Routine::Remainder },
                    &operands,
                )
            }
        }
    }

    fn shift(&mut self, op: BinaryOp, number: Number, count: Id, ty: Type) -> Id {
        let low = self.low(number);
        let zero = self.word(0);
        let known = self.b.body().get(count).and_then(|inst| Some(inst.known.as_ref()?[0] % 64));
        let needs_no_high = match op {
            ShiftLeft => ty == Type::U32,
            _ => number.interval.unsigned().high <= u32::MAX.into(),
        };
        match known {
            Some(0) => self.as_type(number, ty),
            Some(..32) if needs_no_high => self.b.binary(op, low, count),
            Some(_) if needs_no_high => zero,
            Some(count) => {
                let high = self.high(number);
                self.shift_halves(op, [low, high], count)
            }
            None if needs_no_high => {
                let shifted = self.b.binary(op, low, count);
                let sixth_bit = self.b.binary_with(And, count, 32);
                let is_long = self.b.binary_with(NotEqual, sixth_bit, 0);
                self.select(shifted, zero, is_long)
            }
            None => {
                let halves = self.halves(number);
                let routine =
                    if op == ShiftLeft { Routine::ShiftLeft } else { Routine::ShiftRight };
                self.call(routine, &[halves, count])
            }
        }
    }

    /// A shift by a constant from 1 to 63.
    fn shift_halves(&mut self, op: BinaryOp, [low, high]: [Id; 2], count: u32) -> Id {
        // Bits go from the first half into the second.
        let (first, second, back) =
            if op == ShiftLeft { (low, high, ShiftRight) } else { (high, low, ShiftLeft) };
        let (first, second) = match count {
            32 => (self.word(0), first),
            33.. => (self.word(0), self.b.binary_with(op, first, count - 32)),
            _ => {
                let crossing = self.b.binary_with(back, first, 32 - count);
                let staying = self.b.binary_with(op, second, count);
                (self.b.binary_with(op, first, count), self.on_words(Or, staying, crossing))
            }
        };
        if op == ShiftLeft { self.join(first, second) } else { self.join(second, first) }
    }
}
