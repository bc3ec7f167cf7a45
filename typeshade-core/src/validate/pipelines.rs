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
            let problem = candidates().next().and_then(|nearest| misfit(nearest, fragment));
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
        return clashes(program, globals).next();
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
        Some(problem.at(program.locate(global.span)).help("give one of them another binding"))
    })
}
