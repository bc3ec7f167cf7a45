//! The module that calls a kernel for each element.

use crate::argument::{Argument, Value};
use typeshade_core::build::Builder;
use typeshade_core::data::TypeOf;
use typeshade_core::ir::BinaryOp::*;
use typeshade_core::ir::*;
use typeshade_core::{Error, Module, passes};
use typeshade_host::misfit;
use typeshade_rust::Hole;

pub(crate) const ENTRY: &str = "run";
/// The uniform with the size and the origin of a launch, and then the kernel's own uniforms.
pub(crate) const ARGUMENTS: &str = "arguments";
pub(crate) const OUTPUT: &str = "output";

/// A count is dispatched as rows of so many invocations, so that one dispatch covers any.
pub(crate) const FOLD: u32 = 1 << 17;

/// One instance of a `#[kernel]`.
#[derive(Clone, Copy)]
pub(crate) struct Kernel {
    pub callee: Hole,
    pub is_grid: bool,
    pub result: TypeOf,
    /// That of the index and the result together.
    pub signature: std::any::TypeId,
}

impl Kernel {
    pub fn workgroup(&self) -> [u32; 2] {
        if self.is_grid { [16, 4] } else { [64, 1] }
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

/// Returns the module, and the name of each slice or texture whose size its `sizes` uniform holds.
pub(crate) fn module(
    kernel: &Kernel,
    arguments: &[Argument],
    form: Form,
) -> Result<(Module, Vec<String>), Error> {
    let mut shader = Shader::new(kernel, arguments);
    match form {
        Form::Compute => shader.compute(),
        Form::Fragment(width) => shader.fragment(width)?,
    }
    let mut b = Builder::from(shader.b.finish()?.program().clone());
    // On every route, as no device can bind an empty buffer.
    let sized = passes::host_sizes::run(&mut b).map_or(Vec::new(), |sizes| sizes.resources);
    let sized = sized.iter().map(|&global| b.program().globals[global].name.to_string()).collect();
    if let Form::Fragment(width) = form {
        passes::storage_to_texture::run(&mut b, Some(width));
    }
    Ok((b.finish()?, sized))
}

const PAIR: Type = Type::Vector(Scalar::U32, 2);
const TEXEL: Type = Type::Vector(Scalar::U32, 4);

struct Shader<'a> {
    b: Builder,
    kernel: &'a Kernel,
    arguments: &'a [Argument],
    uniform: Handle<Global>,
    /// For each argument that is not in the uniform.
    resources: Vec<Option<Handle<Global>>>,
    result: Type,
}

impl<'a> Shader<'a> {
    fn new(kernel: &'a Kernel, arguments: &'a [Argument]) -> Self {
        let (mut b, mut members) =
            (Builder::new(), vec![Member::new("size", PAIR), Member::new("origin", PAIR)]);
        let resources = (2..).zip(arguments).map(|(binding, argument)| {
            let (ty, name) = (b.type_with(argument.ty), argument.binding());
            let space = match argument.value {
                Value::Uniform(..) => {
                    members.push(Member::new(&name, ty));
                    return None;
                }
                Value::Slice(_) => Space::Storage,
                _ => Space::Handle,
            };
            Some(b.add_resource(&name, ty, space, Slot { group: 0, binding }))
        });
        let resources = resources.collect();
        let (ty, result) = (b.structure("Arguments", members), b.type_with(kernel.result));
        let uniform = b.add_resource(ARGUMENTS, ty, Space::Uniform, Slot { group: 0, binding: 0 });
        Self { b, kernel, arguments, uniform, resources, result }
    }

    fn member(&mut self, name: &str) -> Id {
        let uniform = self.b.global(self.uniform);
        self.b.member(uniform, name)
    }

    fn loaded(&mut self, name: &str) -> Id {
        let place = self.member(name);
        self.b.load(place)
    }

    fn lanes(&mut self, pair: Id) -> [Id; 2] {
        [0, 1].map(|lane| self.b.part(pair, lane))
    }

    /// Calls the kernel at a column and a row.
    fn element(&mut self, [x, y]: [Id; 2]) -> Id {
        let mut ids = vec![if self.kernel.is_grid { self.b.construct(PAIR, &[x, y]) } else { x }];
        for (argument, resource) in self.arguments.iter().zip(self.resources.clone()) {
            ids.push(match (resource, &argument.value) {
                (Some(global), _) => self.b.global(global),
                (None, Value::Uniform(_, true)) => self.member(&argument.binding()),
                (None, _) => self.loaded(&argument.binding()),
            });
        }
        typeshade_rust::call(&mut self.b, &self.kernel.callee, &ids)
    }

    fn compute(&mut self) {
        let elements = self.b.array(self.result, None);
        let output =
            self.b.add_resource(OUTPUT, elements, Space::StorageMut, Slot { group: 0, binding: 1 });
        self.b.begin_function(ENTRY);
        let id = self.b.param(
            "id",
            Type::Vector(Scalar::U32, 3),
            Kind::Value,
            Some(BuiltIn::GlobalInvocationId.into()),
        );
        let (mut offset, origin, size) =
            (self.b.swizzle(id, &[0, 1]), self.loaded("origin"), self.loaded("size"));
        if !self.kernel.is_grid {
            let ([x, y], zero) = (self.lanes(offset), self.b.number(Type::U32, 0));
            let start = self.b.binary_with(Multiply, y, FOLD);
            let position = self.b.binary(Add, start, x);
            offset = self.b.construct(PAIR, &[position, zero]);
        }
        let at = self.b.binary(Add, origin, offset);
        let within = self.b.binary(Less, at, size);
        let within = self.b.intrinsic(Intrinsic::All, &[within]);
        self.b.begin_if(within);
        let ([x, y], [width, _]) = (self.lanes(at), self.lanes(size));
        let (element, row) = (self.element([x, y]), self.b.binary(Multiply, y, width));
        let (position, output) = (
            if self.kernel.is_grid { self.b.binary(Add, row, x) } else { x },
            self.b.global(output),
        );
        let place = self.b.index(output, position);
        self.b.store(place, element);
        self.b.end();
        let [x, y] = self.kernel.workgroup();
        self.b.end_entry(Stage::Compute, None, [x, y, 1].map(Extent::Fixed), false);
    }

    /// Each fragment gives four words of the output, from as many elements as those are part of.
    fn fragment(&mut self, row: u32) -> Result<(), Error> {
        let facts = self.b.program().types.facts(self.result);
        let (stride, position) =
            (facts.size.next_multiple_of(facts.align.max(1)), Some(BuiltIn::Position.into()));
        if !stride.is_multiple_of(4) {
            return Err(misfit(
                "an element that is not whole words needs the Compute or the Cpu route",
            )
            .into());
        }
        let words = (stride / 4).max(1);
        let (step, elements) = match words {
            1 | 2 => (words, 4 / words),
            _ if words.is_multiple_of(4) => (4, 1),
            _ => (2 - words % 2, 2),
        };
        passes::kernel::add_full_screen_entry(&mut self.b);
        self.b.begin_function(ENTRY);
        let pixel = self.b.param("pixel", Type::Vector(Scalar::F32, 4), Kind::Value, position);
        let (pixel, size) = (self.b.convert(pixel, Scalar::U32), self.loaded("size"));
        let ([column, line], [width, height]) = (self.lanes(pixel), self.lanes(size));
        let texel = self.b.binary_with(Multiply, line, row);
        let texel = self.b.binary(Add, texel, column);
        let word = self.b.binary_with(Multiply, texel, 4);
        let (first, count) =
            (self.b.binary_with(Divide, word, words), self.b.binary(Multiply, width, height));
        let is_past = self.b.binary(GreaterEqual, first, count);
        self.b.begin_if(is_past);
        let nothing = self.b.zero(TEXEL);
        self.b.return_(Some(nothing));
        self.b.end();

        let mut at = if self.kernel.is_grid {
            [Remainder, Divide].map(|op| self.b.binary(op, first, width))
        } else {
            [first; 2]
        };
        let mut all = Vec::new();
        for _ in 0..elements {
            let element = self.element(at);
            all.extend(self.words(element, words));
            at = self.next(at, [width, height]);
        }
        let start = self.b.binary_with(Remainder, word, words);
        let mut chosen = self.b.construct(TEXEL, &all[..4]);
        for from in (step..words).step_by(step as usize).filter(|_| words > 2) {
            let (texel, is_it) = (
                self.b.construct(TEXEL, &all[from as usize..][..4]),
                self.b.binary_with(Equal, start, from),
            );
            chosen = self.b.intrinsic(Intrinsic::Select, &[chosen, texel, is_it]);
        }
        self.b.return_(Some(chosen));
        self.b.end_entry(Stage::Fragment, None, [Extent::Fixed(1); 3], false);
        Ok(())
    }

    /// The index after this one. It never leaves the launch, so a kernel sees only its own indices.
    fn next(&mut self, [x, y]: [Id; 2], size: [Id; 2]) -> [Id; 2] {
        let [last_x, last_y] = size.map(|length| self.b.binary_with(Subtract, length, 1));
        let [right, below] = [x, y].map(|lane| self.b.binary_with(Add, lane, 1));
        if !self.kernel.is_grid {
            return [self.b.intrinsic(Intrinsic::Min, &[right, last_x]), y];
        }
        let (wraps, left) = (self.b.binary(Equal, x, last_x), self.b.number(Type::U32, 0));
        let below = self.b.intrinsic(Intrinsic::Min, &[below, last_y]);
        [[right, left], [y, below]].map(|[same_row, next_row]| {
            self.b.intrinsic(Intrinsic::Select, &[same_row, next_row, wraps])
        })
    }

    /// The words that a buffer holds of an element, padding included.
    fn words(&mut self, element: Id, count: u32) -> Vec<Id> {
        let (mut words, mut parts) =
            (vec![self.b.number(Type::U32, 0); count as usize], vec![(element, 0)]);
        while let Some((part, offset)) = parts.pop() {
            let (ty, types) = (self.b.ty(part), &self.b.program().types);
            let offsets: Vec<u32> = (0..types.part_count(ty).unwrap_or(0))
                .map(|at| offset + types.offset(ty, at))
                .collect();
            parts.extend((0..).zip(offsets).map(|(at, offset)| (self.b.part(part, at), offset)));
            match ty {
                Type::F32 => words[offset as usize / 4] = self.b.bitcast(part, Type::U32),
                Type::Scalar(_) => words[offset as usize / 4] = self.b.convert(part, Scalar::U32),
                _ => {}
            }
        }
        words
    }
}
