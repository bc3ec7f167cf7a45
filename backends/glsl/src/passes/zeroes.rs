//! Zeroes large values with a loop.
//!
//! A GLSL variable starts with anything in it, and a zero must be spelled out in full. The writer
//! does that for small types, and leaves the others to this pass.

use std::collections::HashMap;
use typeshade_core::analysis::Reach;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;

/// Whether the zero of a type is too long to read.
pub(crate) fn is_large(types: &Types, ty: Type) -> bool {
    types.facts(ty).words > 16
}

type Makers = HashMap<Type, Handle<Function>>;

pub(super) fn run(b: &mut Builder) {
    let mut makers = Makers::new();
    let is_unset = |program: &Program, inst: &Inst| {
        matches!(inst.op, Op::Zero | Op::Var(_))
            && inst.args.is_empty()
            && is_large(&program.types, inst.ty)
    };
    b.rewrite_where(is_unset, |b, mut inst| {
        if is_unset(b.program(), &inst) {
            let value = zero(b, &mut makers, inst.ty);
            if inst.op == Op::Zero {
                return value;
            }
            inst.args.push(value);
        }
        b.push(inst)
    });

    let is_unset = |program: &Program, global: Handle<Global>| {
        let Global { space, init, ty, .. } = &program.globals[global];
        *space == Space::Private && init.is_none() && is_large(&program.types, *ty)
    };
    if !b.program().globals.handles().any(|global| is_unset(b.program(), global)) {
        return;
    }
    for entry in b.program().entries.clone() {
        let mut privates = Reach::of(b.program(), [&entry]).globals;
        privates.retain(|&global| is_unset(b.program(), global));
        b.rewrite(entry.function, |b, _, inst| {
            for global in std::mem::take(&mut privates) {
                let place = b.global(global);
                let value = zero(b, &mut makers, b.ty(place));
                b.store(place, value);
            }
            b.push(inst)
        });
    }
}

fn zero(b: &mut Builder, makers: &mut Makers, ty: Type) -> Id {
    if !is_large(&b.program().types, ty) {
        return b.zero(ty);
    }
    if !makers.contains_key(&ty) {
        b.begin_function("zeroed");
        let parts: Vec<Type> = b.program().types.parts(ty).collect();
        let value = if let Type::Array(_) = ty {
            let items = b.var_zeroed("items", ty);
            let (start, end) = (b.number(Type::I32, 0), b.number(Type::I32, parts.len() as u32));
            b.count("i", start, end, |b, index| {
                let (place, value) = (b.index(items, index), zero(b, makers, parts[0]));
                b.store(place, value);
            });
            b.load(items)
        } else {
            let parts: Vec<Id> = parts.into_iter().map(|part| zero(b, makers, part)).collect();
            b.construct(ty, &parts)
        };
        b.return_(Some(value));
        makers.insert(ty, b.end_function());
    }
    b.call(makers[&ty], &[])
}
