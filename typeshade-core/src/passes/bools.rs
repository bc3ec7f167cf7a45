//! Holds each `bool` in a buffer as a `u32`, since no target lets a buffer hold one as it is.
//!
//! The arrays and structs change wherever they are used, so whole values still load and store as
//! they are, and only their `bool` parts convert.

use super::retype::{self, Holding};
use crate::analysis::Reach;
use crate::build::Builder;
use crate::ir::*;

struct AsU32;

impl Holding for AsU32 {
    fn wrap(&self, b: &mut Builder, value: Id, _: Type) -> Id {
        b.convert(value, Scalar::U32)
    }

    fn unwrap(&self, b: &mut Builder, held: Id, _: Type) -> Id {
        // A place stays one of `u32`; its loads and stores convert.
        if b.body()[held].kind == Kind::Value { b.convert(held, Scalar::Bool) } else { held }
    }
}

/// Runs the pass.
pub fn run(b: &mut Builder) {
    let program = b.program();
    let holds_bool =
        |global: &Global| global.space.is_buffer() && program.types.facts(global.ty).has_bool;
    if !program.globals.items().iter().any(holds_bool) {
        return;
    }
    // Only a buffer that is used was checked for a built-in value, which must stay a `bool`.
    let mut buffers = Reach::of(program, &program.entries).globals;
    buffers.retain(|&global| holds_bool(&program.globals[global]));

    let Program { globals, types, .. } = b.program_mut();
    let as_u32 = |ty: Type| match ty.scalar() {
        Some(Scalar::Bool) => ty.with_scalar(Scalar::U32),
        _ => ty,
    };
    let (mut seen, mut aggregates) = (Default::default(), Vec::new());
    for global in buffers {
        types.collect(globals[global].ty, &mut seen, &mut aggregates);
        globals[global].ty = as_u32(globals[global].ty);
    }
    for ty in aggregates {
        if let Type::Array(array) = ty {
            types.set_element(array, as_u32(types.arrays[array].element));
        } else if let Type::Struct(handle) = ty {
            types.structs[handle]
                .members
                .iter_mut()
                .for_each(|member| member.ty = as_u32(member.ty));
        }
    }
    retype::mend(b, &AsU32, |program, inst| program.types.facts(inst.ty).has_bool);
}
