//! Places: variables, and their fields and elements. Which code gets there depends on whether the
//! place is then written.

use super::*;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

impl Access {
    pub fn write_if(is_written: bool) -> Self {
        if is_written { Self::Write } else { Self::Read }
    }

    /// What some patterns do to the value that they are matched against.
    pub fn of_patterns(mut patterns: impl Iterator<Item = Node>) -> Self {
        Self::write_if(
            patterns.any(|pattern| pattern.any(&mut |part| part.kind == NodeKind::BindRefMut)),
        )
    }
}

impl Lowerer<'_> {
    /// Lowers any expression, which may be a place.
    pub(super) fn place(&mut self, node: Node, access: Access) -> Flow {
        match node.kind {
            NodeKind::Local => self.local(node, access),
            NodeKind::Field => {
                let base = self.base(node, access)?;
                let owner = self.owner_of_field(base, node, access)?;
                self.field(owner, node.text)
            }
            NodeKind::Deref => {
                let base = self.base(node, access)?;
                self.referent(base, node, access)
            }
            NodeKind::Index => self.index(node, access),
            _ => self.expr(node),
        }
    }

    fn local(&mut self, node: Node, access: Access) -> Flow {
        let val = self.frame.locals[node.number.unwrap_or(0)].1.clone();
        // A write to a copy would be lost.
        if access == Access::Write && matches!(val, Val::Data(_)) && self.is_data(&val) {
            return self.refuse("write this variable here", "pass a `&mut` to it");
        }
        Ok(val)
    }

    /// The first operand of a node, as the type that rustc takes it for.
    pub(super) fn base(&mut self, node: Node, access: Access) -> Flow {
        let base = self.place(node.parts::<1>()[0], access)?;
        self.at(node);
        match self.hole(node).and_then(|hole| hole.operand) {
            Some(name) => self.coerced(base, Some(name()), access),
            None => Ok(base),
        }
    }

    fn index(&mut self, node: Node, access: Access) -> Flow {
        let base = self.base(node, access)?;
        let index = self.value(node.parts::<2>()[1])?;
        self.at(node);
        let Some(&shared) = self.own(node) else {
            return Ok(self.element(base, index)?.dereferenced());
        };
        let hole = match access {
            Access::Read => Some(shared),
            Access::Write => shared.mutably.and_then(|index_mut| index_mut()),
        };
        let Some(hole) = hole else {
            return self.diverges(
                "this writes through an `IndexMut` that a shader cannot see",
                "add `#[shader]` to that `impl`, and give it the bounds of the `impl Index`",
            );
        };
        Ok(self.call_hole(&hole, vec![base, index], true)?.dereferenced())
    }

    /// `base[index]`, as the same kind of value as `base`. A range gives part of it.
    pub(super) fn element(&mut self, base: Val, index: Val) -> Flow {
        let index = self.what_is_left(index)?;
        if let Val::Parts(Form::Range(closed), ends) = index {
            return self.window(base, &ends, closed);
        }
        let index = self.read(index)?;
        if let Some(packed) = self.packed(&base) {
            return self.packed_element(packed, index);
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
        let base = match base {
            Val::Place(place) => {
                Val::Ref(place, self.inst(place).is_some_and(|inst| inst.kind == Kind::Mut))
            }
            other => other,
        };
        Ok(Val::Parts(Form::Window, vec![base, Val::Data(start), Val::Data(length)]))
    }

    /// The number of elements in a slice or an array, as a `u32`.
    pub(super) fn slice_length(&mut self, slice: &Val) -> Flow<Id> {
        if let Some(packed) = self.packed(slice) {
            return Ok(self.packed_length(packed));
        }
        match (slice, self.ty(slice), self.part_count(slice)) {
            (Val::Parts(Form::Window, parts), ..) => self.read(parts[2].clone()),
            (_, Type::Array(_), Some(count)) => Ok(self.b.number(Type::U32, count)),
            (Val::Place(place) | Val::Ref(place, _), Type::Array(_), None) => {
                Ok(self.b.intrinsic(Intrinsic::ArrayLength, &[*place]))
            }
            (_, Type::Invalid, _) => Err(Stop),
            _ => self.refuse("loop over this", "loop over a range, an array or a slice"),
        }
    }

    pub(super) fn assign(&mut self, place: Node, value: Val) -> Flow<()> {
        match place.kind {
            NodeKind::Wild => Ok(()),
            NodeKind::Tuple | NodeKind::Array => {
                let count = place.children().count() as u32;
                if self.part_count(&value) != Some(count)
                    || place.children().any(|part| part.kind == NodeKind::Range)
                {
                    return self
                        .refuse("assign to a pattern with `..`", "write a `_` for each part");
                }
                for (at, part) in (0..).zip(place.children()) {
                    let value = self.part(value.clone(), at)?;
                    self.assign(part, value)?;
                }
                Ok(())
            }
            _ => {
                let target = self.place(place, Access::Write)?;
                self.at(place);
                self.store(target, value)
            }
        }
    }

    pub(super) fn store(&mut self, target: Val, value: Val) -> Flow<()> {
        if matches!(target, Val::Data(_)) && self.is_data(&target) {
            return self.refuse(
                "assign to part of a temporary value or of a constant, where the write would be lost",
                "put the value in a `let mut` first",
            );
        }
        let Val::Place(place) = target else {
            return self.refuse(
                "assign to a `&mut`, a closure, an iterator, or a struct that holds one",
                "declare a new variable instead",
            );
        };
        let value = self.stored(value)?;
        self.b.store(place, value);
        Ok(())
    }
}
