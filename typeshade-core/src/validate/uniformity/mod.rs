//! WGSL's uniformity analysis. A derivative, a barrier or a subgroup call must be reached by all the
//! invocations that it involves, or by none.
//!
//! Each function becomes a graph in which an edge says "is uniform only if that is". What its calls
//! demand is then followed to a value that may differ, which is an error, or to its own parameters
//! and call site, which is its [`Summary`] for callers.

mod flow;
mod graph;

use crate::Diagnostic;
use crate::analysis::Reach;
use crate::diagnostic::problem;
use crate::ir::*;
use graph::{Input, Violation};
use rustc_hash::FxHashMap;

/// A call of a built-in function that needs uniformity.
#[derive(Clone, Copy)]
struct Demand {
    intrinsic: Intrinsic,
    span: Span,
    /// Whether it is an argument that must be uniform, rather than the control flow.
    of_argument: bool,
    /// The nearest branch that it was found to depend on so far.
    branch: Option<Span>,
}

/// A value that may differ between invocations.
#[derive(Clone, Copy)]
struct Culprit {
    what: Source,
    span: Span,
}

#[derive(Clone, Copy)]
enum Source {
    /// A parameter of an entry.
    Input(Handle<Function>, usize),
    Variable(Handle<Global>),
    Call(Intrinsic),
    Raw,
}

/// What a value depends on.
#[derive(Clone, Default)]
struct Sources {
    culprit: Option<Culprit>,
    params: Vec<usize>,
}

/// What a caller must know of a function. A parameter that is a reference counts as what it holds.
#[derive(Default)]
struct Summary {
    demands: Vec<(Input, Demand)>,
    result: Sources,
    /// For each reference parameter, what it holds after the call.
    references: Vec<(usize, Sources)>,
}

type Summaries = FxHashMap<Handle<Function>, Summary>;

pub(super) fn check(program: &Program, reaches: &[Reach], problems: &mut Vec<Diagnostic>) {
    let mut summaries = Summaries::default();
    for (entry, reach) in program.entries.iter().zip(reaches) {
        if !reach.functions.iter().any(|&function| may_fail(program, &program.functions[function]))
        {
            continue;
        }
        for &function in &reach.functions {
            if !summaries.contains_key(&function) {
                let (summary, violations) = flow::analyse(
                    program,
                    function,
                    (function == entry.function).then_some(entry.stage),
                    &summaries,
                );
                problems.extend(
                    violations
                        .into_iter()
                        .map(|violation| explain(program, reach, function, violation)),
                );
                summaries.insert(function, summary);
            }
        }
    }
}

/// The position of the argument that must be uniform too.
fn uniform_argument(intrinsic: Intrinsic) -> Option<usize> {
    use Intrinsic::*;
    match intrinsic {
        WorkgroupUniformLoad => Some(0),
        SubgroupShuffleUp | SubgroupShuffleDown | SubgroupShuffleXor => Some(1),
        _ => None,
    }
}

/// Most shaders make all such calls outside any branch and before any `return`, and need no graph.
fn may_fail(program: &Program, function: &Function) -> bool {
    let (mut depth, mut has_returned) = (0, false);
    function.effects.collective
        && function.body.items().iter().any(|inst| {
            depth += i32::from(inst.op.opens()) - i32::from(inst.op == Op::End);
            has_returned |= inst.op == Op::Return;
            let may_diverge = depth > 0 || has_returned;
            match inst.op {
                Op::Call(callee) => may_diverge && program.functions[callee].effects.collective,
                Op::Intrinsic(intrinsic) => {
                    intrinsic.row().effects.collective
                        && (may_diverge || uniform_argument(intrinsic).is_some())
                }
                _ => false,
            }
        })
}

fn explain(
    program: &Program,
    reach: &Reach,
    function: Handle<Function>,
    Violation { demand, culprit }: Violation,
) -> Diagnostic {
    let at =
        |span| program.locate(span).map_or(String::new(), |location| format!(" at {location}"));
    let name = demand.intrinsic;
    let mut problem = match demand.of_argument {
        true => problem!(
            NonUniform,
            "`{name}` is given an argument that may differ between invocations"
        ),
        false => problem!(
            NonUniform,
            "`{name}` is called where control flow may differ between invocations"
        ),
    };
    if let Some(branch) = demand.branch {
        problem = problem.note(format!("it depends on the condition{}", at(branch)));
    }
    let what = match culprit.what {
        Source::Input(entry, at) => {
            format!("the input `{}`", program.functions[entry].params[at].name)
        }
        Source::Variable(global) => format!(
            "the {} variable `{}`",
            program.globals[global].space, program.globals[global].name
        ),
        Source::Call(intrinsic) => format!("the result of `{intrinsic}`"),
        Source::Raw => "what a raw statement leaves".into(),
    };
    let help = match name.uniformity() {
        Some(Uniformity::Derivative) => {
            "call it before the branch, or sample at a level or with gradients of your own"
        }
        Some(Uniformity::Subgroup) => {
            "call it before the branch, with a value that changes nothing in the other invocations"
        }
        None => "move it out of the branch, or read the condition with `workgroupUniformLoad`",
    };
    let cause = format!("that depends on {what}{}", at(culprit.span));
    problem
        .at(program.locate(demand.span))
        .note(cause)
        .note(format!("in {}", reach.chain(program, function)))
        .help(help)
}
