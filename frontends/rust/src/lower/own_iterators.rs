//! The author's `Iterator` and `IntoIterator`.

use super::*;
use crate::implicit::Implicit;
use typeshade_core::data::Declaration;

impl Lowerer<'_> {
    /// The author's type that is the source of some items.
    pub(super) fn own_source(&self, items: &Val) -> Option<&'static Declaration> {
        match items {
            Val::Parts(Form::State, inner) => self.declaration_of(&inner[0]),
            _ => self.declaration_of(items),
        }
    }

    /// `IntoIterator::into_iter` of a value whose type has this name.
    pub(super) fn iterator_of(&mut self, items: Val, ty: &str) -> Flow {
        let items = self.coerced(items, Some(ty), Access::Read)?;
        let Some(declaration) = self.declaration_of(&items) else { return Ok(items) };
        let form = usize::from(ty.starts_with('&')) + usize::from(ty.starts_with("&mut "));
        match Implicit::of(declaration).into_iter[form] {
            Some(into_iter) => self.call_hole(&into_iter, vec![items], false),
            // Only the value and a `&mut` to it are iterators themselves.
            None if form == 1 => self.unseen_iterator(declaration),
            None => Ok(items),
        }
    }

    /// Gives an iterator the variables that its `next` writes, unless it is borrowed or has them.
    pub(super) fn own_state(&mut self, name: &str, items: Val) -> Flow {
        match items {
            Val::Data(_) | Val::Parts(Form::Struct(_), _) => {
                Ok(Val::Parts(Form::State, vec![self.variables(name, items)?]))
            }
            _ => Ok(items),
        }
    }

    pub(super) fn own_next(&mut self, declaration: &Declaration, items: &Val) -> Flow<Id> {
        let Some(next) = Implicit::of(declaration).next else {
            return self.unseen_iterator(declaration);
        };
        let state = match items {
            Val::Parts(Form::State, inner) => inner[0].clone(),
            _ => items.clone(),
        };
        let item = self.call_hole(&next, vec![state], true)?;
        self.read(item)
    }

    fn unseen_iterator<T>(&mut self, declaration: &Declaration) -> Flow<T> {
        self.diverges(
            &format!("a shader cannot see how `{}` gives its items", declaration.name),
            "add `#[shader]` to its `impl Iterator` or `impl IntoIterator`, with no bounds that the type lacks, and call `into_iter` before `zip`",
        )
    }

    /// Refuses one of `Iterator`'s methods, unless rustc has shown that the type has none of that name.
    pub(super) fn check_iterator_method(&mut self, call: Node, receiver: &Val) -> Flow<()> {
        let Some(Hole { target: Target::Library(..), may_hide: Some(_), .. }) = self.hole(call)
        else {
            return Ok(());
        };
        let Some(declaration) = self.declaration_of(receiver) else { return Ok(()) };
        let Implicit { next, into_iter, .. } = Implicit::of(declaration);
        let mut proofs = into_iter.into_iter().chain([next]).flat_map(|hole| hole?.may_hide);
        let is_of_another_trait = matches!(call.text, "clone" | "cmp" | "partial_cmp" | "clamp");
        if is_of_another_trait || !proofs.any(|may_hide| may_hide(call.text, "")) {
            return Ok(());
        }
        self.diverges(
            &format!("`{}` may have a method `{}` of its own, which the CPU would call in place of `Iterator`'s", declaration.name, call.text),
            "write a `for` loop, or pass it to a function that takes an `impl Iterator`",
        )
    }
}
