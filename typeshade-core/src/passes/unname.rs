//! Drops the names that an author gave to values, so that a writer inlines each that is used once.

use crate::build::Builder;
use crate::ir::*;

/// A value that nothing uses keeps its name, and so still counts as a use of what it reads.
pub fn run(b: &mut Builder) {
    for function in b.program().functions_where(|_, inst| matches!(inst.op, Op::Let(_))) {
        let body = &b.program().functions[function].body;
        let mut is_used = vec![false; body.len()];
        body.items().iter().flat_map(|inst| &inst.args).for_each(|arg| is_used[arg.index()] = true);
        b.rewrite(function, |b, id, inst| match inst.op {
            Op::Let(_) if is_used[id.index()] => inst.args[0],
            _ => b.push(inst),
        });
    }
}
