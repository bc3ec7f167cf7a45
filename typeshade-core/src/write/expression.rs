//! Expressions.

use super::{Syntax, Writer};
use crate::ir::*;

/// How tightly an expression binds, loosest first.
///
/// Parentheses follow WGSL, which ranks fewer operators than C does. That text is right in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// `?:`
    Conditional,
    /// `&& || & | ^ << >>`, which mix with no other of their kind.
    Unranked,
    /// `== != < <= > >=`
    Comparison,
    /// `+ -`
    Sum,
    /// `* / %`
    Product,
    /// `-x !x ~x *p`
    Prefix,
    /// Names, calls, members and elements.
    Atom,
}

impl<S: Syntax> Writer<'_, S> {
    /// Prints a value or a place where nothing binds to it.
    pub fn expr(&mut self, id: Id) -> &mut Self {
        let (inst, names) = (&self.body[id], self.names);
        if let Some(name) = &self.bound[id.index()] {
            self.out.extend(self.is_pointer(id).then_some('*'));
            self.out.push_str(name);
            return self;
        }
        if S::expression(self, inst) {
            return self;
        }
        let args = &inst.args[..];
        match inst.op {
            Op::Literal => self.constant(inst.ty, inst.known.as_deref().unwrap_or_default()),
            Op::Zero => self.zero(inst.ty),
            Op::Constant(constant) => self.text(&names[constant]),
            Op::Override(handle) => self.text(&names[handle]),
            Op::Global(global) => self.text(&names[global]),
            Op::Load => self.expr(args[0]),
            Op::Member(index) => {
                let part = names.part(self.body[args[0]].ty, index);
                self.operand(args[0], Level::Atom).text(".").text(part)
            }
            Op::Index => {
                self.operand(args[0], Level::Atom).text("[").argument(args[1], true).text("]")
            }
            Op::Swizzle(lanes) => {
                let count = self.program.types.part_count(inst.ty).unwrap_or(0) as usize;
                let start = self.operand(args[0], Level::Atom).text(".");
                lanes[..count]
                    .iter()
                    .fold(start, |w, &lane| w.text(names.part(inst.ty, lane.into())))
            }
            Op::Unary(op) => self.text(op.name()).operand(args[0], Level::Atom),
            Op::Binary(op) => self.binary(inst, op),
            Op::Construct | Op::Convert => self.ty(inst.ty).arguments(args),
            Op::Intrinsic(intrinsic) => self.text(intrinsic.name()).arguments(args),
            Op::Native(native) => self.text(native.name).arguments(args),
            Op::Call(callee) => self.text(&names[callee]).arguments(args),
            ref op => unreachable!("{op:?} is a statement, or for the target to print"),
        }
    }

    /// Prints a value, in parentheses unless it binds at least as tightly as `least`.
    pub fn operand(&mut self, id: Id, least: Level) -> &mut Self {
        match self.level(id) >= least {
            true => self.expr(id),
            false => self.text("(").expr(id).text(")"),
        }
    }

    /// Prints the arguments of a call, in parentheses.
    pub fn arguments(&mut self, args: &[Id]) -> &mut Self {
        let each = args.iter().enumerate();
        let print =
            |w: &mut Self, (at, &arg): (usize, &Id)| _ = w.argument(arg, at + 1 == args.len());
        self.text("(").list(each, print).text(")")
    }

    fn argument(&mut self, id: Id, is_last: bool) -> &mut Self {
        if self.body[id].kind != Kind::Value && S::POINTERS {
            return match self.bound[id.index()].clone().filter(|_| self.is_pointer(id)) {
                Some(pointer) => self.text(&pointer),
                None => self.text("&").expr(id),
            };
        }
        // WGSL would read `a < b, c > d` as a template list.
        let opens_template = S::POINTERS && !is_last && self.ends_in_less(id);
        self.operand(id, if opens_template { Level::Atom } else { Level::Conditional })
    }

    fn ends_in_less(&self, id: Id) -> bool {
        match self.inline_operator(id) {
            Some(BinaryOp::And | BinaryOp::Or) => self.ends_in_less(self.body[id].args[1]),
            op => op == Some(BinaryOp::Less),
        }
    }

    fn is_pointer(&self, id: Id) -> bool {
        S::POINTERS && matches!(self.body[id].op, Op::Param(_)) && self.body[id].kind != Kind::Value
    }

    /// The operator of a value that prints as one.
    pub(super) fn inline_operator(&self, id: Id) -> Option<BinaryOp> {
        match self.body[id].op {
            Op::Binary(op) if self.bound[id.index()].is_none() => Some(op),
            _ => None,
        }
    }

    fn level(&self, id: Id) -> Level {
        let inst = &self.body[id];
        if self.bound[id.index()].is_some() {
            return if self.is_pointer(id) { Level::Prefix } else { Level::Atom };
        }
        S::level(self, inst).unwrap_or_else(|| match inst.op {
            Op::Load => self.level(inst.args[0]),
            Op::Unary(_) => Level::Prefix,
            Op::Binary(op) => operator_level(op),
            Op::Literal if matches!(inst.ty, Type::Scalar(_)) => {
                let is_negative = inst.numbers().is_some_and(|mut n| n.any(f64::is_sign_negative));
                if is_negative { Level::Prefix } else { Level::Atom }
            }
            _ => Level::Atom,
        })
    }

    fn binary(&mut self, inst: &Inst, op: BinaryOp) -> &mut Self {
        let is_logical = inst.ty == Type::BOOL && matches!(op, BinaryOp::And | BinaryOp::Or);
        let (mut left, right) = match operator_level(op) {
            Level::Sum => (Level::Sum, Level::Product),
            Level::Product => (Level::Product, Level::Prefix),
            Level::Comparison => (Level::Sum, Level::Sum),
            _ if is_logical => (Level::Comparison, Level::Comparison),
            _ => (Level::Prefix, Level::Prefix),
        };
        if self.inline_operator(inst.args[0]) == Some(op) && !op.is_shift() && !op.is_comparison() {
            left = operator_level(op);
        }
        self.operand(inst.args[0], left).text(" ").text(op.name());
        self.text(if is_logical { op.name() } else { "" }).text(" ").operand(inst.args[1], right)
    }

    /// Prints a short decimal that every compiler reads back as this finite float.
    pub fn float(&mut self, value: f32) -> &mut Self {
        if value.fract() == 0.0 && value.abs() < 1e10 {
            return self
                .text(if value.is_sign_negative() { "-" } else { "" })
                .natural(value.abs() as u64)
                .text(".0");
        }
        let start = self.out.len();
        let text = &self.show(format_args!("{value:?}")).out[start..];
        // Compilers read a double first. That must round to the same float, and not lie past the last.
        let survives = |read: f64| read as f32 == value && read.abs() <= f32::MAX.into();
        if text.len() > 7 && !text.parse().is_ok_and(survives) {
            self.out.truncate(start);
            self.show(format_args!("{:?}", f64::from(value)));
        }
        self
    }

    /// Prints a whole number. Most have one digit, for which formatting is slow.
    pub fn natural(&mut self, value: u64) -> &mut Self {
        if value < 10 { self.text(&"0123456789"[value as usize..][..1]) } else { self.show(value) }
    }

    /// Prints an `i32` other than the least.
    pub fn signed(&mut self, value: i32) -> &mut Self {
        self.text(if value < 0 { "-" } else { "" }).natural(value.unsigned_abs().into())
    }

    /// Prints a `u32`. A large one is more often bits than a count, so it is in hexadecimal.
    pub fn unsigned(&mut self, value: u32) -> &mut Self {
        if value > 1 << 24 {
            self.show(format_args!("{value:#x}u"))
        } else {
            self.natural(value.into()).text("u")
        }
    }

    /// Prints the zero of a type, spelled out in full.
    pub fn zero(&mut self, ty: Type) -> &mut Self {
        self.constant(ty, &Words::from_elem(0, self.program.types.facts(ty).words as usize))
    }

    /// Prints a constant of any type.
    pub fn constant(&mut self, ty: Type, words: &[u32]) -> &mut Self {
        if let Type::Scalar(scalar) = ty {
            S::scalar(self, scalar, words[0]);
            return self;
        }
        let is_splat = matches!(ty, Type::Vector(..)) && words.iter().all(|&word| word == words[0]);
        let parts = self.program.types.split(ty, words).take(if is_splat { 1 } else { usize::MAX });
        self.ty(ty).text("(").list(parts, |w, (ty, words)| _ = w.constant(ty, words)).text(")")
    }
}

fn operator_level(op: BinaryOp) -> Level {
    match op {
        BinaryOp::Add | BinaryOp::Subtract => Level::Sum,
        _ if op.is_arithmetic() => Level::Product,
        _ if op.is_comparison() => Level::Comparison,
        _ => Level::Unranked,
    }
}
