//! Slots, and the other things that a twin passes its values through.
//!
//! A twin is never run. It passes values through [`Slot`]s, which so learn their types. After it,
//! each slot makes one [`Hole`]. Only those last methods have bounds, so that a bound never steers
//! inference away from what it finds for the function itself.

#![allow(missing_docs)]

use crate::definition::{Source, Target};
use crate::operators::{Builtin, ConvertsInto, Operator, Plain, op};
use crate::resolution::{By, IsParameter, Owned, Receiver, Subject};
use crate::shadowing::Parameters;
use crate::{Callee, Equals, Hole, Orders, Returning, Sorts};
use std::any::type_name;
use std::marker::PhantomData;

use typeshade_core::Diagnostic;
use typeshade_core::capability::Mask;
use typeshade_core::data::{ConstantValue, Declared, Describe, GpuType};
use typeshade_core::ir::{Type, Types, Words};

/// Learns types from a twin. `Shape` says which, and the first method called decides it.
pub struct Slot<Shape>(PhantomData<fn() -> Shape>);

pub struct One<T>(T);
pub struct Two<L: ?Sized, R>(R, PhantomData<L>);
pub struct Place<T: ?Sized>(PhantomData<T>);
pub struct Item<F, G, C, Owner, S>(F, G, C, Owner, S);
pub struct Method<C, R: ?Sized, S>(C, S, PhantomData<R>);

impl<Shape> Clone for Slot<Shape> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Shape> Copy for Slot<Shape> {}

pub const fn new<Shape>() -> Slot<Shape> {
    Slot(PhantomData)
}

impl<T> Slot<One<T>> {
    pub fn is(self, value: T) -> T {
        value
    }

    pub fn get(self) -> T {
        any()
    }

    pub fn maker<F: FnOnce(A) -> T, A>(self, function: F) -> F {
        function
    }

    pub const fn ty(self) -> Hole
    where
        T: Describe,
    {
        Hole { bits: T::BITS, ..Hole::new(Target::Type(T::describe), T::NEEDS) }
    }

    pub const fn name(self) -> Hole {
        Hole::of_type::<T>()
    }

    pub const fn none(self) -> Hole
    where
        T: IsOption + Describe,
    {
        self.ty()
    }

    pub const fn constant(self, number: usize) -> Hole
    where
        T: ConstantValue,
    {
        Hole { bits: T::BITS, ..Hole::new(Target::Constant(number), T::NEEDS) }
    }

    pub fn read(self, value: &T, types: &mut Types) -> Result<(Type, Words), Diagnostic>
    where
        T: ConstantValue,
    {
        value.constant(types)
    }

    /// `is_own_name` is the number of a constant that [`is_named`] computes.
    pub const fn declaration(self, is_own_name: Option<usize>) -> Hole
    where
        T: Declared,
    {
        Hole::new(Target::Declared(T::DECLARATION, T::TYPE, is_own_name), Mask::NONE)
    }

    pub const fn matcher<F: Fn(&T) -> bool>(self, is_matched: F) -> F {
        is_matched
    }

    pub const fn unary<O>(self) -> Hole
    where
        T: Operator<O>,
    {
        T::HOLE
    }
}

impl<T: ?Sized> Slot<Place<T>> {
    pub fn place(self, value: &T) -> &T {
        value
    }

    pub fn writer<'a, F: FnOnce(&'a mut T, A) -> R, A, R>(self, function: F) -> F
    where
        T: 'a,
    {
        function
    }

    pub const fn type_name(self) -> Hole {
        Hole::of_type::<T>()
    }
}

impl<T, const N: usize> Slot<One<[T; N]>> {
    pub const fn length(self) -> Hole {
        Hole::new(Target::Length(N), Mask::NONE)
    }
}

impl<L: ?Sized, R> Slot<Two<L, R>> {
    pub fn base(self, value: &L) -> &L {
        value
    }

    pub fn target(self, value: &mut L) -> &mut L {
        value
    }

    pub fn right(self, value: R) -> R {
        value
    }

    pub fn other(self, value: &R) -> &R {
        value
    }

    pub fn tried<E>(self, outcome: Result<R, E>) -> Result<R, E> {
        outcome
    }

    pub const fn tried_from(self) -> Hole
    where
        L: Builtin,
        R: Builtin,
    {
        Hole { bits: R::BITS, ..Hole::new(Target::TryFrom(R::describe), Mask::NONE) }
    }

    pub const fn indexing(self) -> Hole
    where
        L: Operator<op::Index, R>,
    {
        Hole { operand: Some(type_name::<L>), ..L::HOLE }
    }

    pub const fn operator<O>(self) -> Hole
    where
        L: Operator<O, R>,
    {
        L::HOLE
    }
}

impl<L, R> Slot<Two<L, R>> {
    pub fn left(self, value: L) -> L {
        value
    }

    /// The type that is converted, beside the type parameters of the function that converts it.
    pub fn source_among<List>(self) -> Subject<By<L, Owned>, List> {
        any()
    }

    pub fn converter<F: FnOnce(L) -> R>(self, function: F) -> F {
        function
    }

    pub fn chooser<F: FnOnce(L, L) -> R>(self, function: F) -> F {
        function
    }

    pub const fn equality(self) -> Hole
    where
        L: Equals<R>,
    {
        L::HOLE
    }

    pub const fn order(self) -> Hole
    where
        L: Orders<R>,
    {
        L::HOLE
    }

    /// `cmp::min` or `cmp::max`.
    pub const fn extreme(self, name: &str) -> Hole
    where
        L: Sorts,
    {
        crate::library::extreme::<L>(name)
    }

    pub const fn cast(self) -> Hole
    where
        L: Describe,
        R: Describe,
    {
        Hole {
            bits: R::BITS,
            ..Hole::new(Target::Cast(R::describe, Source::of::<L>()), Mask::NONE)
        }
    }

    pub const fn failure(self) -> Hole
    where
        L: FailsAs<R>,
    {
        L::HOLE
    }

    pub const fn transmuted(self) -> Hole
    where
        L: Plain,
        R: Plain,
    {
        Hole {
            bits: R::BITS,
            ..Hole::new(Target::Transmute(R::describe, Source::of::<L>()), Mask::NONE)
        }
    }

    pub fn trier<F: FnOnce(L) -> Result<R, E>, E>(self, function: F) -> F {
        function
    }

    pub const fn converted_from(self) -> Hole
    where
        R: Operator<op::From, L>,
    {
        R::HOLE
    }

    pub const fn converted_into(self) -> Hole
    where
        L: ConvertsInto<R>,
    {
        L::HOLE
    }
}

impl<F, G, C, Owner, S> Slot<Item<F, G, C, Owner, S>> {
    /// Gives a function and its companion the same arguments, and so the same generics.
    pub fn item<A, R, X>(self, function: F, _companion: G, _: PhantomData<Owner>) -> F
    where
        F: Signature<A, R>,
        G: Signature<A, X>,
        X: Returning<R, Callee = C, Receiver = S>,
    {
        function
    }

    /// As [`item`](Self::item), for a function with no `Signature`. A closure calls each of the two.
    pub fn called<A, R, X>(
        self,
        function: F,
        _companion: G,
        _: PhantomData<Owner>,
        _: impl FnOnce(A) -> R,
        _: impl FnOnce(A) -> X,
    ) -> F
    where
        X: Returning<R, Callee = C, Receiver = S>,
    {
        function
    }

    pub const fn function(self) -> Hole
    where
        C: Callee,
        S: Receiver,
    {
        let paths = || [type_name::<F>(), type_name::<Owner>(), type_name::<G>()];
        Hole { paths: Some(paths), owner: S::OWNER, ..Hole::call::<C>() }
    }
}

impl<C, R: ?Sized, S> Slot<Method<C, R, S>> {
    pub fn call<T>(self, _result: &T, _: &R, _: impl Returning<T, Callee = C, Receiver = S>) {}

    pub const fn method(self) -> Hole
    where
        C: Callee,
        S: Receiver,
    {
        let may_hide = C::MAY_HIDE;
        Hole { operand: Some(type_name::<R>), owner: S::OWNER, may_hide, ..Hole::call::<C>() }
    }

    /// The type that the method is of, beside the type parameters of the function that calls it.
    pub fn among<List>(self) -> Subject<S, List> {
        any()
    }

    /// As [`method`](Self::method), in a generic function. A parameter has no inherent methods.
    pub const fn method_of<const IS: bool>(self, _: Slot<One<IsParameter<IS>>>) -> Hole
    where
        C: Callee,
        S: Receiver,
    {
        Hole { may_hide: if IS { None } else { C::MAY_HIDE }, ..self.method() }
    }
}

#[diagnostic::on_unimplemented(
    message = "a shader takes a bare `None` for an `Option`, and this is a `{Self}`",
    note = "write the enum's name before it"
)]
pub trait IsOption {}

impl<T> IsOption for Option<T> {}

#[diagnostic::on_unimplemented(
    message = "a shader can only call a function that has `#[shader]`",
    label = "this function has no shader version",
    note = "add `#[shader]` to it"
)]
pub trait Signature<Arguments, R> {}

macro_rules! signatures {
    () => {
        impl<Function: FnOnce() -> R, R> Signature<(), R> for Function {}
    };
    ($first:ident $($rest:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<Function, R, $first, $($rest),*> Signature<($first, $($rest,)*), R> for Function
        where
            Function: FnOnce($first, $($rest),*) -> R,
        {
        }
        impl<$first, $($rest),*> Parameters for ($first, $($rest,)*) {
            type First = $first;
        }
        signatures!($($rest)*);
    };
}
signatures!(A B C D E F G H I J K L M N O P);

/// `?` on `Self` returns an `R` with no conversion.
#[diagnostic::on_unimplemented(
    message = "in a shader, `?` cannot turn the error of `{Self}` into that of `{R}`",
    note = "use `match`, and convert the error there"
)]
pub trait FailsAs<R> {
    const HOLE: Hole;
}

#[diagnostic::do_not_recommend]
impl<T, U> FailsAs<Option<U>> for Option<T> {
    // The function's other results tell the type of its `None`.
    const HOLE: Hole = Hole::needing(Mask::NONE);
}

#[diagnostic::do_not_recommend]
impl<T, U, E> FailsAs<Result<U, E>> for Result<T, E>
where
    Result<U, E>: Describe,
{
    const HOLE: Hole = new::<One<Result<U, E>>>().ty();
}

/// Stands for the companion of a function that has none.
pub struct PlainFunction;

impl PlainFunction {
    #[allow(non_upper_case_globals)]
    pub const in_a_shader: Self = Self;
}

/// A part of a pattern is its type or a reference to that. Calling a method finds the type.
pub trait IsConstant: Sized {
    fn is_constant_in_a_shader(&self, _: Slot<One<Self>>) {}
}

impl<T: GpuType> IsConstant for T {}

/// As [`IsConstant`].
pub trait IsDeclared: Sized {
    fn is_declared_in_a_shader(&self, _: Slot<One<Self>>) {}
}

impl<T: Declared> IsDeclared for T {}

pub fn any<T>() -> T {
    unreachable!("twins and companions are type-checked, and never run")
}

pub fn itself<T>(value: T) -> T {
    value
}

/// Proves that a bare `Some` is `Option`'s.
pub fn option<T>(value: Option<T>) -> Option<T> {
    value
}

/// Proves that a `PhantomData` is the standard one.
pub fn phantom<T: ?Sized>(value: PhantomData<T>) -> PhantomData<T> {
    value
}

pub fn owner<T>() -> PhantomData<T> {
    PhantomData
}

/// Proves that a name means the function that the lowering takes it for.
pub fn same<F>(written: F, _expected: F) -> F {
    written
}

pub fn read(value: &impl ConstantValue, types: &mut Types) -> Result<(Type, Words), Diagnostic> {
    value.constant(types)
}

/// Whether the variant that has this name is the one that a path's pattern matches.
pub fn is_named<T: Declared>(
    name: &str,
    is_matched: impl Fn(&T) -> bool,
    types: &mut Types,
) -> Result<(Type, Words), Diagnostic> {
    let variant = T::DECLARATION.variants.iter().position(|variant| variant.name == name);
    let example = variant.and_then(|variant| T::example(variant as u32));
    example.is_some_and(|example| is_matched(&example)).constant(types)
}
