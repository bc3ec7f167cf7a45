//! The rules that only a whole module shows. The builder checks all the others as it goes.

mod interface;
mod pipelines;
pub(crate) mod portable;
mod stages;
mod uniformity;

use crate::{Diagnostic, Pipeline, analysis::Reach, ir::Program};

/// Checks each entry, given what it reaches, and pairs the entries up.
pub(crate) fn check(
    program: &Program,
    reaches: &[Reach],
    problems: &mut Vec<Diagnostic>,
) -> Vec<Pipeline> {
    for (entry, reach) in program.entries.iter().zip(reaches) {
        interface::check(program, entry, problems);
        stages::check(program, entry, reach, problems);
        problems.extend(pipelines::clashes(program, &reach.globals));
    }
    // It takes each function to be whole, and each call to be in its own stage.
    if problems.is_empty() {
        uniformity::check(program, reaches, problems);
    }
    pipelines::pair(program, reaches, problems)
}
