//! From naga's module to ours, through the builder.

mod body;
mod expression;
mod intrinsics;
mod items;
mod logical;
mod placement;
mod types;
mod walk;

use crate::parse::Parsed;
use body::Body;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::problem;

pub(crate) use types::stage;

/// What each of naga's items has become.
type Table<Theirs, Ours> = FxHashMap<naga::Handle<Theirs>, Ours>;

pub(crate) struct Converter<'a> {
    parsed: &'a Parsed,
    module: &'a naga::Module,
    b: &'a mut Builder,
    types: Table<naga::Type, Type>,
    constants: Table<naga::Constant, Handle<Constant>>,
    overrides: Table<naga::Override, Handle<Override>>,
    globals: Table<naga::GlobalVariable, Handle<Global>>,
    functions: Table<naga::Function, Handle<Function>>,
    /// How many arrays and structs are being converted, one inside another.
    depth: u32,
    /// Whether a branch stays though a constant turns it off.
    pub keeps_dead_code: bool,
}

/// What some functions use, directly or through calls, in the order of naga's arenas.
#[derive(Default)]
struct Reached {
    functions: BTreeSet<naga::Handle<naga::Function>>,
    globals: BTreeSet<naga::Handle<naga::GlobalVariable>>,
}

impl<'a> Converter<'a> {
    pub fn new(parsed: &'a Parsed, b: &'a mut Builder) -> Self {
        let (types, constants, overrides, globals, functions) = Default::default();
        Self {
            parsed,
            module: &parsed.module,
            b,
            types,
            constants,
            overrides,
            globals,
            functions,
            depth: 0,
            keeps_dead_code: false,
        }
    }

    /// With `is_pair` they were picked to run together, so they must fit.
    pub fn entries(mut self, entries: &[&'a naga::EntryPoint], portable: &[String], is_pair: bool) {
        let is_portable = |entry: &naga::EntryPoint| portable.contains(&entry.name);
        let drawn = entries.iter().filter(|entry| entry.stage != naga::ShaderStage::Compute);
        let (drawn, mut reached) = (
            self.reach(drawn.map(|entry| &entry.function)),
            self.reach(entries.iter().map(|entry| &entry.function)),
        );
        // A kernel need not read its dispatch uniform.
        if entries.iter().any(|entry| is_portable(entry)) {
            let uniforms = self
                .module
                .global_variables
                .iter()
                .filter(|(_, global)| global.space == naga::AddressSpace::Uniform);
            reached.globals.extend(
                uniforms.map(|(handle, _)| handle).min_by_key(|&handle| self.start_of(handle)),
            );
        }
        // Part of a file needs only the capabilities that its code uses.
        if entries.len() == self.module.entry_points.len() {
            for &(capability, offset) in &self.parsed.scan.enables {
                self.at_offset(offset);
                self.b.enable(capability);
            }
        }
        self.declare(&reached, &drawn);

        for entry in entries {
            self.at_function(&entry.function);
            let Some(stage) = stage(entry.stage) else {
                self.refuse(format!("{:?} entries", entry.stage).to_lowercase());
                continue;
            };
            if entry.early_depth_test.is_some() {
                self.refuse("`@early_depth_test`");
            }
            let size = self.workgroup_size(entry);
            let result = entry
                .function
                .result
                .as_ref()
                .and_then(|result| self.role(result.binding.as_ref()?, result.ty));
            Body::build(&mut self, &entry.function, true);
            self.b.promise(Promises { may_stand_alone: !is_pair, ..Promises::default() });
            self.b.end_entry(stage, result, size, is_portable(entry));
        }
    }

    pub fn library_function(mut self, name: &str) -> Handle<Function> {
        let Some((handle, function)) = self
            .module
            .functions
            .iter()
            .find(|(_, function)| function.name.as_deref() == Some(name))
        else {
            self.b.report(problem!(BadEntry, "{} has no function `{name}`", self.parsed.text.name));
            return Handle::INVALID;
        };
        let mut reached = self.reach([function]);
        if let Some(&late) =
            reached.globals.iter().find(|&&global| self.late_initializer(global).is_some())
        {
            self.at(self.module.global_variables.get_span(late));
            self.b.report(
                problem!(
                    BadOverride,
                    "only an entry of this file can give this variable its first value"
                )
                .help("start it from a constant"),
            );
        }
        reached.functions.insert(handle);
        self.declare(&reached, &reached);
        self.functions[&handle]
    }

    fn reach(&self, roots: impl IntoIterator<Item = &'a naga::Function>) -> Reached {
        let (mut reached, mut pending) = (Reached::default(), Vec::from_iter(roots));
        while let Some(function) = pending.pop() {
            for (_, expression) in function.expressions.iter() {
                if let naga::Expression::GlobalVariable(global) = *expression {
                    reached.globals.insert(global);
                }
            }
            walk::statements(&function.body, &mut |statement| match *statement {
                naga::Statement::Call { function, .. } if reached.functions.insert(function) => {
                    pending.push(&self.module.functions[function])
                }
                _ => {}
            });
        }
        reached
    }

    fn declare(&mut self, reached: &Reached, drawn: &Reached) {
        // All of them, so that a host may set one that these entries do not use.
        self.module.overrides.iter().for_each(|(handle, _)| self.declare_override(handle));
        let mut globals = Vec::from_iter(reached.globals.iter().copied());
        globals.sort_by_key(|&global| self.start_of(global));
        globals
            .into_iter()
            .for_each(|global| self.declare_global(global, drawn.globals.contains(&global)));
        // naga has each function after those that it calls.
        for &handle in
            reached.functions.iter().filter(|&&handle| !self.is_elect(handle)).collect::<Vec<_>>()
        {
            Body::build(self, &self.module.functions[handle], false);
            self.functions.insert(handle, self.b.end_function());
        }
    }

    /// Whether a function only stands in for `subgroupElect`, which naga lacks.
    fn is_elect(&self, function: naga::Handle<naga::Function>) -> bool {
        self.parsed.scan.calls_elect
            && self.module.functions[function].name.as_deref() == Some("subgroupElect")
    }

    fn start_of(&self, global: naga::Handle<naga::GlobalVariable>) -> Option<usize> {
        self.module.global_variables.get_span(global).to_range().map(|range| range.start)
    }

    /// Points what is built next at a place in the file, if naga has one.
    fn at(&mut self, span: naga::Span) {
        span.to_range().into_iter().for_each(|range| self.at_offset(range.start));
    }

    fn at_function(&mut self, function: &naga::Function) {
        let offset = function.name.as_ref().and_then(|name| self.parsed.scan.functions.get(name));
        offset.into_iter().for_each(|&offset| self.at_offset(offset));
    }

    fn at_offset(&mut self, offset: usize) {
        let (line, column) = self.parsed.text.position(offset);
        self.b.at_own_file(&self.parsed.text.name, line, column);
    }

    /// Reports something that naga has and WebGPU lacks.
    fn refuse(&mut self, what: impl std::fmt::Display) -> Id {
        let problem =
            problem!(NotWebGpu, "WebGPU has no {what}").note("it is an extension of native wgpu");
        self.b.report(problem.help("remove it, or select entries that do not reach it"));
        Id::INVALID
    }
}
