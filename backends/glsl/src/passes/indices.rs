//! Clamps each index that could be past the end.
//!
//! OpenGL ES leaves that undefined, up to a crash. WebGL2 clamps a negative index to the first
//! element, where WebGPU's compilers take the last.

use typeshade_core::build::Builder;
use typeshade_core::ir::*;

pub(super) fn run(b: &mut Builder) {
    b.rewrite_with_ranges(
        |_, inst| inst.op == Op::Index,
        |b, mut inst, range| {
            if inst.op == Op::Index
                && let Some(count) = b.program().types.part_count(b.ty(inst.args[0]))
                && !range(1).within(0, i64::from(count) - 1)
            {
                let (index, last) =
                    (b.convert(inst.args[1], Scalar::U32), b.number(Type::U32, count - 1));
                inst.args[1] = b.intrinsic(Intrinsic::Min, &[index, last]);
            }
            b.push(inst)
        },
    );
}
