//! Other forms of `if`, `switch`, `break`, `continue` and `return`, for drivers that get those wrong.

mod branches;
mod carry;
mod continues;
mod depth;
mod flags;
mod switch_trees;

pub use continues::pass_continues_out;
pub use flags::{Construct, flag_constructs};

use crate::build::Builder;
use crate::ir::*;

/// The depth from which a module changes. Mesa 22 computes nonsense past 80, and the rest is left
/// for the blocks that later passes add, and for those of loops that the driver unrolls.
const DEEP: u32 = 48;

/// The most levels that Mesa is sure to get right, with its own around an entry.
const DEEPEST: u32 = 76;

/// So many jumps of a function or a construct stay as they are.
const FEW_JUMPS: u32 = 4;

fn is_jump(inst: &Inst) -> bool {
    matches!(inst.op, Op::Break | Op::Continue | Op::Return)
}

/// Whether a long `switch`, or a long run of jumps, may become too many nested blocks in a driver.
///
/// llvmpipe and lavapipe put each arm inside the one before it, and what follows a jump inside an
/// `else`. They also inline every call, so the depth of the whole module decides.
pub fn nests_deeply(program: &Program) -> bool {
    depth::in_a_driver(program) >= DEEP
}

/// Whether a module may still be too deep for those drivers, once every pass has run.
pub fn nests_too_deeply(program: &Program) -> bool {
    depth::in_a_driver(program) > DEEPEST
}

/// Turns each deep nest of `if`s into a run of them. This comes before the other two steps, and hides
/// uniformity as [`flag_long_runs`] does.
pub fn unnest_branches(b: &mut Builder) {
    for function in b.program().functions.handles() {
        branches::run(b, function);
    }
}

/// Turns each long `switch` into a tree of short ones.
pub fn split_switches(b: &mut Builder) {
    for function in b.program().functions.handles() {
        switch_trees::run(b, function);
    }
}

/// Replaces the jumps of each function, loop and `switch` that has more than a few.
///
/// Control flow that was uniform stays so, but WGSL's analysis may no longer see that.
pub fn flag_long_runs(b: &mut Builder) {
    let has_many = |construct: &Construct| construct.jumps > FEW_JUMPS;
    for function in b.program().functions.handles() {
        let body = b.program().functions[function].body.items();
        if body.iter().filter(|inst| is_jump(inst)).count() <= FEW_JUMPS as usize {
            continue;
        }
        let returns_early = body.iter().rev().skip(1).any(|inst| inst.op == Op::Return);
        pass_continues_out(b, function);
        if returns_early {
            flags::flag_function(b, function, has_many);
        } else {
            flag_constructs(b, function, has_many);
        }
    }
}

/// Whether the instructions after a `Loop` marker come to a `While` before they write anything.
pub fn starts_with_test(body: &[Inst]) -> bool {
    let may_write = |inst: &&Inst| inst.ty == Type::Void || matches!(inst.op, Op::Call(_));
    body.iter().find(may_write).is_some_and(|first| first.op == Op::While)
}
