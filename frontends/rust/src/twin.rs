//! What the twin of a body imports. The names are spelled so that they hide none of the author's.

pub use crate::entry::{NoResources as _, field_needs as __field_needs};
pub use crate::library::companions::*;
pub use crate::library::float_ext::{self as __float_ext, NotOfFloat as _};
pub use crate::library::lookup::{
    HasShaderVersion as __HasShaderVersion, InLibrary as _, Lookup as __Lookup, NotInLibrary as _,
};
pub use crate::operators::op as __op;
pub use crate::resolution::{
    Earlier as _, Local as __Local, OfAnyType as _, OfParameter as _, Unhidden as __Unhidden,
    common as __common, common::__Missing as _, is_local as __is_local, unhidden as __unhidden,
};
pub use crate::slot::{
    IsConstant as _, IsDeclared as _, PlainFunction as __PlainFunction, Slot as __Slot,
};
pub use crate::slot::{
    any as __any, is_named as __is_named, itself as __itself, new as __new_slot,
    option as __option, owner as __owner, phantom as __phantom, read as __read, same as __same,
};
pub use core::convert::TryInto as _;
// A macro of the author's that has one of these names is then ambiguous, rather than replaced.
pub use std::{assert, assert_eq, assert_ne, debug_assert, debug_assert_eq, debug_assert_ne};
pub use std::{matches, panic, todo, unimplemented, unreachable};
// The library has their methods whether or not the author imports them. With them in scope, a plain
// trait's method of the same name is ambiguous, rather than replaced.
pub use typeshade_core::glam::{Vec2Swizzles as _, Vec3Swizzles as _, Vec4Swizzles as _};
