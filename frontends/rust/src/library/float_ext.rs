//! The companions of glam's `FloatExt`, which give way to those of the author's traits.
//!
//! The author may not have imported `FloatExt`, and then a method of the same name is another trait's.
//! So these take `&mut self`, which rustc tries last. Where one is found all the same, a twin calls the
//! method once more with `FloatExt` in scope, and a plain trait's method is then ambiguous.

#![allow(missing_docs)]

use super::floats::{BlendsTable, ScalarBlendsTable};
use super::{Method, position};
use crate::AnyCall;
use crate::resolution::{By, OfFloatExt, Owned};
use crate::slot::{self, Slot, any};

/// Has each method, for a call that is not `FloatExt`'s.
pub struct StandIn;

macro_rules! float_ext {
    ($($table:ident $name:ident $companion:ident($($argument:ident)*);)*) => {
        pub trait OfFloat: Sized {$(
            fn $companion(&mut self, $($argument: impl Sized),*)
                -> AnyCall<callee!($table $name), OfFloatExt<By<Self, Owned>>>
            {
                $(let _ = $argument;)*
                any()
            }
        )*}

        pub trait ByPath: Sized {
            $(fn $companion(self, $($argument: impl Sized),*)
                -> AnyCall<callee!($table $name), By<Self, Owned>>
            {
                $(let _ = $argument;)*
                any()
            })*

            fn inverse_lerp_in_a_shader(_: Self, _: Self, _: Self)
                -> AnyCall<callee!(ScalarBlendsTable inverse_lerp)>
            {
                any()
            }
        }

        impl StandIn {$(
            pub fn $name(self, $($argument: ()),*) {
                $(let () = $argument;)*
            }
        )*}
    };
}

macro_rules! callee {
    ($table:ident $name:ident) => { Method<$table, Self, { position::<$table>(stringify!($name)) }> };
}

float_ext! {
    BlendsTable fract_gl fract_gl_in_a_shader();
    BlendsTable saturate saturate_in_a_shader();
    BlendsTable step step_in_a_shader(value);
    BlendsTable lerp lerp_in_a_shader(other amount);
    BlendsTable lerp_monotonic lerp_monotonic_in_a_shader(other amount);
    BlendsTable smoothstep smoothstep_in_a_shader(from to);
    ScalarBlendsTable move_towards move_towards_in_a_shader(target distance);
    ScalarBlendsTable remap remap_in_a_shader(from to new_from new_to);
}

impl OfFloat for f32 {}
impl OfFloat for f64 {}
impl ByPath for f32 {}
impl ByPath for f64 {}

/// What a call by a path imports.
pub mod by_path {
    pub use super::ByPath as _;
    pub use typeshade_core::glam::FloatExt as _;
}

impl<C, R: ?Sized, T> Slot<slot::Method<C, R, OfFloatExt<By<T, Owned>>>> {
    pub fn float_in_a_shader(self) -> T {
        any()
    }
}

/// Applies to any call, and gives way to the above.
pub trait NotOfFloat: Sized {
    fn float_in_a_shader(self) -> StandIn {
        StandIn
    }
}

impl<Shape> NotOfFloat for Slot<Shape> {}
