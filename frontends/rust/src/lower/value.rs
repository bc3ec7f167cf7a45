//! What an expression yields.

use super::instances::Code;
use super::*;
use typeshade_core::data::{Declaration, Packing, tuple_type};

#[derive(Clone)]
pub(super) enum Val {
    /// An IR value. It also stands for a shared reference to one, since that cannot change.
    Data(Id),
    /// An IR place that was named, and is not read yet.
    Place(Id),
    /// A reference to an IR place, and whether it is `&mut`.
    Ref(Id, bool),
    /// Something made of other values, and not, or not yet, an IR value.
    Parts(Form, Vec<Val>),
}

#[derive(Clone)]
pub(super) enum Form {
    Tuple,
    Struct(&'static Declaration),
    /// A closure or a function, by its node. The parts are what it captures. Boxed, as the size of
    /// a value decides how deep a call graph fits on the stack.
    Code(Box<Code>),
    /// What a closure borrows and may write, as its one part.
    Captured,
    /// A variable that a closure or an iterator owns, as its one part.
    State,
    /// A `&mut` to something that is no IR value, and so has a variable for each part that changes.
    Borrowed,
    /// Part of a slice: the array, the start and the length. In a variable, the last two are places.
    Window,
    /// A slice, its one part, seen as arrays of so many elements. Only a window holds one.
    Arrays(u32),
    /// The start and the end, and whether the end is included.
    Range(bool),
    /// An iterator, by the name of the method that made it, with that method's arguments. Once it
    /// can be stepped, its own state comes last.
    Iterator(&'static str),
    /// A sequence that can be stepped, with how many items have gone from its front and its back.
    Cursor,
}

impl Val {
    pub const UNIT: Self = Self::Parts(Form::Tuple, Vec::new());

    pub fn is_unit(&self) -> bool {
        matches!(self, Self::Parts(Form::Tuple, parts) if parts.is_empty())
    }

    /// `*self`.
    pub fn dereferenced(self) -> Self {
        match self {
            Self::Ref(place, _) => Self::Place(place),
            Self::Parts(Form::Borrowed, mut inner) => inner.remove(0),
            other => other,
        }
    }

    /// The slice behind a `&mut` to a variable that holds one. Any other value stays as it is.
    pub fn referent_of_slice(self) -> Self {
        if matches!(self, Self::Parts(Form::Borrowed, _)) { self.dereferenced() } else { self }
    }

    /// Whether it, or a field of it, is a place or has state.
    pub fn has_places(&self) -> bool {
        match self {
            Self::Parts(Form::Tuple | Form::Struct(_) | Form::Window, parts) => {
                parts.iter().any(Self::has_places)
            }
            other => matches!(other, Self::Place(_)) || other.has_state(),
        }
    }

    /// Whether it owns a variable, as a closure or an iterator may.
    pub fn has_state(&self) -> bool {
        match self {
            Self::Parts(Form::State, _) => true,
            Self::Parts(Form::Captured | Form::Borrowed, _) => false,
            Self::Parts(_, parts) => parts.iter().any(Self::has_state),
            _ => false,
        }
    }

    /// Whether it, or any value inside it, passes `test`.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || matches!(self, Self::Parts(_, parts) if parts.iter().any(|part| part.any(test)))
    }

    /// Whether it holds nothing, as a unit struct does.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Parts(_, parts) if parts.iter().all(Self::is_empty))
    }
}

impl Lowerer<'_> {
    /// Reads a place now, before anything else can write it.
    pub(super) fn settled(&mut self, val: Val) -> Val {
        match val {
            Val::Place(place) => Val::Data(self.b.load(place)),
            Val::Parts(form @ (Form::Tuple | Form::Struct(_) | Form::Window), parts) => {
                Val::Parts(form, parts.into_iter().map(|part| self.settled(part)).collect())
            }
            // A closure may be `Copy`, and the original used again.
            Val::Parts(Form::Code(_), _) if val.has_state() => self.with_own_state(val),
            other => other,
        }
    }

    /// The same value, with a copy of each variable that it owns.
    pub(super) fn with_own_state(&mut self, val: Val) -> Val {
        match val {
            Val::Place(place) => {
                let name = match self.inst(place).map(|inst| &inst.op) {
                    Some(Op::Var(name)) => name.clone(),
                    _ => "state".into(),
                };
                let value = self.b.load(place);
                Val::Place(self.b.var(&name, value))
            }
            Val::Parts(Form::Captured | Form::Borrowed, _) => val,
            Val::Parts(form, parts) => {
                Val::Parts(form, parts.into_iter().map(|part| self.with_own_state(part)).collect())
            }
            other => other,
        }
    }

    /// Whether code that is given a value can write through it.
    pub(super) fn can_write_through(&self, val: &Val) -> bool {
        val.any(&|part| match *part {
            Val::Place(_) | Val::Ref(_, true) => true,
            Val::Ref(place, false) => self.b.program().types.facts(self.b.ty(place)).has_atomic,
            Val::Data(id) => matches!(
                self.b.ty(id),
                Type::Texture(Texture { class: TextureClass::Storage(..), .. })
            ),
            Val::Parts(..) => false,
        })
    }

    /// A value that can be written: in a variable, or with one for each field that can be in one.
    pub(super) fn variables(&mut self, name: &str, val: Val) -> Flow {
        let has_slice = |own: &&Declaration| own.variants[0].fields.iter().any(|own| own.is_slice);
        let is_whole = matches!(val, Val::Data(_) | Val::Parts(Form::Struct(_), _));
        if let Some(declaration) = self.declaration_of(&val).filter(has_slice).filter(|_| is_whole)
        {
            return self.view_variables(name, declaration, val);
        }
        Ok(match val {
            _ if self.is_data(&val) => {
                let value = self.stored(val)?;
                Val::Place(self.b.var(name, value))
            }
            Val::Parts(form @ (Form::Tuple | Form::Struct(_)), parts) => {
                let named = instances::part_names(&form, name, parts.len()).into_iter().zip(parts);
                let parts = named.map(|(name, part)| self.variables(&name, part));
                Val::Parts(form, parts.collect::<Flow<_>>()?)
            }
            Val::Parts(Form::Range(_) | Form::Iterator(_), _) => self.started(name, val)?,
            other => other,
        })
    }

    /// The IR value of an operand, through any reference.
    pub(super) fn read(&mut self, val: Val) -> Flow<Id> {
        self.stored(val.dereferenced())
    }

    /// The IR value to keep in a variable, a struct or a result.
    pub(super) fn stored(&mut self, val: Val) -> Flow<Id> {
        let (form, parts) = match val {
            Val::Data(id) => return Ok(id),
            Val::Place(place) | Val::Ref(place, false) => return Ok(self.b.load(place)),
            Val::Ref(_, true) | Val::Parts(Form::Borrowed, _) => {
                return self.refuse(
                    "choose, keep or return this `&mut`",
                    "choose an index instead, or write in each branch",
                );
            }
            Val::Parts(form @ (Form::Tuple | Form::Struct(_)), parts) => (form, parts),
            Val::Parts(..) => {
                return self.refuse(
                    "choose, keep or return a closure, a range, an iterator or part of a slice",
                    "pass it as an argument, or use it where it is made",
                );
            }
        };
        let parts = parts.into_iter().map(|part| self.stored(part)).collect::<Flow<Vec<_>>>()?;
        let types: Vec<Type> = parts.iter().map(|&part| self.b.ty(part)).collect();
        if types.contains(&Type::Invalid) {
            return Err(Stop);
        }
        let ty = self.b.type_with(|all| match form {
            Form::Struct(declaration) => declaration.ty(all, &types),
            _ => tuple_type(all, &types),
        });
        Ok(if parts.is_empty() { self.b.zero(ty) } else { self.b.construct(ty, &parts) })
    }

    /// Whether [`stored`](Self::stored) gives what a function can return.
    pub(super) fn can_be_returned(&self, val: &Val) -> bool {
        match val {
            Val::Ref(_, true) => false,
            Val::Parts(Form::Tuple | Form::Struct(_), parts) => {
                parts.iter().all(|part| self.can_be_returned(part))
            }
            Val::Parts(..) => false,
            _ => {
                self.ty(val) == Type::Invalid
                    || self.b.program().types.facts(self.ty(val)).constructible()
            }
        }
    }

    /// Whether a value can become one IR value and lose nothing.
    pub(super) fn is_data(&self, val: &Val) -> bool {
        match val {
            Val::Data(id) => !self.b.ty(*id).is_handle(),
            Val::Parts(Form::Tuple | Form::Struct(_), parts) => {
                parts.iter().all(|part| self.is_data(part))
            }
            _ => false,
        }
    }

    /// The IR type of a value, or of what it refers to. `Void` for parts.
    pub(super) fn ty(&self, val: &Val) -> Type {
        match val {
            Val::Data(id) | Val::Place(id) | Val::Ref(id, _) => self.b.ty(*id),
            Val::Parts(..) => Type::Void,
        }
    }

    /// `&val` or `&mut val`. A value that is borrowed mutably is a temporary, and gets a variable.
    pub(super) fn borrow(&mut self, val: Val, mutable: bool) -> Flow {
        let val = if mutable && !val.is_empty() { self.variables("temporary", val)? } else { val };
        Ok(match val {
            Val::Place(place) if mutable || !self.may_be_replaced(place) => {
                Val::Ref(place, mutable)
            }
            Val::Ref(place, was_mutable) => Val::Ref(place, mutable && was_mutable),
            // This borrows the elements again, and not the variable that holds the slice.
            Val::Parts(Form::Window, ref parts) if matches!(parts[0], Val::Ref(_, true)) => {
                self.settled(val)
            }
            _ if mutable && val.has_places() => Val::Parts(Form::Borrowed, vec![val]),
            Val::Parts(Form::Borrowed, _) if mutable => val,
            other => self.settled(other.dereferenced()),
        })
    }

    /// Whether a place's variable may change while the place is borrowed. Rust allows that of a
    /// variable that holds a shared reference, which here holds a copy of what that refers to.
    fn may_be_replaced(&self, place: Id) -> bool {
        self.inst(place).is_some() && self.frame.replaced.contains(&self.b.body().root(place))
    }

    /// A part of a value by `select`, as the same kind of value.
    pub(super) fn project(
        &mut self,
        base: Val,
        select: impl FnOnce(&mut Builder, Id) -> Id,
    ) -> Flow {
        Ok(match base {
            Val::Place(place) => Val::Place(select(self.b, place)),
            Val::Ref(place, mutable) => Val::Ref(select(self.b, place), mutable),
            other => {
                let value = self.stored(other)?;
                Val::Data(select(self.b, value))
            }
        })
    }

    /// A field or an element, by its position.
    pub(super) fn part(&mut self, base: Val, index: u32) -> Flow {
        match base {
            Val::Parts(Form::Borrowed, _) => {
                let part = self.part(base.dereferenced(), index)?;
                self.borrow(part, true)
            }
            Val::Parts(_, mut parts) if (index as usize) < parts.len() => {
                Ok(parts.swap_remove(index as usize))
            }
            other => self.project(other, |b, base| b.part(base, index)),
        }
    }

    /// How many fields or elements a value has.
    pub(super) fn part_count(&self, val: &Val) -> Option<u32> {
        match val {
            Val::Parts(Form::Tuple | Form::Struct(_), parts) => Some(parts.len() as u32),
            Val::Parts(Form::Borrowed, inner) => self.part_count(&inner[0]),
            other if self.wide(self.ty(other)).is_some() => None,
            other if Packing::of(&self.b.program().types, self.ty(other)).is_some() => None,
            other => self.b.program().types.part_count(self.ty(other)),
        }
    }

    /// `base.name`.
    pub(super) fn field(&mut self, base: Val, name: &str) -> Flow {
        let base = self.what_is_left(base.dereferenced())?;
        let among = |names: &[&str]| names.iter().position(|known| *known == name);
        if self.is_library_struct(self.ty(&base), "Affine") && name.ends_with("_axis") {
            return self.column_of_affine(base, name);
        }
        let position = match (&base, self.stand_in(self.ty(&base))) {
            (Val::Parts(Form::Struct(declaration), _), _) => {
                declaration.variants[0].fields.iter().position(|field| field.name == name)
            }
            (Val::Parts(Form::Range(_), _), _) => among(&["start", "end"]),
            (_, Type::Vector(..)) => among(&["x", "y", "z", "w"]),
            (_, Type::Matrix { .. }) => among(&["x_axis", "y_axis", "z_axis", "w_axis"]),
            (_, Type::Struct(_)) => None,
            _ => name.trim_start_matches('_').parse().ok(),
        };
        match position {
            Some(position) => self.part(base, position as u32),
            None => self.project(base, |b, base| b.member(base, name)),
        }
    }

    /// glam's `Deref` shows the translation as one more column.
    fn column_of_affine(&mut self, affine: Val, name: &str) -> Flow {
        let matrix = self.part(affine.clone(), 0)?;
        let is_last =
            matches!((name, self.part_count(&matrix)), ("z_axis", Some(2)) | ("w_axis", _));
        if is_last { self.part(affine, 1) } else { self.field(matrix, name) }
    }

    /// Every scalar of some values, in order.
    pub(super) fn scalars(&mut self, values: Vec<Val>) -> Flow<Vec<Id>> {
        let mut scalars = Vec::new();
        for val in values {
            let val = self.coerced(val, None, Access::Read)?;
            match self.part_count(&val) {
                None => scalars.push(self.read(val)?),
                Some(count) => {
                    let parts =
                        (0..count).map(|at| self.part(val.clone(), at)).collect::<Flow<_>>()?;
                    scalars.extend(self.scalars(parts)?);
                }
            }
        }
        Ok(scalars)
    }

    /// A value of type `ty` with the scalars of these values, each converted.
    pub(super) fn regroup(&mut self, ty: Type, values: Vec<Val>) -> Flow<Id> {
        if self.b.program().types.parts(ty).eq(values.iter().map(|val| self.ty(val)))
            && self.wide(ty).is_none()
        {
            let parts = values.into_iter().map(|val| self.read(val)).collect::<Flow<Vec<_>>>()?;
            return Ok(self.b.construct(ty, &parts));
        }
        let pieces = match &values[..] {
            [Val::Parts(Form::Tuple, parts)] => parts,
            _ => &values,
        };
        let count = self.b.program().types.part_count(ty).unwrap_or(1) as usize;
        let is_lanes = |val: &Val| self.ty(val).lanes().is_some();
        if let Some(scalar) = ty.scalar().filter(|_| {
            pieces.iter().all(is_lanes) && (ty.lanes().is_some() || pieces.len() == count)
        }) {
            let mut parts = Vec::new();
            for piece in pieces.clone() {
                let piece = self.read(piece)?;
                parts.push(self.b.convert(piece, scalar));
            }
            return Ok(self.b.construct(ty, &parts));
        }
        let scalars = self.scalars(values)?;
        // One scalar stands for every lane.
        self.assemble(ty, &mut scalars.iter().copied().cycle())
    }

    fn assemble(&mut self, ty: Type, scalars: &mut impl Iterator<Item = Id>) -> Flow<Id> {
        if self.lane(ty) == Some(ty) {
            return self.converted(scalars.next().ok_or(Stop)?, ty);
        }
        let types: Vec<Type> = self.b.program().types.parts(ty).collect();
        let parts = types.into_iter().map(|part| self.assemble(part, scalars));
        let parts = parts.collect::<Flow<Vec<_>>>()?;
        Ok(self.b.construct(ty, &parts))
    }

    /// An array of these elements.
    pub(super) fn array(&mut self, elements: &[Id]) -> Flow {
        let element = elements.first().map_or(Type::U32, |&first| self.b.ty(first));
        let ty = self.b.array(element, Some(Extent::Fixed(elements.len() as u32)));
        Ok(Val::Data(self.b.construct(ty, elements)))
    }

    /// `Some(value)` if `is_some`. Otherwise zero, which is `None`.
    pub(super) fn option(&mut self, is_some: Id, value: Val) -> Flow {
        let mut value = self.stored(value)?;
        let inner = Some(self.b.ty(value)).filter(|&ty| ty != Type::Invalid).ok_or(Stop)?;
        let ty = self.b.type_with(|types| typeshade_core::data::option_type(types, inner));
        if self.truth(is_some) != Some(true) {
            let zero = self.b.zero(inner);
            value = self.b.intrinsic(Intrinsic::Select, &[zero, value, is_some]);
        }
        Ok(Val::Data(self.b.construct(ty, &[is_some, value])))
    }
}
