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

    pub(super) fn assign(&mut self, place: Node, value: Val) -> Flow<()> {
        match place.kind {
            NodeKind::Wild => Ok(()),
            NodeKind::Tuple | NodeKind::Array => {
                let Some(count) = self.part_count(&value) else {
                    return self.refuse("take this value apart", "assign each part by itself");
                };
                for (at, part) in pattern::positions(place, 0..count, NodeKind::Range) {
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
        if let Val::Parts(Form::Window, variable) = &target
            && target.has_places()
        {
            return self.store_slice(variable, value);
        }
        if let (Val::Parts(Form::Tuple | Form::Struct(_), fields), true) =
            (&target, target.has_places())
        {
            return (0..).zip(fields).try_for_each(|(at, field)| {
                let part = self.part(value.clone(), at)?;
                self.store(field.clone(), part)
            });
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
