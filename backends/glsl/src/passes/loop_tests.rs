//! Starts every loop with a test, which is on a count of its passes if it has none of its own.
//!
//! SwiftShader and llvmpipe run neighbouring fragments in step. If all of a loop's exits leave one
//! value in a variable, they go on to compute that value for a fragment that has left. An exit at
//! the top has the value of the pass before, so the exits differ.

use typeshade_core::build::Builder;
use typeshade_core::ir::*;

pub(super) fn run(b: &mut Builder) {
    for function in b.program().functions.handles() {
        let body = b.program().functions[function].body.clone();
        let lacks_test =
            |id: Id| body[id].op == Op::Loop && !starts_with_test(&body.items()[id.index() + 1..]);
        if !body.handles().any(lacks_test) {
            continue;
        }
        b.rewrite(function, |b, id, inst| {
            if !lacks_test(id) {
                return b.push(inst);
            }
            let passes = b.var_zeroed("passes", Type::U32);
            let (opener, count) = (b.push(inst), b.load(passes));
            let has_more = b.binary_with(BinaryOp::Less, count, u32::MAX);
            b.while_(has_more);
            let count = b.load(passes);
            let next = b.binary_with(BinaryOp::Add, count, 1);
            b.store(passes, next);
            opener
        });
    }
}

fn starts_with_test(body: &[Inst]) -> bool {
    let may_write = |inst: &&Inst| inst.ty == Type::Void || matches!(inst.op, Op::Call(_));
    body.iter().find(may_write).is_some_and(|first| first.op == Op::While)
}
