//! Raw statements, in whose text `$0.normal` becomes an operand of its own.

use super::Splitter;
use super::leaves::is_aggregate;
use super::nodes::Node;
use crate::GlslEs300;
use std::sync::Arc;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::{Code, Diagnostic};

/// An operand, and the members that lead from it to one leaf.
pub(super) struct Path {
    operand: usize,
    members: Vec<u32>,
}

/// The text with one operand for each mention of a leaf, and the way to each of those.
pub(super) fn resolve(
    types: &Types,
    raw: &Raw,
    type_of: impl Fn(usize) -> Type,
) -> Result<(String, Vec<Path>), Diagnostic> {
    let mut text = String::new();
    let mut paths = Vec::new();
    let mut previous = None;
    for (mut run, next) in Raw::pieces(raw.text(GlslEs300::ID).unwrap_or_default()) {
        if let Some(operand) = std::mem::replace(&mut previous, next) {
            let mut ty = type_of(operand);
            let mut members = Vec::new();
            while let Some((member, rest)) = member_at_start(types, ty, run) {
                members.push(member);
                ty = types.part(ty, member);
                run = rest;
            }
            let element = if let Type::Array(_) = ty { types.part(ty, 0) } else { ty };
            if is_aggregate(element) {
                return Err(not_a_leaf(&types.name(ty)));
            }
            text += &format!("${}", paths.len());
            paths.push(Path { operand, members });
        }
        text += run;
    }
    Ok((text, paths))
}

/// The member of a struct that some text starts by selecting, and the rest of the text.
fn member_at_start<'a>(types: &Types, ty: Type, text: &'a str) -> Option<(u32, &'a str)> {
    let Type::Struct(handle) = ty else { return None };
    let text = text.trim_start().strip_prefix('.')?.trim_start();
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    let at = types.structs[handle].members.iter().position(|member| *member.name == *name)?;
    Some((at as u32, rest))
}

fn not_a_leaf(ty: &str) -> Diagnostic {
    let message = format!("a raw statement for {} cannot take a whole `{ty}`", GlslEs300::ID);
    Diagnostic::new(Code::BadRawStatement, message)
        .note("the text has no struct values and no arrays of arrays")
        .help("name one member, as in `$0.color`, or pass that part as an operand")
}

pub(super) fn rewrite(
    splitter: &mut Splitter,
    b: &mut Builder,
    inst: Inst,
    operands: &[Node],
    types: &[Type],
    is_place: impl Fn(usize) -> bool,
) -> Id {
    let Op::Raw(raw) = &inst.op else { return b.push(inst) };
    let resolved = resolve(&b.program().types, raw, |at| types[at]);
    let (text, paths) = resolved.expect("the module was checked");
    let mut args = Args::new();
    for Path { operand, members } in paths {
        let mut node = operands[operand];
        let mut ty = types[operand];
        for member in members {
            node = splitter.part(b, node, ty, member);
            ty = b.program().types.part(ty, member);
        }
        splitter.spread(b, node, ty, is_place(operand), &mut args);
    }
    let raw = Raw { spellings: vec![(GlslEs300::ID.into(), text)] };
    b.push(Inst { op: Op::Raw(Arc::new(raw)), args, ..inst })
}
