//! Finds where a struct or an array needs no copy.

use super::leaves::is_aggregate;
use std::collections::HashMap;
use typeshade_core::ir::*;

/// A variable that something writes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Written {
    Local(Id),
    Global(Handle<Global>),
    /// A call or a raw statement may write any module-scope variable.
    AnyGlobal,
}

#[derive(Clone, Copy)]
struct Uses {
    count: u32,
    /// The last instruction that reads the value, or a struct or an array that is made of it.
    last: Id,
    /// Whether some use copies it to a variable.
    is_copied: bool,
}

pub(super) struct Lifetimes<'a> {
    body: &'a Arena<Inst>,
    uses: Vec<Uses>,
    /// The innermost loop around each instruction.
    loops: Vec<Option<Id>>,
    closers: Vec<Id>,
    /// In order.
    writes: HashMap<Written, Vec<Id>>,
}

impl<'a> Lifetimes<'a> {
    pub fn of(program: &Program, body: &'a Arena<Inst>) -> Self {
        let unused = |id| Uses { count: 0, last: id, is_copied: false };
        let mut this = Self {
            body,
            uses: body.handles().map(unused).collect(),
            loops: Vec::with_capacity(body.len()),
            closers: body.closers(),
            writes: HashMap::new(),
        };
        this.find_loops_and_writes(program);
        this.find_uses();
        this
    }

    fn find_loops_and_writes(&mut self, program: &Program) {
        let body = self.body;
        let mut open = Vec::new();
        for (id, inst) in body.iter() {
            let innermost = open.last().copied().flatten();
            self.loops.push(innermost);
            match inst.op {
                Op::Loop => open.push(Some(id)),
                Op::If | Op::Switch => open.push(innermost),
                Op::End => drop(open.pop()),
                Op::Store | Op::Call(_) | Op::Raw(_) => {
                    let places = inst.args.iter().filter(|&&arg| body[arg].kind == Kind::Mut);
                    let places = places.filter(|&&place| is_aggregate(body[body.root(place)].ty));
                    let is_wide = inst.op != Op::Store && program.effects(body, inst).writes;
                    let written = places.map(|&place| variable(body, place));
                    for written in written.chain(is_wide.then_some(Written::AnyGlobal)) {
                        self.writes.entry(written).or_default().push(id);
                    }
                }
                _ => {}
            }
        }
    }

    fn find_uses(&mut self) {
        let body = self.body;
        for (id, inst) in body.iter().rev() {
            let is_view = is_aggregate(inst.ty)
                && matches!(inst.op, Op::Member(_) | Op::Index | Op::Let(_) | Op::Construct);
            let last = if is_view { self.uses[id.index()].last } else { id };
            let is_array = matches!(inst.ty, Type::Array(_));
            let copies = match inst.op {
                Op::Var(_) | Op::Store | Op::Return => true,
                Op::Let(_) => is_array,
                Op::Construct => is_array || self.is_only_copied(id),
                _ => false,
            };
            for arg in &inst.args {
                let uses = &mut self.uses[arg.index()];
                *uses =
                    Uses { count: uses.count + 1, last: uses.last.max(last), is_copied: copies };
            }
        }
    }

    /// Whether the one use of a value copies it to a variable.
    pub fn is_only_copied(&self, value: Id) -> bool {
        let uses = self.uses[value.index()];
        uses.count == 1 && uses.is_copied
    }

    /// Whether the variable that a load reads may be written before the last use of the value.
    pub fn is_overwritten(&self, load: Id) -> bool {
        let mut last = self.uses[load.index()].last;
        // A use in a loop comes round again.
        let mut around = self.loops[last.index()];
        while let Some(opener) = around.filter(|&opener| opener > load) {
            last = self.body.end(&self.closers, opener);
            around = self.loops[opener.index()];
        }
        let is_written = |written| {
            let writes = self.writes.get(&written).map_or(&[][..], Vec::as_slice);
            writes.get(writes.partition_point(|&write| write < load)).is_some_and(|&w| w <= last)
        };
        let source = variable(self.body, self.body[load].args[0]);
        is_written(source)
            || (matches!(source, Written::Global(_)) && is_written(Written::AnyGlobal))
    }
}

fn variable(body: &Arena<Inst>, place: Id) -> Written {
    body.global(place).map_or(Written::Local(body.root(place)), Written::Global)
}
