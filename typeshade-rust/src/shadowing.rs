//! Proves that a method's name leads the CPU and the GPU to the same function.
//!
//! An inherent method hides a trait's. If that happens to a method and not to its companion, the two
//! differ. Each function has a type of its own, so method resolution can compare them.

use crate::Builtin;
use std::marker::PhantomData;

/// Two functions.
pub struct Pair<A, B>(pub A, pub B);

/// The name led to the trait's function.
pub struct TheTraits;
/// The name led to another.
pub struct Hidden;

/// Applies to a pair of one function, and is tried first.
pub trait Same {
    /// The outcome.
    fn sameness(&self) -> TheTraits {
        TheTraits
    }
}

impl<F> Same for Pair<F, F> {}

/// Applies to any pair.
pub trait Different {
    /// The outcome.
    fn sameness(&self) -> Hidden {
        Hidden
    }
}

impl<A, B> Different for &Pair<A, B> {}

/// Holds of two equal outcomes.
#[diagnostic::on_unimplemented(
    message = "a plain method of this type hides the `#[shader]` trait's method of the same name",
    label = "the CPU would call the plain method, and the GPU this one",
    note = "rename the plain method, or add `#[shader]` to its `impl` block",
    note = "if it is glam's or the standard library's, rename the trait's method"
)]
pub trait Alike {}

#[diagnostic::do_not_recommend]
impl Alike for (TheTraits, TheTraits) {}
#[diagnostic::do_not_recommend]
impl Alike for (Hidden, Hidden) {}

#[diagnostic::do_not_recommend]
impl<L> Alike for (TheTraits, TheTraits, L) {}
#[diagnostic::do_not_recommend]
impl<L> Alike for (Hidden, Hidden, L) {}
// The library's companion competes with the trait's, so a call takes the right one or is ambiguous.
#[diagnostic::do_not_recommend]
impl<T: Builtin> Alike for (Hidden, TheTraits, Library<T, true>) {}

/// A type, and whether the library has a method of the name in question.
pub struct Library<T, const HAS: bool>(PhantomData<T>);

/// Makes a [`Library`].
pub fn library<T, const HAS: bool>() -> Library<T, HAS> {
    Library(PhantomData)
}

/// Takes the outcome for a method, that for its companion, and maybe a [`Library`].
pub fn resolves_alike(_outcomes: impl Alike) {}
