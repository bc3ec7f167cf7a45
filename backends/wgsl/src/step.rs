//! Writes `step` as the comparison that it is.
//!
//! Mesa's Vulkan drivers compute it as 1 less a comparison, and then add to the 1 first. So
//! `step(edge, x) + 1e-10` would be 0 below the edge.

use typeshade_core::build::Builder;
use typeshade_core::ir::*;

pub(crate) fn run(b: &mut Builder) {
    let is_step = |inst: &Inst| inst.op == Op::Intrinsic(Intrinsic::Step);
    b.rewrite_where(
        |_, inst| is_step(inst),
        |b, inst| match inst.ty.scalar() {
            Some(scalar) if is_step(&inst) => {
                let is_reached = b.binary(BinaryOp::LessEqual, inst.args[0], inst.args[1]);
                b.convert(is_reached, scalar)
            }
            _ => b.push(inst),
        },
    );
}
