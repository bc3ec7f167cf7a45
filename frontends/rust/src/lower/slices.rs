//! Slices: their elements, parts of them, and the variables that hold one.
//!
//! Part of a slice is a [`Form::Window`] on an array. Which array is known here, and only the start
//! and the length are computed at run time.

use super::*;
use BinaryOp::{Add, Multiply, Subtract};
use typeshade_core::data::Declaration;

impl Lowerer<'_> {
    /// `base[index]`, as the same kind of value as `base`. A range gives part of it.
    pub(super) fn element(&mut self, base: Val, index: Val) -> Flow {
        let base = base.referent_of_slice();
        let index = self.what_is_left(index)?;
        if let Val::Parts(Form::Range(closed), ends) = index {
            return self.window(base, &ends, closed);
        }
        let index = self.read(index)?;
        if let Some(packed) = self.packed(&base) {
            return self.packed_element(packed, index);
        }
        if let Val::Parts(Form::Arrays(size), slice) = &base {
            return self.array_in(&slice[0], *size, index);
        }
        let Val::Parts(Form::Window, window) = base else {
            return self.project(base, |b, base| b.index(base, index));
        };
        let start = self.read(window[1].clone())?;
        let index = self.b.convert(index, Scalar::U32);
        let index = self.unsigned(BinaryOp::Add, start, index);
        self.element(window[0].clone(), Val::Data(index))
    }

    /// Rust panics if a range is not within its slice. Here it is cut to fit, so a loop over it ends.
    fn window(&mut self, base: Val, ends: &[Val], closed: bool) -> Flow {
        let whole = self.slice_length(&base)?;
        let mut bound = |end: &Val, otherwise: Id| -> Flow<Id> {
            if end.is_unit() {
                return Ok(otherwise);
            }
            let end = self.read(end.clone())?;
            Ok(self.b.convert(end, Scalar::U32))
        };
        let end = bound(&ends[1], whole)?;
        let start = bound(&ends[0], whole)?;
        let end = if closed { self.b.binary_with(BinaryOp::Add, end, 1) } else { end };
        let end = self.unsigned_min(end, whole);
        let start =
            if ends[0].is_unit() { self.b.zero(Type::U32) } else { self.unsigned_min(start, end) };
        let length = self.unsigned(BinaryOp::Subtract, end, start);
        self.window_on(base, start, length)
    }

    /// The number of elements in a slice or an array, as a `u32`.
    pub(super) fn slice_length(&mut self, slice: &Val) -> Flow<Id> {
        if let Some(packed) = self.packed(slice) {
            return Ok(self.packed_length(packed));
        }
        match (slice, self.ty(slice), self.part_count(slice)) {
            (Val::Parts(Form::Borrowed, inner), ..) => self.slice_length(&inner[0]),
            (Val::Parts(Form::Window, parts), ..) => self.read(parts[2].clone()),
            (_, Type::Array(_), Some(count)) => Ok(self.b.number(Type::U32, count)),
            (Val::Place(place) | Val::Ref(place, _), Type::Array(_), None) => {
                Ok(self.b.intrinsic(Intrinsic::ArrayLength, &[*place]))
            }
            (_, Type::Invalid, _) => Err(Stop),
            _ => self.refuse("loop over this", "loop over a range, an array or a slice"),
        }
    }

    /// A window from a `u32`, of so many elements. Both are within `base`.
    fn window_on(&mut self, base: Val, mut start: Id, length: Id) -> Flow {
        let array = match base.referent_of_slice() {
            Val::Place(place) => {
                Val::Ref(place, self.inst(place).is_some_and(|inst| inst.kind == Kind::Mut))
            }
            Val::Parts(Form::Window, outer) => {
                let offset = self.read(outer[1].clone())?;
                start = self.unsigned(Add, offset, start);
                outer[0].clone()
            }
            other => other,
        };
        Ok(Val::Parts(Form::Window, vec![array, Val::Data(start), Val::Data(length)]))
    }

    /// Whether a value refers to a slice, as far as that shows with no Rust type.
    fn is_slice(&mut self, val: &Val) -> bool {
        match val {
            Val::Ref(..) if self.packed(val).is_some() => true,
            Val::Ref(..) => {
                matches!(self.ty(val), Type::Array(_)) && self.part_count(val).is_none()
            }
            _ => matches!(val, Val::Parts(Form::Window, _)),
        }
    }

    /// Whether a `mut` local that starts as `first` holds a slice, and may be given another.
    pub(super) fn is_slice_variable(&mut self, local: usize, first: &Val) -> bool {
        let is_slice = self.is_slice(first);
        let is_part = |value: Node| {
            matches!(value.kind, NodeKind::Ref | NodeKind::RefMut)
                && value.parts::<1>()[0].kind == NodeKind::Index
                && value.parts::<1>()[0].parts::<2>()[1].kind == NodeKind::Range
        };
        self.in_function(&mut |node| {
            let mut parts = node.children();
            let is_target = parts.next().is_some_and(|place| {
                place.any(&mut |part| part.is_local(local))
                    && matches!(place.kind, NodeKind::Local | NodeKind::Tuple)
            });
            match node.kind {
                NodeKind::Assign => {
                    is_target
                        && (is_slice || parts.any(is_part) && node.parts::<1>()[0].is_local(local))
                }
                NodeKind::RefMut => is_target && is_slice,
                _ => false,
            }
        })
    }

    fn as_window(&mut self, slice: Val) -> Flow<Vec<Val>> {
        let length = self.slice_length(&slice)?;
        let start = self.b.zero(Type::U32);
        match self.window_on(slice, start, length)? {
            Val::Parts(_, parts) => Ok(parts),
            _ => Err(Stop),
        }
    }

    /// A slice that can be pointed at another part of its array.
    pub(super) fn slice_variable(&mut self, name: &str, slice: Val) -> Flow {
        let mut parts = self.as_window(slice)?;
        parts[1] = self.variables(&format!("{name}_start"), parts[1].clone())?;
        parts[2] = self.variables(&format!("{name}_len"), parts[2].clone())?;
        Ok(Val::Parts(Form::Window, parts))
    }

    /// [`variables`](Self::variables) for a struct with slices among its fields.
    pub(super) fn view_variables(
        &mut self,
        name: &str,
        declaration: &'static Declaration,
        view: Val,
    ) -> Flow {
        let form = Form::Struct(declaration);
        let fields = declaration.variants[0].fields;
        let names = instances::part_names(&form, name, fields.len());
        let parts = (0..).zip(fields).zip(names).map(|((at, field), name)| {
            let part = self.part(view.clone(), at)?;
            match field.is_slice && !part.has_places() {
                true => self.slice_variable(&name, part),
                false => self.variables(&name, part),
            }
        });
        Ok(Val::Parts(form, parts.collect::<Flow<_>>()?))
    }

    pub(super) fn store_slice(&mut self, variable: &[Val], slice: Val) -> Flow<()> {
        let parts = self.as_window(slice)?;
        if !self.is_same_array(&variable[0], &parts[0]) {
            return self.refuse(
                "point a slice at another array or buffer",
                "declare a new variable, or call a function with each of the two",
            );
        }
        self.store(variable[1].clone(), parts[1].clone())?;
        self.store(variable[2].clone(), parts[2].clone())
    }

    fn is_same_array(&self, first: &Val, second: &Val) -> bool {
        match (first, second) {
            (Val::Ref(a, _), Val::Ref(b, _)) | (Val::Data(a), Val::Data(b)) => {
                let is_same_root = |(a, b): (&Inst, &Inst)| {
                    a.args.is_empty() && a.floats() && a.op == b.op && a.known == b.known
                };
                a == b || self.inst(*a).zip(self.inst(*b)).is_some_and(is_same_root)
            }
            // The two have one Rust type, and so arrays of one size.
            (Val::Parts(Form::Arrays(_), a), Val::Parts(Form::Arrays(_), b))
            | (Val::Parts(Form::Window, a), Val::Parts(Form::Window, b)) => {
                a.iter().zip(b).all(|(a, b)| self.is_same_array(a, b))
            }
            _ => false,
        }
    }

    /// The length of each of a slice's "chunks", "chunks_exact" or "windows", and how many there are.
    fn pieces(&mut self, name: &str, parts: &[Val]) -> Flow<[Id; 2]> {
        let length = self.slice_length(&parts[0])?;
        let size = self.read(parts[1].clone())?;
        let size = self.passes_for(size);
        let count = match name {
            "chunks" => self.library_method("div_ceil", &[length, size])?,
            "chunks_exact" => self.b.binary(BinaryOp::Divide, length, size),
            _ => {
                let ends = self.b.binary_with(Add, length, 1);
                self.library_method("saturating_sub", &[ends, size])?
            }
        };
        Ok([size, count])
    }

    pub(super) fn piece_count(&mut self, name: &str, parts: &[Val]) -> Flow<Id> {
        let [_, count] = self.pieces(name, parts)?;
        let all = self.item_count(&parts[0])?;
        Ok(self.position_below(count, all))
    }

    pub(super) fn piece(&mut self, name: &str, parts: &[Val], position: Id) -> Flow {
        let [mut size, _] = self.pieces(name, parts)?;
        let mut start = self.b.convert(position, Scalar::U32);
        if name != "windows" {
            start = self.unsigned(Multiply, start, size);
        }
        if name == "chunks" {
            let length = self.slice_length(&parts[0])?;
            let rest = self.unsigned(Subtract, length, start);
            size = self.unsigned_min(size, rest);
        }
        self.window_on(parts[0].clone(), start, size)
    }

    /// The whole arrays that a slice holds, each as long as `array`, and what is left after them.
    pub(super) fn in_arrays(&mut self, slice: Val, array: Type) -> Flow {
        let Some(size @ 1..) = self.b.program().types.part_count(array) else { return Err(Stop) };
        let slice = self.borrow(slice, false)?;
        let length = self.slice_length(&slice)?;
        let count = self.b.binary_with(BinaryOp::Divide, length, size);
        let start = self.b.zero(Type::U32);
        let arrays = Val::Parts(Form::Arrays(size), vec![slice.clone()]);
        let arrays = self.window_on(arrays, start, count)?;
        let used = self.b.binary_with(Multiply, count, size);
        let left = self.unsigned(Subtract, length, used);
        Ok(Val::Parts(Form::Tuple, vec![arrays, self.window_on(slice, used, left)?]))
    }

    /// One of those arrays. A copy will do, since nothing can write what is borrowed.
    fn array_in(&mut self, slice: &Val, size: u32, index: Id) -> Flow {
        let start = self.b.binary_with(Multiply, index, size);
        self.tabulate(size, &mut |this, at| {
            let at = this.b.convert(at, Scalar::U32);
            let at = this.unsigned(Add, start, at);
            this.element(slice.clone(), Val::Data(at))
        })
    }

    /// What `chunks_exact` leaves at the end.
    pub(super) fn remainder(&mut self, chunks: &Val) -> Flow {
        let Val::Parts(form, parts) = chunks else { return Err(Stop) };
        if !matches!(form, Form::Iterator("chunks_exact")) {
            return self.remainder(&parts[0]);
        }
        let [size, count] = self.pieces("chunks_exact", parts)?;
        let start = self.unsigned(Multiply, count, size);
        let length = self.slice_length(&parts[0])?;
        let rest = self.unsigned(Subtract, length, start);
        self.window_on(parts[0].clone(), start, rest)
    }
}
