//! Makes the condition the only way out of each loop that takes a derivative.
//!
//! On Windows, ANGLE calls a loop discontinuous if it has a `break` or a `continue` of its own, or a
//! `return` at any depth. In such a loop, and in all that it calls, derivatives are 0 and samples come
//! from level 0. So each of those jumps sets a flag, and the rest of the pass runs under an `if`.
//!
//! `demote` has taken each `discard` out of such a loop, and `switches` each `continue` out of a
//! `switch`.

use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::passes::jumps::{self, Construct};

pub(super) fn run(b: &mut Builder) {
    let is_at_risk = |found: &Construct| found.is_loop && found.jumps > 0 && found.has_derivative;
    for handle in b.program().functions.handles() {
        let function = &b.program().functions[handle];
        let is_loop = |inst: &Inst| matches!(inst.op, Op::Loop);
        if function.effects.collective && function.body.items().iter().any(is_loop) {
            jumps::flag_constructs(b, handle, is_at_risk);
        }
    }
}
