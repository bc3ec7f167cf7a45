//! Turns a deep nest of `if`s, such as a long chain of `else if`, into `if`s that follow one another.
//!
//! Each block gets a flag, which the block around it sets.

use super::carry;
use crate::build::Builder;
use crate::ir::*;
use std::collections::BTreeSet;

/// A nest of so many levels stays as it is.
const FEW_LEVELS: usize = 4;

/// An open construct.
enum Open {
    Kept,
    /// An `if` that has become the flag of its current block, and that of an `else` to come.
    Flags {
        current: Id,
        otherwise: Option<Id>,
    },
}

pub(super) fn run(b: &mut Builder, function: Handle<Function>) {
    let Function { body, result, .. } = b.program().functions[function].clone();
    let roots = deep_nests(&body);
    if roots.is_empty() {
        return;
    }
    let closers = body.closers();
    let mut open = Vec::new();
    // Whether an `if` that tests the current flag is open.
    let mut is_guarded = false;
    b.rewrite(function, |b, id, inst| {
        let flag = current_flag(&open);
        let ends_block = inst.op.divides() || inst.op == Op::End;
        if let Some(flag) = flag.filter(|_| !(is_guarded || ends_block || inst.floats())) {
            let is_set = unchecked(b, Op::Load, flag);
            b.begin_if(is_set);
            is_guarded = true;
        }
        // Nothing uses a statement.
        let mut new = id;
        if inst.op == Op::If && (flag.is_some() || roots.contains(&id)) {
            let condition = inst.args[0];
            let current = unchecked(b, Op::Var("takes".into()), condition);
            let otherwise = (body[closers[id.index()]].op == Op::Else).then(|| {
                let fails = unchecked(b, Op::Unary(UnaryOp::Not), condition);
                b.var("otherwise", fails)
            });
            end_guard(b, &mut is_guarded);
            open.push(Open::Flags { current, otherwise });
        } else if ends_block && let Some(Open::Flags { current, otherwise }) = open.last_mut() {
            end_guard(b, &mut is_guarded);
            match otherwise.take() {
                Some(flag) => *current = flag,
                None => drop(open.pop()),
            }
        } else {
            if inst.op.opens() {
                open.push(Open::Kept);
                is_guarded = false;
            } else if inst.op == Op::End {
                open.pop();
                is_guarded = current_flag(&open).is_some();
            }
            new = b.push(inst);
        }
        // A compiler can no longer see that every branch returns.
        if id.index() + 1 == body.len() && body[id].op == Op::End && result != Type::Void {
            b.return_zero();
        }
        new
    });
    carry::run(b, function);
}

fn current_flag(open: &[Open]) -> Option<Id> {
    match open.last()? {
        Open::Flags { current, .. } => Some(*current),
        Open::Kept => None,
    }
}

fn end_guard(b: &mut Builder, is_guarded: &mut bool) {
    if std::mem::take(is_guarded) {
        b.end();
    }
}

/// Something that yields a `bool`. Until `carry` has run, the operand may be in an earlier `if`.
fn unchecked(b: &mut Builder, op: Op, operand: Id) -> Id {
    let kind = if matches!(op, Op::Var(_)) { Kind::Mut } else { Kind::Value };
    let args = Args::from_slice(&[operand]);
    b.push(Inst { op, args, ty: Type::BOOL, kind, known: None, span: b.span() })
}

/// The outermost `if` of each nest that is too deep. A loop or a `switch` starts afresh.
fn deep_nests(body: &Arena<Inst>) -> BTreeSet<Id> {
    let mut roots = BTreeSet::new();
    let mut open = Vec::new();
    for (id, inst) in body.iter() {
        if inst.op == Op::End {
            open.pop();
        } else if inst.op.opens() {
            open.push(id);
            let levels = open.iter().rev().take_while(|&&opener| body[opener].op == Op::If).count();
            if levels > FEW_LEVELS {
                roots.insert(open[open.len() - levels]);
            }
        }
    }
    roots
}
