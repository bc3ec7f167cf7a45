//! Functions: their parameters, results and calls.

use super::session::{self, Node, Owner};
use super::{Expr, IntoExpr, Mut, Place, Ref};
use crate::data::Describe;
use crate::ir::{self, Handle, Id, Kind};
use std::marker::PhantomData;

/// A function of a module, with the parameters `P`, as a tuple, and the result `R`.
pub struct Function<P, R> {
    pub(super) module: Owner,
    pub(super) handle: Handle<ir::Function>,
    pub(super) signature: PhantomData<fn(P) -> R>,
}

impl<P, R> Clone for Function<P, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, R> Copy for Function<P, R> {}

impl<P, R> std::fmt::Debug for Function<P, R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Function({:?})", self.handle)
    }
}

/// What a function or an entry can return: `()`, an [`Expr`], or [`Outputs`](super::Outputs).
#[diagnostic::on_unimplemented(
    message = "a shader function cannot return `{Self}`",
    note = "return `()` or an `Expr`: `Expr::from(value)` for a Rust value, `.get()` for a place"
)]
pub trait Returns {
    #[doc(hidden)]
    fn returned(self) -> Option<Node>;
}

impl Returns for () {
    fn returned(self) -> Option<Node> {
        None
    }
}

impl<T> Returns for Expr<T> {
    fn returned(self) -> Option<Node> {
        Some(self.0)
    }
}

/// What a call can yield: `()` or an [`Expr`].
pub trait CallResult: Returns {
    #[doc(hidden)]
    fn from_call(call: Node) -> Self;

    #[doc(hidden)]
    fn ty(b: &mut crate::build::Builder) -> ir::Type;
}

impl CallResult for () {
    fn from_call(_: Node) {}

    fn ty(_: &mut crate::build::Builder) -> ir::Type {
        ir::Type::Void
    }
}

impl<T: Describe> CallResult for Expr<T> {
    fn from_call(call: Node) -> Self {
        Self::new(call)
    }

    fn ty(b: &mut crate::build::Builder) -> ir::Type {
        b.type_of::<T>()
    }
}

/// A parameter: an [`Expr`] by value, or a [`Ref`] or [`Mut`] by reference.
pub trait Parameter {
    #[doc(hidden)]
    fn declare(name: &str) -> Self;
}

#[track_caller]
fn declare<T: Describe + ?Sized>(name: &str, kind: Kind) -> Node {
    session::value([], |b, []| {
        let ty = b.type_of::<T>();
        b.param(name, ty, kind, None)
    })
}

impl<T: Describe> Parameter for Expr<T> {
    #[track_caller]
    fn declare(name: &str) -> Self {
        Self::new(declare::<T>(name, Kind::Value))
    }
}

impl<T: Describe + ?Sized, const WRITABLE: bool> Parameter for Place<T, WRITABLE> {
    #[track_caller]
    fn declare(name: &str) -> Self {
        Self::new(declare::<T>(name, if WRITABLE { Kind::Mut } else { Kind::Ref }))
    }
}

/// What can be passed for the parameter `P`.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be passed for `{P}`")]
pub trait Argument<P> {
    #[doc(hidden)]
    fn pass(self) -> Node;
}

impl<V: IntoExpr<Type = T>, T> Argument<Expr<T>> for V {
    #[track_caller]
    fn pass(self) -> Node {
        self.node()
    }
}

impl<T: ?Sized, const WRITABLE: bool> Argument<Ref<T>> for Place<T, WRITABLE> {
    fn pass(self) -> Node {
        self.0
    }
}

impl<T: ?Sized> Argument<Mut<T>> for Mut<T> {
    fn pass(self) -> Node {
        self.0
    }
}

/// A closure that builds the body of a function with the `N` parameters `P` and the result `R`.
#[diagnostic::on_unimplemented(
    message = "this closure cannot be the body of a shader function",
    note = "give each parameter a type, `Expr<T>`, `Ref<T>` or `Mut<T>`, and one name in the list"
)]
pub trait Body<P, R, const N: usize> {
    #[doc(hidden)]
    fn build(self, names: [&str; N]) -> R;
}

macro_rules! arities {
    ($($count:literal: $($param:ident $name:ident)*;)*) => {$(
        impl<Closure: FnOnce($($param),*) -> R, R, $($param: Parameter),*> Body<($($param,)*), R, $count>
            for Closure
        {
            #[track_caller]
            fn build(self, [$($name),*]: [&str; $count]) -> R {
                self($($param::declare($name)),*)
            }
        }

        impl<R: CallResult, $($param),*> Function<($($param,)*), R> {
            /// Calls the function.
            #[track_caller]
            #[allow(clippy::too_many_arguments)]
            pub fn call(self, $($name: impl Argument<$param>),*) -> R {
                R::from_call(self.call_with(&[$($name.pass()),*]))
            }
        }
    )*};
}

arities! {
    0: ;
    1: A a;
    2: A a B b;
    3: A a B b C c;
    4: A a B b C c D d;
    5: A a B b C c D d E e;
    6: A a B b C c D d E e F f;
    7: A a B b C c D d E e F f G g;
    8: A a B b C c D d E e F f G g H h;
}

impl<P, R> Function<P, R> {
    #[track_caller]
    fn call_with(self, args: &[Node]) -> Node {
        session::with(|session| {
            if session.module != self.module {
                session.builder.report(session::foreign_item());
                return Id::INVALID;
            }
            let args: Vec<Id> = args.iter().map(|&arg| session.resolve(arg)).collect();
            session.builder.call(self.handle, &args)
        })
    }
}
