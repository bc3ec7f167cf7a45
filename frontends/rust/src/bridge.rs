//! Calls from a builder's body to a `#[shader]` function. `call!` writes these.

use crate::Hole;
use typeshade_core::typed::literals::is_bare_f64;
use typeshade_core::typed::{Expr, RawOperand};
use typeshade_core::{build::Builder, ir::Type, problem};

/// Builds a call. `_typed` is the same call on the CPU, from which rustc infers everything.
#[track_caller]
pub fn call_from_builder<R>(
    _typed: impl FnOnce() -> R,
    callee: Hole,
    arguments: &[RawOperand],
    type_names: &[&str],
) -> Expr<R> {
    Expr::build(arguments, |b, arguments| {
        let mut typed = arguments.iter().zip(type_names);
        if typed.any(|(&argument, name)| is_bare_f64(name) && is_of_f32(b, b.ty(argument))) {
            let problem = problem!(
                TypeMismatch,
                "this function takes an `f64`, and the builder made an `f32`"
            );
            b.report(problem.help("write the number in the `call!` itself"));
        }
        crate::lower::call(b, &callee, arguments)
    })
}

fn is_of_f32(b: &Builder, ty: Type) -> bool {
    match ty {
        Type::Array(_) => is_of_f32(b, b.program().types.part(ty, 0)),
        _ => ty == Type::F32,
    }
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

    /// The name of what an argument holds.
    pub fn type_name<S: Shared>(_: &S) -> &'static str {
        std::any::type_name::<S::Type>()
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
