//! Values.

use super::RawOperand;
use super::literals;
use super::session::{self, Node};
use crate::build::Builder;
use crate::data::{Describe, GpuType};
use crate::diagnostic::problem;
use crate::ir::{Id, Intrinsic, Type};
use std::{fmt, marker::PhantomData};

/// A value of type `T` on the GPU. It is computed once, where it is made, however often it is used.
///
/// It belongs to the function and the block that made it. Constants, overrides, textures and
/// samplers belong to the whole module.
pub struct Expr<T>(pub(super) Node, PhantomData<fn() -> T>);

/// The type of a value or place that is known only when the module is built, as in a node graph.
///
/// Operators take it with anything, and a misfit is a coded error.
pub enum Dynamic {}

/// What can stand for a value: an [`Expr`], a Rust value, or a [`Place`](super::Place) to read.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a value that a shader can use")]
pub trait IntoExpr: Sized {
    /// The value's type.
    type Type;

    /// The value.
    fn into_expr(self) -> Expr<Self::Type>;

    /// The value, for a `#[shader]` function. An `f64` stays one.
    #[doc(hidden)]
    #[track_caller]
    fn into_argument(self) -> Expr<Self::Type> {
        self.into_expr()
    }

    #[doc(hidden)]
    #[track_caller]
    fn node(self) -> Node {
        self.into_expr().0
    }
}

impl<T> IntoExpr for Expr<T> {
    type Type = T;

    fn into_expr(self) -> Self {
        self
    }
}

impl<T: GpuType> IntoExpr for T {
    type Type = T;

    #[track_caller]
    fn into_expr(self) -> Expr<T> {
        Expr::new(session::value([], |b, []| {
            let (ty, words) = literals::of(b, &self);
            b.literal(ty, words)
        }))
    }

    #[track_caller]
    fn into_argument(self) -> Expr<T> {
        Expr::new(session::value([], |b, []| {
            let ty = b.type_of::<T>();
            b.literal(ty, self.to_words())
        }))
    }
}

impl<T: GpuType> From<T> for Expr<T> {
    #[track_caller]
    fn from(value: T) -> Self {
        value.into_expr()
    }
}

impl<T> Expr<T> {
    pub(super) fn new(node: Node) -> Self {
        Self(node, PhantomData)
    }

    #[track_caller]
    pub(super) fn intrinsic(intrinsic: Intrinsic, args: &[Node]) -> Self {
        Self::new(session::variadic(args, |b, args| b.intrinsic(intrinsic, args)))
    }

    /// Builds a value through the untyped builder, for a front end that builder modules can call.
    #[track_caller]
    pub fn build(operands: &[RawOperand], build: impl FnOnce(&mut Builder, &[Id]) -> Id) -> Self {
        let operands: Vec<Node> = operands.iter().map(|operand| operand.0).collect();
        Self::new(session::variadic(&operands, build))
    }

    /// The same value, written as a `let` with this name.
    #[track_caller]
    pub fn named(self, name: &str) -> Self {
        Self::new(session::value([self.0], |b, [value]| b.let_(name, value)))
    }

    /// The same value, with its type left to be checked when the module is built.
    pub fn erase(self) -> Expr<Dynamic> {
        Expr::new(self.0)
    }
}

impl<T: GpuType> Expr<T> {
    /// The value whose scalars are all zero.
    #[track_caller]
    pub fn zero() -> Self {
        Self::new(session::value([], |b, []| {
            let ty = b.type_of::<T>();
            b.zero(ty)
        }))
    }

    #[track_caller]
    pub(super) fn construct(parts: &[Node]) -> Self {
        Self::new(session::variadic(parts, |b, parts| {
            let ty = b.type_of::<T>();
            b.construct(ty, parts)
        }))
    }
}

impl Expr<Dynamic> {
    /// The same value as a `T`. If it is not one, that is a coded error.
    #[track_caller]
    pub fn downcast<T: Describe>(self) -> Expr<T> {
        Expr::new(downcast::<T>(self.0))
    }

    /// The value's type, for a graph that decides by it. `Type::Invalid` after an error.
    #[track_caller]
    pub fn ty(self) -> Type {
        let mut ty = Type::Invalid;
        session::statement([self.0], |b, [value]| ty = b.ty(value));
        ty
    }

    /// Calls any built-in function that takes values.
    #[track_caller]
    pub fn call(intrinsic: Intrinsic, args: &[Self]) -> Self {
        Self::intrinsic(intrinsic, &args.iter().map(|arg| arg.0).collect::<Vec<_>>())
    }

    /// Lanes of a vector, such as `"zyx"`.
    #[track_caller]
    pub fn lanes(self, pattern: &str) -> Self {
        Self::new(session::value([self.0], |b, [vector]| {
            let lanes =
                pattern.chars().map(|c| "xyzw".find(c).or("rgba".find(c)).map(|at| at as u8));
            let Some(lanes) = lanes.collect::<Option<Vec<u8>>>() else {
                b.report(problem!(TypeMismatch, "`{pattern}` does not name lanes"));
                return Id::INVALID;
            };
            b.swizzle(vector, &lanes)
        }))
    }
}

/// Checks that a value or place has the type `T`.
#[track_caller]
pub(super) fn downcast<T: Describe + ?Sized>(node: Node) -> Node {
    session::value([node], |b, [id]| {
        let expected = b.type_of::<T>();
        b.assert_type(id, expected)
    })
}

impl<T> Clone for Expr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Expr<T> {}

impl<T> fmt::Debug for Expr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Expr<{}>", std::any::type_name::<T>())
    }
}
