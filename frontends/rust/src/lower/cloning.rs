//! `Clone`. It is a copy only where `#[shader]` has seen that it is.

use super::*;
use crate::implicit::Implicit;
use typeshade_core::data::Declaration;

/// How one of the author's types clones.
enum Cloning {
    Copy,
    Fields,
    /// The compiler copies it whole or clones each field, as it sees fit.
    CopyOrFields,
    Written(Hole),
}

/// Whether a function is `*self`.
fn is_plain_copy(def: &Def) -> bool {
    let mut kinds = Vec::new();
    let body = Node::first(def.syntax).and_then(|(root, _)| root.children().last());
    body.inspect(|body| {
        body.any(&mut |node| {
            kinds.push(node.kind);
            false
        });
    });
    kinds == [NodeKind::Block, NodeKind::Deref, NodeKind::Local]
}

/// Whether the name of a type shows a shared reference in it.
pub(super) fn has_shared_reference(name: &str) -> bool {
    name.split('&').skip(1).any(|rest| !rest.starts_with("mut "))
}

impl Lowerer<'_> {
    /// `val.clone()`, where `owner` is the name of the type that is cloned.
    pub(super) fn clone_of(&mut self, val: Val, owner: &str) -> Flow {
        let val = val.dereferenced();
        if owner.starts_with('&') {
            return self.borrow(val, false);
        }
        // Here a shared reference looks like its referent, which must not be cloned in its place.
        if has_shared_reference(owner) { self.copy_of(val) } else { self.cloned(val) }
    }

    /// A clone, where the standard library may copy instead. So the two must be the same.
    pub(super) fn copy_of(&mut self, val: Val) -> Flow {
        if !self.clones_as_a_copy(&val)? {
            return self
                .refuse("tell which `clone`s Rust would call here", "clone each value by itself");
        }
        let copy = self.settled(val);
        Ok(self.with_own_state(copy))
    }

    fn cloned(&mut self, val: Val) -> Flow {
        let cloning = match self.declaration_of(&val) {
            _ if self.clones_as_a_copy(&val)? => return self.copy_of(val),
            Some(declaration) => self.cloning(declaration)?,
            None if matches!(val, Val::Parts(Form::Tuple, _)) => Cloning::Fields,
            None if matches!(self.ty(&val), Type::Struct(_)) => Cloning::Fields,
            None => Cloning::CopyOrFields,
        };
        match (cloning, val) {
            (Cloning::Written(hole), val) => self.call_hole(&hole, vec![val], true),
            (Cloning::Fields, Val::Parts(form, parts)) => {
                let parts = parts.into_iter().map(|part| self.cloned(part));
                Ok(Val::Parts(form, parts.collect::<Flow<_>>()?))
            }
            (Cloning::Fields, val) => self.cloned_fields(val),
            (_, val) => self.copy_of(val),
        }
    }

    /// Clones the fields of the variant that a value is. Those of the others stay zero.
    fn cloned_fields(&mut self, val: Val) -> Flow {
        let original = self.read(val)?;
        let clone = self.b.var("clone", original);
        for (tag, members) in self.variants(self.b.ty(original)) {
            let applies = self.is_variant(original, tag);
            self.b.begin_if(applies);
            let cloned = members.into_iter().try_for_each(|at| {
                let field = self.b.part(original, at);
                let field = self.cloned(Val::Data(field))?;
                let place = self.b.part(clone, at);
                self.store(Val::Place(place), field)
            });
            self.b.end();
            cloned?;
        }
        Ok(Val::Data(self.b.load(clone)))
    }

    fn cloning(&mut self, declaration: &Declaration) -> Flow<Cloning> {
        let implicit = Implicit::of(declaration);
        self.needs_no_drop(declaration, &[])?;
        Ok(match implicit.clone {
            Some(Hole { target: Target::DerivedClone(true), .. }) => Cloning::CopyOrFields,
            Some(Hole { target: Target::DerivedClone(false), .. }) => Cloning::Fields,
            Some(Hole { target: Target::Function(def), .. }) if is_plain_copy(def()) => {
                Cloning::Copy
            }
            Some(hole) => Cloning::Written(hole),
            None => {
                return self.diverges(
                    &format!("a shader cannot see how `{}` clones", declaration.name),
                    "add `#[shader]` above its `#[derive(Clone)]`, or to its `impl Clone`",
                );
            }
        })
    }

    /// Fails if any `Clone` in a value is one that `#[shader]` has not seen.
    fn clones_as_a_copy(&mut self, val: &Val) -> Flow<bool> {
        let parts = match val {
            Val::Ref(..) | Val::Parts(Form::Captured | Form::Window, _) => return Ok(true),
            Val::Data(id) | Val::Place(id) => return self.type_clones_as_a_copy(self.b.ty(*id)),
            Val::Parts(Form::Struct(declaration), parts) if declaration.origin.is_some() => {
                match self.cloning(declaration)? {
                    Cloning::Copy => return Ok(true),
                    Cloning::Written(_) => return Ok(false),
                    _ => parts,
                }
            }
            Val::Parts(_, parts) => parts,
        };
        parts.iter().try_fold(true, |so_far, part| Ok(self.clones_as_a_copy(part)? && so_far))
    }

    fn type_clones_as_a_copy(&mut self, ty: Type) -> Flow<bool> {
        let types = &self.b.program().types;
        let mut parts = match ty {
            Type::Array(_) => vec![types.part(ty, 0)],
            Type::Struct(_) => types.parts(ty).collect(),
            _ => Vec::new(),
        };
        parts.dedup();
        if let Some(declaration) = types.declaration(ty).filter(|own| own.origin.is_some()) {
            match self.cloning(declaration)? {
                Cloning::Copy => return Ok(true),
                Cloning::Written(_) => return Ok(false),
                _ => {}
            }
        }
        parts
            .into_iter()
            .try_fold(true, |so_far, part| Ok(self.type_clones_as_a_copy(part)? && so_far))
    }
}
