//! Finds where a program would compute something else if its `u64`s had 32 bits, as a `usize` has in
//! wasm.
//!
//! What comes from memory fits in 32 bits there. So does a sum, a difference or a product, since Rust
//! takes its overflow for a bug. The exception is a product that is then divided: it is common to
//! count on 64 bits for that, and a release build would wrap without a word.

use super::interval::Interval;
use super::plan::{Host, Plan, Value};
use crate::ir::*;

/// The place of the first operation that may see more than the lower half of a `u64`.
pub fn needs_a_wide_host(program: &Program) -> Option<Span> {
    let functions = program.functions_where(|_, inst| inst.ty == Type::U64);
    let plan = Plan::of(program, &functions, Host::Narrow { products_fit: true });
    let with_products = Plan::of(program, &functions, Host::Narrow { products_fit: false });
    functions.iter().find_map(|&function| {
        let body = &*program.functions[function].body;
        let value = |id| Value::Inst(function, id);
        let differs = |&(id, inst): &(Id, &Inst)| {
            let mut operands = inst.args.iter().filter(|&&arg| body[arg].ty == Type::U64);
            let is_stored = match inst.op {
                Op::Store => plan.is_in_memory(value(inst.args[0])),
                _ => inst.ty == Type::U64 && plan.is_in_memory(value(id)),
            };
            let Some(allowed) = allowed(inst, is_stored) else { return false };
            let dividend_fits = !divides(inst)
                || inst.ty != Type::U64
                || Interval::WORD.holds(with_products.interval(value(inst.args[0])));
            !(dividend_fits && operands.all(|&arg| allowed.holds(plan.interval(value(arg)))))
        };
        body.iter().find(differs).map(|(_, inst)| inst.span)
    })
}

fn divides(inst: &Inst) -> bool {
    matches!(inst.op, Op::Binary(op) if op.is_division() || op == BinaryOp::ShiftRight)
}

/// The operands for which an instruction does the same on both hosts. `None` if their lower halves
/// give its own.
fn allowed(inst: &Inst, is_stored: bool) -> Option<Interval> {
    match inst.op {
        _ if divides(inst) => Some(Interval::WORD),
        _ if is_stored => Some(Interval::STORABLE),
        Op::Convert => (inst.ty == Type::F32).then_some(Interval::WORD),
        Op::Binary(op) => op.is_comparison().then_some(Interval::EXTENDED),
        Op::Intrinsic(Intrinsic::Min | Intrinsic::Max) => Some(Interval::EXTENDED),
        Op::Store | Op::Call(_) | Op::Return => None,
        _ => (inst.ty != Type::U64).then_some(Interval::STORABLE),
    }
}
