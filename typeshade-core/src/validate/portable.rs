//! The portable tier: the kernels that mean the same as a compute pass and as a fragment pass.

use crate::Diagnostic;
use crate::analysis::Reach;
use crate::build::Builder;
use crate::diagnostic::problem;
use crate::ir::*;
use rustc_hash::FxHashMap;

/// Marks each portable entry that is within the tier as a kernel, and returns every violation.
pub(crate) fn check(b: &mut Builder) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    for index in 0..b.program().entries.len() {
        let program = b.program();
        let entry = &program.entries[index];
        // One that is already a kernel comes from `Module::select`, and keeps its bindings.
        if entry.portable && entry.stage == Stage::Compute && entry.kernel.is_none() {
            let reach = Reach::of(program, [entry]);
            let mut tier = Tier { program, entry, reach: &reach, faults: Vec::new() };
            let kernel = tier.check();
            faults.extend(tier.faults);
            b.program_mut().entries[index].kernel = kernel;
        }
    }
    faults
}

/// What a value has to do with `global_invocation_id`.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    None,
    /// An input struct that has it as this member.
    Holder(u32),
    /// The vector itself.
    Id,
    /// Its `.x`, perhaps named or cast.
    Index,
}

struct Tier<'a> {
    program: &'a Program,
    entry: &'a Entry,
    reach: &'a Reach,
    faults: Vec<Diagnostic>,
}

const DISPATCH: Type = Type::Vector(Scalar::U32, 4);
const GATHER: &str = "split the work into passes that each write one element, or remove `portable`";

impl Tier<'_> {
    fn check(&mut self) -> Option<Kernel> {
        let inputs = self.inputs();
        let (dispatch, output) = (self.dispatch(), self.output());
        self.forbidden();
        self.accesses(inputs, output);
        // An input that is no built-in has an error of its own, and the guard could not be built.
        let ports = self.program.inputs(self.entry);
        let is_kernel =
            self.faults.is_empty() && ports.iter().all(|port| port.built_in().is_some());
        Some(Kernel { dispatch: dispatch?, output: output? }).filter(|_| is_kernel)
    }

    fn fault(&mut self, span: Span, within: Handle<Function>, what: &str, remedy: &str) {
        let mut fault =
            problem!(OutsidePortableTier, "portable kernel `{}` {what}", self.entry.name);
        if within != self.entry.function {
            fault = fault.note(format!("in {}", self.reach.chain(self.program, within)));
        }
        let fault = fault.at(self.program.locate(span)).help(remedy);
        if !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }

    fn entry_fault(&mut self, span: Span, what: &str, remedy: &str) {
        self.fault(span, self.entry.function, what, remedy);
    }

    /// Checks the entry's signature, and returns the role of each parameter.
    fn inputs(&mut self) -> Vec<Role> {
        let (program, entry) = (self.program, self.entry);
        if entry.workgroup_size[1..] != [Extent::Fixed(1); 2] {
            let remedy = "give the workgroup one dimension, such as 64";
            self.entry_fault(entry.span, "has a workgroup that is not 1 in y and z", remedy);
        }
        let mut roles = Vec::new();
        for param in &program.functions[entry.function].params {
            let mut role = Role::None;
            for port in program.ports(&param.name, param.ty, param.io) {
                match port.built_in() {
                    Some(BuiltIn::GlobalInvocationId) => {
                        role = port.member.map_or(Role::Id, Role::Holder)
                    }
                    Some(other) => self.entry_fault(
                        entry.span,
                        &format!("takes the built-in `{other}`"),
                        "work it out from `global_invocation_id.x`",
                    ),
                    None => {}
                }
            }
            roles.push(role);
        }
        if roles.iter().all(|&role| role == Role::None) {
            let remedy = "add that parameter, and write the element at its `.x`";
            self.entry_fault(entry.span, "does not take `global_invocation_id`", remedy);
        }
        roles
    }

    /// The kernel's first uniform. It need not read its dispatch, so one that no entry uses counts.
    fn dispatch(&mut self) -> Option<Handle<Global>> {
        let program = self.program;
        let used = Reach::of(program, &program.entries).globals;
        let declared = &self.entry.promises.resources;
        let mut own =
            declared.iter().filter_map(|&handle| Some((handle, program.globals.get(handle)?)));
        let own = own.find(|(_, global)| global.space == Space::Uniform);
        let first = program.globals.iter().find(|(handle, global)| {
            let is_spare = global.ty == DISPATCH && !used.contains(handle);
            let is_ours = self.reach.globals.contains(handle) || is_spare;
            global.space == Space::Uniform && is_ours
        });
        let (span, what) = match if declared.is_empty() { first } else { own } {
            Some((handle, global)) if global.ty == DISPATCH => return Some(handle),
            Some((_, Global { name, ty, span, .. })) => {
                (*span, format!("has `{name}: {}` as its first uniform", program.types.name(*ty)))
            }
            None => (self.entry.span, "has no dispatch uniform".into()),
        };
        let remedy = "declare a `vec4<u32>` uniform first, and return early unless `gid.x` is \
                      below its `.x`, the invocation count";
        self.entry_fault(span, &what, remedy);
        None
    }

    fn output(&mut self) -> Option<Handle<Global>> {
        let program = self.program;
        let writable =
            |&&global: &&Handle<Global>| program.globals[global].space == Space::StorageMut;
        let mut outputs = self.reach.globals.iter().filter(writable).copied();
        let Some(output) = outputs.next() else {
            let remedy = "write one element of a `read_write` `array<u32>`, at `gid.x`";
            self.entry_fault(self.entry.span, "writes no output", remedy);
            return None;
        };
        for Global { name, span, .. } in outputs.map(|other| &program.globals[other]) {
            let remedy = "bind it read-only, or give each output a kernel of its own";
            self.entry_fault(
                *span,
                &format!("has a second `read_write` binding, `{name}`"),
                remedy,
            );
        }
        let Global { name, ty, span, .. } = &program.globals[output];
        let is_words = matches!(ty, Type::Array(array)
            if matches!(program.types.arrays[*array], Array { element: Type::U32, length: None, .. }));
        if !is_words {
            let what = format!("has the output `{name}: {}`", program.types.name(*ty));
            self.entry_fault(*span, &what, "make it `array<u32>`, and `bitcast` or pack the value");
        }
        Some(output)
    }

    fn forbidden(&mut self) {
        let program = self.program;
        for (function, _, inst) in self.reach.insts(program) {
            match inst.op {
                Op::Raw(_) => {
                    let remedy = "say it with built-ins, which mean the same on every target";
                    self.fault(inst.span, function, "has a raw statement", remedy);
                }
                Op::Intrinsic(intrinsic) => {
                    let IntrinsicRow { effects, stages, .. } = intrinsic.row();
                    // Derivatives have an error of their own.
                    if (effects.writes || effects.collective) && stages.contains(&Stage::Compute) {
                        self.fault(inst.span, function, &format!("calls `{intrinsic}`"), GATHER);
                    }
                }
                _ => {}
            }
        }
        for global in self.reach.globals.iter().map(|&global| &program.globals[global]) {
            if global.space == Space::Workgroup {
                let what = format!("uses the workgroup memory `{}`", global.name);
                self.entry_fault(global.span, &what, GATHER);
            }
        }
    }

    /// Follows the invocation id through the call graph, and checks each use of it and the output.
    fn accesses(&mut self, inputs: Vec<Role>, output: Option<Handle<Global>>) {
        let program = self.program;
        let mut arguments = FxHashMap::from_iter([(self.entry.function, inputs)]);
        let mut writes = 0;
        for &function in self.reach.functions.iter().rev() {
            let body = &*program.functions[function].body;
            let params = arguments.remove(&function).unwrap_or_default();
            let mut roles = Vec::<Role>::with_capacity(body.len());
            for inst in body.items() {
                let given: Vec<Role> = inst.args.iter().map(|arg| roles[arg.index()]).collect();
                let mut stray = given.iter().any(|role| matches!(role, Role::Id | Role::Holder(_)));
                let role = match (&inst.op, given.first()) {
                    (Op::Param(index), _) => params[*index as usize],
                    (Op::Let(_), Some(&role)) => role,
                    (Op::Member(member), Some(Role::Holder(id))) if member == id => Role::Id,
                    (Op::Member(0), Some(Role::Id)) => Role::Index,
                    (Op::Convert, Some(Role::Index)) if inst.ty.is_integer() => Role::Index,
                    _ => Role::None,
                };
                roles.push(role);
                stray &= role == Role::None;
                if let Op::Call(callee) = inst.op {
                    // A parameter keeps its role only if every call gives it the same.
                    let known = arguments.entry(callee).or_insert_with(|| given.clone());
                    stray = false;
                    for (known, &role) in known.iter_mut().zip(&given).filter(|(a, b)| *a != *b) {
                        stray |=
                            ![*known, role].iter().all(|r| matches!(r, Role::None | Role::Index));
                        *known = Role::None;
                    }
                }

                let mut fault = |what, remedy| self.fault(inst.span, function, what, remedy);
                if stray {
                    let remedy =
                        "read `.x` alone, and divide it by a width to get rows and columns";
                    fault("reads more of `global_invocation_id` than `.x`", remedy);
                }
                let on_output = || output.is_some() && body.global(inst.args[0]) == output;
                if inst.op == Op::Load && on_output() {
                    fault(
                        "reads its output",
                        "read the old values from a second, read-only buffer",
                    );
                } else if inst.op == Op::Store && on_output() {
                    let first_step = body.path(inst.args[0]).first().map(|&step| &body[step]);
                    let index = first_step.and_then(|step| step.args.get(1));
                    if index.is_none_or(|index| roles[index.index()] != Role::Index) {
                        let remedy = "let each invocation gather the value of its own element";
                        fault("writes at an index other than `gid.x`", remedy);
                    }
                    writes += 1;
                    if writes > 1 {
                        let remedy = "keep the value in a variable, and write that once";
                        fault("writes its output in a second place", remedy);
                    }
                }
            }
        }
        if let Some(output) = output.filter(|_| writes == 0) {
            let Global { name, span, .. } = &program.globals[output];
            self.entry_fault(
                *span,
                &format!("never writes `{name}`"),
                "write its element at `gid.x`",
            );
        }
    }
}
