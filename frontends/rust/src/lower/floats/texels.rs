//! Outside a texture, a load gives zero and a store does nothing, as on the CPU.
//!
//! WGSL would let either reach some texel inside.

use super::*;
use typeshade_core::passes::level_sizes;

fn needs_guard(inst: &Inst) -> bool {
    matches!(inst.op, Op::Intrinsic(Intrinsic::TextureLoad | Intrinsic::TextureStore))
}

pub(super) fn guard(b: &mut Builder, functions: &[Handle<Function>]) {
    for &function in functions {
        if b.program().functions[function].body.items().iter().any(needs_guard) {
            b.rewrite(function, |b, _, inst| match inst.op {
                Op::Intrinsic(access) if needs_guard(&inst) => guarded(b, access, inst),
                _ => b.push(inst),
            });
        }
    }
}

fn is_zero(b: &Builder, index: Id) -> bool {
    b.body()[index].numbers().is_some_and(|mut lanes| lanes.all(|lane| lane == 0.0))
}

fn guarded(b: &mut Builder, access: Intrinsic, inst: Inst) -> Id {
    let is_inside = is_inside(b, access, &inst.args);
    if access == Intrinsic::TextureLoad {
        let zero = b.zero(inst.ty);
        let texel = b.push(inst);
        return b.intrinsic(Intrinsic::Select, &[zero, texel, is_inside]);
    }
    b.begin_if(is_inside);
    let store = b.push(inst);
    b.end();
    store
}

fn is_inside(b: &mut Builder, access: Intrinsic, args: &[Id]) -> Id {
    let texture = args[0];
    let roles: Vec<(Operand, Id)> =
        access.operands(b.ty(texture)).zip(args.iter().copied()).collect();
    let level = roles.iter().find(|(role, _)| *role == Operand::Level).map(|&(_, level)| level);
    let mut tests = Vec::new();
    for (role, index) in roles {
        let count = match role {
            Operand::Address => level_sizes::size(b, texture, level),
            // Every texture has a first layer, level and sample.
            _ if is_zero(b, index) => continue,
            Operand::Layer => b.intrinsic(Intrinsic::TextureNumLayers, &[texture]),
            Operand::Level => b.intrinsic(Intrinsic::TextureNumLevels, &[texture]),
            Operand::Sample => b.intrinsic(Intrinsic::TextureNumSamples, &[texture]),
            _ => continue,
        };
        // A negative index becomes a huge one.
        let index = b.convert(index, Scalar::U32);
        let lanes = b.binary(BinaryOp::Less, index, count);
        tests.push(match b.ty(lanes) {
            Type::BOOL => lanes,
            _ => b.intrinsic(Intrinsic::All, &[lanes]),
        });
    }
    tests.into_iter().reduce(|all, test| b.binary(BinaryOp::And, all, test)).unwrap_or(Id::INVALID)
}
