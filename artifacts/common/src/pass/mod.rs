//! The pass that computes each element of a launch, by a `#[kernel]` or by a portable entry.
//!
//! The runner compiles one as it needs it. A build script bakes one for each target.

pub mod faults;
mod packed;

use crate::artifact::{Artifact, Form, Overrides, Target};
use crate::compile::Compiler;
use typeshade_core::analysis::Reach;
use typeshade_core::build::Builder;
use typeshade_core::ir::BinaryOp::*;
use typeshade_core::ir::*;
use typeshade_core::passes::{self, in_place, kernel::Invocation, pixels};
use typeshade_core::{Code, Diagnostic, Error, FunctionName, KernelFunction, Module, Report};

const ENTRY: &str = "run";
/// What goes before the name of an argument in the text, to set it apart from the pass's own.
const ARGUMENT: &str = "in_";

// The pass's own bindings. In the artifact each has a `$`, which no argument can start with.

/// The uniform with the size and the origin of a launch, and then a `#[kernel]`'s own uniforms.
pub const ARGUMENTS: &str = "$arguments";
/// The member of those with the width and the height of the launch.
pub const SIZE: &str = "$size";
/// The member of those with the first cell of one dispatch's part of a grid.
pub const ORIGIN: &str = "$origin";
/// Where the elements are packed, [`SIZE`] counts words, and this member has the launch's own size.
pub const CELLS: &str = "$cells";
/// The buffer that takes the elements.
pub const OUTPUT: &str = "$output";
/// The buffer with the long constants.
pub const TABLES: &str = "$tables";

/// A count is dispatched as rows of so many invocations, so that one dispatch covers any.
pub const FOLD: u32 = 1 << 17;

const PAIR: Type = Type::Vector(Scalar::U32, 2);

/// The name in the text of one of the pass's own bindings.
fn own(name: &str) -> &str {
    &name[1..]
}

fn binding(argument: &str) -> String {
    [ARGUMENT, argument].concat()
}

/// The name that a host knows a binding by, or a member of [`ARGUMENTS`].
pub fn host_name(in_text: &str) -> String {
    in_text.strip_prefix(ARGUMENT).map_or_else(|| format!("${in_text}"), String::from)
}

/// The width and the height of a workgroup.
pub fn workgroup(is_grid: bool) -> [u32; 2] {
    if is_grid { [16, 4] } else { [64, 1] }
}

/// Which of a kernel's passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    /// The one that computes the elements.
    Plain,
    /// The same, which also reports [`faults`]. Only a kernel that loops long needs it.
    Checked,
    /// The one that finds those reports in the output of a fragment pass.
    Search,
}

/// A compute entry. For a target with no storage buffers it is a fragment entry, whose colour is a
/// texel of the output.
#[derive(Clone, Debug)]
pub struct Pass {
    /// The entry.
    pub artifact: Artifact,
    /// What [`TABLES`] holds.
    pub tables: Vec<u8>,
    /// Whether its loops may outlast a driver's budget.
    pub loops_long: bool,
}

/// Where the passes of a `#[kernel]` come from: its definition, or its baked form.
pub trait Passes {
    /// Tells one kernel's code from another's. Instances of a generic function can have the same.
    fn identity(&self) -> usize;

    /// The function that they are of.
    fn function(&self) -> FunctionName<'_>;

    /// Fails if no GPU can run the function.
    fn check(&self) -> Result<(), Error>;

    /// Fails if the function may give another result on a CPU whose `usize` has 32 bits.
    fn check_32_bits(&self) -> Result<(), Error>;

    /// One of them.
    fn pass(&self, target: Target, variant: Variant) -> Result<Pass, Error>;
}

impl Passes for KernelFunction {
    fn identity(&self) -> usize {
        self.identity
    }

    fn function(&self) -> FunctionName<'_> {
        self.name
    }

    fn check(&self) -> Result<(), Error> {
        module_of_kernel(self, None).map(drop)
    }

    fn check_32_bits(&self) -> Result<(), Error> {
        KernelFunction::check_32_bits(self)
    }

    fn pass(&self, target: Target, variant: Variant) -> Result<Pass, Error> {
        Compiler::LIVE.pass_of_kernel(self, target, variant)
    }
}

impl Compiler {
    /// Compiles a pass of a `#[kernel]`.
    pub fn pass_of_kernel(
        self,
        kernel: &KernelFunction,
        target: Target,
        variant: Variant,
    ) -> Result<Pass, Error> {
        self.pass(draft(variant, |is_checked| Draft::of_kernel(kernel, is_checked)), target, &[])
    }

    /// Compiles a pass of a module's one entry, which is portable.
    pub fn pass_of_entry(
        self,
        module: &Module,
        target: Target,
        variant: Variant,
        overrides: &Overrides,
    ) -> Result<Pass, Error> {
        let overrides = if variant == Variant::Search { &[] } else { overrides };
        self.pass(
            draft(variant, |is_checked| Draft::of_entry(module, is_checked)),
            target,
            overrides,
        )
    }

    fn pass(self, draft: Draft, target: Target, overrides: &Overrides) -> Result<Pass, Error> {
        let (module, tables) = draft.finish(target.texel_row)?;
        let exact = Self { precision: Default::default(), ..self };
        let mut artifact = exact.compile(&module, target, overrides)?;
        for binding in &mut artifact.bindings {
            match &mut binding.form {
                Form::Sizes(names) => names.iter_mut().for_each(|name| *name = host_name(name)),
                _ => binding.name = host_name(&binding.name),
            }
        }
        Ok(Pass { artifact, tables, loops_long: faults::loops_long(&module) })
    }
}

/// The module that a `#[kernel]`'s plain pass is compiled from, for tests to look into.
#[doc(hidden)]
pub fn module_of_kernel(kernel: &KernelFunction, texel_row: Option<u32>) -> Result<Module, Error> {
    Ok(Draft::of_kernel(kernel, false).finish(texel_row)?.0)
}

fn draft<'a>(variant: Variant, own: impl FnOnce(bool) -> Draft<'a>) -> Draft<'a> {
    match variant {
        Variant::Plain => own(false),
        Variant::Checked => own(true),
        Variant::Search => faults::search(),
    }
}

/// Builds the element at an index.
type Element<'a> = Box<dyn Fn(&mut Builder, Id) -> Id + 'a>;

/// A module that lacks only its entry.
struct Draft<'a> {
    b: Builder,
    uniform: Handle<Global>,
    is_grid: bool,
    is_checked: bool,
    result: Type,
    element: Element<'a>,
}

fn slot(binding: u32) -> Slot {
    Slot { group: 0, binding }
}

fn add_arguments(b: &mut Builder, mut own: Vec<Member>, is_checked: bool) -> Handle<Global> {
    own.extend(is_checked.then(|| Member::new(self::own(faults::CANARY), Type::U32)));
    let members =
        [SIZE, ORIGIN].map(|name| Member::new(self::own(name), PAIR)).into_iter().chain(own);
    let ty = b.structure("Arguments", members.collect());
    b.add_resource(self::own(ARGUMENTS), ty, Space::Uniform, slot(0))
}

fn member(b: &mut Builder, uniform: Handle<Global>, name: &str) -> Id {
    let uniform = b.global(uniform);
    b.member(uniform, name)
}

fn loaded(b: &mut Builder, uniform: Handle<Global>, name: &str) -> Id {
    let place = member(b, uniform, name);
    b.load(place)
}

/// An element cannot depend on the stage that a route computes it in, nor on its neighbours there.
fn check_is_independent(program: &Program) -> Result<(), Error> {
    let reach = Reach::of(program, &program.entries);
    let problems = reach.insts(program).filter_map(|(_, _, inst)| {
        let (what, stages) = match inst.op {
            Op::Discard => ("discard", &[Stage::Fragment][..]),
            Op::Intrinsic(call) if call.row().effects.collective => {
                (call.name(), call.row().stages)
            }
            _ => return None,
        };
        let code = if stages == [Stage::Fragment] { Code::FragmentOnly } else { Code::WrongStage };
        let problem = Diagnostic::new(code, format!("a kernel cannot use `{what}`"));
        let problem =
            problem.at(program.locate(inst.span)).note("each element is computed on its own");
        Some(if what.starts_with("textureSample") {
            problem.help("use `sample_level`")
        } else {
            problem
        })
    });
    Report::from(Vec::from_iter(problems)).into_result()
}

impl<'a> Draft<'a> {
    fn of_kernel(kernel: &'a KernelFunction, is_checked: bool) -> Self {
        let mut b = Builder::new();
        let mut members = Vec::new();
        b.allow_long_constants();
        b.at(kernel.place.0, kernel.place.1, kernel.place.2);
        let resources = (2..).zip(kernel.parameters).map(|(at, &(name, ty, _))| {
            let name = binding(name);
            let ty = b.type_with(ty);
            let space = match ty {
                _ if ty.is_handle() => Space::Handle,
                _ if b.program().types.facts(ty).runtime_sized => Space::Storage,
                _ => {
                    members.push(Member::new(&name, ty));
                    return None;
                }
            };
            Some(b.add_resource(&name, ty, space, slot(at)))
        });
        let resources: Vec<_> = resources.collect();
        let packing = kernel.packing();
        members.extend(packing.map(|_| Member::new(own(CELLS), PAIR)));
        let uniform = add_arguments(&mut b, members, is_checked);
        let result = b.type_with(kernel.result);
        let element = Box::new(move |b: &mut Builder, index| {
            let given = kernel.parameters.iter().zip(&resources).map(
                |(&(name, _, by_reference), resource)| match resource {
                    Some(global) => b.global(*global),
                    None if by_reference => member(b, uniform, &binding(name)),
                    None => loaded(b, uniform, &binding(name)),
                },
            );
            let ids: Vec<Id> = [index].into_iter().chain(given).collect();
            kernel.call(b, &ids)
        });
        let is_grid = b.type_with(kernel.index) == PAIR;
        let Some(packing) = packing else {
            return Self { is_grid, is_checked, b, uniform, result, element };
        };
        let element = packed::words(element, packing, uniform, is_grid);
        Self { is_grid: false, is_checked, b, uniform, result: Type::U32, element }
    }

    /// Its resources move to the runner's one group, under the names of their arguments.
    fn of_entry(module: &Module, is_checked: bool) -> Self {
        let mut b = Builder::from(module.program().clone());
        let output = module.program().entries[0].kernel.map(|kernel| kernel.output);
        let used = module.reflect().bindings().map(|binding| binding.slot).collect::<Vec<_>>();
        for handle in module.program().globals.handles() {
            let global = &mut b.program_mut().globals[handle];
            if Some(handle) == output {
                (global.name, global.slot) = (own(OUTPUT).into(), Some(slot(1)));
            } else if let Some(own) = global.slot {
                let at = used.iter().position(|&used| used == own).unwrap_or(used.len());
                (global.name, global.slot) =
                    (binding(&global.name).into(), Some(slot(2 + at as u32)));
            }
        }
        passes::drop_mentions(&mut b);
        let invocation = Invocation::take(&mut b);
        let uniform = add_arguments(&mut b, Vec::new(), is_checked);
        let element = Box::new(move |b: &mut Builder, index| {
            invocation.as_ref().map_or(Id::INVALID, |invocation| invocation.run_afresh(b, index))
        });
        Self { b, uniform, is_grid: false, is_checked, result: Type::U32, element }
    }

    /// Gives the module, and the bytes of its long constants.
    fn finish(mut self, texel_row: Option<u32>) -> Result<(Module, Vec<u8>), Error> {
        match texel_row {
            None => self.compute(),
            Some(row) => self.fragment(row),
        }
        check_is_independent(self.b.program())?;
        let module = self.b.finish()?;
        if !in_place::applies(module.program()) {
            return Ok((module, Vec::new()));
        }
        let mut b = Builder::from(module.program().clone());
        let tables = in_place::run(&mut b, own(TABLES));
        Ok((b.finish()?, tables))
    }

    fn compute(&mut self) {
        let b = &mut self.b;
        let role = Some(BuiltIn::GlobalInvocationId.into());
        let elements = b.array(self.result, None);
        let output = b.add_resource(own(OUTPUT), elements, Space::StorageMut, slot(1));
        b.begin_function(ENTRY);
        let id = b.param("id", Type::Vector(Scalar::U32, 3), Kind::Value, role);
        let id = b.swizzle(id, &[0, 1]);
        let size = loaded(b, self.uniform, own(SIZE));
        let width = b.part(size, 0);
        let (cell, row) = if self.is_grid {
            let origin = loaded(b, self.uniform, own(ORIGIN));
            (b.binary(Add, origin, id), width)
        } else {
            (id, b.number(Type::U32, FOLD))
        };
        let [x, y] = [0, 1].map(|lane| b.part(cell, lane));
        let above = b.binary(Multiply, y, row);
        let position = b.binary(Add, above, x);
        let (index, end) = if self.is_grid { (cell, size) } else { (position, width) };

        let within = b.binary(Less, index, end);
        let within = b.intrinsic(Intrinsic::All, &[within]);
        b.begin_if(within);
        // The place comes first, so that a long element can be built there.
        let output = b.global(output);
        let place = b.index(output, position);
        let element = (self.element)(b, index);
        b.store(place, element);
        if self.is_checked {
            faults::check_loops(b, self.uniform, faults::write);
        }
        b.end();
        let [x, y] = workgroup(self.is_grid);
        b.end_entry(Stage::Compute, None, [x, y, 1].map(Extent::Fixed), false);
    }

    fn fragment(&mut self, row: u32) {
        let b = &mut self.b;
        b.begin_function(ENTRY);
        let size = loaded(b, self.uniform, own(SIZE));
        let row = b.number(Type::U32, row);
        let size = Some(if self.is_grid { size } else { b.part(size, 0) });
        let mut texel = pixels::gather(
            b,
            &pixels::Target { element: self.result, channels: 4, row, size },
            &self.element,
        );
        if self.is_checked {
            let checked = b.var("texel", texel);
            faults::check_loops(b, self.uniform, |b, report| b.store(checked, report));
            texel = b.load(checked);
        }
        b.return_(Some(texel));
        b.end_entry(Stage::Fragment, None, [Extent::Fixed(1); 3], false);
    }
}
