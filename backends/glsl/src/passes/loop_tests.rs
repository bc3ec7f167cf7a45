//! Starts every loop with a test, which always passes if the loop has none of its own.
//!
//! SwiftShader and llvmpipe run neighbouring fragments in step. If all of a loop's exits leave one
//! value in a variable, they go on to compute that value for a fragment that has left. An exit at
//! the top has the value of the pass before, so the exits differ.

use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::passes::jumps::starts_with_test;

pub(super) fn run(b: &mut Builder) {
    for function in b.program().functions.handles() {
        let body = b.program().functions[function].body.clone();
        let lacks_test = |id: Id| {
            matches!(body[id].op, Op::Loop) && !starts_with_test(&body.items()[id.index() + 1..])
        };
        if !body.handles().any(lacks_test) {
            continue;
        }
        b.rewrite(
            function,
            |b, id, inst| if lacks_test(id) { add_test(b, inst) } else { b.push(inst) },
        );
    }
}

/// Opens a loop, and starts it with a test that always passes.
pub(super) fn add_test(b: &mut Builder, opener: Inst) -> Id {
    // A power of three is never zero. With a count, NVIDIA's compiler would work out the passes.
    let one = b.number(Type::U32, 1);
    let odd = b.var("odd", one);
    let opener = b.push(opener);
    let before = b.load(odd);
    let goes_on = b.binary_with(BinaryOp::NotEqual, before, 0);
    b.while_(goes_on);
    let before = b.load(odd);
    let next = b.binary_with(BinaryOp::Multiply, before, 3);
    b.store(odd, next);
    opener
}
