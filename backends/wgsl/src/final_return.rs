//! Adds a `return` after a loop that only a `return` leaves.
//!
//! WGSL needs none there, but naga takes every loop to have an end.

use typeshade_core::build::Builder;
use typeshade_core::ir::*;

pub(crate) fn run(b: &mut Builder) {
    for handle in b.program().functions.handles() {
        let Function { result, ref body, .. } = b.program().functions[handle];
        let Some(end) = final_end(body).filter(|_| result != Type::Void) else { continue };
        b.rewrite(handle, |b, id, inst| {
            let kept = b.push(inst);
            if id == end {
                let zero = b.zero(result);
                b.return_(Some(zero));
            }
            kept
        });
    }
}

/// The `End` that a function ends with, if a loop comes last in one of its blocks.
fn final_end(body: &Arena<Inst>) -> Option<Id> {
    let is_statement = |(_, inst): &(Id, &Inst)| inst.ty == Type::Void;
    let (last, _) = body.iter().rev().find(is_statement).filter(|(_, inst)| inst.op == Op::End)?;
    let closers = body.closers();
    let ends_its_block = |(opener, _)| {
        let after = &body.items()[body.end(&closers, opener).index() + 1..];
        let next = after.iter().find(|inst| inst.ty == Type::Void);
        next.is_none_or(|next| next.op.divides() || next.op == Op::End)
    };
    body.iter().filter(|(_, inst)| inst.op == Op::Loop).any(ends_its_block).then_some(last)
}
