//! Which long values of a function can share a place.

use super::fill::Fill;
use super::is_long;
use crate::ir::*;
use rustc_hash::FxHashMap;

/// What takes a value as soon as it is made, and is all that does.
pub(super) enum Consumer {
    /// It is the first value of this variable.
    Variable(Id),
    /// It is stored in this place, which was named before it was made.
    Place(Id),
    /// It is returned.
    Result,
}

pub(super) struct Lifetimes<'a> {
    program: &'a Program,
    body: &'a Arena<Inst>,
    uses: Vec<Uses>,
    /// For a variable that starts as the last value of another, the first in that line.
    first_owners: FxHashMap<Id, Id>,
    /// A variable that the function returns, by its first owner.
    returned: Option<Id>,
}

/// The uses of a value or a place.
#[derive(Clone, Copy)]
struct Uses {
    count: u32,
    /// The last one, of it or of a part of it. In a loop that it was made outside of, the loop's end.
    last: Id,
}

impl<'a> Lifetimes<'a> {
    pub fn of(program: &'a Program, function: &'a Function) -> Self {
        let body = &*function.body;
        let uses = uses(program, body);
        let mut this =
            Self { program, body, uses, first_owners: FxHashMap::default(), returned: None };
        let blocks = innermost(body, |op| op.opens() || op.divides());
        for (id, inst) in body.iter() {
            let Some(&value) = inst.args.first() else { continue };
            let Some((load, source)) = this.loaded_variable(value) else { continue };
            if inst.op == Op::Return {
                this.returned = Some(this.first_owner(source));
            }
            // In one block, the two are declared anew equally often.
            let is_moved = matches!(this.consumer(load), Some(Consumer::Variable(to)) if to == id)
                && this.uses[source.index()].last == load
                && blocks[source.index()] == blocks[id.index()];
            if is_moved {
                this.first_owners.insert(id, this.first_owner(source));
            }
        }
        this
    }

    /// If a value is all of a long local variable, the instruction that read it, and the variable.
    fn loaded_variable(&self, value: Id) -> Option<(Id, Id)> {
        let load = self.body.unnamed(value);
        let Inst { op, args, ty, .. } = &self.body[load];
        let is_it = *op == Op::Load
            && matches!(self.body[args[0]].op, Op::Var(_))
            && is_long(&self.program.types, *ty);
        is_it.then(|| (load, args[0]))
    }

    /// The variable whose place this one takes over, or else itself.
    pub fn first_owner(&self, variable: Id) -> Id {
        self.first_owners.get(&variable).copied().unwrap_or(variable)
    }

    /// Whether a first owner is the variable that lives where the function's result goes.
    pub fn is_returned(&self, variable: Id) -> bool {
        self.returned == Some(variable)
    }

    /// Whether nothing sees the first value of a variable.
    pub fn is_filled(&self, variable: Id) -> bool {
        Fill::of(self.program, self.body, variable).is_some()
    }

    /// Whether the result can be built over a parameter of its type.
    pub fn can_overwrite(&self, param: u32) -> bool {
        let body = self.body;
        let Some((param, _)) = body.iter().find(|(_, inst)| inst.op == Op::Param(param)) else {
            return false;
        };
        // With no such variable, the result is written only as the function returns.
        let Some(variable) = self.returned else { return true };
        if self.uses[param.index()].last <= variable {
            return true;
        }
        let is_param = |&arg: &Id| body.unnamed(arg) == param;
        let mut uses = body
            .iter()
            .filter(|(_, inst)| !matches!(inst.op, Op::Let(_)) && inst.args.iter().any(is_param));
        let starts_as_zero = body[variable].args.iter().all(|&first| body[first].op == Op::Zero);
        let is_run_once = innermost(body, |op| *op == Op::Loop)[variable.index()].is_none();
        starts_as_zero
            && is_run_once
            && Fill::of(self.program, body, variable).is_some_and(|fill| {
                uses.all(|(id, _)| {
                    fill.is_own_element(body, id) && self.uses[id.index()].last <= fill.store
                })
            })
    }

    pub fn consumer(&self, made: Id) -> Option<Consumer> {
        let mut value = made;
        loop {
            let next = Id::new(value.index() + 1);
            let inst = self.body.get(next)?;
            if self.uses[value.index()].count != 1 || inst.args.last() != Some(&value) {
                return None;
            }
            match inst.op {
                Op::Let(_) => value = next,
                Op::Var(_) => return Some(Consumer::Variable(next)),
                Op::Store => return Some(Consumer::Place(inst.args[0])),
                Op::Return => return Some(Consumer::Result),
                _ => return None,
            }
        }
    }

    /// Whether the place that a value is read from holds it for as long as it is needed.
    pub fn can_stay(&self, load: Id) -> bool {
        let place = self.body[load].args[0];
        if self.body[place].kind != Kind::Mut {
            return true;
        }
        let variable = self.first_owner(self.body.root(place));
        let is_global = self.body.global(place).is_some();
        let is_in_it = |&arg: &Id| {
            let root = self.first_owner(self.body.root(arg));
            self.body[arg].kind == Kind::Mut && share_a_variable(self.body, root, variable)
        };
        let may_write = |inst: &Inst| match inst.op {
            Op::Store => is_in_it(&inst.args[0]),
            Op::Call(_) | Op::Raw(_) => {
                inst.args.iter().any(is_in_it)
                    || (is_global && self.program.effects(self.body, inst).writes)
            }
            _ => false,
        };
        let needed = &self.body.items()[load.index()..=self.uses[load.index()].last.index()];
        !needed.iter().any(may_write)
    }
}

/// Whether two places are parts of one variable.
pub(super) fn share_a_variable(body: &Arena<Inst>, a: Id, b: Id) -> bool {
    body.root(a) == body.root(b) || (body.global(a).is_some() && body.global(a) == body.global(b))
}

fn uses(program: &Program, body: &Arena<Inst>) -> Vec<Uses> {
    let closers = body.closers();
    let loops = innermost(body, |op| *op == Op::Loop);
    let mut uses: Vec<Uses> = body.handles().map(|id| Uses { count: 0, last: id }).collect();
    for (id, inst) in body.iter().rev() {
        let stays_in_operand = matches!(inst.op, Op::Let(_) | Op::Member(_) | Op::Index)
            && (inst.kind != Kind::Value || is_long(&program.types, inst.ty));
        for &arg in &inst.args {
            let mut last = if stays_in_operand { uses[id.index()].last } else { id };
            let mut around = loops[id.index()];
            while let Some(opener) = around.filter(|&opener| opener > arg) {
                last = last.max(body.end(&closers, opener));
                around = loops[opener.index()];
            }
            let known = &mut uses[arg.index()];
            *known = Uses { count: known.count + 1, last: known.last.max(last) };
        }
    }
    uses
}

/// For each instruction, the nearest marker around it that `counts` picks.
fn innermost(body: &Arena<Inst>, counts: impl Fn(&Op) -> bool) -> Vec<Option<Id>> {
    let mut outer = Vec::new();
    let mut here = None;
    let each = body.iter().map(|(id, inst)| {
        let own = here;
        if inst.op.opens() {
            outer.push(here);
        } else if inst.op == Op::End {
            here = outer.pop().flatten();
        }
        if counts(&inst.op) {
            here = Some(id);
        }
        own
    });
    each.collect()
}
