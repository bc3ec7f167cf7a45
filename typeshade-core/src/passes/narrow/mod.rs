//! Takes `u64` out of a module, since no target has it.
//!
//! Most `u64`s are indices, and need only 32-bit arithmetic. One becomes a `u32` if its upper half
//! follows from its lower, or if nothing looks at its upper half. The rest become a `vec2<u32>`, as
//! do all that are in memory.

mod arithmetic;
mod host;
mod interval;
mod plan;
mod rewrite;

use crate::build::Builder;
use crate::ir::*;
pub use host::needs_a_wide_host;
use plan::{Host, Plan};

pub(crate) fn run(b: &mut Builder) {
    let functions = b.program().functions_where(|_, inst| inst.ty == Type::U64);
    let plan = Plan::of(b.program(), &functions, Host::Wide);

    let program = b.program_mut();
    program.types.halve_u64s();
    for global in program.globals.items_mut().iter_mut().filter(|global| global.ty == Type::U64) {
        global.ty = Type::HALVES;
    }
    for &handle in &functions {
        plan.retype_signature(handle, &mut program.functions[handle]);
    }

    let mut routines = arithmetic::Routines::default();
    for handle in functions {
        rewrite::function(b, handle, &plan, &mut routines);
    }
}
