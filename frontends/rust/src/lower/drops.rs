//! The author's `Drop`.
//!
//! The lowering does not follow moves. So a value with a `Drop`, a guard, is made in a `let` and never
//! moved, and is then dropped where its block is left.

use super::*;
use crate::implicit::{Implicit, misplaced_guard};
use typeshade_core::data::Declaration;

impl Lowerer<'_> {
    /// Checks a value that was just made anywhere but in a guard's `let`.
    pub(super) fn needs_no_drop(&mut self, declaration: &Declaration, fields: &[Val]) -> Flow<()> {
        let Implicit { drop, has_drop, .. } = Implicit::of(declaration);
        if drop.is_some() {
            return self.fail(misplaced_guard(declaration.name));
        }
        // Any other `drop` can change only the value itself, which nothing sees again.
        if has_drop && fields.iter().any(|field| self.can_write_through(field)) {
            return self.diverges(
                &format!("the CPU runs the `Drop` of `{}`", declaration.name),
                "add `#[shader]` to that `impl Drop`",
            );
        }
        Ok(())
    }

    /// The `drop` of what a `let` makes, if that is a guard.
    pub(super) fn drop_of(&self, pattern: Node, value: Node) -> Option<Hole> {
        let is_named = matches!(pattern.kind, NodeKind::Bind | NodeKind::BindMut)
            && value.kind == NodeKind::Construct;
        match self.target(value) {
            Target::Declared(declaration, ..) if is_named => Implicit::of(declaration).drop,
            _ => None,
        }
    }

    pub(super) fn declare_guard(&mut self, pattern: Node, value: Node, drop: Hole) -> Flow {
        let local = pattern.number.unwrap_or(0);
        let (declaration, ..) = self.variant(value)?;
        if pattern.children().next().is_some()
            || self.in_function(&mut |node| self.moves(node, local))
        {
            return self.fail(misplaced_guard(declaration.name));
        }
        let guard = self.construct_any(value)?;
        let guard = self.variables(pattern.text, guard)?;
        self.frame.locals[local] = (pattern.text, guard.clone());
        self.frame.guards.push((guard, drop));
        Ok(Val::UNIT)
    }

    /// Whether a node may take a local by value.
    fn moves(&self, node: Node, local: usize) -> bool {
        let borrows_first = match node.kind {
            NodeKind::Field
            | NodeKind::Index
            | NodeKind::Deref
            | NodeKind::Ref
            | NodeKind::RefMut => true,
            NodeKind::Method => self.receiver_mode(node) != "value" && node.text != "clone",
            NodeKind::Closure if node.text == "move" => {
                return node.any(&mut |part| part.is_local(local));
            }
            _ => false,
        };
        node.children().skip(borrows_first.into()).any(|child| child.is_local(local))
    }

    /// Drops all but the first `kept` guards, for control that leaves their blocks.
    pub(super) fn drop_guards(&mut self, kept: usize) -> Flow<()> {
        for at in (kept..self.frame.guards.len()).rev() {
            let (guard, drop) = self.frame.guards[at].clone();
            self.call_hole(&drop, vec![guard], true)?;
        }
        Ok(())
    }

    /// Returns from the function in progress.
    pub(super) fn leave_function(&mut self, result: Option<Id>) -> Flow {
        self.drop_guards(0)?;
        self.b.return_(result);
        Err(Stop)
    }
}
