//! Calls from a builder's body to a `#[shader]` function. `call!` writes these.

use crate::Hole;
use typeshade_core::typed::{Expr, RawOperand};

/// Builds a call. `_typed` is the same call on the CPU, from which rustc infers everything.
#[track_caller]
pub fn call_from_builder<R>(
    _typed: impl FnOnce() -> R,
    callee: Hole,
    arguments: &[RawOperand],
) -> Expr<R> {
    Expr::build(arguments, |b, arguments| crate::lower::call(b, &callee, arguments))
}

/// The Rust type of each argument, for a call that is never run.
pub mod witness {
    use crate::slot::any as never;
    use typeshade_core::typed::{Expr, Mut, Place};

    /// A value or a place.
    pub trait Shared {
        /// What it holds.
        type Type: ?Sized;
    }

    impl<T> Shared for Expr<T> {
        type Type = T;
    }

    impl<T: ?Sized, const WRITABLE: bool> Shared for Place<T, WRITABLE> {
        type Type = T;
    }

    /// `x`.
    pub fn owned<T>(_: Expr<T>) -> T {
        never()
    }

    /// `&x`.
    pub fn shared<'a, S: Shared>(_: S) -> &'a S::Type {
        never()
    }

    /// `&mut x`.
    pub fn exclusive<'a, T: ?Sized>(_: Mut<T>) -> &'a mut T {
        never()
    }
}
