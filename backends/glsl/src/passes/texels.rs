//! Keeps each texel fetch inside its texture, for a native driver.
//!
//! OpenGL ES leaves any other fetch undefined, up to a crash, where WebGL2 gives zero. A storage buffer
//! is a texture by now, so this also covers an index past the end of a run-time array.

use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::passes::level_sizes;

fn is_load(_: &Program, inst: &Inst) -> bool {
    matches!(inst.op, Op::Intrinsic(Intrinsic::TextureLoad))
}

/// Where a load has an operand.
fn position(b: &Builder, load: &Inst, role: Operand) -> Option<usize> {
    let texture = is_load(b.program(), load).then(|| b.ty(load.args[0]))?;
    Intrinsic::TextureLoad.operands(texture).take(load.args.len()).position(|found| found == role)
}

fn is_bounded(b: &Builder, texture: Id) -> bool {
    b.body().global(texture).is_some_and(|global| b.program().bounded_textures.contains(&global))
}

/// `value`, if it is from 0 and below `count`, or else the last such number.
fn below(b: &mut Builder, value: Id, count: Id) -> Id {
    let value = b.convert(value, Scalar::U32);
    let last = b.binary_with(BinaryOp::Subtract, count, 1);
    b.intrinsic(Intrinsic::Min, &[value, last])
}

pub(super) fn clamp_levels(b: &mut Builder) {
    b.rewrite_where(is_load, |b, mut inst| {
        if let Some(at) = position(b, &inst, Operand::Level)
            && b.body()[inst.args[at]].known.as_deref() != Some(&[0])
        {
            let levels = b.intrinsic(Intrinsic::TextureNumLevels, &inst.args[..1]);
            inst.args[at] = below(b, inst.args[at], levels);
        }
        b.push(inst)
    });
}

pub(super) fn clamp_addresses(b: &mut Builder) {
    b.rewrite_where(is_load, |b, mut inst| {
        if let Some(at) = position(b, &inst, Operand::Address)
            && !is_bounded(b, inst.args[0])
        {
            let level = position(b, &inst, Operand::Level).map(|level| inst.args[level]);
            let size = level_sizes::size(b, inst.args[0], level);
            inst.args[at] = below(b, inst.args[at], size);
        }
        if let Some(at) = position(b, &inst, Operand::Layer) {
            let layers = b.intrinsic(Intrinsic::TextureNumLayers, &inst.args[..1]);
            inst.args[at] = below(b, inst.args[at], layers);
        }
        b.push(inst)
    });
}
