//! Arrays and structs, and the one byte layout that each type has.
//!
//! The layout is WGSL's for storage buffers, with a `bool` as a `u32`. It holds in uniform buffers
//! too: where a target's rules differ, a pass reads the same bytes another way.

use super::{Arena, Handle, Io, Name, Override, Scalar, Type};
use crate::data::Declaration;
use crate::{Diagnostic, diagnostic::problem, limits};
use rustc_hash::{FxHashMap, FxHashSet};

/// A count that the host may be able to set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// Known now.
    Fixed(u32),
    /// The value of an integer override.
    Override(Handle<Override>),
}

impl Extent {
    /// The count, given the value of each override. One with no value counts as 1.
    pub fn resolve(self, overrides: &[Option<u32>]) -> u32 {
        match self {
            Self::Fixed(count) => count,
            Self::Override(handle) => overrides[handle.index()].unwrap_or(1),
        }
    }
}

/// An array type.
#[derive(Clone, Debug)]
pub struct Array {
    /// The type of each element.
    pub element: Type,
    /// How many, or `None` for as many as the buffer holds.
    pub length: Option<Extent>,
    /// Bytes from one element to the next.
    pub stride: u32,
    facts: Facts,
}

impl Array {
    /// The length, if it is known now.
    pub fn fixed_length(&self) -> Option<u32> {
        match self.length {
            Some(Extent::Fixed(length)) => Some(length),
            _ => None,
        }
    }
}

/// A struct type.
#[derive(Clone, Debug)]
pub struct Struct {
    /// Its name. Different structs may share one.
    pub name: Name,
    /// Its members, at least one.
    pub members: Vec<Member>,
    /// The byte offset of each member.
    pub offsets: Vec<u32>,
    /// The Rust struct or enum that it stands for, if any.
    pub declaration: Option<&'static Declaration>,
    facts: Facts,
}

impl Struct {
    /// The name of its Rust type, with that type's path and arguments.
    pub fn rust_name(&self) -> Option<&'static str> {
        self.declaration?.rust_name()
    }
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// Its name.
    pub name: Name,
    /// Its type.
    pub ty: Type,
    /// Its role when the struct is an entry's input or output.
    pub io: Option<Io>,
    /// An alignment above the type's own.
    pub align: Option<u32>,
    /// A size above the type's own.
    pub size: Option<u32>,
}

impl Member {
    /// A member with no attributes.
    pub fn new(name: &str, ty: Type) -> Self {
        Self { name: name.into(), ty, io: None, align: None, size: None }
    }
}

/// What is known of a type as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    /// Its size in bytes, counting one element of an array with no fixed length.
    pub size: u32,
    /// Its alignment in bytes. Zero for a type that cannot be in memory.
    pub align: u32,
    /// What its alignment would be if no member had one of its own.
    pub plain_align: u32,
    /// How many scalars it holds.
    pub words: u32,
    /// How deeply arrays and structs nest in it.
    pub depth: u32,
    /// How deeply structs nest in it, where an array inside an array counts as a struct.
    pub struct_depth: u32,
    /// Whether it holds a `bool`.
    pub has_bool: bool,
    /// Whether it holds an `f16`.
    pub has_f16: bool,
    /// Whether it holds an atomic.
    pub has_atomic: bool,
    /// Whether it ends in an array as long as its buffer.
    pub runtime_sized: bool,
    /// Whether it is an array whose length is an override.
    pub override_sized: bool,
}

impl Facts {
    /// Whether it can be a value: loaded, stored, passed and returned.
    pub fn constructible(self) -> bool {
        self.align > 0 && !(self.has_atomic || self.runtime_sized || self.override_sized)
    }
}

/// The arrays and structs of a module, each held once.
#[derive(Clone, Debug, Default)]
pub struct Types {
    /// Every array.
    pub arrays: Arena<Array>,
    /// Every struct.
    pub structs: Arena<Struct>,
    known_arrays: FxHashMap<(Type, Option<Extent>), Handle<Array>>,
    structs_by_name: FxHashMap<Name, Vec<Handle<Struct>>>,
}

impl Types {
    /// Facts about a type. A malformed type, or one from another module, has an `align` of zero.
    pub fn facts(&self, ty: Type) -> Facts {
        let lanes = |scalar: Scalar, count: u8| Facts {
            size: scalar.size() * u32::from(count),
            align: scalar.size() * u32::from(count).next_power_of_two(),
            plain_align: scalar.size() * u32::from(count).next_power_of_two(),
            words: count.into(),
            has_bool: scalar == Scalar::Bool,
            has_f16: scalar == Scalar::F16,
            ..Facts::default()
        };
        match ty {
            Type::Scalar(scalar) => lanes(scalar, 1),
            Type::U64 => lanes(Scalar::U32, 2),
            Type::Vector(scalar, count @ 2..=4) => lanes(scalar, count),
            Type::Matrix { scalar, columns: columns @ 2..=4, rows: rows @ 2..=4 }
                if scalar.is_float() =>
            {
                let (column, columns) = (lanes(scalar, rows), u32::from(columns));
                Facts { size: column.align * columns, words: column.words * columns, ..column }
            }
            Type::Atomic(scalar) if scalar.is_integer() => {
                Facts { has_atomic: true, ..lanes(scalar, 1) }
            }
            Type::Array(array) => self.arrays.get(array).map(|a| a.facts).unwrap_or_default(),
            Type::Struct(handle) => self.structs.get(handle).map(|s| s.facts).unwrap_or_default(),
            _ => Facts::default(),
        }
    }

    /// The array of `element`, made if it is new.
    pub fn array(&mut self, element: Type, length: Option<Extent>) -> Result<Type, Diagnostic> {
        if let Some(&array) = self.known_arrays.get(&(element, length)) {
            return Ok(Type::Array(array));
        }
        let inner = self.facts(element);
        if inner.align == 0 || inner.runtime_sized || inner.override_sized {
            return Err(problem!(InvalidType, "an array cannot hold `{}`", self.name(element)));
        }
        let count = match length {
            Some(Extent::Fixed(0)) => {
                return Err(problem!(InvalidType, "an array cannot be empty"));
            }
            Some(Extent::Fixed(count)) => count,
            _ => 1,
        };
        let stride = inner.size.next_multiple_of(inner.align);
        let facts = within_limits(
            u64::from(stride) * u64::from(count),
            Facts {
                words: inner.words.saturating_mul(count),
                struct_depth: inner.struct_depth + u32::from(matches!(element, Type::Array(_))),
                runtime_sized: length.is_none(),
                override_sized: matches!(length, Some(Extent::Override(_))),
                ..inner
            },
        )?;
        let array = self.arrays.add(Array { element, length, stride, facts });
        self.known_arrays.insert((element, length), array);
        Ok(Type::Array(array))
    }

    /// The struct with this name and these members, made if it is new.
    pub fn structure(&mut self, name: &str, members: Vec<Member>) -> Result<Type, Diagnostic> {
        self.declared_structure(name, members, None)
    }

    /// As [`structure`](Self::structure). Two Rust types are two structs, however alike they are.
    /// One that has no Rust type, such as an imported one, is the same as the first Rust type like it.
    pub(crate) fn declared_structure(
        &mut self,
        name: &str,
        members: Vec<Member>,
        declaration: Option<&'static Declaration>,
    ) -> Result<Type, Diagnostic> {
        let rust_name = declaration.and_then(Declaration::rust_name);
        let is_same = |known: &Struct| {
            known.members == members && known.rust_name().zip(rust_name).is_none_or(|(a, b)| a == b)
        };
        let mut namesakes = self.structs_by_name.get(name).into_iter().flatten();
        if let Some(&known) = namesakes.find(|&&known| is_same(&self.structs[known])) {
            let own = &mut self.structs[known].declaration;
            *own = own.or(declaration);
            return Ok(Type::Struct(known));
        }
        if members.is_empty() {
            return Err(problem!(InvalidType, "struct `{name}` has no members"));
        }
        limits::check("members of one struct", members.len(), limits::MEMBERS)?;

        let (mut facts, mut end) = (Facts::default(), 0u64);
        let (mut offsets, mut names) = (Vec::new(), FxHashSet::default());
        for (index, member) in members.iter().enumerate() {
            let inner = self.facts(member.ty);
            let align = member.align.unwrap_or(inner.align);
            let size = member.size.unwrap_or(inner.size);
            let fault = if inner.align == 0 || inner.override_sized {
                Some(format!("cannot have type `{}`", self.name(member.ty)))
            } else if inner.runtime_sized
                && (index + 1 < members.len() || matches!(member.ty, Type::Struct(_)))
            {
                Some("has no fixed size, which only a slice in last place may".into())
            } else if !align.is_power_of_two() || align < inner.align || align > limits::BYTES {
                Some(format!("needs an alignment that is a power of two, from {}", inner.align))
            } else if size < inner.size || (inner.runtime_sized && member.size.is_some()) {
                Some(format!("cannot have a size of {size} bytes"))
            } else {
                (!names.insert(&member.name)).then(|| "is declared twice".into())
            };
            if let Some(fault) = fault {
                return Err(problem!(InvalidType, "member `{}` of `{name}` {fault}", member.name));
            }
            let offset = end.next_multiple_of(align.into());
            offsets.push(offset as u32);
            end = offset + u64::from(size);
            facts = Facts {
                align: facts.align.max(align),
                plain_align: facts.plain_align.max(inner.plain_align),
                words: facts.words.saturating_add(inner.words),
                depth: facts.depth.max(inner.depth),
                struct_depth: facts.struct_depth.max(inner.struct_depth + 1),
                has_bool: facts.has_bool || inner.has_bool,
                has_f16: facts.has_f16 || inner.has_f16,
                has_atomic: facts.has_atomic || inner.has_atomic,
                ..inner
            };
        }
        let facts = within_limits(end.next_multiple_of(facts.align.into()), facts)?;
        let name = Name::from(name);
        let handle =
            self.structs.add(Struct { name: name.clone(), members, offsets, declaration, facts });
        self.structs_by_name.entry(name).or_default().push(handle);
        Ok(Type::Struct(handle))
    }

    /// Changes what an array holds, for a pass that keeps the bytes and mends every use.
    pub fn set_element(&mut self, array: Handle<Array>, element: Type) {
        let array = &mut self.arrays[array];
        self.known_arrays.remove(&(array.element, array.length));
        array.element = element;
    }

    /// Holds each `u64` in an array or a struct as its two halves, which have the same bytes.
    pub(crate) fn halve_u64s(&mut self) {
        for array in self.arrays.handles() {
            if self.arrays[array].element == Type::U64 {
                self.set_element(array, Type::HALVES);
            }
        }
        let members = self.structs.items_mut().iter_mut().flat_map(|known| &mut known.members);
        for member in members.filter(|member| member.ty == Type::U64) {
            member.ty = Type::HALVES;
        }
    }

    /// The Rust struct or enum that a type stands for, if any.
    pub fn declaration(&self, ty: Type) -> Option<&'static Declaration> {
        let Type::Struct(handle) = ty else { return None };
        self.structs.get(handle)?.declaration
    }

    /// How many lanes, columns, elements or members a type has, if that is fixed.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::Vector(_, count) | Type::Matrix { columns: count, .. } => Some(count.into()),
            Type::Exchange(_) => Some(2),
            Type::Array(array) => self.arrays[array].fixed_length(),
            Type::Struct(handle) => Some(self.structs[handle].members.len() as u32),
            _ => None,
        }
    }

    /// The type of a lane, column, element or member. `index` must be in range.
    pub fn part(&self, ty: Type, index: u32) -> Type {
        match ty {
            Type::Exchange(_) if index == 1 => Type::BOOL,
            Type::Vector(scalar, _) | Type::Exchange(scalar) => Type::Scalar(scalar),
            Type::Matrix { scalar, rows, .. } => Type::Vector(scalar, rows),
            Type::Array(array) => self.arrays[array].element,
            Type::Struct(handle) => self.structs[handle].members[index as usize].ty,
            _ => Type::Invalid,
        }
    }

    /// The types of all the parts, in order.
    pub fn parts(&self, ty: Type) -> impl Iterator<Item = Type> + '_ {
        (0..self.part_count(ty).unwrap_or(0)).map(move |index| self.part(ty, index))
    }

    /// The byte offset of a part. For all but structs, that of part 1 is the stride.
    pub fn offset(&self, ty: Type, index: u32) -> u32 {
        match ty {
            Type::Struct(handle) => self.structs[handle].offsets[index as usize],
            Type::Array(array) => self.arrays[array].stride * index,
            _ => self.facts(self.part(ty, index)).align * index,
        }
    }

    /// Splits a constant of type `ty` into its parts.
    pub fn split<'a>(
        &'a self,
        ty: Type,
        mut words: &'a [u32],
    ) -> impl Iterator<Item = (Type, &'a [u32])> {
        self.parts(ty).map(move |part| {
            let (head, rest) = words.split_at(self.facts(part).words as usize);
            words = rest;
            (part, head)
        })
    }

    /// Calls `visit` with the type and byte offset of each scalar, in the order of [`Words`](super::Words).
    pub fn each_scalar(&self, ty: Type, offset: u32, visit: &mut impl FnMut(Scalar, u32)) {
        match ty {
            Type::Scalar(scalar) | Type::Atomic(scalar) => visit(scalar, offset),
            Type::U64 => self.each_scalar(Type::HALVES, offset, visit),
            _ => (0..).zip(self.parts(ty)).for_each(|(index, part)| {
                self.each_scalar(part, offset + self.offset(ty, index), visit);
            }),
        }
    }

    /// Adds the arrays and structs in `ty` to `found`, each once and after those that it holds.
    #[inline]
    pub fn collect(&self, ty: Type, seen: &mut Seen, found: &mut Vec<Type>) {
        if seen.is_new(ty) {
            match ty {
                Type::Array(array) => self.collect(self.arrays[array].element, seen, found),
                _ => self.parts(ty).for_each(|part| self.collect(part, seen, found)),
            }
            found.push(ty);
        }
    }

    /// A type's name for messages and reflection, in WGSL's notation.
    pub fn name(&self, ty: Type) -> String {
        match ty {
            Type::Void => "()".into(),
            Type::Scalar(scalar) => scalar.to_string(),
            Type::U64 => "u64".into(),
            Type::Vector(scalar, count) => format!("vec{count}<{scalar}>"),
            Type::Matrix { scalar, columns, rows } => format!("mat{columns}x{rows}<{scalar}>"),
            Type::Atomic(scalar) => format!("atomic<{scalar}>"),
            Type::Exchange(scalar) => format!("compare-exchange result<{scalar}>"),
            Type::Array(array) if self.arrays.get(array).is_some() => {
                let array = &self.arrays[array];
                match (self.name(array.element), array.length) {
                    (element, Some(Extent::Fixed(length))) => format!("array<{element}, {length}>"),
                    (element, Some(Extent::Override(_))) => format!("array<{element}, override>"),
                    (element, None) => format!("array<{element}>"),
                }
            }
            Type::Struct(handle) if self.structs.get(handle).is_some() => {
                self.structs[handle].name.to_string()
            }
            Type::Texture(texture) => texture.to_string(),
            Type::Sampler { comparison: false } => "sampler".into(),
            Type::Sampler { comparison: true } => "sampler_comparison".into(),
            _ => "{unknown}".into(),
        }
    }
}

/// The arrays and structs that [`Types::collect`] has found, as a bit each.
#[derive(Default)]
pub struct Seen(smallvec::SmallVec<[u64; 2]>);

impl Seen {
    #[inline]
    fn is_new(&mut self, ty: Type) -> bool {
        let bit = match ty {
            Type::Array(array) => array.index() * 2,
            Type::Struct(handle) => handle.index() * 2 + 1,
            _ => return false,
        };
        if bit / 64 >= self.0.len() {
            self.0.resize(bit / 64 + 1, 0);
        }
        let (word, mask) = (&mut self.0[bit / 64], 1 << (bit % 64));
        std::mem::replace(word, *word | mask) & mask == 0
    }
}

/// The facts of an aggregate of `size` bytes around parts with the facts `inner`.
fn within_limits(size: u64, inner: Facts) -> Result<Facts, Diagnostic> {
    limits::check("bytes in one type", size, limits::BYTES)?;
    limits::check("levels of nested types", inner.depth + 1, limits::TYPE_DEPTH)?;
    Ok(Facts { size: size as u32, depth: inner.depth + 1, ..inner })
}
