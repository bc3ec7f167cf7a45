//! The code that Rust runs for a type unasked: `Deref`, `Drop`, `Clone` and the traits of a `for` loop.
//!
//! A generic function's syntax does not show which types it gets, so this travels with each type
//! instead. `#[derive(GpuType)]` gathers it from what `#[shader]` has implemented.

#![allow(missing_docs)]

use crate::{Described, Hole, Operator};
use std::any::type_name;
use std::marker::PhantomData;
use std::mem::discriminant;
use std::ops::Deref;
use typeshade_core::data::Declaration;
use typeshade_core::ir::Type;
use typeshade_core::{Diagnostic, problem};

/// A hole is missing if the type has no such `impl`, and also if that lacks `#[shader]`.
#[derive(Clone, Copy, Default)]
pub struct Implicit {
    pub clone: Option<Hole>,
    pub deref: Option<Hole>,
    pub deref_mut: Option<Hole>,
    pub drop: Option<Hole>,
    pub next: Option<Hole>,
    /// That of the type, of a `&` to it, and of a `&mut`.
    pub into_iter: [Option<Hole>; 3],
    pub has_deref: bool,
    pub has_drop: bool,
}

impl Implicit {
    pub(crate) fn of(declaration: &Declaration) -> Self {
        let own =
            declaration.origin.as_ref().and_then(|origin| (origin.implicit)().downcast().ok());
        own.map_or_else(Self::default, |own| *own)
    }
}

/// The `Origin` of `Self`, in an `impl`.
#[doc(hidden)]
#[macro_export]
macro_rules! origin {
    () => {
        $crate::derived::__data::Origin {
            type_name: ::core::any::type_name::<Self>,
            module: ::core::module_path!(),
            implicit: || {
                #[allow(unused_imports)]
                use $crate::implicit::Lacks as _;
                ::std::boxed::Box::new($crate::implicit::Implicit {
                    clone: $crate::implicit::Probe::<Self, $crate::op::Clone>::HOLE,
                    deref: $crate::implicit::Probe::<Self, $crate::op::Deref>::HOLE,
                    deref_mut: $crate::implicit::Probe::<Self, $crate::op::DerefMut>::HOLE,
                    drop: $crate::implicit::Probe::<Self, $crate::op::Drop>::HOLE,
                    next: $crate::implicit::Probe::<Self, $crate::op::Iterator>::HOLE,
                    into_iter: [
                        $crate::implicit::Probe::<Self, $crate::op::IntoIterator>::HOLE,
                        $crate::implicit::Probe::<&Self, $crate::op::IntoIterator>::HOLE,
                        $crate::implicit::Probe::<&mut Self, $crate::op::IntoIterator>::HOLE,
                    ],
                    has_deref: $crate::implicit::Probe::<Self>::HAS_DEREF,
                    has_drop: $crate::implicit::Probe::<Self>::HAS_DROP,
                })
            },
        }
    };
}

/// Asks rustc whether `T` implements a trait. Where it cannot show so, each of these constants gives
/// way to that of [`Lacks`].
pub struct Probe<T: ?Sized, O = (), R: ?Sized = T>(PhantomData<O>, PhantomData<T>, PhantomData<R>);

impl<T: Operator<O, R> + ?Sized, O, R: ?Sized> Probe<T, O, R> {
    pub const HOLE: Option<Hole> = Some(T::HOLE);
}

impl<T: Clone> Probe<T> {
    pub const CLONE: Option<fn(&T) -> T> = Some(T::clone);
}

impl<T: Deref + ?Sized> Probe<T> {
    pub const HAS_DEREF: bool = true;
}

#[expect(drop_bounds, reason = "it asks for the type's own `drop`")]
impl<T: Drop + ?Sized> Probe<T> {
    pub const HAS_DROP: bool = true;
}

pub trait Lacks<T: ?Sized> {
    const HOLE: Option<Hole> = None;
    const CLONE: Option<fn(&T) -> T> = None;
    const HAS_DEREF: bool = false;
    const HAS_DROP: bool = false;
}

impl<T: ?Sized, O, R: ?Sized> Lacks<T> for Probe<T, O, R> {}

/// Refuses to describe a type with a `#[shader] impl Drop`. It could then be made where the lowering
/// does not see it: as a constant, or in a buffer.
pub fn storable<T: ?Sized>(drop: Option<Hole>) -> Result<(), Diagnostic> {
    drop.map_or(Ok(()), |_| Err(misplaced_guard(type_name::<T>())))
}

pub(crate) fn misplaced_guard(name: &str) -> Diagnostic {
    problem!(NotAShader, "a shader cannot tell when this `{name}` is dropped").help(
        "make it in a `let` of its own, as in `let guard = Guard { .. };`, and only borrow it",
    )
}

/// The IR type of an enum with no fields. That is a bare `u32`, which cannot carry [`Implicit`] code.
pub fn fieldless<T>(
    values: &[T],
    discriminants: &[i128],
    clone: Option<fn(&T) -> T>,
    has_deref: bool,
) -> Described {
    let name = type_name::<T>();
    let is_copy = |clone: fn(&T) -> T| {
        values.iter().all(|value| discriminant(&clone(value)) == discriminant(value))
    };
    if has_deref || !clone.is_none_or(is_copy) {
        let problem = problem!(Diverges, "a shader cannot run the `Deref` or `Clone` of `{name}`");
        return Err(problem.help("give an enum with no fields a `#[shader]` method instead"));
    }
    let word = if has_negative(discriminants) { -(1 << 31)..1 << 31 } else { 0..1 << 32 };
    if !discriminants.iter().all(|discriminant| word.contains(discriminant)) {
        return Err(problem!(InvalidType, "the discriminants of `{name}` need more than 32 bits"));
    }
    Ok(Type::U32)
}

pub const fn has_negative(discriminants: &[i128]) -> bool {
    crate::gate::each!(discriminant in discriminants => {
        if *discriminant < 0 {
            return true;
        }
    });
    false
}

/// Whether each of all the values of a type equals itself and no other.
pub fn is_identity<T: PartialEq>(values: &[T]) -> bool {
    let numbered = || values.iter().enumerate();
    numbered().all(|(i, a)| numbered().all(|(j, b)| (a == b) == (i == j) && (a != b) == (i != j)))
}
