//! The types, values and places of a random program. Each is built, and noted for the oracle.

use super::catalog::*;
use crate::Choices;
use crate::oracle::{self, Name, Part, Range, Step, operations};
use std::collections::HashMap;
use std::rc::Rc;
use typeshade::build::Builder;
use typeshade::ir::*;

#[derive(Clone, Copy)]
pub struct Value {
    pub id: Id,
    pub name: Name,
    pub ty: Type,
}

/// A value, a variable or a resource, or a part of one.
#[derive(Clone)]
pub struct Place {
    pub id: Id,
    pub part: Part,
}

pub struct Helper {
    pub handle: Handle<Function>,
    pub code: Rc<oracle::Function>,
    pub params: Vec<Type>,
    pub references: Vec<(Type, Kind)>,
}

/// What the function in progress can see.
#[derive(Clone, Default)]
pub struct Scope {
    pub values: Vec<Value>,
    pub variables: Vec<Value>,
    pub can_break: bool,
    pub can_continue: bool,
    /// The type to return, where that is allowed.
    pub result: Option<Type>,
}

pub struct Generator<'a> {
    pub b: &'a mut Builder,
    /// A seed for each statement, so that shrinking can drop one and leave the others as they are.
    pub seeds: std::slice::Iter<'a, u64>,
    /// Those of the current statement.
    pub choices: Choices,
    pub see: Handle<Function>,
    /// The current block.
    pub steps: Vec<Step>,
    pub scope: Scope,
    /// The arrays and structs.
    pub aggregates: Vec<Type>,
    /// Each module-scope variable, with its name in the oracle.
    pub globals: Vec<(Handle<Global>, Name)>,
    pub helpers: Vec<Helper>,
    /// How each value was made, and its type, for a message.
    pub notes: HashMap<Name, (String, Type)>,
    pub is_giving_up: bool,
}

/// A scalar, most often one at an edge.
pub fn scalar_word(choices: &mut Choices, scalar: Scalar) -> u32 {
    match (scalar, choices.one_in(2)) {
        (Scalar::Bool, is_true) => is_true.into(),
        (Scalar::F32, false) => choices.of(FLOATS).to_bits(),
        (Scalar::F32, true) => {
            ((choices.below(4096) as f32 - 1500.0) / choices.of(&[2600.0, 512.0])).to_bits()
        }
        (_, false) => choices.of(WORDS),
        _ => choices.below(40) as u32,
    }
}

pub fn scalars(types: &Types, ty: Type) -> Vec<(Scalar, u32)> {
    let mut all = Vec::new();
    types.each_scalar(ty, 0, &mut |scalar, offset| all.push((scalar, offset)));
    all
}

pub fn ranges(types: &Types, ty: Type, words: &[u32]) -> Vec<Range> {
    scalars(types, ty)
        .iter()
        .zip(words)
        .map(|(&(scalar, _), &word)| scalar.number(word).into())
        .collect()
}

impl Generator<'_> {
    pub fn types(&self) -> &Types {
        &self.b.program().types
    }

    pub fn length(&self, ty: Type) -> usize {
        self.types().facts(ty).words as usize
    }

    pub fn any_type(&mut self) -> Type {
        match self.choices.below(5) {
            4 if !self.aggregates.is_empty() => self.choices.of(&self.aggregates),
            0..=2 => self.choices.of(&SIMPLE[..12]),
            _ => self.choices.of(&SIMPLE),
        }
    }

    pub fn new_aggregate(&mut self) -> Type {
        let (first, name) = (self.any_type(), self.choices.of(NAMES));
        let ty = if self.choices.one_in(3) {
            self.b.array(first, Some(Extent::Fixed(1 + self.choices.below(4) as u32)))
        } else {
            let types: Vec<_> = std::iter::once(first)
                .chain((0..self.choices.below(4)).map(|_| self.any_type()))
                .collect();
            let from = self.choices.below(NAMES.len());
            let members =
                types.into_iter().zip(NAMES.iter().cycle().skip(from)).map(|(ty, name)| {
                    let Facts { align, size, .. } = self.types().facts(ty);
                    Member {
                        align: self.choices.one_in(8).then_some(align * 4),
                        size: self.choices.one_in(8).then_some(size + 12),
                        ..Member::new(name, ty)
                    }
                });
            let members = members.collect();
            self.b.structure(name, members)
        };
        // Small enough for WebGL2, with room for a struct around it.
        let Facts { words, struct_depth, .. } = self.types().facts(ty);
        self.aggregates.extend((words <= 24 && struct_depth <= 2).then_some(ty));
        ty
    }

    pub fn name(&mut self, id: Id, note: impl Into<String>) -> Value {
        let (name, ty) = (self.notes.len(), self.b.ty(id));
        // The builder has refused something, and will say what.
        self.is_giving_up |= ty == Type::Invalid;
        self.notes.insert(name, (note.into(), ty));
        Value { id, name, ty }
    }

    pub fn define(
        &mut self,
        id: Id,
        note: &str,
        args: &[Value],
        compute: impl Fn(&[&[Range]]) -> Vec<Range> + 'static,
    ) -> Value {
        let value = self.name(
            id,
            format!(
                "{note} of {:?}",
                args.iter().map(|arg| (arg.name, self.types().name(arg.ty))).collect::<Vec<_>>()
            ),
        );
        self.steps.push(Step::Define(
            value.name,
            Rc::new(compute),
            args.iter().map(|arg| arg.name).collect(),
        ));
        value
    }

    pub fn words(&mut self, ty: Type) -> Words {
        scalars(self.types(), ty)
            .into_iter()
            .map(|(scalar, _)| scalar_word(&mut self.choices, scalar))
            .collect()
    }

    pub fn known(&mut self, id: Id, ty: Type, words: &[u32]) -> Value {
        let ranges = ranges(self.types(), ty, words);
        self.define(id, "a constant", &[], move |_| ranges.clone())
    }

    pub fn number(&mut self, ty: Type, number: u32) -> Value {
        let id = self.b.number(ty, number);
        self.known(id, ty, &[number])
    }

    fn constant(&mut self, ty: Type) -> Value {
        let (mut words, name) = (self.words(ty), self.choices.of(NAMES));
        let id = match (self.choices.below(8), ty) {
            (5, _) => (words.fill(0), self.b.zero(ty)).1,
            (6, _) => {
                let constant = self.b.add_constant(name, ty, words.clone());
                self.b.constant(constant)
            }
            (7, Type::Scalar(scalar)) => {
                let name = format!("{name}{}", self.b.program().overrides.len());
                let item = self.b.add_override(
                    &name,
                    None,
                    scalar,
                    Some(|b: &mut Builder| b.literal(ty, words.clone())),
                );
                self.b.override_(item)
            }
            _ => self.b.literal(ty, words.clone()),
        };
        self.known(id, ty, &words)
    }

    /// A value of a type: one that there is, one made of such, or a constant.
    pub fn value(&mut self, ty: Type) -> Value {
        let known: Vec<_> =
            self.scope.values.iter().rev().filter(|value| value.ty == ty).copied().collect();
        match (self.choices.below(10), ty) {
            (0, _) => self.constant(ty),
            (1..6, _) if !known.is_empty() => self.choices.of(&known),
            (6, Type::Vector(scalar, count)) => {
                let from = Type::Vector(scalar, 2 + self.choices.below(3) as u8);
                let lanes: Vec<u8> =
                    (0..count).map(|_| self.choices.below(self.length(from)) as u8).collect();
                let vector = self.input(from);
                let id = self.b.swizzle(vector.id, &lanes);
                self.define(id, "a swizzle", &[vector], move |args| {
                    lanes.iter().map(|&lane| args[0][usize::from(lane)]).collect()
                })
            }
            (7, Type::Vector(scalar, count)) => {
                let parts = self.choices.of(&[vec![1], vec![count - 1, 1], vec![1, count - 1]]);
                let parts = parts
                    .into_iter()
                    .map(|lanes| self.value(Type::of_lanes(scalar, lanes)))
                    .collect();
                self.construct(ty, parts)
            }
            _ => self.input(ty),
        }
    }

    fn construct(&mut self, ty: Type, parts: Vec<Value>) -> Value {
        let (id, length) = (
            self.b.construct(ty, &parts.iter().map(|part| part.id).collect::<Vec<_>>()),
            self.length(ty),
        );
        self.define(id, "a construction", &parts, move |args| {
            args.concat().into_iter().cycle().take(length).collect()
        })
    }

    /// A value that no compiler can know. The first of the values is this case's numbers.
    fn input(&mut self, ty: Type) -> Value {
        let Some((scalar, count)) = ty.lanes() else {
            let parts = Vec::from_iter(self.types().parts(ty))
                .into_iter()
                .map(|part| self.value(part))
                .collect();
            return self.construct(ty, parts);
        };
        let member = self.choices.of(&[[0, 0], [1, 1], [2, 2], [3, 4]][scalar as usize]);
        let lanes: Vec<u8> = (0..count).map(|_| self.choices.below(4) as u8).collect();
        let numbers = self.scope.values[0];
        let vector = self.b.part(numbers.id, member);
        let id = self.b.swizzle(vector, &lanes);
        self.define(id, "an input", &[numbers], move |args| {
            lanes.iter().map(|&lane| args[0][member as usize * 4 + usize::from(lane)]).collect()
        })
    }

    pub fn apply(&mut self, operation: Operation, args: &[Value]) -> Value {
        let (id, types) = (
            operation.build(self.b, &args.iter().map(|arg| arg.id).collect::<Vec<_>>()),
            args.iter().map(|arg| arg.ty).collect::<Vec<_>>(),
        );
        self.define(id, &format!("{operation:?}"), args, move |args| {
            let args: Vec<_> = types.iter().copied().zip(args.iter().copied()).collect();
            match operation {
                Operation::Unary(op) => operations::unary(op, args[0]),
                Operation::Binary(op) => operations::binary(op, args[0], args[1]),
                Operation::Convert(scalar) => operations::convert(args[0], scalar),
                Operation::Bitcast(scalar) => operations::bitcast(args[0], scalar),
                Operation::Intrinsic(intrinsic) => operations::intrinsic(intrinsic, &args),
            }
        })
    }

    pub fn apply_with(&mut self, op: BinaryOp, left: Value, number: u32) -> Value {
        let right = self.number(left.ty, number);
        self.apply(Operation::Binary(op), &[left, right])
    }

    pub fn whole(&self, value: Value) -> Place {
        Place {
            id: value.id,
            part: Part {
                of: value.name,
                start: 0,
                length: self.length(value.ty),
                indices: Vec::new(),
            },
        }
    }

    /// The same, or some part of it. An index stays in range, as WGSL leaves the rest open.
    pub fn narrow(&mut self, Place { id, mut part }: Place) -> Place {
        let ty = self.b.ty(id);
        let Some(count) = self.types().part_count(ty).filter(|_| self.choices.below(3) > 0) else {
            return Place { id, part };
        };
        let at = self.choices.below(count as usize);
        part.length = self.length(self.types().part(ty, at as u32));
        let id = if matches!(ty, Type::Struct(_)) || self.choices.one_in(2) {
            part.start +=
                self.types().parts(ty).take(at).map(|earlier| self.length(earlier)).sum::<usize>();
            self.b.part(id, at as u32)
        } else {
            let any = self.value(Type::U32);
            let mut index = self.apply_with(BinaryOp::Remainder, any, count);
            if self.choices.one_in(2) {
                index = self.apply(Operation::Convert(Scalar::I32), &[index]);
            }
            part.indices.push((index.name, part.length));
            self.b.index(id, index.id)
        };
        self.narrow(Place { id, part })
    }

    /// A variable, or part of one.
    pub fn place(&mut self, is_written: bool) -> Option<Place> {
        let globals = self.globals.clone().into_iter().map(|(global, name)| (Err(global), name));
        let mut all: Vec<_> = self
            .scope
            .variables
            .iter()
            .rev()
            .map(|variable| (Ok(variable.id), variable.name))
            .chain(globals)
            .collect();
        all.retain(|(root, _)| {
            !is_written
                || root.map_or_else(
                    |global| self.b.program().globals[global].space.is_writable(),
                    |id| self.b.body()[id].kind == Kind::Mut,
                )
        });
        let (root, name) = (!all.is_empty()).then(|| self.choices.of(&all))?;
        let id = root.unwrap_or_else(|global| self.b.global(global));
        Some(self.narrow(self.whole(Value { id, name, ty: self.b.ty(id) })))
    }

    pub fn read(&mut self, Place { id, part }: Place) -> Value {
        let id = if self.b.body().get(id).is_some_and(|inst| inst.kind != Kind::Value) {
            self.b.load(id)
        } else {
            id
        };
        let value = self.name(id, format!("a read of {}", part.of));
        self.steps.push(Step::Read(value.name, part));
        value
    }

    pub fn write(&mut self, place: Place, value: Value) {
        self.b.store(place.id, value.id);
        self.steps.push(Step::Write(place.part, value.name));
    }

    /// Hands each scalar to `see`, as a word.
    pub fn observe(&mut self, value: Value) {
        let mut parts = vec![value.id];
        while let Some(part) = parts.pop() {
            let word = match self.b.ty(part) {
                Type::F32 => self.b.bitcast(part, Type::U32),
                Type::Scalar(_) => self.b.convert(part, Scalar::U32),
                ty => {
                    parts.extend(
                        (0..self.types().part_count(ty).unwrap_or(0))
                            .rev()
                            .map(|at| self.b.part(part, at)),
                    );
                    continue;
                }
            };
            self.b.call(self.see, &[word]);
        }
        self.steps.push(Step::Observe(value.name));
    }
}
