//! The module that computes each element of a launch, by a `#[kernel]` or by a portable entry.

use crate::argument::{Argument, Value, binding};
use crate::portable::Selected;
use std::any::TypeId;
use std::sync::Arc;
use typeshade_core::build::Builder;
use typeshade_core::data::TypeOf;
use typeshade_core::ir::BinaryOp::*;
use typeshade_core::ir::*;
use typeshade_core::passes::{self, kernel::Invocation, pixels};
use typeshade_core::{Error, Module};
use typeshade_rust::Hole;

pub(crate) const ENTRY: &str = "run";
/// The uniform with the size and the origin of a launch, and then a `#[kernel]`'s own uniforms.
pub(crate) const ARGUMENTS: &str = "arguments";
pub(crate) const OUTPUT: &str = "output";
/// A count is dispatched as rows of so many invocations, so that one dispatch covers any.
pub(crate) const FOLD: u32 = 1 << 17;

const PAIR: Type = Type::Vector(Scalar::U32, 2);

/// One launch.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub kernel: &'a Kernel,
    pub arguments: &'a [Argument],
    pub overrides: &'a [(String, f64)],
    /// The width and the height. A count is one row.
    pub size: [u32; 2],
}

/// What computes an element.
pub(crate) enum Kernel {
    /// One instance of a `#[kernel]`. The signature is of the index and the result together.
    Function {
        callee: Hole,
        is_grid: bool,
        result: TypeOf,
        signature: TypeId,
    },
    Portable(Arc<Selected>),
}

impl Kernel {
    pub fn is_grid(&self) -> bool {
        matches!(self, Self::Function { is_grid: true, .. })
    }

    pub fn workgroup(&self) -> [u32; 2] {
        if self.is_grid() { [16, 4] } else { [64, 1] }
    }

    pub fn identity(&self) -> (usize, TypeId) {
        match self {
            Self::Function { callee, signature, .. } => (callee.identity(), *signature),
            Self::Portable(entry) => (Arc::as_ptr(entry).addr(), TypeId::of::<Selected>()),
        }
    }
}

/// How a route holds elements.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// In storage buffers.
    Compute,
    /// Their bytes in `RGBA32UI` textures with rows of so many texels, a power of two.
    Fragment(u32),
}

/// Builds the element at an index.
type Element<'a> = Box<dyn Fn(&mut Builder, Id) -> Id + 'a>;

/// A module that lacks only its entry.
struct Shader<'a> {
    b: Builder,
    uniform: Handle<Global>,
    result: Type,
    element: Element<'a>,
}

/// Returns the module, and the name of each binding whose size its `sizes` uniform holds.
pub(crate) fn module(call: &Call, form: Form) -> Result<(Module, Vec<String>), Error> {
    let mut shader = match call.kernel {
        Kernel::Function { callee, result, .. } => {
            Shader::of_function(callee, *result, call.arguments)
        }
        Kernel::Portable(entry) => Shader::of_entry(&entry.module),
    };
    match form {
        Form::Compute => shader.compute(call.kernel),
        Form::Fragment(row) => shader.fragment(call.kernel, row),
    }
    let mut b = Builder::from(shader.b.finish()?.program().clone());
    // On every route, as no device can bind an empty buffer.
    let sized = passes::host_sizes::run(&mut b).map_or(Vec::new(), |sizes| sizes.resources);
    let sized = sized.iter().map(|&global| b.program().globals[global].name.to_string()).collect();
    if let Form::Fragment(row) = form {
        passes::storage_to_texture::run(&mut b, Some(row));
    }
    Ok((b.finish()?, sized))
}

fn slot(binding: u32) -> Slot {
    Slot { group: 0, binding }
}

fn add_arguments(b: &mut Builder, own: Vec<Member>) -> Handle<Global> {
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

impl<'a> Shader<'a> {
    fn of_function(callee: &'a Hole, result: TypeOf, arguments: &'a [Argument]) -> Self {
        let (mut b, mut members) = (Builder::new(), Vec::new());
        let resources = (2..).zip(arguments).map(|(at, Argument { binding, ty, value, .. })| {
            let ty = b.type_with(ty);
            let space = match value {
                Value::Uniform(..) => {
                    members.push(Member::new(binding, ty));
                    return None;
                }
                Value::Slice(_) => Space::Storage,
                _ => Space::Handle,
            };
            Some(b.add_resource(binding, ty, space, slot(at)))
        });
        let resources: Vec<_> = resources.collect();
        let (uniform, result) = (add_arguments(&mut b, members), b.type_with(result));
        let element = Box::new(move |b: &mut Builder, index| {
            let given = arguments.iter().zip(&resources).map(|(argument, resource)| {
                match (resource, &argument.value) {
                    (Some(global), _) => b.global(*global),
                    (None, Value::Uniform(_, true)) => member(b, uniform, &argument.binding),
                    (None, _) => loaded(b, uniform, &argument.binding),
                }
            });
            let ids: Vec<Id> = [index].into_iter().chain(given).collect();
            typeshade_rust::call(b, callee, &ids)
        });
        Self { b, uniform, result, element }
    }

    /// Its resources move to the runner's one group, under the names of their arguments.
    fn of_entry(module: &Module) -> Self {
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
        let (invocation, uniform) = (Invocation::take(&mut b), add_arguments(&mut b, Vec::new()));
        let element = Box::new(move |b: &mut Builder, index| {
            invocation.as_ref().map_or(Id::INVALID, |invocation| invocation.run_afresh(b, index))
        });
        Self { b, uniform, result: Type::U32, element }
    }

    fn compute(&mut self, kernel: &Kernel) {
        let (b, role) = (&mut self.b, Some(BuiltIn::GlobalInvocationId.into()));
        let elements = b.array(self.result, None);
        let output = b.add_resource(OUTPUT, elements, Space::StorageMut, slot(1));
        b.begin_function(ENTRY);
        let id = b.param("id", Type::Vector(Scalar::U32, 3), Kind::Value, role);
        let (id, size) = (b.swizzle(id, &[0, 1]), loaded(b, self.uniform, "size"));
        let width = b.part(size, 0);
        let (cell, row) = if kernel.is_grid() {
            let origin = loaded(b, self.uniform, "origin");
            (b.binary(Add, origin, id), width)
        } else {
            (id, b.number(Type::U32, FOLD))
        };
        let [x, y] = [0, 1].map(|lane| b.part(cell, lane));
        let above = b.binary(Multiply, y, row);
        let position = b.binary(Add, above, x);
        let (index, end) = if kernel.is_grid() { (cell, size) } else { (position, width) };

        let within = b.binary(Less, index, end);
        let within = b.intrinsic(Intrinsic::All, &[within]);
        b.begin_if(within);
        let (element, output) = ((self.element)(b, index), b.global(output));
        let place = b.index(output, position);
        b.store(place, element);
        b.end();
        let [x, y] = kernel.workgroup();
        b.end_entry(Stage::Compute, None, [x, y, 1].map(Extent::Fixed), false);
    }

    fn fragment(&mut self, kernel: &Kernel, row: u32) {
        let b = &mut self.b;
        pixels::add_full_screen_entry(b);
        b.begin_function(ENTRY);
        let (size, row) = (loaded(b, self.uniform, "size"), b.number(Type::U32, row));
        let size = Some(if kernel.is_grid() { size } else { b.part(size, 0) });
        pixels::gather(
            b,
            &pixels::Target { element: self.result, channels: 4, row, size },
            &self.element,
        );
        b.end_entry(Stage::Fragment, None, [Extent::Fixed(1); 3], false);
    }
}
