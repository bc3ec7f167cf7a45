//! Editing finished functions, for passes.

use super::*;
use crate::analysis::{Range, Ranges};

impl Builder {
    /// The program, for a pass that changes a declaration and then mends its uses.
    pub fn program_mut(&mut self) -> &mut Program {
        &mut self.program
    }

    /// Builds a function again, an instruction at a time.
    ///
    /// `edit` gets each instruction with its old id and with operands that are already new. It
    /// returns what stands for it from then on: `builder.push(inst)` to keep it, or anything else
    /// that it builds.
    pub fn rewrite(
        &mut self,
        function: Handle<Function>,
        edit: impl FnMut(&mut Self, Id, Inst) -> Id,
    ) {
        let old = self.program.functions[function].clone();
        self.program.functions[function] = self.rebuild(old, edit);
    }

    /// [`rewrite`](Self::rewrite)s each function that has an instruction which `applies` picks.
    pub fn rewrite_where(
        &mut self,
        applies: impl Fn(&Program, &Inst) -> bool,
        mut edit: impl FnMut(&mut Self, Inst) -> Id,
    ) {
        for function in self.program.functions_where(applies) {
            self.rewrite(function, |b, _, inst| edit(b, inst));
        }
    }

    /// As [`rewrite_where`](Self::rewrite_where), giving both closures the ranges of the operands.
    pub fn rewrite_with_ranges(
        &mut self,
        applies: impl Fn(&Program, &Arena<Inst>, &Inst, &dyn Fn(usize) -> Range) -> bool,
        mut edit: impl FnMut(&mut Self, Inst, &dyn Fn(usize) -> Range) -> Id,
    ) {
        for function in self.program.functions.handles() {
            let old = self.program.functions[function].body.clone();
            let ranges = std::cell::LazyCell::new(|| Ranges::of(&old));
            if old
                .items()
                .iter()
                .any(|inst| applies(&self.program, &old, inst, &|at| ranges[inst.args[at]]))
            {
                self.rewrite(function, |b, id, inst| edit(b, inst, &|at| ranges[old[id].args[at]]));
            }
        }
    }

    pub(crate) fn rebuild(
        &mut self,
        function: Function,
        mut edit: impl FnMut(&mut Self, Id, Inst) -> Id,
    ) -> Function {
        let old = function.body.clone();
        self.begin(function);
        self.frame.result_is_set = true;
        self.frame.reserve(old.len() + old.len() / 4 + 8);
        let mut new_ids = Vec::with_capacity(old.len());
        for (id, inst) in old.iter() {
            let mut inst = inst.clone();
            inst.args.iter_mut().for_each(|arg| *arg = new_ids[arg.index()]);
            // An edit that failed has reported why; what depends on it cannot be built.
            if inst.args.contains(&Id::INVALID) {
                self.frame.body = Arena::default();
                break;
            }
            self.span = inst.span;
            new_ids.push(edit(self, id, inst));
        }
        self.close()
    }
}
