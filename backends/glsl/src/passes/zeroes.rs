//! Zeroes large values with a loop.
//!
//! A GLSL variable starts with anything in it, and a zero must be spelled out in full. The writer
//! does that for small types, and leaves the others to this pass.

use typeshade_core::analysis::Reach;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::passes::piecewise::clear;

pub(crate) use typeshade_core::passes::piecewise::is_large;

pub(super) fn run(b: &mut Builder) {
    let is_unset = |program: &Program, inst: &Inst| {
        matches!(inst.op, Op::Zero | Op::Var(_))
            && inst.args.is_empty()
            && is_large(&program.types, inst.ty)
    };
    b.rewrite_where(is_unset, |b, inst| {
        if !is_unset(b.program(), &inst) {
            return b.push(inst);
        }
        let is_value = inst.op == Op::Zero;
        let variable = if is_value { b.var_zeroed("zeroed", inst.ty) } else { b.push(inst) };
        clear(b, variable);
        if is_value { b.load(variable) } else { variable }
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
                clear(b, place);
            }
            b.push(inst)
        });
    }
}
