//! The module-scope declarations of one stage.

use super::syntax::{Writer, lanes_name, variable, zeroed};
use super::{Blocks, Reader, Source};
use typeshade_core::analysis::Reach;
use typeshade_core::ir::*;

/// The structs of uniform blocks, constants, uniforms and private variables.
pub(super) fn variables(w: &mut Writer, source: &Source, reach: &Reach, blocks: &Blocks) {
    let (program, names) = (w.program, w.names);
    for &ty in &reach.types {
        if let Type::Struct(handle) = ty {
            w.paragraph().line().text("struct ").text(&names[handle]).text(" ").braces(|w| {
                for (index, member) in (0..).zip(&program.types.structs[handle].members) {
                    variable(w.line(), member.ty, names.part(ty, index)).text(";");
                }
            });
            w.text(";");
        }
    }

    let constants = reach.constants.iter().map(|&handle| {
        let Constant { ty, words, .. } = &program.constants[handle];
        (&names[handle], *ty, &words[..])
    });
    let declared_here = reach.overrides.iter().filter(|_| source.reader == Reader::AnyHost);
    let overrides = declared_here.map(|&handle| {
        let ty = Type::Scalar(program.overrides[handle].scalar);
        (&names[handle], ty, source.overrides[handle.index()].as_slice())
    });
    w.paragraph();
    for (name, ty, words) in constants.chain(overrides) {
        variable(w.line().text("const "), ty, name).text(" = ").constant(ty, words).text(";");
    }

    w.paragraph();
    for &handle in &reach.globals {
        let (Global { ty, init, .. }, name) = (&program.globals[handle], &names[handle]);
        w.line();
        if let Some(block) = blocks.get(&handle) {
            variable(w.text("layout(std140) uniform ").text(block).text(" { "), *ty, name)
                .text("; }");
        } else if let Type::Texture(texture) = ty {
            let shadow =
                source.raised.units.iter().any(|unit| unit.global == handle && unit.shadow);
            sampler_type(w.text("uniform highp "), *texture, shadow);
            w.text(" ").text(name);
        } else if let Some(words) = init {
            variable(w, *ty, name).text(" = ").constant(*ty, words);
        } else {
            zeroed(variable(w, *ty, name), *ty);
        }
        w.text(";");
    }
}

fn sampler_type(w: &mut Writer, texture: Texture, shadow: bool) {
    let prefix = match texture.scalar() {
        Scalar::I32 => "i",
        Scalar::U32 => "u",
        _ => "",
    };
    let shape = match texture.dimension {
        Dimension::D2Array => "2DArray",
        Dimension::D3 => "3D",
        Dimension::Cube => "Cube",
        _ => "2D",
    };
    w.text(prefix).text("sampler").text(shape).text(if shadow { "Shadow" } else { "" });
}

/// The helpers that the stage calls, then its own functions.
pub(super) fn functions(w: &mut Writer, source: &Source, reach: &Reach) {
    let (program, names) = (w.program, w.names);
    let mut defined = Vec::new();
    for (_, body, inst) in reach.insts(program) {
        if let Op::Native(native) = inst.op {
            helper(w, native, body[inst.args[0]].ty, &mut defined);
        }
    }
    for &handle in &reach.functions {
        let function = &program.functions[handle];
        let first_result = source.raised.first_results.get(&handle).copied().unwrap_or(usize::MAX);
        let params = w.enter(function).into_iter().zip(&function.params).enumerate();
        w.paragraph().line().ty(function.result).text(" ").text(&names[handle]).text("(");
        w.list(params, |w, (at, (name, param))| {
            let direction = match param.kind {
                _ if at >= first_result => "out ",
                Kind::Mut => "inout ",
                _ => "",
            };
            variable(w.text(direction), param.ty, &name);
        });
        w.text(") ").function_body();
    }
}

/// Defines a helper for a first argument of type `ty`, once, and after those that it calls.
fn helper(
    w: &mut Writer,
    native: &'static Native,
    ty: Type,
    defined: &mut Vec<(&'static Native, Type)>,
) {
    let Some((scalar, count)) = ty.lanes().filter(|_| !native.definition.is_empty()) else {
        return;
    };
    // Signed and unsigned callers share a helper that is not written in terms of their own type.
    let key = if native.definition.contains("genT") { ty } else { ty.with_scalar(Scalar::U32) };
    if defined.iter().any(|&(known, ty)| std::ptr::eq(known, native) && ty == key) {
        return;
    }
    defined.push((native, key));
    native.uses.iter().for_each(|used| helper(w, used, ty, defined));
    let mut pieces = native.definition.trim().split("gen");
    w.paragraph().line().text(pieces.next().unwrap_or_default());
    for (letter, rest) in pieces.map(|piece| piece.split_at(1)) {
        let generics = [("I", Scalar::I32), ("U", Scalar::U32), ("B", Scalar::Bool)];
        let generic = generics.into_iter().find(|generic| generic.0 == letter);
        w.text(lanes_name(generic.map_or(scalar, |generic| generic.1), count)).text(rest);
    }
}
