//! Control flow on the GPU. Each closure runs once, to build its block.

use super::session::{self, Node};
use super::{Expr, Integer, IntoExpr, Mut, Place, Returns};
use crate::ir::{Id, Labels, Type, UnaryOp};

#[track_caller]
fn end() {
    session::statement([], |b, []| b.end());
}

/// Runs `then` if `condition` holds.
#[track_caller]
pub fn if_(condition: impl IntoExpr<Type = bool>, then: impl FnOnce()) {
    session::statement([condition.node()], |b, [condition]| b.begin_if(condition));
    then();
    end();
}

/// What the branches of an [`if_else`] can yield: nothing, or an [`Expr`].
pub trait Branch: Returns {
    #[doc(hidden)]
    fn from_place(place: Node) -> Self;
}

impl Branch for () {
    fn from_place(_: Node) {}
}

impl<T> Branch for Expr<T> {
    #[track_caller]
    fn from_place(place: Node) -> Self {
        Mut::new(place).get()
    }
}

/// Runs one of two blocks, and yields what that one yields.
#[track_caller]
pub fn if_else<R: Branch>(
    condition: impl IntoExpr<Type = bool>,
    then: impl FnOnce() -> R,
    otherwise: impl FnOnce() -> R,
) -> R {
    #[track_caller]
    fn keep(result: Node, value: impl Returns) {
        if let Some(value) = value.returned() {
            session::statement([result, value], |b, [result, value]| b.store(result, value));
        }
    }

    let result = session::value([condition.node()], |b, [condition]| {
        let result = b.var_zeroed("chosen", Type::Void);
        b.begin_if(condition);
        result
    });
    keep(result, then());
    session::statement([], |b, []| b.begin_else());
    keep(result, otherwise());
    end();
    R::from_place(result)
}

/// Runs `body` until it breaks or returns.
#[track_caller]
pub fn loop_(body: impl FnOnce()) {
    session::statement([], |b, []| b.begin_loop());
    body();
    end();
}

/// Runs `body` for as long as `condition` holds.
#[track_caller]
pub fn while_(condition: impl FnOnce() -> Expr<bool>, body: impl FnOnce()) {
    for_(condition, || {}, body);
}

/// As [`while_`], and runs `step` after each pass, even one that a [`continue_`] ends.
#[track_caller]
pub fn for_(condition: impl FnOnce() -> Expr<bool>, step: impl FnOnce(), body: impl FnOnce()) {
    session::statement([], |b, []| b.begin_loop());
    session::statement([condition().0], |b, [condition]| b.while_(condition));
    body();
    session::statement([], |b, []| b.begin_continuing());
    step();
    end();
}

/// Runs `body`, then again for as long as `condition` holds.
#[track_caller]
pub fn do_while(body: impl FnOnce(), condition: impl FnOnce() -> Expr<bool>) {
    session::statement([], |b, []| b.begin_loop());
    body();
    session::statement([], |b, []| b.begin_continuing());
    session::statement([condition().0], |b, [condition]| {
        let done = b.unary(UnaryOp::Not, condition);
        b.end_break_if(done);
    });
}

/// Runs `body` with each integer from `start` up to, but not including, `end`.
#[track_caller]
pub fn for_range<T: Integer>(
    name: &str,
    start: impl IntoExpr<Type = T>,
    end: impl IntoExpr<Type = T>,
    body: impl FnOnce(Expr<T>),
) {
    let bounds = [start.node(), end.node()];
    let counter = session::value(bounds, |b, [start, end]| b.begin_count(name, start, end));
    body(Mut::new(counter).get());
    session::statement([counter], |b, [counter]| b.end_count(counter));
}

/// Starts a `switch`. Add arms with [`Switch::case`], and finish with [`Switch::default`].
#[track_caller]
pub fn switch<'a, T: Integer>(selector: impl IntoExpr<Type = T>) -> Switch<'a, T> {
    Switch { selector: selector.into_expr(), arms: Vec::new() }
}

/// A `switch` that is not built yet. Arms do not fall through.
#[must_use = "a `switch` is built by its `default`"]
pub struct Switch<'a, T> {
    selector: Expr<T>,
    arms: Vec<(Labels, Box<dyn FnOnce() + 'a>)>,
}

impl<'a, T: Integer> Switch<'a, T> {
    /// Adds an arm for these values.
    pub fn case(mut self, values: impl IntoIterator<Item = T>, body: impl FnOnce() + 'a) -> Self {
        let values = values.into_iter().flat_map(|value| value.to_words()).collect();
        self.arms.push((Labels { values, default: false }, Box::new(body)));
        self
    }

    /// Adds the arm for every other value, and builds the `switch`.
    #[track_caller]
    pub fn default(mut self, body: impl FnOnce() + 'a) {
        self.arms.push((Labels { values: Vec::new(), default: true }, Box::new(body)));
        session::statement([self.selector.0], |b, [selector]| b.begin_switch(selector));
        for (labels, body) in self.arms {
            session::statement([], |b, []| b.begin_case(labels));
            body();
        }
        end();
    }
}

/// Leaves the innermost loop or `switch`.
#[track_caller]
pub fn break_() {
    session::statement([], |b, []| b.break_());
}

/// Goes on to the innermost loop's next pass.
#[track_caller]
pub fn continue_() {
    session::statement([], |b, []| b.continue_());
}

/// Returns from the function, with `()` if it has no result.
#[track_caller]
pub fn return_(result: impl Returns) {
    session::variadic(result.returned().as_slice(), |b, result| {
        b.return_(result.first().copied());
        Id::INVALID
    });
}

/// Throws the fragment away.
#[track_caller]
pub fn discard_() {
    session::statement([], |b, []| b.discard());
}

/// Any value or place. [`raw`] takes values and whole local variables.
#[derive(Clone, Copy, Debug)]
pub struct RawOperand(pub(super) Node);

impl<T> From<Expr<T>> for RawOperand {
    fn from(value: Expr<T>) -> Self {
        Self(value.0)
    }
}

impl<T: ?Sized, const WRITABLE: bool> From<Place<T, WRITABLE>> for RawOperand {
    fn from(place: Place<T, WRITABLE>) -> Self {
        Self(place.0)
    }
}

/// Writes a statement in each target's own words, given as (target id, text).
///
/// `$0`, `$1`, … in the text stand for `operands`. The text is not checked. A target that has none
/// refuses the module with SD0030.
#[track_caller]
pub fn raw(spellings: &[(&str, &str)], operands: &[RawOperand]) {
    Expr::<()>::build(operands, |b, operands| {
        b.raw(spellings, operands);
        Id::INVALID
    });
}
