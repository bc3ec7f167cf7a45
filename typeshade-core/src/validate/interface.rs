//! What each stage may take and give.

use crate::diagnostic::problem;
use crate::ir::*;
use crate::{Diagnostic, limits};

pub(super) fn check(program: &Program, entry: &Entry, problems: &mut Vec<Diagnostic>) {
    let (inputs, outputs) = (program.inputs(entry), program.outputs(entry));
    let mut faults = Vec::new();
    for (ports, is_input) in [(&inputs, true), (&outputs, false)] {
        for (index, port) in ports.iter().enumerate() {
            let fault = port_fault(program, entry.stage, port, is_input).or_else(|| {
                let twin = ports[..index].iter().find(|other| same_role(port, other))?;
                Some(format!("has the same role as `{}`", twin.name))
            });
            let side = if is_input { "input" } else { "output" };
            faults.extend(fault.map(|fault| format!("{side} `{}` {fault}", port.name)));
        }
    }

    if program.functions[entry.function].params.iter().any(|param| param.kind != Kind::Value) {
        faults.push("an input is passed by reference".into());
    }
    let has_position = outputs.iter().any(|port| port.built_in() == Some(BuiltIn::Position));
    if entry.stage == Stage::Vertex && !has_position {
        faults.push("no output is the `position`".into());
    }
    let is_source = |port: &&Port| port.blend_source().is_some();
    let colours: Vec<_> = outputs.iter().filter(|port| port.location().is_some()).collect();
    let is_pair = matches!(colours[..], [a, b] if a.ty == b.ty && colours.iter().all(is_source));
    if colours.iter().any(is_source) && !is_pair {
        faults.push("blend sources 0 and 1 must have one type and be the only colours".into());
    }
    if entry.workgroup_size.contains(&Extent::Fixed(0)) {
        faults.push("a workgroup cannot be empty".into());
    }

    problems.extend(faults.into_iter().map(|fault| {
        problem!(BadInterface, "in {} entry `{}`, {fault}", entry.stage, entry.name)
            .at(program.locate(entry.span))
    }));
}

fn same_role(a: &Port, b: &Port) -> bool {
    match (a.io, b.io) {
        (Some(Io::BlendSource(a)), Some(Io::BlendSource(b))) => a == b,
        (Some(_), Some(_)) => (a.built_in(), a.location()) == (b.built_in(), b.location()),
        _ => false,
    }
}

fn port_fault(program: &Program, stage: Stage, port: &Port, is_input: bool) -> Option<String> {
    let Some(io) = port.io else { return Some("needs a location or a built-in".into()) };
    let found = || program.types.name(port.ty);
    if let Some(built_in) = io.built_in() {
        let row = built_in.row();
        let exists =
            if is_input { row.input_of.contains(&stage) } else { row.output_of == Some(stage) };
        let (fits, expected) = match (built_in, port.ty) {
            (BuiltIn::ClipDistances, ty) => {
                let short = program.types.part_count(ty).is_some_and(|count| count <= 8);
                let fits =
                    short && matches!(ty, Type::Array(_)) && program.types.part(ty, 0) == row.ty;
                (fits && port.member.is_some(), None)
            }
            (_, ty) => (ty == row.ty, Some(row.ty)),
        };
        return match (exists, fits) {
            (false, _) => Some(format!("cannot be `{built_in}`")),
            (_, false) => Some(format!(
                "is `{built_in}`, so must be `{}`, not `{}`",
                expected.map_or("[f32; 1 to 8]".into(), |ty| program.types.name(ty)),
                found()
            )),
            _ => None,
        };
    }
    let is_colour = stage == Stage::Fragment && !is_input;
    Some(match io {
        _ if stage == Stage::Compute => "cannot have a location".into(),
        _ if port.ty.lanes().is_none_or(|(scalar, _)| scalar == Scalar::Bool) => {
            format!("has a location, so must be a number or a vector of numbers, not `{}`", found())
        }
        _ if io.location() > Some(limits::SLOT) => format!("has a location over {}", limits::SLOT),
        Io::BlendSource(source) if source > 1 || !is_colour => {
            format!("cannot be blend source {source}")
        }
        Io::Interpolated(_, how) if port.ty.is_integer() && !how.is_flat() => {
            "is an integer, so must be flat".into()
        }
        _ => return None,
    })
}
