//! What entries reach: functions, variables, constants, overrides and types.

use crate::ir::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Everything that some entries use, directly or through calls.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// The functions, each after those that it calls.
    pub functions: Vec<Handle<Function>>,
    /// The module-scope variables, in declaration order.
    pub globals: BTreeSet<Handle<Global>>,
    /// The named constants, in declaration order.
    pub constants: BTreeSet<Handle<Constant>>,
    /// The overrides, in declaration order.
    pub overrides: BTreeSet<Handle<Override>>,
    /// The arrays and structs, each after those that it holds.
    pub types: Vec<Type>,
    /// For each function, the first one found to call it.
    callers: FxHashMap<Handle<Function>, Handle<Function>>,
}

impl Reach {
    /// What these entries reach.
    pub fn of<'a>(program: &Program, entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let (mut reach, mut seen) = (Self::default(), Seen::default());
        for entry in entries {
            reach.visit(program, entry.function, &mut seen);
            entry.workgroup_size.iter().for_each(|&extent| reach.extent(extent));
        }
        for at in 0..reach.types.len() {
            if let Type::Array(array) = reach.types[at]
                && let Some(extent) = program.types.arrays[array].length
            {
                reach.extent(extent);
            }
        }
        // A default names only earlier overrides, so one walk backwards finds them all.
        for (handle, item) in program.overrides.iter().rev() {
            if let Some(default) =
                item.default.as_ref().filter(|_| reach.overrides.contains(&handle))
            {
                default.body.items().iter().for_each(|inst| reach.note(program, inst, &mut seen));
            }
        }
        reach
    }

    /// Recurses no deeper than [`CALL_DEPTH`](crate::limits::CALL_DEPTH).
    fn visit(&mut self, program: &Program, handle: Handle<Function>, seen: &mut Seen) {
        for inst in program.functions[handle].body.items() {
            self.note(program, inst, seen);
            if let Op::Call(callee) = inst.op
                && !self.callers.contains_key(&callee)
            {
                self.callers.insert(callee, handle);
                self.visit(program, callee, seen);
            }
        }
        self.functions.push(handle);
    }

    #[inline(always)]
    fn note(&mut self, program: &Program, inst: &Inst, seen: &mut Seen) {
        if matches!(inst.ty, Type::Array(_) | Type::Struct(_)) {
            program.types.collect(inst.ty, seen, &mut self.types);
        }
        match inst.op {
            Op::Global(global) => self.globals.insert(global),
            Op::Constant(constant) => self.constants.insert(constant),
            Op::Override(handle) => self.overrides.insert(handle),
            _ => false,
        };
    }

    fn extent(&mut self, extent: Extent) {
        if let Extent::Override(handle) = extent {
            self.overrides.insert(handle);
        }
    }

    /// Every instruction that is reached, with its function.
    pub fn insts<'a>(
        &'a self,
        program: &'a Program,
    ) -> impl Iterator<Item = (Handle<Function>, &'a Arena<Inst>, &'a Inst)> {
        self.functions.iter().flat_map(|&handle| {
            let body = &*program.functions[handle].body;
            body.items().iter().map(move |inst| (handle, body, inst))
        })
    }

    /// How an entry gets to a function, as "`pcf`, called from `lit`, called from entry `fs`".
    pub fn chain(&self, program: &Program, function: Handle<Function>) -> String {
        let links = std::iter::successors(Some(function), |f| self.callers.get(f).copied());
        let links = links.map(|link| {
            let kind = if self.callers.contains_key(&link) { "" } else { "entry " };
            format!("{kind}`{}`", program.functions[link].name)
        });
        links.collect::<Vec<_>>().join(", called from ")
    }

    /// Each texture with the sampler that it is sampled by, in order of first use.
    pub fn sampled_pairs(&self, program: &Program) -> Vec<(Handle<Global>, Handle<Global>)> {
        let mut pairs = Vec::new();
        for (_, body, inst) in self.insts(program) {
            if let (Op::Intrinsic(_), &[texture, sampler, ..]) = (&inst.op, &inst.args[..])
                && matches!(body[sampler].ty, Type::Sampler { .. })
                && let Some(pair) = body.global(texture).zip(body.global(sampler))
                && !pairs.contains(&pair)
            {
                pairs.push(pair);
            }
        }
        pairs
    }
}
