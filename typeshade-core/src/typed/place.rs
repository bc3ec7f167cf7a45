//! Places in memory, and indexing.

use super::session::{self, Node};
use super::{Dynamic, Expr, Integer, IntoExpr, downcast};
use crate::data::{Describe, GpuType, Matrix, VectorType};
use crate::ir::Intrinsic;
use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};
use std::{fmt, marker::PhantomData};

/// Memory that holds a `T`: a variable, a buffer, or part of one. Known as [`Ref`] or [`Mut`].
///
/// Where a value is expected, a place stands for what it holds at that moment.
#[must_use]
pub struct Place<T: ?Sized, const WRITABLE: bool>(pub(super) Node, PhantomData<fn(&T)>);

/// A place that can only be read.
pub type Ref<T> = Place<T, false>;

/// A place that can be read and written.
pub type Mut<T> = Place<T, true>;

/// Declares a local variable with a first value.
#[track_caller]
pub fn var<V: IntoExpr>(name: &str, first: V) -> Mut<V::Type> {
    Place::new(session::value([first.node()], |b, [first]| b.var(name, first)))
}

/// Declares a local variable that is zero each time control gets here.
#[track_caller]
pub fn var_zeroed<T: GpuType>(name: &str) -> Mut<T> {
    Place::new(session::value([], |b, []| {
        let ty = b.type_of::<T>();
        b.var_zeroed(name, ty)
    }))
}

/// An array, a slice, a vector or a matrix.
pub trait Indexable {
    /// One element, lane or column.
    type Element;
}

macro_rules! indexable {
    ($([$($generics:tt)*] $type:ty => $element:ty;)*) => {$(
        impl<$($generics)*> Indexable for $type {
            type Element = $element;
        }
    )*};
}

indexable! {
    [T] [T] => T;
    [T, const N: usize] [T; N] => T;
    [V: VectorType] V => V::Scalar;
    [C, const N: usize] Matrix<C, N> => C;
    [] Mat2 => Vec2;
    [] Mat3 => Vec3;
    [] Mat4 => Vec4;
    [] Dynamic => Dynamic;
}

impl<T: ?Sized, const WRITABLE: bool> Place<T, WRITABLE> {
    pub(super) fn new(node: Node) -> Self {
        Self(node, PhantomData)
    }

    /// What it holds now.
    #[track_caller]
    pub fn get(self) -> Expr<T>
    where
        T: Sized,
    {
        Expr::new(session::value([self.0], |b, [place]| b.load(place)))
    }

    /// One element, lane or column. An index past the end gives some element, never other memory.
    #[track_caller]
    pub fn at(self, index: impl IntoExpr<Type: Integer>) -> Place<T::Element, WRITABLE>
    where
        T: Indexable,
    {
        Place::new(session::value([self.0, index.node()], |b, [base, index]| b.index(base, index)))
    }

    /// The same place, read-only.
    pub fn as_ref(self) -> Ref<T> {
        Place::new(self.0)
    }

    /// The same place, with its type left to be checked when the module is built.
    pub fn erase(self) -> Place<Dynamic, WRITABLE> {
        Place::new(self.0)
    }
}

impl<T, const WRITABLE: bool> Place<[T], WRITABLE> {
    /// How many elements the storage buffer holds.
    #[track_caller]
    pub fn len(self) -> Expr<u32> {
        Expr::intrinsic(Intrinsic::ArrayLength, &[self.0])
    }
}

impl<const WRITABLE: bool> Place<Dynamic, WRITABLE> {
    /// The same place as one of a `T`. If it is not one, that is a coded error.
    #[track_caller]
    pub fn downcast<T: Describe + ?Sized>(self) -> Place<T, WRITABLE> {
        Place::new(downcast::<T>(self.0))
    }
}

impl<T> Mut<T> {
    /// Writes a value.
    #[track_caller]
    pub fn set(self, value: impl IntoExpr<Type = T>) {
        session::statement([self.0, value.node()], |b, [place, value]| b.store(place, value));
    }

    /// Reads, then writes what `change` makes of that: `sum.update(|sum| sum + x)`.
    #[track_caller]
    pub fn update(self, change: impl FnOnce(Expr<T>) -> Expr<T>) {
        self.set(change(self.get()));
    }
}

impl<T: Indexable> Expr<T> {
    /// One element, lane or column. An index past the end gives some element.
    #[track_caller]
    pub fn at(self, index: impl IntoExpr<Type: Integer>) -> Expr<T::Element> {
        Expr::new(session::value([self.0, index.node()], |b, [base, index]| b.index(base, index)))
    }
}

impl<T, const WRITABLE: bool> IntoExpr for Place<T, WRITABLE> {
    type Type = T;

    #[track_caller]
    fn into_expr(self) -> Expr<T> {
        self.get()
    }
}

impl<T: ?Sized, const WRITABLE: bool> Clone for Place<T, WRITABLE> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized, const WRITABLE: bool> Copy for Place<T, WRITABLE> {}

impl<T: ?Sized, const WRITABLE: bool> fmt::Debug for Place<T, WRITABLE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}<{}>", if WRITABLE { "Mut" } else { "Ref" }, std::any::type_name::<T>())
    }
}
