//! The module that computes each element of a launch, by a `#[kernel]` or by a portable entry.
//!
//! The runner builds one as it needs it. A build script bakes one in each form.

#![allow(missing_docs)]

pub mod faults;

use crate::Shader;
use std::sync::Arc;
use typeshade_core::analysis::Reach;
use typeshade_core::build::Builder;
use typeshade_core::ir::BinaryOp::*;
use typeshade_core::ir::*;
use typeshade_core::passes::{self, in_place, kernel::Invocation, pixels};
use typeshade_core::{Code, Diagnostic, Error, Module, Report};
use typeshade_rust::{Kernel, KernelName};

pub const ENTRY: &str = "run";
/// The uniform with the size and the origin of a launch, and then a `#[kernel]`'s own uniforms.
pub const ARGUMENTS: &str = "arguments";
pub const OUTPUT: &str = "output";
/// The buffer with the long constants.
pub const TABLES: &str = "tables";
/// A count is dispatched as rows of so many invocations, so that one dispatch covers any.
pub const FOLD: u32 = 1 << 17;

const PAIR: Type = Type::Vector(Scalar::U32, 2);

/// The name in the shader of the argument with this name.
pub fn binding(name: &str) -> String {
    ["in_", name].concat()
}

pub fn workgroup(is_grid: bool) -> [u32; 2] {
    if is_grid { [16, 4] } else { [64, 1] }
}

/// How a route holds elements.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// In storage buffers.
    Compute,
    /// Their bytes in `RGBA32UI` textures with rows of so many texels, a power of two.
    Fragment(u32),
}

impl Form {
    /// Every device has rows of 2,048.
    pub const ALL: [Self; 3] = [Self::Compute, Self::Fragment(4096), Self::Fragment(2048)];
}

/// Which of a kernel's passes.
#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    /// The one that computes the elements.
    Plain,
    /// The same, which also reports [`faults`]. Only a kernel that loops long needs it.
    Checked,
    /// The one that finds those reports in the output of a fragment pass.
    Search,
}

impl Variant {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Checked, Self::Search];
}

pub struct Pass<S = Arc<dyn Shader>> {
    pub shader: S,
    /// The binding whose size each word of the `sizes` uniform is.
    pub sized: Vec<String>,
    /// What [`TABLES`] holds.
    pub tables: Vec<u8>,
    /// Whether its loops may outlast a driver's budget.
    pub loops_long: bool,
}

impl From<Pass<Module>> for Pass {
    fn from(Pass { shader, sized, tables, loops_long }: Pass<Module>) -> Self {
        Self { shader: Arc::new(shader), sized, tables, loops_long }
    }
}

/// Where the passes of a `#[kernel]` come from: its definition, or its baked form.
pub trait Passes {
    /// Tells one kernel's code from another's. Instances of a generic function can have the same.
    fn identity(&self) -> usize;

    /// Fails unless these are of this function.
    fn fits(&self, function: KernelName) -> Result<(), Error>;

    /// Fails if the function may give another result on a CPU whose `usize` has 32 bits.
    fn check_32_bits(&self) -> Result<(), Error>;

    fn pass(&self, form: Form, variant: Variant) -> Result<Pass, Error>;
}

impl Passes for Kernel {
    fn identity(&self) -> usize {
        self.callee.identity()
    }

    fn fits(&self, function: KernelName) -> Result<(), Error> {
        if self.name == function { Ok(()) } else { Err(function.launched_from(self.name)) }
    }

    fn check_32_bits(&self) -> Result<(), Error> {
        Kernel::check_32_bits(self)
    }

    fn pass(&self, form: Form, variant: Variant) -> Result<Pass, Error> {
        of_kernel(self, form, variant).map(Pass::from)
    }
}

pub fn of_kernel(kernel: &Kernel, form: Form, variant: Variant) -> Result<Pass<Module>, Error> {
    draft(variant, |is_checked| Draft::of_kernel(kernel, is_checked)).finish(form)
}

/// `module` has one entry, which is portable.
pub fn of_entry(module: &Module, form: Form, variant: Variant) -> Result<Pass<Module>, Error> {
    draft(variant, |is_checked| Draft::of_entry(module, is_checked)).finish(form)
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
    own.extend(is_checked.then(|| Member::new(faults::CANARY, Type::U32)));
    let members = ["size", "origin"].map(|name| Member::new(name, PAIR)).into_iter().chain(own);
    let ty = b.structure("Arguments", members.collect());
    b.add_resource(ARGUMENTS, ty, Space::Uniform, slot(0))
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
    fn of_kernel(kernel: &'a Kernel, is_checked: bool) -> Self {
        let (mut b, mut members) = (Builder::new(), Vec::new());
        b.allow_long_constants();
        b.at(kernel.place.0, kernel.place.1, kernel.place.2);
        let resources = (2..).zip(kernel.parameters).map(|(at, &(name, ty, _))| {
            let (name, ty) = (binding(name), b.type_with(ty));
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
        Self { is_grid: b.type_with(kernel.index) == PAIR, is_checked, b, uniform, result, element }
    }

    /// Its resources move to the runner's one group, under the names of their arguments.
    fn of_entry(module: &Module, is_checked: bool) -> Self {
        let mut b = Builder::from(module.program().clone());
        let output = module.program().entries[0].kernel.map(|kernel| kernel.output);
        let used = module.reflect().bindings().map(|binding| binding.slot).collect::<Vec<_>>();
        for handle in module.program().globals.handles() {
            let global = &mut b.program_mut().globals[handle];
            if Some(handle) == output {
                (global.name, global.slot) = (OUTPUT.into(), Some(slot(1)));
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

    fn finish(mut self, form: Form) -> Result<Pass<Module>, Error> {
        match form {
            Form::Compute => self.compute(),
            Form::Fragment(row) => self.fragment(row),
        }
        check_is_independent(self.b.program())?;
        let mut b = Builder::from(self.b.finish()?.program().clone());
        let mut tables = Vec::new();
        if in_place::applies(b.program()) {
            tables = in_place::run(&mut b, TABLES);
            b = Builder::from(b.finish()?.program().clone());
        }
        // On every route, as no device can bind an empty buffer.
        let sizes = match form {
            Form::Compute => passes::host_sizes::run(&mut b),
            Form::Fragment(row) => passes::storage_to_texture::run_with_rows(&mut b, row),
        };
        let sized = sizes.map_or(Vec::new(), |sizes| sizes.resources);
        let sized =
            sized.iter().map(|&global| b.program().globals[global].name.to_string()).collect();
        let shader = b.finish()?;
        let loops_long = faults::loops_long(&shader);
        Ok(Pass { shader, sized, tables, loops_long })
    }

    fn compute(&mut self) {
        let (b, role) = (&mut self.b, Some(BuiltIn::GlobalInvocationId.into()));
        let elements = b.array(self.result, None);
        let output = b.add_resource(OUTPUT, elements, Space::StorageMut, slot(1));
        b.begin_function(ENTRY);
        let id = b.param("id", Type::Vector(Scalar::U32, 3), Kind::Value, role);
        let (id, size) = (b.swizzle(id, &[0, 1]), loaded(b, self.uniform, "size"));
        let width = b.part(size, 0);
        let (cell, row) = if self.is_grid {
            let origin = loaded(b, self.uniform, "origin");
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
        pixels::add_full_screen_entry(b);
        b.begin_function(ENTRY);
        let (size, row) = (loaded(b, self.uniform, "size"), b.number(Type::U32, row));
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
