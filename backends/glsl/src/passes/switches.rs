//! Leaves no `continue` in a `switch`, and no `switch` with one arm.
//!
//! FXC, which is behind WebGL2 on Windows, refuses the first and can lose the body of the second.
//! Mesa runs the outer `switch` again after a `continue` in an inner one.

use std::sync::Arc;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::passes::jumps::pass_continues_out;

pub(super) fn run(b: &mut Builder) {
    for function in b.program().functions_where(|_, inst| matches!(inst.op, Op::Switch)) {
        // First, as a `switch` that goes needs no flag.
        mend_single_arms(b, function);
        pass_continues_out(b, function);
    }
}

/// What to do with an instruction of a `switch` that has one arm.
#[derive(Clone, Copy, PartialEq)]
enum Edit {
    Keep,
    Drop,
    /// Make it part of `switch (0) { case 0: … default: }`, which a `break` can leave.
    Pad,
}

fn mend_single_arms(b: &mut Builder, function: Handle<Function>) {
    let edits = single_arm_edits(&b.program().functions[function].body);
    if edits.iter().all(|&edit| edit == Edit::Keep) {
        return;
    }
    b.rewrite(function, |b, id, inst| {
        let arm = |values, default| Op::Case(Arc::new(Labels { values, default }));
        match (edits[id.index()], &inst.op) {
            (Edit::Keep, _) => b.push(inst),
            // Nothing uses a statement.
            (Edit::Drop, _) => id,
            (Edit::Pad, Op::Switch) => {
                let zero = b.number(Type::I32, 0);
                b.push(Inst { args: Args::from_slice(&[zero]), ..inst })
            }
            (Edit::Pad, Op::Case(_)) => b.push(Inst { op: arm(vec![0], false), ..inst }),
            (Edit::Pad, _) => {
                b.push(Inst { op: arm(Vec::new(), true), ..inst.clone() });
                b.push(inst)
            }
        }
    });
}

fn single_arm_edits(body: &Arena<Inst>) -> Vec<Edit> {
    let closers = body.closers();
    let mut edits = vec![Edit::Keep; body.len()];
    // Each open construct, with its first `break`.
    let mut open = Vec::<(Id, Option<Id>)>::new();
    for (id, inst) in body.iter() {
        match inst.op {
            _ if inst.op.opens() => open.push((id, None)),
            Op::Break => {
                let target = open.iter_mut().rfind(|(opener, _)| body[*opener].op != Op::If);
                target.map(|(_, first)| first.get_or_insert(id));
            }
            Op::End => {
                let Some((opener, first_break)) = open.pop() else { continue };
                let arm = closers[opener.index()];
                if body[opener].op != Op::Switch || closers[arm.index()] != id {
                    continue;
                }
                let breaks_early = first_break.is_some_and(|first| first.index() + 1 < id.index());
                let last_break = first_break.filter(|_| !breaks_early);
                for marker in [opener, arm, id].into_iter().chain(last_break) {
                    edits[marker.index()] = if breaks_early { Edit::Pad } else { Edit::Drop };
                }
            }
            _ => {}
        }
    }
    edits
}
