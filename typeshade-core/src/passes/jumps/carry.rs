//! Mends a function in which a pass has put an `if` around some values, but not around all their
//! uses. A variable that is declared before that `if` carries each of them out.

use crate::build::Builder;
use crate::ir::*;

pub(super) fn run(b: &mut Builder, function: Handle<Function>) {
    let old = b.program().functions[function].body.clone();
    let escaping = escaping(&old);
    let mut by_opener = vec![Vec::new(); old.len()];
    for (id, opener) in old.handles().zip(&escaping).filter(|(id, _)| !is_part(&old[*id])) {
        opener.iter().for_each(|opener| by_opener[opener.index()].push(id));
    }

    // What stands for each instruction. For a value or a variable that escapes, that is its carrier.
    let mut new = vec![Id::INVALID; old.len()];
    b.rewrite(function, |b, id, mut inst| {
        for &carried in &by_opener[id.index()] {
            let name = match &old[carried].op {
                Op::Let(name) | Op::Var(name) => name,
                _ => "value",
            };
            new[carried.index()] = b.var_zeroed(name, old[carried].ty);
        }
        inst.args =
            old[id].args.iter().map(|&arg| operand(b, &old, &escaping, &new, arg)).collect();
        if escaping[id.index()].is_none() || is_part(&inst) {
            new[id.index()] = b.push(inst);
        } else {
            let value = match (&inst.op, inst.args.first()) {
                (Op::Let(_) | Op::Var(_), Some(&value)) => value,
                (Op::Var(_), None) => b.zero(inst.ty),
                _ => b.push(inst),
            };
            b.store(new[id.index()], value);
        }
        new[id.index()]
    });
}

/// Whether it is a place inside another, which each use can find again.
fn is_part(inst: &Inst) -> bool {
    inst.kind != Kind::Value && matches!(inst.op, Op::Member(_) | Op::Index)
}

fn operand(b: &mut Builder, old: &Arena<Inst>, escaping: &[Option<Id>], new: &[Id], id: Id) -> Id {
    let inst = &old[id];
    match escaping[id.index()] {
        Some(_) if is_part(inst) => {
            let args = inst.args.iter().map(|&arg| operand(b, old, escaping, new, arg)).collect();
            b.push(Inst { args, ..inst.clone() })
        }
        Some(_) if inst.kind == Kind::Value => b.load(new[id.index()]),
        _ => new[id.index()],
    }
}

/// The last instruction that uses each one, or a place inside it.
pub(super) fn last_uses(body: &Arena<Inst>) -> Vec<Id> {
    let mut last_uses: Vec<Id> = body.handles().collect();
    for (id, inst) in body.iter().rev() {
        let here = if is_part(inst) { last_uses[id.index()] } else { id };
        for arg in &inst.args {
            last_uses[arg.index()] = last_uses[arg.index()].max(here);
        }
    }
    last_uses
}

/// For each instruction that is used after the end of its block, the opener of that block.
fn escaping(body: &Arena<Inst>) -> Vec<Option<Id>> {
    let closers = body.closers();
    let last_uses = last_uses(body);
    let mut open = Vec::<Id>::new();
    let escapes = body.iter().map(|(id, inst)| {
        if inst.op.divides() || inst.op == Op::End {
            open.pop();
        }
        let is_left =
            |opener: &Id| !inst.floats() && last_uses[id.index()] > closers[opener.index()];
        let left = open.last().copied().filter(is_left);
        if inst.op.opens() || inst.op.divides() {
            open.push(id);
        }
        left
    });
    escapes.collect()
}
