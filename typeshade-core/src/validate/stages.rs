//! What each stage may reach.

use crate::analysis::Reach;
use crate::diagnostic::problem;
use crate::ir::*;
use crate::{Code, Diagnostic};

const NOT_VERTEX: &[Stage] = &[Stage::Fragment, Stage::Compute];

pub(super) fn check(
    program: &Program,
    entry: &Entry,
    reach: &Reach,
    problems: &mut Vec<Diagnostic>,
) {
    let mut reported = Vec::new();
    for (function, body, inst) in reach.insts(program) {
        if !matches!(inst.op, Op::Discard | Op::Intrinsic(_) | Op::Global(_)) {
            continue;
        }
        let problem = match restriction(program, inst) {
            Some((what, stages)) if !stages.contains(&entry.stage) => {
                wrong_stage(&inst.op, what, stages, entry.stage)
            }
            _ if inst.op == Op::Intrinsic(Intrinsic::WorkgroupUniformLoad)
                && body
                    .global(inst.args[0])
                    .is_none_or(|g| program.globals[g].space != Space::Workgroup) =>
            {
                problem!(TypeMismatch, "`workgroupUniformLoad` needs a workgroup variable")
            }
            _ => continue,
        };
        // A variable is wrong once, however often it is used; a call is wrong at each place.
        let key = (&inst.op, (!matches!(inst.op, Op::Global(_))).then_some(inst.span));
        if !reported.contains(&key) {
            reported.push(key);
            let note = format!("used by {}", reach.chain(program, function));
            problems.push(problem.at(program.locate(inst.span)).note(note));
        }
    }
    for global in reach.globals.iter().map(|&global| &program.globals[global]) {
        if global.space.is_buffer()
            && program.types.facts(global.ty).has_bool
            && holds_built_in_bool(program, global.ty)
        {
            let problem = problem!(InvalidType, "buffer `{}` holds `front_facing`", global.name);
            problems
                .push(problem.at(program.locate(global.span)).help("give it a struct of its own"));
        }
    }
}

/// What an instruction uses that not every stage has, and the stages that do.
fn restriction<'a>(program: &'a Program, inst: &Inst) -> Option<(&'a str, &'static [Stage])> {
    match inst.op {
        Op::Discard => Some(("discard", &[Stage::Fragment])),
        Op::Intrinsic(intrinsic) => Some((intrinsic.name(), intrinsic.row().stages)),
        Op::Global(global) => {
            let Global { name, space, ty, .. } = &program.globals[global];
            match (space, ty) {
                (Space::Workgroup, _) => Some((name, &[Stage::Compute])),
                (Space::StorageMut, _) => Some((name, NOT_VERTEX)),
                (_, Type::Texture(Texture { class: TextureClass::Storage(_, access), .. })) => {
                    (*access != Access::Read).then_some((name, NOT_VERTEX))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

fn wrong_stage(op: &Op, what: &str, stages: &[Stage], stage: Stage) -> Diagnostic {
    let code = if stages == [Stage::Fragment] { Code::FragmentOnly } else { Code::WrongStage };
    let names = stages.iter().map(|stage| stage.name()).collect::<Vec<_>>().join(" and ");
    let message = format!("`{what}` is for {names} entries, and is reached from a {stage} entry");
    Diagnostic::new(code, message).help(match op {
        Op::Intrinsic(Intrinsic::TextureSample | Intrinsic::TextureSampleBias) => {
            "give the level yourself, with `textureSampleLevel`".into()
        }
        Op::Intrinsic(Intrinsic::TextureSampleCompare) => "use `textureSampleCompareLevel`".into(),
        Op::Global(_) if stages == NOT_VERTEX => "bind it read-only".into(),
        _ => format!("move it to code that only {names} entries call"),
    })
}

/// A buffer holds each `bool` as a `u32`, which a built-in value cannot be.
fn holds_built_in_bool(program: &Program, ty: Type) -> bool {
    let mut types = Vec::new();
    program.types.collect(ty, &mut Default::default(), &mut types);
    types.into_iter().any(|ty| {
        matches!(ty, Type::Struct(handle) if program.types.structs[handle].members.iter()
            .any(|member| member.ty == Type::BOOL && member.io.is_some()))
    })
}
