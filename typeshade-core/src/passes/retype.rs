//! Mends every use of some arrays and structs after a pass changed the type of their parts.

use crate::build::Builder;
use crate::ir::*;

/// How a part is held in place of the type that the code expects.
pub trait Holding {
    /// The value to put into an aggregate whose part has the type `held`.
    fn wrap(&self, b: &mut Builder, value: Id, held: Type) -> Id;

    /// The value, or the place if it can give one, of type `expected` inside a held part.
    fn unwrap(&self, b: &mut Builder, held: Id, expected: Type) -> Id;
}

/// Rewrites each function with an instruction that `applies` picks, and each override's default.
///
/// Constants need no mending as long as wrapping keeps their words.
pub fn mend(b: &mut Builder, holding: &impl Holding, applies: impl Fn(&Program, &Inst) -> bool) {
    let edit = |b: &mut Builder, mut inst: Inst| {
        let (expected, types) = (inst.ty, &b.program().types);
        let first = inst.args.first().map_or(Type::Void, |&arg| b.ty(arg));
        inst.ty = match inst.op {
            Op::Global(global) => b.program().globals[global].ty,
            Op::Member(member) => types.part(first, member),
            Op::Index => types.part(first, 0),
            Op::Load => first,
            Op::Intrinsic(Intrinsic::WorkgroupUniformLoad) if first.lanes().is_some() => first,
            _ => expected,
        };
        let slots: Vec<(usize, Type)> = match inst.op {
            Op::Store => vec![(1, first)],
            Op::Construct if expected.scalar().is_none() => {
                types.parts(expected).enumerate().collect()
            }
            _ => Vec::new(),
        };
        for (at, held) in slots {
            if b.ty(inst.args[at]) != held {
                inst.args[at] = holding.wrap(b, inst.args[at], held);
            }
        }
        let changed = inst.ty != expected;
        let id = b.push(inst);
        if changed { holding.unwrap(b, id, expected) } else { id }
    };
    b.rewrite_where(applies, edit);
    for handle in b.program().overrides.handles() {
        let default = b.program_mut().overrides[handle].default.take();
        let default = default.map(|default| b.rebuild(default, |b, _, inst| edit(b, inst)));
        b.program_mut().overrides[handle].default = default;
    }
}
