//! Starting and ending functions and entries.

use super::items::{is_real_handle, valid};
use super::*;
use crate::{limits, passes::dead_code};
use std::{mem, sync::Arc};

impl Builder {
    /// Starts a function. Another may be in progress: it resumes when this one ends.
    pub fn begin_function(&mut self, name: &str) {
        self.begin(Function { name: name.into(), span: self.span, ..Function::default() });
        self.frame.reserve(32);
    }

    pub(super) fn begin(&mut self, function: Function) {
        let outer = mem::replace(&mut self.frame, Frame { function, ..Frame::default() });
        self.suspended.push(outer);
    }

    /// Adds a parameter, and returns its value or place. `io` is its role in an entry.
    pub fn param(&mut self, name: &str, ty: Type, kind: Kind, io: Option<Io>) -> Id {
        self.checked(|b| {
            valid(ty)?;
            if kind != Kind::Value {
                let in_memory = b.program.types.facts(ty).align > 0;
                ensure!(in_memory, InvalidType, "`{}` cannot be a reference", b.type_name(ty));
            } else if !is_real_handle(ty) {
                b.constructible(ty)?;
            }
            let index = b.frame.function.params.len();
            limits::check("parameters", index + 1, limits::PARAMETERS)?;
            b.frame.function.params.push(Param { name: name.into(), ty, kind, io });
            Ok(b.push(Inst { kind, ..b.inst(Op::Param(index as u32), &[], ty) }))
        })
    }

    /// Sets the type of the result. Without this call, the first `return` sets it.
    pub fn result(&mut self, ty: Type) {
        if ty == Type::Void || self.attempt(|b| b.constructible(ty)).is_some() {
            self.frame.function.result = ty;
        } else {
            self.frame.function.result = Type::Invalid;
        }
        self.frame.result_is_set = true;
    }

    /// Lets the function in progress make such calls where control flow is not uniform. What they
    /// give there differs between devices.
    pub fn waive(&mut self, kind: Uniformity) {
        let waived = &mut self.frame.function.waived;
        waived.extend((!waived.contains(&kind)).then_some(kind));
    }

    /// Adds to the entry in progress what only its front end knows.
    pub fn promise(&mut self, promises: Promises) {
        self.frame.promises = promises;
    }

    /// Ends the function in progress. One with the name and the code of an earlier one is that one.
    pub fn end_function(&mut self) -> Handle<Function> {
        self.checked(|b| {
            let function = b.close_authored()?;
            let namesakes = b.functions_by_name.entry(function.name.clone()).or_default();
            let is_same =
                |&&known: &&Handle<Function>| b.program.functions[known].has_code_of(&function);
            Ok(namesakes.iter().rev().take(64).find(is_same).copied().unwrap_or_else(|| {
                namesakes.push(b.program.functions.add(function));
                namesakes[namesakes.len() - 1]
            }))
        })
    }

    /// The type of the result of the function in progress, once that is set.
    pub fn result_so_far(&self) -> Option<Type> {
        self.frame.result_is_set.then_some(self.frame.function.result)
    }

    /// Drops the function in progress, and resumes the one before it.
    pub fn abandon_function(&mut self) {
        self.frame = self.suspended.pop().unwrap_or_default();
    }

    /// Ends the function in progress as an entry point.
    ///
    /// A result that is not a struct has the role `result_io`. By default that is the position of
    /// a vertex, or location 0 of a fragment.
    pub fn end_entry(
        &mut self,
        stage: Stage,
        result_io: Option<Io>,
        workgroup_size: [Extent; 3],
        portable: bool,
    ) {
        self.span = self.frame.function.span;
        let promises = mem::take(&mut self.frame.promises);
        if portable && stage != Stage::Compute {
            let name = &self.frame.function.name;
            self.report(
                problem!(PortableNotCompute, "{stage} entry `{name}` is declared `portable`")
                    .help("remove `portable`: vertex and fragment entries run on both targets"),
            );
        }
        self.attempt(|b| {
            let mut function = b.close_authored()?;
            let (name, span) = (function.name.clone(), function.span);
            workgroup_size.iter().try_for_each(|&extent| b.extent(extent))?;
            limits::check("entries", b.program.entries.len() + 1, limits::ENTRIES)?;
            let taken = b.program.entries.iter().any(|entry| entry.name == name);
            ensure!(!taken, BadEntry, "two entries are named `{name}`");
            function.result_io = match (function.result, stage) {
                (Type::Void | Type::Struct(_), _) => result_io,
                (_, Stage::Vertex) => result_io.or(Some(BuiltIn::Position.into())),
                _ => result_io.or(Some(Io::Location(0))),
            };
            let function = b.program.functions.add(function);
            let (identifier, kernel) = (name.clone(), None);
            b.program.entries.push(Entry {
                name,
                identifier,
                stage,
                function,
                workgroup_size,
                portable,
                promises,
                kernel,
                span,
            });
            Ok(())
        });
    }

    /// Builds the default of an override: one expression that needs no invocation to run.
    pub(super) fn initializer(
        &mut self,
        name: &str,
        ty: Type,
        build: impl FnOnce(&mut Self) -> Id,
    ) -> Checked<Function> {
        self.begin_function(name);
        self.result(ty);
        let value = self.allowing_non_finite(false, build);
        self.return_(Some(value));
        let function = self.close_authored()?;

        // It prints as one expression, so a value counts as often as it is used.
        let mut terms = Vec::new();
        for inst in function.body.items() {
            let runs_early = match inst.op {
                Op::Intrinsic(intrinsic) => intrinsic.row().effects == Effects::default(),
                Op::Literal | Op::Zero | Op::Constant(_) | Op::Override(_) | Op::Return => true,
                Op::Member(_) | Op::Index | Op::Swizzle(_) | Op::Construct => true,
                Op::Convert | Op::Bitcast | Op::Unary(_) | Op::Binary(_) => true,
                _ => false,
            };
            ensure!(
                runs_early,
                BadOverride,
                "the default of `{name}` may only compute with constants and overrides"
            );
            let count = 1 + inst.args.iter().map(|arg| terms[arg.index()]).sum::<u32>();
            limits::check("terms in an override's default", count, limits::INITIALIZER_TERMS)?;
            terms.push(count);
        }
        Ok(function)
    }

    /// Ends a function that a front end built: prunes it, then checks what only the whole shows.
    fn close_authored(&mut self) -> Checked<Function> {
        ensure!(!self.suspended.is_empty(), ControlFlow, "no function is in progress");
        if !self.frame.scopes.is_empty() {
            self.report(problem!(ControlFlow, "a block was never ended"));
        }
        self.span = self.frame.function.span;
        if self.frame.failed {
            self.frame = self.suspended.pop().unwrap_or_default();
            return Err(Refusal(None));
        }
        let pruned = dead_code::prune_branches(self.frame.body.items_mut());
        let function = self.close();
        let name = &function.name;
        match pruned {
            Err(endless) => {
                let problem = problem!(ControlFlow, "this loop has no way out");
                Err(problem.at(self.program.locate(endless)).help("add a `break`").into())
            }
            Ok(reaches_end) => {
                let returns = !reaches_end || function.result == Type::Void;
                ensure!(returns, MissingReturn, "`{name}` can end without returning a value");
                if !self.in_pass {
                    limits::check(
                        "levels of nested calls",
                        function.call_depth,
                        limits::CALL_DEPTH,
                    )?;
                }
                Ok(function)
            }
        }
    }

    /// Takes the function in progress, without its unused values, and resumes the one before it.
    pub(super) fn close(&mut self) -> Function {
        let outer = self.suspended.pop().unwrap_or_default();
        let Frame { mut function, mut body, .. } = mem::replace(&mut self.frame, outer);
        dead_code::remove_unused(body.items_mut());
        (function.effects, function.call_depth) = (Effects::default(), 0);
        function.inlined = body.len() as u32;
        for inst in body.items() {
            function.effects = function.effects | self.program.effects(&body, inst);
            if let Op::Call(callee) = inst.op {
                let Function { call_depth, inlined, .. } = self.program.functions[callee];
                function.call_depth = function.call_depth.max(call_depth + 1);
                function.inlined = function.inlined.saturating_add(inlined);
            }
        }
        Function { body: Arc::new(body), ..function }
    }
}
