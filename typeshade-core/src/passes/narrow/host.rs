//! Finds where a program would compute something else if its `u64`s had 32 bits, as a `usize` has in
//! wasm.
//!
//! What comes from memory fits in 32 bits there. So does a sum, a difference or a product, since Rust
//! takes its overflow for a bug. The exception is a product that is then divided: it is common to
//! count on 64 bits for that, and a release build would wrap without a word.

use super::interval::Interval;
use super::plan::{Fitting, Host, Plan, Value};
use crate::ir::*;

/// The place of the first operation that may see more than the lower half of a `u64`.
pub fn needs_a_wide_host(program: &Program, exempt: &[Span]) -> Option<Span> {
    let functions = program.functions_where(|_, inst| inst.ty == Type::U64);
    let plan_with = |fitting| Plan::of(program, &functions, Host::Narrow(fitting));
    let first_outside = |plan: &Plan, allowed: &dyn Fn(Use, usize) -> Option<Interval>| {
        functions
            .iter()
            .find_map(|&function| first_outside(program, function, plan, exempt, allowed))
    };
    let any_operand = |usage, _| match usage {
        Use::Division | Use::Float => Some(Interval::WORD),
        Use::Storage => Some(Interval::STORABLE),
        Use::Comparison => Some(Interval::EXTENDED),
    };
    let stored = |usage, _| (usage == Use::Storage).then_some(Interval::STORABLE);
    let dividend = |usage, at| (usage == Use::Division && at == 0).then_some(Interval::WORD);

    first_outside(&plan_with(Fitting::Products), &any_operand).or_else(|| {
        let plan = plan_with(Fitting::Memory);
        match first_outside(&plan, &stored) {
            // A product may come back out of a struct or an array.
            Some(_) => first_outside(&plan_with(Fitting::Sums), &dividend),
            None => first_outside(&plan, &dividend),
        }
    })
}

/// A way to look at an upper half.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Division,
    Float,
    Storage,
    Comparison,
}

/// The first use of a `u64` that may be outside what is `allowed` for that use and operand.
fn first_outside(
    program: &Program,
    function: Handle<Function>,
    plan: &Plan,
    exempt: &[Span],
    allowed: &dyn Fn(Use, usize) -> Option<Interval>,
) -> Option<Span> {
    let body = &*program.functions[function].body;
    let value = |id| Value::Inst(function, id);
    let is_outside = |&(id, inst): &(Id, &Inst)| {
        let target = if inst.op == Op::Store { inst.args[0] } else { id };
        let Some(usage) = usage(inst, plan.is_in_memory(value(target))) else { return false };
        let is_number = |arg: Id| body[arg].ty == Type::U64 && body[arg].kind == Kind::Value;
        let mut operands = inst.args.iter().enumerate().filter(|&(_, &arg)| is_number(arg));
        operands.any(|(at, &arg)| {
            allowed(usage, at).is_some_and(|allowed| !allowed.holds(plan.interval(value(arg))))
        })
    };
    body.iter().filter(is_outside).map(|(_, inst)| inst.span).find(|span| !exempt.contains(span))
}

/// `None` if the lower halves of its operands give its own.
fn usage(inst: &Inst, writes_memory: bool) -> Option<Use> {
    match inst.op {
        Op::Binary(op) if op.is_division() || op == BinaryOp::ShiftRight => Some(Use::Division),
        Op::Binary(op) => op.is_comparison().then_some(Use::Comparison),
        Op::Intrinsic(Intrinsic::Min | Intrinsic::Max) => Some(Use::Comparison),
        Op::Convert => (inst.ty == Type::F32).then_some(Use::Float),
        _ if writes_memory => Some(Use::Storage),
        Op::Store | Op::Call(_) | Op::Return => None,
        _ => (inst.ty != Type::U64).then_some(Use::Storage),
    }
}
