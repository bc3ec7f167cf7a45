//! Computes the size of a mip level from that of the first.
//!
//! Mesa 22 gives neighbouring invocations one size when they ask for different levels.

use crate::build::Builder;
use crate::ir::*;

/// The size of a texture at a level, or else at the first. Past the last level it is 1.
pub fn size(b: &mut Builder, texture: Id, level: Option<Id>) -> Id {
    let whole = b.intrinsic(Intrinsic::TextureDimensions, &[texture]);
    let Some(level) = level.filter(|&level| b.body()[level].known.as_deref() != Some(&[0])) else {
        return whole;
    };
    let level = b.convert(level, Scalar::U32);
    let last = b.number(Type::U32, 31);
    let level = b.intrinsic(Intrinsic::Min, &[level, last]);
    let halved = b.binary(BinaryOp::ShiftRight, whole, level);
    let one = b.number(b.ty(whole), 1);
    b.intrinsic(Intrinsic::Max, &[halved, one])
}

/// Replaces each query for the size of a level.
pub fn run(b: &mut Builder) {
    let asks =
        |inst: &Inst| inst.op == Op::Intrinsic(Intrinsic::TextureDimensions) && inst.args.len() > 1;
    b.rewrite_where(
        |_, inst| asks(inst),
        |b, inst| {
            if asks(&inst) { size(b, inst.args[0], Some(inst.args[1])) } else { b.push(inst) }
        },
    );
}
