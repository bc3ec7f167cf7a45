//! The types at which rustc looks for a method before it gets to the one whose companion it found.
//!
//! A twin tries the method's name on each, as the macros' `probes` describes.

#![allow(missing_docs)]

use crate::operators::{Operator, op};
use crate::slot::{Method, Slot, any};
use std::any::type_name;
use std::marker::PhantomData;
use std::ops::Deref;

/// A method of `S` takes `self` in this mode.
pub struct By<S: ?Sized, Mode>(PhantomData<S>, Mode);
/// A [`By`] whose `S` has no size, and so no method that takes it by value.
pub struct OfSlice<B>(B);

/// The [`By`] of a method of `FloatExt`.
pub struct OfFloatExt<B>(B);

pub enum Owned {}
pub enum Shared {}
pub enum Exclusive {}

/// A [`By`], or `()` for a function with no `self`.
pub trait Receiver {
    /// Gives the name of the type that the method is of.
    const OWNER: Option<fn() -> &'static str>;
}

impl Receiver for () {
    const OWNER: Option<fn() -> &'static str> = None;
}

impl<S: ?Sized, Mode> Receiver for By<S, Mode> {
    const OWNER: Option<fn() -> &'static str> = Some(type_name::<S>);
}

impl<B: Receiver> Receiver for OfSlice<B> {
    const OWNER: Option<fn() -> &'static str> = B::OWNER;
}

impl<B: Receiver> Receiver for OfFloatExt<B> {
    const OWNER: Option<fn() -> &'static str> = B::OWNER;
}

/// The end of a list of [`Hop`]s.
pub enum Here {}
/// rustc goes on from the type `From` to what that dereferences to. `Kind` is how it holds that.
pub struct Hop<Kind, From, Next>(Kind, From, Next);
/// The kind of a hop from an array to its slice.
pub enum Array {}

/// `Self` dereferences to `S` by these `Hops`, which rustc infers.
#[diagnostic::on_unimplemented(
    message = "SD0015: this is a method of `{S}`, which a shader cannot reach from `{Self}`",
    note = "add `#[shader]` to the `impl Deref` between them, or name the field"
)]
pub trait Reaches<S: ?Sized, Hops> {}

#[diagnostic::do_not_recommend]
impl<S: ?Sized> Reaches<S, Here> for S {}
#[diagnostic::do_not_recommend]
impl<'a, S: ?Sized, T: Reaches<S, H> + ?Sized, H> Reaches<S, Hop<Shared, &'a T, H>> for &'a T {}
#[diagnostic::do_not_recommend]
impl<'a, S: ?Sized, T: Reaches<S, H> + ?Sized, H> Reaches<S, Hop<Exclusive, &'a mut T, H>>
    for &'a mut T
{
}
#[diagnostic::do_not_recommend]
impl<T, const N: usize> Reaches<[T], Hop<Array, [T; N], Here>> for [T; N] {}
#[diagnostic::do_not_recommend]
impl<S: ?Sized, T, H> Reaches<S, Hop<Owned, T, H>> for T where
    T: Operator<op::Deref> + Deref<Target: Reaches<S, H>>
{
}

/// The kind of the last hop. If that is the very reference which the method takes, rustc has found
/// the method before the hop.
pub trait LastHop<Mode> {
    /// `T` if rustc takes the hop, and otherwise `Skip`.
    type Taken<T, Skip>;
}

macro_rules! last_hops {
    ($($kind:ident: $($mode:ident $outcome:ident)*;)*) => {$($(
        impl LastHop<$mode> for $kind {
            type Taken<T, Skip> = $outcome;
        }
    )*)*};
}

last_hops! {
    Shared: Owned T Shared Skip Exclusive T;
    Exclusive: Owned T Shared T Exclusive Skip;
    Owned: Owned T Shared T Exclusive T;
    Array: Owned T Shared T Exclusive T;
}

/// A list of [`Hop`]s.
#[diagnostic::on_unimplemented(
    message = "a shader cannot call a method through more than three references or `Deref`s",
    note = "write a `*` before the receiver"
)]
pub trait Hops<Mode> {
    /// The three types that rustc tries with their references, and then `A` and `B` if it gets to
    /// try those alone. `Skip` stands where there is none.
    type Earlier<A, B, Skip>;
}

impl<Mode> Hops<Mode> for Here {
    type Earlier<A, B, Skip> = (Skip, Skip, Skip, A, B);
}

macro_rules! hops {
    ($([$($generics:ident)*] $list:ty => $first:ty, $second:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<Mode, K: LastHop<Mode>, X, $($generics),*> Hops<Mode> for $list {
            type Earlier<A, B, Skip> =
                ($first, $second, K::Taken<X, Skip>, K::Taken<A, Skip>, K::Taken<B, Skip>);
        }
    )*};
}

hops! {
    [] Hop<K, X, Here> => Skip, Skip;
    [J W] Hop<J, W, Hop<K, X, Here>> => Skip, W;
    [I V J W] Hop<I, V, Hop<J, W, Hop<K, X, Here>>> => V, W;
}

/// The mode of a method, as the types of its own step that come before it.
pub trait Mode {
    type First<Value, Skip>;
    type Second<Reference, Skip>;
}

macro_rules! modes {
    ($($mode:ident $first:ident $second:ident;)*) => {$(
        impl Mode for $mode {
            type First<Value, Skip> = $first;
            type Second<Reference, Skip> = $second;
        }
    )*};
}

modes! {
    Owned Skip Skip;
    Shared Value Skip;
    Exclusive Value Reference;
}

type Tried<H, M, Value, Reference, Skip> = <H as Hops<M>>::Earlier<
    <M as Mode>::First<Value, Skip>,
    <M as Mode>::Second<Reference, Skip>,
    Skip,
>;

/// Applies to any method of a type that has a size. It gives way to the cases below.
pub trait Earlier<R: ?Sized, S, M: Mode>: Sized {
    fn earlier<'a, H: Hops<M>, Skip>(self, _: Skip) -> Tried<H, M, S, &'a S, Skip>
    where
        R: Reaches<S, H>,
    {
        any()
    }
}

impl<C, R: ?Sized, S, M: Mode> Earlier<R, S, M> for Slot<Method<C, R, By<S, M>>> {}

/// A method that takes a reference by value is found where one that borrows the referent would be.
macro_rules! cases {
    ($([$($generics:tt)*] $receiver:ty => $owner:ty, $mode:ty, $value:ty;)*) => {$(
        impl<'a, C, R: ?Sized, T: 'a, $($generics)*> Slot<Method<C, R, $receiver>> {
            pub fn earlier<H: Hops<$mode>, Skip>(self, _: Skip) -> Tried<H, $mode, $value, &'a $owner, Skip>
            where
                R: Reaches<$owner, H>,
            {
                any()
            }
        }
    )*};
}

cases! {
    [M: Mode] OfSlice<By<[T], M>> => [T], M, Skip;
    [] OfFloatExt<By<T, Owned>> => T, Owned, T;
    [] By<&'a T, Owned> => T, Shared, T;
    [] By<&'a mut T, Owned> => T, Exclusive, T;
    [] By<&'a [T], Owned> => [T], Shared, Skip;
    [] By<&'a mut [T], Owned> => [T], Exclusive, Skip;
}

/// A [`By`], and some type parameters as nested pairs.
pub struct Subject<S, List>(S, List);
pub struct IsParameter<const IS: bool>;

/// `Self` is a [`By`] of the type in `List` at the place `At`, which rustc infers.
pub trait Among<List, At> {}

impl<S: ?Sized, M, Rest> Among<(PhantomData<S>, Rest), Here> for By<S, M> {}
impl<S: ?Sized, M, Rest> Among<(PhantomData<S>, Rest), Shared> for By<&S, M> {}
impl<S: ?Sized, M, Rest> Among<(PhantomData<S>, Rest), Exclusive> for By<&mut S, M> {}
impl<B: Among<Rest, At>, First, Rest, At> Among<(First, Rest), (At,)> for B {}

/// Applies to a method of a type parameter, and is tried first.
pub trait OfParameter<At>: Sized {
    fn kind_in_a_shader(self) -> IsParameter<true> {
        IsParameter
    }

    fn unless_parameter_in_a_shader(self) -> Concrete<By<(), Owned>> {
        Concrete(PhantomData)
    }
}

impl<S: Among<List, At>, List, At> OfParameter<At> for Subject<S, List> {}

/// Applies to any method.
pub trait OfAnyType<S> {
    fn kind_in_a_shader(&self) -> IsParameter<false> {
        IsParameter
    }

    fn unless_parameter_in_a_shader(&self) -> Concrete<S> {
        Concrete(PhantomData)
    }
}

impl<S, List> OfAnyType<S> for Subject<S, List> {}

/// A [`By`] of a type that may have an inherent `into`, or of `()` in the place of a type parameter.
pub struct Concrete<S>(PhantomData<S>);

impl<T> Concrete<By<T, Owned>> {
    pub fn source(&self) -> T {
        any()
    }

    pub fn is_into(&self, _: OnlyIntoMakes<T>) {}
}

/// What `into` can give if it is `Into`'s method, and not an inherent one.
pub struct OnlyIntoMakes<T>(T);

impl<T> From<T> for OnlyIntoMakes<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

/// What a twin's own methods give, and no other.
pub struct Unhidden;

#[diagnostic::on_unimplemented(
    message = "SD0015: a plain method hides the shader's method of this name",
    label = "the CPU would call the plain method, and the GPU another",
    note = "add `#[shader]` to the plain method's trait or `impl`, or rename it"
)]
pub trait AllUnhidden {}

#[diagnostic::do_not_recommend]
impl AllUnhidden for (Unhidden, Unhidden) {}
#[diagnostic::do_not_recommend]
impl AllUnhidden for (Unhidden, Unhidden, Unhidden) {}

pub fn unhidden(_: impl AllUnhidden) {}

/// The traits that try the most common names.
#[allow(clippy::all)]
pub mod common {
    use super::Unhidden as __Unhidden;
    use crate::library::lookup::HasShaderVersion as __HasShaderVersion;

    typeshade_macros::common_probes!();
}

/// Stands for a variable, where a name is looked up among a block's imports.
#[derive(Clone, Copy)]
pub struct Local;

/// Holds if the name led to the variable.
#[diagnostic::on_unimplemented(
    message = "SD0015: an import of this block hides a variable of the same name",
    note = "rename the variable"
)]
pub trait IsLocal: Copy {}

#[diagnostic::do_not_recommend]
impl IsLocal for Local {}

/// Takes what the name led to.
pub const fn is_local(_: impl IsLocal) {}
