//! Puts off `discard` where a derivative may follow it.
//!
//! In WGSL a discarded invocation runs on, so that its neighbours' derivatives stay right. In GLSL
//! it stops. So it sets a flag instead, and `main` discards at its end.

use typeshade_core::analysis::Reach;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;

/// Returns the flag, if the program needs one.
pub(super) fn run(b: &mut Builder) -> Option<Handle<Global>> {
    let is_discard = |_: &Program, inst: &Inst| matches!(inst.op, Op::Discard);
    if b.program().functions_where(is_discard).is_empty() || !derivative_may_follow(b.program()) {
        return None;
    }
    let flag = b.add_private("discarded", Type::BOOL, None);
    b.rewrite_where(is_discard, |b, inst| {
        if inst.op != Op::Discard {
            return b.push(inst);
        }
        let (place, yes) = (b.global(flag), b.number(Type::BOOL, 1));
        b.push(Inst { op: Op::Store, args: Args::from_slice(&[place, yes]), ..inst })
    });
    Some(flag)
}

fn derivative_may_follow(program: &Program) -> bool {
    let mut discards = vec![false; program.functions.len()];
    Reach::of(program, &program.entries).functions.into_iter().any(|function| {
        let body = &*program.functions[function].body;
        let (mut open, mut last_derivative) = (Vec::new(), None);
        body.iter().any(|(id, inst)| {
            let is_derivative = program.effects(body, inst).collective;
            let follows = is_derivative && discards[function.index()];
            last_derivative = if is_derivative { Some(id) } else { last_derivative };
            match inst.op {
                _ if inst.op.opens() => open.push(id),
                Op::End => drop(open.pop()),
                _ => {}
            }
            let is_discard = match inst.op {
                Op::Call(callee) => discards[callee.index()],
                ref op => *op == Op::Discard,
            };
            discards[function.index()] |= is_discard;
            // In a loop, an earlier derivative comes round again.
            let outer_loop = || open.iter().copied().find(|&opener| body[opener].op == Op::Loop);
            follows
                || (is_discard && outer_loop().is_some_and(|start| last_derivative > Some(start)))
        })
    })
}
