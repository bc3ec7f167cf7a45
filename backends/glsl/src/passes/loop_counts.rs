//! Keeps NVIDIA's compiler from counting the passes of a loop that it would count wrongly.
//!
//! It takes an inner loop's counter to start from its first value on each pass of the outer loop,
//! though the counter goes on from where it was left. And it refuses a count of 2^31 or more. It does
//! not count a loop that starts with another test.

use super::loop_tests::add_test;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;

/// Two bounds nearer to zero than this are less than 2^31 apart.
const FAR: f64 = (1 << 30) as f64;

pub(super) fn run(b: &mut Builder) {
    for function in b.program().functions.handles() {
        let loops = miscounted(&b.program().functions[function].body);
        if !loops.is_empty() {
            b.rewrite(function, |b, id, inst| match loops.contains(&id) {
                true => add_test(b, inst),
                false => b.push(inst),
            });
        }
    }
}

/// A loop that is being walked.
struct Open {
    id: Id,
    /// The variables that its test reads, and that outlive a pass of the loop around it.
    lasting: Vec<Id>,
    is_in_test: bool,
}

/// Whether an integer is a constant that is far from zero, or a variable that starts as one.
fn is_far(body: &Arena<Inst>, operand: Id) -> bool {
    let inst = &body[operand];
    match inst.op {
        _ if !matches!(inst.ty, Type::I32 | Type::U32) => false,
        Op::Load | Op::Var(_) => inst.args.first().is_some_and(|&first| is_far(body, first)),
        _ => inst.numbers().is_some_and(|mut lanes| lanes.any(|number| number.abs() >= FAR)),
    }
}

fn miscounted(body: &Arena<Inst>) -> Vec<Id> {
    let mut found = Vec::new();
    let mut loops: Vec<Open> = Vec::new();
    // For each construct that is open, whether it is a loop.
    let mut constructs = Vec::new();
    for id in body.handles() {
        let inst = &body[id];
        match (&inst.op, &mut loops[..]) {
            (Op::Load, [.., outer, inner]) if inner.is_in_test => {
                let variable = body.root(inst.args[0]);
                if variable.index() < outer.id.index() || body[variable].floats() {
                    inner.lasting.push(variable);
                }
            }
            (Op::While, [.., inner]) if inner.is_in_test => {
                inner.is_in_test = false;
                let test = &body[body.unnamed(inst.args[0])];
                let is_comparison = matches!(test.op, Op::Binary(op) if op.is_comparison());
                if is_comparison && test.args.iter().any(|&operand| is_far(body, operand)) {
                    found.push(inner.id);
                }
            }
            (Op::Store, open) => {
                let variable = body.root(inst.args[0]);
                let is_it = |&read: &Id| {
                    read == variable || (body[read].floats() && body[read].op == body[variable].op)
                };
                let counted = open.iter().filter(|each| each.lasting.iter().any(is_it));
                found.extend(counted.map(|each| each.id));
            }
            (Op::End, _) => {
                let closes_loop = constructs.pop() == Some(true);
                if closes_loop {
                    loops.pop();
                }
            }
            (op, _) if op.opens() => {
                constructs.push(*op == Op::Loop);
                if *op == Op::Loop {
                    loops.push(Open { id, lasting: Vec::new(), is_in_test: true });
                }
            }
            _ => {}
        }
    }
    found
}
