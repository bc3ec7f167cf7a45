//! Finds where a struct or an array needs no copy.

use super::leaves::is_aggregate;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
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
    /// Of each struct and array. Many functions never ask for these, and most never for the writes.
    uses: OnceCell<Vec<Uses>>,
    writes: OnceCell<Writes>,
}

impl<'a> Lifetimes<'a> {
    pub fn of(body: &'a Arena<Inst>) -> Self {
        Self { body, uses: OnceCell::new(), writes: OnceCell::new() }
    }

    fn uses(&self, value: Id) -> Uses {
        self.uses.get_or_init(|| find_uses(self.body))[value.index()]
    }

    /// Whether the one use of a value copies it to a variable.
    pub fn is_only_copied(&self, value: Id) -> bool {
        self.uses(value).is_only_copied()
    }

    /// Whether the variable that a load reads may be written before the last use of the value.
    pub fn is_overwritten(&self, program: &Program, load: Id) -> bool {
        let body = self.body;
        let mut last = self.uses(load).last;
        let may_write = matches!(body[last].op, Op::Store | Op::Call(_) | Op::Raw(_));
        if body[body[load].args[0]].kind == Kind::Ref
            || (last.index() == load.index() + 1 && !may_write)
        {
            return false;
        }
        let Writes { loops, closers, by_variable } =
            self.writes.get_or_init(|| Writes::of(program, body));
        // A use in a loop comes round again.
        let mut around = loops[last.index()];
        while let Some(opener) = around.filter(|&opener| opener > load) {
            last = body.end(closers, opener);
            around = loops[opener.index()];
        }
        let is_written = |written| {
            let writes = by_variable.get(&written).map_or(&[][..], Vec::as_slice);
            writes.get(writes.partition_point(|&write| write < load)).is_some_and(|&w| w <= last)
        };
        let source = variable(body, body[load].args[0]);
        is_written(source)
            || (matches!(source, Written::Global(_)) && is_written(Written::AnyGlobal))
    }
}

impl Uses {
    fn is_only_copied(self) -> bool {
        self.count == 1 && self.is_copied
    }
}

fn find_uses(body: &Arena<Inst>) -> Vec<Uses> {
    let unused = |id| Uses { count: 0, last: id, is_copied: false };
    let mut all: Vec<Uses> = body.handles().map(unused).collect();
    for (id, inst) in body.iter().rev() {
        let own = all[id.index()];
        let is_array = matches!(inst.ty, Type::Array(_));
        let (is_view, is_copied) = match inst.op {
            Op::Var(_) | Op::Store | Op::Return => (false, true),
            Op::Call(_) | Op::Raw(_) => (false, false),
            Op::Member(_) | Op::Index => (true, false),
            Op::Let(_) => (true, is_array),
            Op::Construct => (true, is_array || own.is_only_copied()),
            _ => continue,
        };
        let last = if is_view && is_aggregate(inst.ty) { own.last } else { id };
        for arg in &inst.args {
            let uses = &mut all[arg.index()];
            *uses = Uses { count: uses.count + 1, last: uses.last.max(last), is_copied };
        }
    }
    all
}

struct Writes {
    /// The innermost loop around each instruction.
    loops: Vec<Option<Id>>,
    closers: Vec<Id>,
    /// In order.
    by_variable: FxHashMap<Written, Vec<Id>>,
}

impl Writes {
    fn of(program: &Program, body: &Arena<Inst>) -> Self {
        let mut loops = Vec::with_capacity(body.len());
        let mut by_variable = FxHashMap::<_, Vec<Id>>::default();
        let mut open = Vec::new();
        for (id, inst) in body.iter() {
            let innermost = open.last().copied().flatten();
            loops.push(innermost);
            match inst.op {
                Op::Loop => open.push(Some(id)),
                Op::If | Op::Switch => open.push(innermost),
                Op::End => drop(open.pop()),
                Op::Store | Op::Call(_) | Op::Raw(_) => {
                    let places = inst.args.iter().filter(|&&arg| body[arg].kind == Kind::Mut);
                    let places = places.filter(|&&place| is_aggregate(body[body.root(place)].ty));
                    let is_wide =
                        !matches!(inst.op, Op::Store) && program.effects(body, inst).writes;
                    let written = places.map(|&place| variable(body, place));
                    for written in written.chain(is_wide.then_some(Written::AnyGlobal)) {
                        by_variable.entry(written).or_default().push(id);
                    }
                }
                _ => {}
            }
        }
        Self { loops, closers: body.closers(), by_variable }
    }
}

fn variable(body: &Arena<Inst>, place: Id) -> Written {
    body.global(place).map_or(Written::Local(body.root(place)), Written::Global)
}
