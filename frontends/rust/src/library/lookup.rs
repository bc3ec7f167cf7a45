//! Finds the library's companion ahead of a trait's, as Rust finds an inherent method.
//!
//! The library's companions are in traits too, so on the type itself the two would be ambiguous. A
//! twin first asks whether the library has the name for the receiver. If so, it calls the companion on
//! a type that has no other.

#![allow(missing_docs)]

use crate::resolution::{Exclusive, Owned, Shared};
use crate::slot::any;
use std::marker::PhantomData;

/// Has the library's companions of a `T`, and none of the author's.
pub struct Alone<T: ?Sized>(PhantomData<T>);

/// The hash of a method's name.
pub struct Name<const HASH: u64>;

/// A `T` has an inherent method of this [`Name`], which is in this table. `Of` is `T` again.
pub trait MethodOf<T: ?Sized, Table, Of: ?Sized> {}

/// A literal whose type is still open has only the methods of traits. It has no `Of` yet either, so
/// a call that would take it for the library's is an error.
pub trait Settled {
    type Subject<'a>
    where
        Self: 'a;
}

impl<T: ?Sized> Settled for T {
    type Subject<'a>
        = &'a mut Alone<T>
    where
        T: 'a;
}

/// A call of the method `NAME` on an `R`.
pub struct Lookup<const NAME: u64, R: ?Sized>(PhantomData<R>);

impl<const NAME: u64, R: ?Sized> Lookup<NAME, R> {
    pub const NEW: Self = Self(PhantomData);

    pub fn of(_receiver: &R) -> Self {
        Self::NEW
    }
}

/// Applies to an inherent method of the library, and is tried first.
pub trait InLibrary<Through, Table, Of: ?Sized>: Sized {
    fn subject_in_a_shader<'a>(self) -> <Of as Settled>::Subject<'a> {
        any()
    }
}

macro_rules! receivers {
    ($($through:ident $receiver:ty;)*) => {$(
        impl<const NAME: u64, T: ?Sized, Table, Of: ?Sized> InLibrary<$through, Table, Of>
            for Lookup<NAME, $receiver>
        where
            Name<NAME>: MethodOf<T, Table, Of>,
        {
        }
    )*};
}

receivers! {
    Owned T;
    Shared &T;
    Exclusive &mut T;
}

/// Applies to any method.
pub trait NotInLibrary<R: ?Sized> {
    fn subject_in_a_shader<'a>(&self) -> &'a mut R {
        any()
    }
}

impl<const NAME: u64, R: ?Sized> NotInLibrary<R> for Lookup<NAME, R> {}

/// No type has it. Its message is rustc's for a method with no companion.
#[diagnostic::on_unimplemented(
    message = "SD0015: this method has no shader version",
    label = "only the CPU can call this",
    note = "if it is yours, add `#[shader]` to its `impl`, and to its trait if it has one",
    note = "if it is glam's or the standard library's, write it out with other methods"
)]
pub trait HasShaderVersion {}
