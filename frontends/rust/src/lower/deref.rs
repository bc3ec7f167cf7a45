//! The author's `Deref`: under `*`, on the way to a field or a method, and in a coercion.
//!
//! Syntax does not show where rustc coerces a reference. So the reference goes on as it is, and each
//! use of one has a hole with the type that rustc sees there. The coercion is made at that use.

use super::instances::Code;
use super::*;
use crate::implicit::Implicit;
use typeshade_core::data::{Declaration, Visibility};

/// The name of what a type refers to, through any number of references.
fn referent_name(mut name: &str) -> &str {
    while let Some(inner) = name.strip_prefix("&mut ").or_else(|| name.strip_prefix('&')) {
        name = inner;
    }
    name
}

/// The fields that a `deref` goes through, if it does nothing else.
fn projection(hole: Option<Hole>) -> Option<Vec<&'static str>> {
    let Target::Function(def) = hole?.target else { return None };
    let body = Node::first(def().syntax)?.0.children().last()?;
    let mut fields = Vec::new();
    let does_more = body.any(&mut |node| {
        fields.extend((node.kind == NodeKind::Field).then_some(node.text));
        !matches!(
            node.kind,
            NodeKind::Block
                | NodeKind::Ref
                | NodeKind::RefMut
                | NodeKind::Deref
                | NodeKind::Field
                | NodeKind::Local
        )
    });
    (!does_more).then_some(fields)
}

impl Lowerer<'_> {
    /// The author's struct or enum that a value is, or refers to.
    pub(super) fn declaration_of(&self, val: &Val) -> Option<&'static Declaration> {
        let declaration = match val {
            Val::Parts(Form::Struct(declaration), _) => Some(*declaration),
            Val::Parts(Form::Borrowed, inner) => self.declaration_of(&inner[0]),
            _ => self.b.program().types.declaration(self.ty(val)),
        };
        declaration.filter(|declaration| declaration.origin.is_some())
    }

    /// The declaration of a value that is not yet of the type with this name. `None` stands for any
    /// type that is not the author's.
    fn other_than(&self, val: &Val, name: Option<&str>) -> Option<&'static Declaration> {
        self.declaration_of(val).filter(|own| own.rust_name() != name.map(referent_name))
    }

    /// Makes up for a coercion that rustc made earlier, to the type with this name.
    pub(super) fn coerced(&mut self, mut val: Val, name: Option<&str>, access: Access) -> Flow {
        while let Some(declaration) = self.other_than(&val, name) {
            let is_exclusive = matches!(val, Val::Ref(_, true) | Val::Parts(Form::Borrowed, _));
            let access = Access::write_if(is_exclusive || access == Access::Write);
            // A `deref` writes nothing, so it gives the same now as it did then.
            let Implicit { deref, deref_mut, .. } = Implicit::of(declaration);
            let path = projection(deref);
            if access == Access::Write && (path.is_none() || path != projection(deref_mut)) {
                return self.diverges(
                    &format!("a shader cannot see where this `&mut {}` was coerced", declaration.name),
                    "write the coercion out, as in `&mut *value`, with `#[shader]` on `Deref` and `DerefMut`",
                );
            }
            val = self.deref_once(val, declaration, access)?;
        }
        Ok(val)
    }

    /// Dereferences here and now, up to the type with this name.
    pub(super) fn auto_deref(&mut self, mut val: Val, name: &str, access: Access) -> Flow {
        while let Some(declaration) = self.other_than(&val, Some(name)) {
            val = self.deref_once(val, declaration, access)?;
        }
        Ok(val)
    }

    /// `*base`.
    pub(super) fn referent(&mut self, base: Val, node: Node, access: Access) -> Flow {
        let name = self.hole(node).and_then(|hole| hole.operand).map(|name| name());
        if name.is_some_and(|name| name.starts_with('*')) {
            return self.refuse("follow a raw pointer", "use a reference");
        }
        let is_reference = name.is_none_or(|name| name.starts_with('&'));
        match self.declaration_of(&base).filter(|_| !is_reference) {
            Some(declaration) => Ok(self.deref_once(base, declaration, access)?.dereferenced()),
            None => Ok(base.dereferenced()),
        }
    }

    /// The first of a value and what it dereferences to that has a field, and lets this code see it.
    pub(super) fn owner_of_field(&mut self, mut base: Val, field: Node, access: Access) -> Flow {
        while let Some(declaration) = self.declaration_of(&base).filter(|_| field.number.is_some())
        {
            if self.can_see(declaration, field.text)? {
                break;
            }
            base = self.deref_once(base, declaration, access)?;
        }
        Ok(base)
    }

    fn can_see(&mut self, declaration: &Declaration, name: &str) -> Flow<bool> {
        let mut fields = declaration.variants[0].fields.iter().filter(|_| !declaration.is_enum());
        let Some(field) = fields.find(|field| field.name == name) else { return Ok(false) };
        let home = declaration.origin.as_ref().map_or("", |origin| origin.module);
        let scope = match field.visibility {
            Visibility::Public => return Ok(true),
            Visibility::Crate => home.split("::").next().unwrap_or(home),
            Visibility::Restricted | Visibility::Private => home,
        };
        let inner = self.frame.def.module.strip_prefix(scope);
        if inner.is_some_and(|inner| inner.is_empty() || inner.starts_with("::")) {
            return Ok(true);
        }
        match field.visibility {
            Visibility::Restricted if Implicit::of(declaration).has_deref => self.diverges(
                &format!(
                    "a shader cannot tell if `{name}` is a field of `{}` or of its `Deref`",
                    declaration.name
                ),
                "make the field `pub(crate)` or private",
            ),
            visibility => Ok(visibility == Visibility::Restricted),
        }
    }

    fn deref_once(&mut self, val: Val, declaration: &Declaration, access: Access) -> Flow {
        let implicit = Implicit::of(declaration);
        let (hole, name) = match access {
            Access::Read => (implicit.deref, "Deref"),
            Access::Write => (implicit.deref_mut, "DerefMut"),
        };
        let Some(Hole { target: Target::Function(def), .. }) = hole else {
            return self.diverges(
                &format!("the CPU goes through the `{name}` of `{}` here", declaration.name),
                &format!(
                    "add `#[shader]` to that `impl {name}`, with no bounds that the type lacks"
                ),
            );
        };
        // Inline, so that it yields a place.
        let code = Code::of(def(), Subject::default()).ok_or(Stop)?;
        self.invoke(Code { is_inline: true, ..code }, vec![val], Vec::new())
    }
}
