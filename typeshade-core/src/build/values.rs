//! Values and places: constants, variables, parts and conversions.

use super::items::{listed, valid};
use super::*;

/// The most scalars that a named constant or a zero carries to its uses for folding.
const FOLDED_WORDS: usize = 64;

impl Builder {
    /// A constant value.
    pub fn literal(&mut self, ty: Type, words: Words) -> Id {
        self.checked(|b| {
            b.constant_value("this constant", ty, &words)?;
            b.push_literal(ty, words)
        })
    }

    pub(super) fn push_literal(&mut self, ty: Type, words: Words) -> Checked<Id> {
        if ty.lanes().is_none() && ty != Type::U64 && words.iter().all(|&word| word == 0) {
            return Ok(self.zero(ty));
        }
        self.listable(ty)?;
        Ok(self.push(Inst { known: Some(words), ..self.inst(Op::Literal, &[], ty) }))
    }

    /// A scalar or vector constant with `number` in every lane.
    pub fn number(&mut self, ty: Type, number: impl Into<f64>) -> Id {
        if ty == Type::U64 {
            return self.u64(number.into() as u64);
        }
        let (scalar, count) = ty.lanes().unwrap_or((Scalar::U32, 0));
        self.literal(ty, Words::from_elem(scalar.word(number.into()), count.into()))
    }

    /// The value of a type whose scalars are all zero.
    pub fn zero(&mut self, ty: Type) -> Id {
        self.checked(|b| {
            let count = b.constructible(ty)?.words as usize;
            let op = if ty.lanes().is_some() || ty == Type::U64 { Op::Literal } else { Op::Zero };
            let known = (count <= FOLDED_WORDS).then(|| Words::from_elem(0, count));
            Ok(b.push(Inst { known, ..b.inst(op, &[], ty) }))
        })
    }

    /// The value of a named constant.
    pub fn constant(&mut self, handle: Handle<Constant>) -> Id {
        self.checked(|b| {
            let Constant { ty, words, .. } = item(&b.program.constants, handle, "constant")?;
            let known = (words.len() <= FOLDED_WORDS).then(|| words.clone());
            Ok(b.push(Inst { known, ..b.inst(Op::Constant(handle), &[], *ty) }))
        })
    }

    /// The value of an override.
    pub fn override_(&mut self, handle: Handle<Override>) -> Id {
        self.checked(|b| {
            let ty = Type::Scalar(item(&b.program.overrides, handle, "override")?.scalar);
            Ok(b.push(b.inst(Op::Override(handle), &[], ty)))
        })
    }

    /// The place of a module-scope variable, or the value of a texture or sampler.
    pub fn global(&mut self, handle: Handle<Global>) -> Id {
        self.checked(|b| {
            let &Global { ty, space, .. } = item(&b.program.globals, handle, "variable")?;
            let kind = match space {
                Space::Handle => Kind::Value,
                _ if space.is_writable() => Kind::Mut,
                _ => Kind::Ref,
            };
            Ok(b.push(Inst { kind, ..b.inst(Op::Global(handle), &[], ty) }))
        })
    }

    /// Makes a resource count as used, with no other effect.
    pub fn mention(&mut self, handle: Handle<Global>) {
        let resource = self.global(handle);
        self.checked(|b| {
            b.operand(resource).map(drop).map(|()| b.push_statement(Op::Mention, &[resource]))
        });
    }

    /// Names a value, so that it prints as a `let`. Textures and samplers keep their own names.
    pub fn let_(&mut self, name: &str, value: Id) -> Id {
        self.checked(|b| match b.value(value)? {
            ty if ty.is_handle() => Ok(value),
            ty => b.push_value(Op::Let(name.into()), &[value], ty),
        })
    }

    /// Declares a local variable with a first value, and returns its place.
    pub fn var(&mut self, name: &str, value: Id) -> Id {
        self.checked(|b| {
            let ty = b.value(value)?;
            b.constructible(ty)?;
            Ok(b.push_var(name, &[value], ty))
        })
    }

    /// Declares a local variable that starts as zero, and returns its place.
    ///
    /// With `Type::Void`, the first store gives it its type. That serves the result of an `if`,
    /// whose type is not known until a branch is built.
    pub fn var_zeroed(&mut self, name: &str, ty: Type) -> Id {
        self.checked(|b| {
            if ty != Type::Void {
                b.constructible(ty)?;
            }
            Ok(b.push_var(name, &[], ty))
        })
    }

    /// Gives a type to a variable that was declared with `Type::Void`, ahead of its first store.
    pub fn set_var_type(&mut self, variable: Id, ty: Type) {
        self.attempt(|b| {
            b.constructible(ty)?;
            b.same_type(Type::Void, b.writable(variable)?)?;
            b.frame.body[variable].ty = ty;
            Ok(())
        });
    }

    fn push_var(&mut self, name: &str, first: &[Id], ty: Type) -> Id {
        self.push(Inst { kind: Kind::Mut, ..self.inst(Op::Var(name.into()), first, ty) })
    }

    pub(super) fn place(&self, id: Id) -> Checked<&Inst> {
        let inst = self.operand(id)?;
        ensure!(inst.kind != Kind::Value, TypeMismatch, "expected a place, found a value");
        Ok(inst)
    }

    /// The type of a place that must be writable.
    pub(super) fn writable(&self, id: Id) -> Checked<Type> {
        let inst = self.place(id)?;
        ensure!(inst.kind == Kind::Mut, NotWritable, "this place is read-only");
        Ok(inst.ty)
    }

    /// Reads a place.
    pub fn load(&mut self, place: Id) -> Id {
        self.checked(|b| {
            let ty = b.place(place)?.ty;
            if ty == Type::Void && b.frame.failed {
                return Err(Refusal(None));
            }
            b.constructible(ty)?;
            Ok(b.push(b.inst(Op::Load, &[place], ty)))
        })
    }

    /// Writes a place.
    pub fn store(&mut self, place: Id, value: Id) {
        self.checked(|b| {
            let (expected, found) = (b.writable(place)?, b.value(value)?);
            if expected == Type::Void {
                b.constructible(found)?;
                b.frame.body[place].ty = found;
            } else {
                b.same_type(expected, found)?;
            }
            Ok(b.push_statement(Op::Store, &[place, value]))
        });
    }

    /// A member, lane, column or element with a fixed number, of a value or a place.
    pub fn part(&mut self, base: Id, index: u32) -> Id {
        self.checked(|b| {
            let ty = b.operand(base)?.ty;
            if matches!(ty, Type::Array(_) | Type::Matrix { .. }) {
                let index = b.number(if index < 1 << 31 { Type::I32 } else { Type::U32 }, index);
                return Ok(b.index(base, index));
            }
            let count = b.program.types.part_count(ty).unwrap_or(0);
            ensure!(index < count, IndexOutOfRange, "`{}` has no part {index}", b.type_name(ty));
            b.push_part(Op::Member(index), &[base], b.program.types.part(ty, index))
        })
    }

    /// A member of a struct, by name.
    pub fn member(&mut self, base: Id, name: &str) -> Id {
        self.checked(|b| {
            let ty = b.operand(base)?.ty;
            let members: &[Member] = match ty {
                Type::Struct(handle) => &b.program.types.structs[handle].members,
                _ => &[],
            };
            // The members of a tuple are `_0`, `_1` and so on.
            let is_it = |member: &Member| {
                [
                    Some(&*member.name),
                    member.name.strip_prefix('_').filter(|_| name.starts_with(char::is_numeric)),
                ]
                .contains(&Some(name))
            };
            match members.iter().position(is_it) {
                Some(index) => Ok(b.part(base, index as u32)),
                None => {
                    let ty = b.type_name(ty);
                    Err(problem!(TypeMismatch, "`{ty}` has no member `{name}`").into())
                }
            }
        })
    }

    /// An element, column or lane, of a value or a place.
    pub fn index(&mut self, base: Id, index: Id) -> Id {
        self.checked(|b| {
            let index = if b.value(index)? == Type::U64 { b.wide_index(index) } else { index };
            let (ty, index_ty) = (b.operand(base)?.ty, b.value(index)?);
            let indexable = matches!(ty, Type::Array(_) | Type::Matrix { .. } | Type::Vector(..));
            ensure!(
                indexable && matches!(index_ty, Type::I32 | Type::U32),
                TypeMismatch,
                "`{}` cannot be indexed by `{}`",
                b.type_name(ty),
                b.type_name(index_ty)
            );
            let types = &b.program.types;
            let (count, element) = (types.part_count(ty), types.part(ty, 0));
            let constant = b.body()[index].numbers().and_then(|mut numbers| numbers.next());
            if let Some(constant) = constant.filter(|_| !b.is_dead()) {
                ensure!(
                    constant >= 0.0 && count.is_none_or(|count| constant < count.into()),
                    IndexOutOfRange,
                    "index {constant} is outside `{}`",
                    b.type_name(ty)
                );
                if matches!(ty, Type::Vector(..)) {
                    return Ok(b.part(base, constant as u32));
                }
            }
            b.push_part(Op::Index, &[base, index], element)
        })
    }

    fn push_part(&mut self, op: Op, args: &[Id], ty: Type) -> Checked<Id> {
        match self.body()[args[0]].kind {
            Kind::Value => self.push_value(op, args, ty),
            kind => Ok(self.push(Inst { kind, ..self.inst(op, args, ty) })),
        }
    }

    /// One to four lanes of a vector, in any order.
    pub fn swizzle(&mut self, vector: Id, lanes: &[u8]) -> Id {
        self.checked(|b| match (b.value(vector)?, lanes) {
            (Type::Vector(..), &[lane]) => Ok(b.part(vector, lane.into())),
            (Type::Vector(_, count), _) if lanes.iter().copied().eq(0..count) => Ok(vector),
            (Type::Vector(scalar, count), _)
                if (2..=4).contains(&lanes.len()) && lanes.iter().all(|&lane| lane < count) =>
            {
                let pattern = std::array::from_fn(|index| lanes.get(index).copied().unwrap_or(0));
                b.push_value(
                    Op::Swizzle(pattern),
                    &[vector],
                    Type::Vector(scalar, lanes.len() as u8),
                )
            }
            (ty, _) => {
                Err(problem!(TypeMismatch, "`{}` has no lanes {lanes:?}", b.type_name(ty)).into())
            }
        })
    }

    /// A vector from scalars and vectors, or from one scalar for every lane; a matrix from its
    /// columns; an array or a struct from its parts.
    pub fn construct(&mut self, ty: Type, parts: &[Id]) -> Id {
        self.checked(|b| {
            b.constructible(ty)?;
            if let Some((scalar, count)) = ty.lanes() {
                let mut given = 0;
                for &part in parts {
                    let found = b.value(part)?;
                    let lanes = found.lanes().map_or(1, |(_, lanes)| lanes);
                    b.same_type(Type::of_lanes(scalar, lanes), found)?;
                    given += usize::from(lanes);
                }
                let fits = given == 1 || given == count.into();
                ensure!(fits, TypeMismatch, "`{}` cannot take {given} lanes", b.type_name(ty));
                if b.ty(parts[0]) == ty {
                    return Ok(parts[0]);
                }
                // `vec4(vec3(xy, z), w)` reads better as `vec4(xy, z, w)`.
                let spread = parts.iter().flat_map(|part| match &b.body()[*part] {
                    Inst { op: Op::Construct, args, .. } if args.len() > 1 => &args[..],
                    _ => std::slice::from_ref(part),
                });
                return b.push_value(Op::Construct, &spread.copied().collect::<Args>(), ty);
            }
            let count = b.program.types.part_count(ty).unwrap_or(0) as usize;
            ensure!(
                parts.len() == count,
                TypeMismatch,
                "`{}` needs {count} parts",
                b.type_name(ty)
            );
            listed(count)?;
            for (&part, expected) in parts.iter().zip(b.program.types.parts(ty)) {
                b.expect(part, expected)?;
            }
            b.push_value(Op::Construct, parts, ty)
        })
    }

    /// The nearest value with another scalar type, as WGSL's `f32(x)` or `vec2u(v)` gives it.
    pub fn convert(&mut self, value: Id, scalar: Scalar) -> Id {
        self.checked(|b| {
            let from = b.value(value)?;
            if from == Type::U64 {
                return b.wide_convert(value, scalar);
            }
            let to = from.with_scalar(scalar);
            let exists = from.scalar().is_some() && b.program.types.facts(to).align > 0;
            ensure!(exists, TypeMismatch, "`{}` cannot become `{scalar}`", b.type_name(from));
            if to == from { Ok(value) } else { b.push_value(Op::Convert, &[value], to) }
        })
    }

    /// The same bits as another numeric scalar or vector of the same size.
    pub fn bitcast(&mut self, value: Id, to: Type) -> Id {
        self.checked(|b| {
            valid(to)?;
            let from = b.value(value)?;
            let size = |ty: Type| {
                let facts = b.program.types.facts(ty);
                (ty.lanes().is_some() && !facts.has_bool).then_some(facts.size)
            };
            ensure!(
                size(from).is_some() && size(from) == size(to),
                TypeMismatch,
                "the bits of `{}` cannot be read as `{}`",
                b.type_name(from),
                b.type_name(to)
            );
            match to.scalar() {
                _ if to == from => Ok(value),
                Some(scalar) if to.is_integer() && from.is_integer() => {
                    Ok(b.convert(value, scalar))
                }
                _ => b.push_value(Op::Bitcast, &[value], to),
            }
        })
    }
}
