//! Makes operators again of `&&` and `||`.

use super::body::{Body, Value};
use super::*;
use naga::{Block, Expression, Statement};

/// An `&&` or an `||`, as naga has it: an `if` that sets a variable with no name.
#[derive(Clone, Copy)]
pub(super) struct Logical<'s> {
    op: BinaryOp,
    left: Value,
    /// Ends in the store of the right side.
    right: &'s Block,
    pub result: Value,
}

impl Body<'_, '_> {
    /// Finds one whose right side does nothing that shows, and so need not be skipped.
    pub fn logical<'s>(&self, statement: &'s Statement) -> Option<Logical<'s>> {
        let (expressions, Statement::If { condition, accept, reject }) =
            (&self.function.expressions, statement)
        else {
            return None;
        };
        let ([Statement::Store { pointer, value }], [steps @ .., _]) = (&reject[..], &accept[..])
        else {
            return None;
        };
        let Expression::LocalVariable(variable) = expressions[*pointer] else { return None };
        self.function.local_variables[variable].name.is_none().then_some(())?;

        let is_quiet = |value: Value| match expressions[value] {
            Expression::Derivative { .. }
            | Expression::ImageSample { .. }
            | Expression::ImageLoad { .. } => false,
            Expression::Load { pointer } => {
                !placement::is_shared(self.c.module, self.function, pointer)
            }
            _ => true,
        };
        let is_pure = |step: &Statement| {
            if let Statement::Emit(range) = step {
                range.clone().all(is_quiet)
            } else {
                self.logical(step).is_some()
            }
        };
        let (op, left) = match (&expressions[*value], &expressions[*condition]) {
            (Expression::Literal(naga::Literal::Bool(false)), _) => (BinaryOp::And, *condition),
            (_, Expression::Unary { expr, .. }) => (BinaryOp::Or, *expr),
            _ => return None,
        };
        steps.iter().all(is_pure).then_some(Logical { op, left, right: accept, result: *pointer })
    }

    pub fn fold(&mut self, Logical { op, left, right, result }: Logical) {
        let Some((last @ &Statement::Store { value, .. }, steps)) = right.split_last() else {
            return;
        };
        self.statements(right.span_iter().take(steps.len()), false);
        self.declare_before(last, None);
        let (left, right) = (self.get(left), self.get(value));
        self.ids.insert(result, self.c.b.binary(op, left, right));
    }
}
