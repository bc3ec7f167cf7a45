//! Proves that a method's name leads the CPU and the GPU to the same function.
//!
//! An inherent method hides a trait's. If that happens to a method and not to its companion, the two
//! differ. Each function has a type of its own, so method resolution can compare them.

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

/// Takes the outcome for a method, and that for its companion.
pub fn resolves_alike(_outcomes: impl Alike) {}
