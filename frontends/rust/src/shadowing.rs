//! Proves that a method's name leads the CPU and the GPU to the same function.
//!
//! An inherent method hides a trait's. If that happens to a method and not to its companion, the two
//! differ. rustc shows that only where the type is named, so each `impl` of a trait has the proof:
//!
//! - Each function has a type of its own, so method resolution can compare `Type::method` with the
//!   trait's. That needs the method's generic arguments.
//! - [`unhidden_on`](crate::unhidden_on) looks the name up where the trait is out of scope. That
//!   needs a type with no parameters.
//!
//! Where neither applies, as in a blanket `impl`, [`may_hide`](crate::may_hide) proves it for the
//! library's types. A method call on any other is refused, unless its type is a parameter.

use crate::library::lookup::Alone;
use crate::slot::Signature;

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
impl<L> Alike for (TheTraits, TheTraits, L) {}
#[diagnostic::do_not_recommend]
impl<L> Alike for (Hidden, Hidden, L) {}
// A call finds the library's companion first.
#[diagnostic::do_not_recommend]
impl<T: ?Sized> Alike for (Hidden, TheTraits, &mut Alone<T>) {}

/// Takes the outcome for a method, that for its companion, and that of a lookup in the library.
pub fn resolves_alike(_outcomes: impl Alike) {}

/// A `self` parameter of a method of `S`.
#[diagnostic::on_unimplemented(
    message = "SD0015: a method of `{Self}` hides the `#[shader]` trait's method of the same name",
    note = "rename one of the two"
)]
pub trait ReceiverOf<S: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<S> ReceiverOf<S> for S {}
#[diagnostic::do_not_recommend]
impl<S: ?Sized> ReceiverOf<S> for &S {}
#[diagnostic::do_not_recommend]
impl<S: ?Sized> ReceiverOf<S> for &mut S {}

/// The parameters of a function that has some.
pub trait Parameters {
    /// The first of them.
    type First;
}

/// Infers the arguments of the type that a method was looked up in, from its `self`.
pub fn is_method_of<S: ?Sized, A: Parameters<First: ReceiverOf<S>>, R>(_: &impl Signature<A, R>) {}

/// Calls [`is_method_of`], unless the method was looked up in a whole `<Type>`.
#[doc(hidden)]
#[macro_export]
macro_rules! infer_receiver {
    ($method:expr, $type:ty, < $($whole:tt)*) => {};
    ($method:expr, $type:ty, $($path:tt)*) => {
        $crate::shadowing::is_method_of::<$type, _, _>(&$method)
    };
}

/// What a path leads to if the type has no inherent item of that name.
pub struct Absent;

/// Tells what a path led to.
pub trait Found {
    /// Whether it is an inherent item.
    fn is_inherent(&self) -> bool {
        true
    }
}

impl<F> Found for F {}

impl Absent {
    /// Hides [`Found::is_inherent`].
    pub fn is_inherent(&self) -> bool {
        false
    }
}

/// Holds of [`Absent`] alone.
#[diagnostic::on_unimplemented(
    message = "SD0015: a method of this type hides the `#[shader]` trait's method of the same name",
    label = "the CPU would call the type's own method",
    note = "rename one of the two"
)]
pub trait IsAbsent {}

#[diagnostic::do_not_recommend]
impl IsAbsent for Absent {}

/// Takes what a path led to.
pub fn is_absent(_: impl IsAbsent) {}

/// Given the names of a trait's method and of a type, whether an inherent method may hide it there.
pub type MayHide = fn(&str, &str) -> bool;

/// The [`MayHide`] of an `impl` that has proved that none does.
pub fn never_hides(_method: &str, _ty: &str) -> bool {
    false
}

/// Whether the type of an `impl` is a reference or one of its parameters, which an alias can disguise.
pub fn is_indirect<S: ?Sized>(parameters: &[&str]) -> bool {
    let name = std::any::type_name::<S>();
    name.starts_with('&') || parameters.contains(&name)
}

/// A module with these functions, in which `<Type>::method` is an inherent method or else [`Absent`].
///
/// They are in an `impl` of their own, which takes the trait of an enclosing one out of scope.
#[doc(hidden)]
#[macro_export]
macro_rules! apart_from_traits {
    ($($method:ident)*; $($item:tt)*) => {
        #[no_implicit_prelude]
        #[allow(warnings, clippy::all)]
        mod __apart {
            trait Fallback {
                $(const $method: $crate::shadowing::Absent = $crate::shadowing::Absent;)*
            }
            impl<T: ?::core::marker::Sized> Fallback for T {}

            pub(super) trait Names { type Type: ?::core::marker::Sized; }
            pub(super) struct Subject;
            impl Subject { $($item)* }
        }
    };
}

/// A [`MayHide`] that compiles only if the type has no inherent method with one of these names.
#[doc(hidden)]
#[macro_export]
macro_rules! unhidden_on {
    ($type:ty;) => { $crate::shadowing::never_hides };
    ($type:ty; $($method:ident)*) => {{
        $crate::apart_from_traits! {
            $($method)*;
            fn check() { $($crate::shadowing::is_absent(<<Subject as Names>::Type>::$method);)* }
        }
        impl __apart::Names for __apart::Subject { type Type = $type; }
        $crate::shadowing::never_hides
    }};
}

/// The [`MayHide`] of an `impl` that has no proof for these methods.
#[doc(hidden)]
#[macro_export]
macro_rules! may_hide {
    (;) => { $crate::shadowing::never_hides };
    (; $($method:ident)*) => {{
        $crate::apart_from_traits! {
            $($method)*;
            pub(super) fn may_hide(method: &str, ty: &str) -> bool {
                $((method == ::core::stringify!($method) && $crate::may_hide!($method on ty)) ||)* false
            }
        }
        __apart::Subject::may_hide
    }};
    // These are generic, so a path to one needs its arguments.
    (map on $name:ident) => { true };
    (then on $name:ident) => { true };
    (then_some on $name:ident) => { true };
    (to_int_unchecked on $name:ident) => { true };
    ($method:ident on $name:ident) => {{
        use $crate::shadowing::{Found as _, glam::*};
        $crate::may_hide!($method on $name: bool i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64
            Vec2 Vec3 Vec3A Vec4 IVec2 IVec3
            IVec4 UVec2 UVec3 UVec4 BVec2 BVec3 BVec4 Mat2 Mat3 Mat4 Quat)
    }};
    ($method:ident on $name:ident: $($type:ident)*) => {
        $(if $name == ::core::any::type_name::<$type>() { <$type>::$method.is_inherent() } else)* { true }
    };
}

/// The [`MayHide`] of the library's methods on an iterator of the author's.
#[doc(hidden)]
#[macro_export]
macro_rules! iterator_methods_of {
    ($type:ty) => {
        $crate::iterator_methods_of!($type;
            into_iter next by_ref rev len step_by enumerate zip skip take map copied cloned filter
            take_while count reduce find position sum product fold any all for_each
            min max min_by max_by min_by_key max_by_key)
    };
    ($type:ty; $($method:ident)*) => {{
        $crate::apart_from_traits! {
            $($method)*;
            pub(super) fn may_hide(method: &str, _: &str) -> bool {
                use $crate::shadowing::Found as _;
                $((method == ::core::stringify!($method) && <<Subject as Names>::Type>::$method.is_inherent()) ||)* false
            }
        }
        impl __apart::Names for __apart::Subject { type Type = $type; }
        __apart::Subject::may_hide
    }};
}

/// The types of glam that [`may_hide`](crate::may_hide) tries, without its traits.
pub mod glam {
    pub use typeshade_core::glam::{
        BVec2, BVec3, BVec4, IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, Quat, UVec2, UVec3, UVec4,
        Vec2, Vec3, Vec3A, Vec4,
    };
}
