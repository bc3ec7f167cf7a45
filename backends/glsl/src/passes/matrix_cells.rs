//! Stores to one cell of a matrix by way of its whole column, where that is chosen at run time.
//!
//! NVIDIA's compiler can lose a store such as `m[i].z = x`.

use typeshade_core::build::Builder;
use typeshade_core::ir::*;

pub(super) fn run(b: &mut Builder) {
    for function in b.program().functions.handles() {
        let body = &b.program().functions[function].body;
        if !body.items().iter().any(|inst| cell(body, inst).is_some()) {
            continue;
        }
        b.rewrite(function, |b, _, mut inst| {
            let Some(mut lane) = cell(b.body(), &inst).cloned() else { return b.push(inst) };
            let (column, before) = (lane.args[0], b.load(lane.args[0]));
            let copy = b.var("column", before);
            lane.args[0] = copy;
            inst.args[0] = b.push(lane);
            let store = b.push(inst);
            let after = b.load(copy);
            b.store(column, after);
            store
        });
    }
}

/// The place that an instruction stores to, if that is such a cell.
fn cell<'a>(body: &'a Arena<Inst>, store: &Inst) -> Option<&'a Inst> {
    let lane = &body[*store.args.first().filter(|_| matches!(store.op, Op::Store))?];
    let column =
        &body[*lane.args.first().filter(|_| matches!(lane.op, Op::Member(_) | Op::Index))?];
    (column.op == Op::Index && matches!(body[column.args[0]].ty, Type::Matrix { .. }))
        .then_some(lane)
}
