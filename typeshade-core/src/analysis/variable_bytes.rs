//! WGSL's limit on the bytes of variables, which Safari enforces. Constants and values do not count.

use super::Reach;
use crate::diagnostic::problem;
use crate::ir::*;
use crate::{Diagnostic, limits};

/// The function and the place of the first variable that takes an entry past the limit.
pub(crate) fn first_excess(program: &Program, reach: &Reach) -> Option<(Handle<Function>, Span)> {
    let mut functions = reach.functions.iter();
    let local =
        functions.find_map(|&at| Some((at, local_excess(program, &program.functions[at])?)));
    local.or_else(|| {
        let globals = reach.globals.iter().map(|&global| &program.globals[global]);
        let privates = globals.filter(|global| global.space == Space::Private);
        let span = excess(program, privates.map(|private| (private.ty, private.span)))?;
        Some((*reach.functions.last()?, span))
    })
}

fn local_excess(program: &Program, function: &Function) -> Option<Span> {
    let variables = function.body.items().iter().filter(|inst| matches!(inst.op, Op::Var(_)));
    excess(program, variables.map(|variable| (variable.ty, variable.span)))
}

fn excess(program: &Program, mut variables: impl Iterator<Item = (Type, Span)>) -> Option<Span> {
    let mut total = 0;
    variables.find_map(|(ty, span)| {
        total += program.types.facts(ty).size;
        (total > limits::VARIABLE_BYTES).then_some(span)
    })
}

/// Checks the limit again once passes have added local variables of their own to a program.
pub fn check_variable_bytes(program: &Program) -> Result<(), Diagnostic> {
    let mut functions = program.functions.items().iter();
    let found = functions.find_map(|own| Some((&own.name, local_excess(program, own)?)));
    let Some((name, span)) = found else { return Ok(()) };
    let limit = limits::VARIABLE_BYTES;
    Err(problem!(TooLarge, "`{name}` needs more than {limit} bytes of variables in WGSL")
        .at(program.locate(span))
        .note("that counts the copies which the writer adds, such as of a uniform array")
        .help(
            "index a large uniform array where it is, or move some variables to another function",
        ))
}
