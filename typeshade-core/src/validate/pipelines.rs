//! Which entries can run together.

use crate::analysis::Reach;
use crate::diagnostic::problem;
use crate::ir::*;
use crate::{Diagnostic, Pipeline};
use rustc_hash::FxHashMap;

/// Gives each fragment entry a vertex entry, and each vertex entry left over a fragment entry if
/// one fits.
pub(super) fn pair(
    program: &Program,
    reaches: &[Reach],
    problems: &mut Vec<Diagnostic>,
) -> Vec<Pipeline> {
    let of_stage = |stage| -> Vec<usize> {
        (0..program.entries.len()).filter(|&at| program.entries[at].stage == stage).collect()
    };
    let (vertices, fragments) = (of_stage(Stage::Vertex), of_stage(Stage::Fragment));
    let misfit = |vertex: usize, fragment: usize| misfit(program, reaches, vertex, fragment);

    let mut pairs = Vec::new();
    for &fragment in &fragments {
        let (before, after) = vertices.split_at(vertices.partition_point(|&v| v < fragment));
        let candidates = || before.iter().rev().chain(after).copied();
        let vertex = candidates().find(|&vertex| misfit(vertex, fragment).is_none());
        if vertex.is_none() && !program.entries[fragment].promises.may_stand_alone {
            // The one that returns the fragment entry's struct has the more telling fault.
            let params = &program.functions[program.entries[fragment].function].params;
            let is_meant = |&vertex: &usize| {
                let result = program.functions[program.entries[vertex].function].result;
                matches!(result, Type::Struct(_)) && params.iter().any(|param| param.ty == result)
            };
            let meant = candidates().find(is_meant).or_else(|| candidates().next());
            let problem = meant.and_then(|vertex| misfit(vertex, fragment));
            problems.extend(problem.filter(|problem| !problems.contains(problem)));
        }
        pairs.push((vertex, Some(fragment)));
    }
    for &vertex in &vertices {
        if !pairs.iter().any(|pair| pair.0 == Some(vertex)) {
            let fragment = fragments.iter().find(|&&fragment| misfit(vertex, fragment).is_none());
            pairs.push((Some(vertex), fragment.copied()));
        }
    }
    let draws = pairs.into_iter().map(|(vertex, fragment)| Pipeline::Render { vertex, fragment });
    draws.chain(of_stage(Stage::Compute).into_iter().map(Pipeline::Compute)).collect()
}

/// Why two entries cannot make one pipeline.
fn misfit(
    program: &Program,
    reaches: &[Reach],
    vertex: usize,
    fragment: usize,
) -> Option<Diagnostic> {
    let globals = reaches[vertex].globals.union(&reaches[fragment].globals);
    let (vertex, fragment) = (&program.entries[vertex], &program.entries[fragment]);
    let Some(input) = program.unsupplied(vertex, fragment) else {
        return type_clash(program, vertex, fragment).or_else(|| clashes(program, globals).next());
    };
    let describe = |port: &Port| {
        let how = port.interpolation().map_or("", Interpolation::name);
        format!("`{}: {}` ({how})", port.name, program.types.name(port.ty))
    };
    let location = input.location()?;
    let outputs = program.outputs(vertex);
    let written = outputs.iter().find(|port| port.location() == Some(location));
    let written = written.map_or("nothing".into(), describe);
    let (name, input) = (&fragment.name, describe(&input));
    let problem = problem!(StageMismatch, "`{name}` reads {input} at location {location}")
        .at(program.locate(fragment.span))
        .note(format!("vertex entry `{}` writes {written} there", vertex.name));
    Some(problem.help("give both stages the same type and interpolation at each location"))
}

/// Why a fragment entry's Rust struct is not what a vertex entry returns, though the locations fit.
///
/// If some vertex entry returns that very type, no other will do. Otherwise it may be a struct of its
/// own for the fragment stage, whose fields then have the names of the vertex entry's.
fn type_clash(program: &Program, vertex: &Entry, fragment: &Entry) -> Option<Diagnostic> {
    let rust_name = |ty| program.types.declaration(ty)?.rust_name();
    let result = |entry: &Entry| program.functions[entry.function].result;
    let outputs = program.outputs(vertex);
    program.functions[fragment.function].params.iter().find_map(|param| {
        let taken = rust_name(param.ty).filter(|_| param.ty != result(vertex))?;
        let mut varyings = program.ports(&param.name, param.ty, param.io);
        varyings.retain(|port| port.location().is_some());
        let gives_it = |entry: &&Entry| entry.stage == Stage::Vertex && result(entry) == param.ty;
        let note = match program.entries.iter().find(gives_it) {
            Some(other) if !varyings.is_empty() => format!("`{}` returns that type", other.name),
            _ => varyings.iter().find_map(|read| {
                let location = read.location()?;
                let written = outputs.iter().find(|port| port.location() == Some(location))?;
                let is_other = written.name != read.name && rust_name(result(vertex)).is_some();
                is_other.then(|| {
                    format!(
                        "location {location} is `{}` in one, and `{}` in the other",
                        read.name, written.name
                    )
                })
            })?,
        };
        let problem = problem!(
            StageMismatch,
            "`{}` takes a `{taken}`, and `{}` returns a `{}`",
            fragment.name,
            vertex.name,
            rust_name(result(vertex)).map_or(program.types.name(result(vertex)), String::from)
        );
        let help = "use one struct in both stages, or give their fields the same names";
        Some(problem.at(program.locate(fragment.span)).note(note).help(help))
    })
}

/// A problem for each of these resources whose slot an earlier one has.
pub(super) fn clashes<'a>(
    program: &Program,
    globals: impl IntoIterator<Item = &'a Handle<Global>>,
) -> impl Iterator<Item = Diagnostic> {
    let mut holders = FxHashMap::default();
    globals.into_iter().filter_map(move |&global| {
        let global = &program.globals[global];
        let (slot, name) = (global.slot?, &global.name);
        let holder = holders.insert(slot, name)?;
        let problem = problem!(BindingClash, "`{holder}` and `{name}` are both at {slot}");
        Some(
            problem
                .at(program.locate(global.span))
                .help("give one of them another binding, or both one name and type"),
        )
    })
}
