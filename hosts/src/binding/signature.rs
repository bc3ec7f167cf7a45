//! The traits by which rustc checks a pipeline and a draw. `#[shader]` and `bind!` implement them.

#![allow(missing_docs)]
#![doc(hidden)]

pub use super::binder::Binder;
pub use super::table::hash;

use super::given::{Bind, kind};
use std::marker::PhantomData;
use typeshade_core::data::{self, ComparisonSampler, Sampler};

/// One thing in a `bind!`, with the marker that rustc inferred for it.
pub struct Marked<B, M>(B, PhantomData<M>);

impl<B: Clone, M> Clone for Marked<B, M> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<B: Copy, M> Copy for Marked<B, M> {}

#[inline]
pub fn given<M, B: Bind<M>>(bound: B) -> Marked<B, M> {
    Marked(bound, PhantomData)
}

pub trait Given {
    type Kind;

    fn give(&self, name: u64, binder: &mut Binder);
}

impl<B: Bind<M>, M> Given for Marked<B, M> {
    type Kind = B::Kind;

    #[inline]
    fn give(&self, name: u64, binder: &mut Binder) {
        binder.give(name, &self.0);
    }
}

/// An entry, or a bind group, for which the bindings `B` have all that it takes.
pub trait Accepts<B> {}

#[diagnostic::on_unimplemented(
    message = "SD0202: nothing is given for `{Name}`",
    label = "this pipeline takes it",
    note = "add it to the `bind!`. To bind by names that rustc cannot see, make the entries `untyped()`"
)]
pub trait Has<const HASH: u64, Name> {
    type Kind;
}

impl<const HASH: u64, Name, B: Has<HASH, Name>> Has<HASH, Name> for &B {
    type Kind = B::Kind;
}

#[diagnostic::on_unimplemented(
    message = "SD0202: `{Name}` is given something of the wrong type",
    label = "the entry takes `{Wanted}`, and this gives `{Self}`"
)]
pub trait Gives<Wanted, Name> {}

pub struct Uniform<T: ?Sized>(PhantomData<T>);
pub struct Storage<T: ?Sized>(PhantomData<T>);
pub struct StorageMut<T: ?Sized>(PhantomData<T>);
pub struct Handle<T: ?Sized>(PhantomData<T>);
pub struct Vertices<T>(PhantomData<T>);

macro_rules! gives {
    ($([$($generics:tt)*] $kind:ty => $($wanted:ty),*;)*) => {
        $(gives!(@each [$($generics)*] $kind => $($wanted),*);)*
    };
    (@each $generics:tt $kind:ty => $($wanted:ty),*) => {
        $(gives!(@one $generics $kind => $wanted);)*
    };
    (@one [$($generics:tt)*] $kind:ty => $wanted:ty) => {
        #[diagnostic::do_not_recommend]
        impl<Name, $($generics)*> Gives<$wanted, Name> for $kind {}
    };
}

gives! {
    [T] kind::Value<T> => Uniform<T>, Storage<T>;
    [T, const N: usize] kind::Value<[T; N]> => Storage<[T]>;
    [T] kind::Slice<T> => Storage<[T]>, Vertices<T>;
    [T, const N: usize] kind::Slice<T> => Uniform<[T; N]>, Storage<[T; N]>;
    [T] kind::Elements<T> => Uniform<T>, Storage<T>, Storage<[T]>, StorageMut<T>, StorageMut<[T]>, Vertices<T>;
    [T, const N: usize] kind::Elements<T> => Uniform<[T; N]>, Storage<[T; N]>, StorageMut<[T; N]>;
    [D, C: data::Contents] kind::AnyTexture => Handle<data::Texture<D, C>>;
    [] kind::AnySampler => Handle<Sampler>, Handle<ComparisonSampler>;
    [T] kind::Exactly<T> => Handle<T>;
    [T: ?Sized] kind::Bytes => Uniform<T>, Storage<T>, StorageMut<T>;
    [T] kind::Bytes => Vertices<T>;
}

/// Names a type with its lifetimes left out, as the result of a function.
pub trait Function {
    type Result;
}

impl<R> Function for fn(&'static ()) -> R {
    type Result = R;
}

#[diagnostic::on_unimplemented(message = "SD0022: `{Self}` is not a vertex entry")]
pub trait VertexEntry {}

#[diagnostic::on_unimplemented(message = "SD0022: `{Self}` is not a compute entry")]
pub trait ComputeEntry {}

#[diagnostic::on_unimplemented(
    message = "SD0022: the vertex entry `{Self}` does not return the `{Varyings}` that the fragment entry takes",
    note = "to pair entries by their locations, make one `untyped()`"
)]
pub trait Returns<Varyings> {}

#[diagnostic::on_unimplemented(message = "SD0022: `{Self}` is not a fragment entry")]
pub trait Follows<Vertex> {}

/// An entry that only the host can check.
pub struct Untyped;

impl<B> Accepts<B> for Untyped {}
impl VertexEntry for Untyped {}
impl ComputeEntry for Untyped {}
impl<Varyings> Returns<Varyings> for Untyped {}
impl<Vertex> Follows<Vertex> for Untyped {}
