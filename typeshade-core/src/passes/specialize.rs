//! Makes reference and resource arguments fit every target.
//!
//! GLSL cannot pass a buffer or a lone sampler, and core WGSL cannot pass a pointer into a buffer or
//! to part of a variable. So a function is copied for each module-scope variable that it is given,
//! and names that variable itself; indices on the way to the part become parameters. Part of a local
//! variable is copied in and out.

use crate::build::Builder;
use crate::ir::*;
use crate::limits;
use rustc_hash::FxHashMap;

/// What a copy of a function knows of one argument: the variable, and the way to the part.
type Bound = Option<(Handle<Global>, Vec<Step>)>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Member(u32),
    /// An index of this type.
    Index(Type),
}

pub(crate) fn run(b: &mut Builder) {
    let originals = b.program().functions.clone();
    let is_plain = |param: &Param| param.kind == Kind::Value && !param.ty.is_handle();
    if originals.items().iter().all(|function| function.params.iter().all(is_plain)) {
        return;
    }
    let mut pass = Specializer { originals, copies: FxHashMap::default() };
    for index in 0..b.program().entries.len() {
        let function = b.program().entries[index].function;
        let unbound = vec![None; pass.originals[function].params.len()];
        b.program_mut().entries[index].function = pass.copy(b, function, unbound);
    }
}

struct Specializer {
    originals: Arena<Function>,
    copies: FxHashMap<(Handle<Function>, Vec<Bound>), Handle<Function>>,
}

impl Specializer {
    fn copy(
        &mut self,
        b: &mut Builder,
        of: Handle<Function>,
        bound: Vec<Bound>,
    ) -> Handle<Function> {
        let key = (of, bound);
        if let Some(&copy) = self.copies.get(&key) {
            return copy;
        }
        let limit = limits::SPECIALIZATIONS + self.originals.len() as u32;
        if let Err(problem) = limits::check("copies of functions", self.copies.len(), limit) {
            b.report(problem);
            return of;
        }
        let original = self.originals[of].clone();
        let is_plain = key.1.iter().all(Option::is_none);
        // A function with nothing bound keeps its handle, and often its code.
        let is_direct = |&arg: &Id| {
            !original[arg].ty.is_handle()
                && (original[arg].kind == Kind::Value
                    || matches!(original[arg].op, Op::Var(_) | Op::Param(_)))
        };
        let calls = || {
            original.body.items().iter().filter_map(|inst| {
                if let Op::Call(callee) = inst.op { Some((callee, &inst.args)) } else { None }
            })
        };
        if is_plain && calls().all(|(_, args)| args.iter().all(is_direct)) {
            calls().for_each(|(callee, args)| _ = self.copy(b, callee, vec![None; args.len()]));
            self.copies.insert(key, of);
            return of;
        }
        let signature = Function { params: Vec::new(), ..original.clone() };
        let copy = b.rebuild(signature, |b, _, inst| match inst.op {
            Op::Param(index) => {
                parameter(b, &original.params[index as usize], &key.1[index as usize])
            }
            Op::Call(callee) => self.call(b, callee, inst),
            _ => b.push(inst),
        });
        let functions = &mut b.program_mut().functions;
        let copy = if is_plain { (functions[of] = copy, of).1 } else { functions.add(copy) };
        self.copies.insert(key, copy);
        copy
    }

    fn call(&mut self, b: &mut Builder, callee: Handle<Function>, inst: Inst) -> Id {
        let (mut args, mut bound, mut copied) = (Args::new(), Vec::new(), Vec::new());
        for (&arg, param) in inst.args.iter().zip(&self.originals[callee].params) {
            let body = b.body();
            let is_reference = param.kind != Kind::Value;
            let global = body.global(arg).filter(|_| is_reference || param.ty.is_handle());
            bound.push(global.map(|global| {
                let steps = body.path(arg).into_iter().map(|step| match body[step].op {
                    Op::Member(member) => Step::Member(member),
                    _ => {
                        args.push(body[step].args[1]);
                        Step::Index(body[body[step].args[1]].ty)
                    }
                });
                (global, steps.collect())
            }));
            if global.is_none() && is_reference && body.root(arg) != arg {
                let value = b.load(arg);
                let copy = b.var(&param.name, value);
                copied.extend((param.kind == Kind::Mut).then_some((arg, copy)));
                args.push(copy);
            } else if global.is_none() {
                args.push(arg);
            }
        }
        let op = Op::Call(self.copy(b, callee, bound));
        let result = b.push(Inst { op, args, ..inst });
        for (place, copy) in copied {
            let value = b.load(copy);
            b.store(place, value);
        }
        result
    }
}

/// What stands for a parameter inside a copy.
fn parameter(b: &mut Builder, param: &Param, bound: &Bound) -> Id {
    let Some((global, steps)) = bound else {
        return b.param(&param.name, param.ty, param.kind, param.io);
    };
    steps.iter().fold(b.global(*global), |place, step| match *step {
        Step::Member(member) => b.part(place, member),
        Step::Index(ty) => {
            let index = b.param(&format!("{}_index", param.name), ty, Kind::Value, None);
            b.index(place, index)
        }
    })
}
