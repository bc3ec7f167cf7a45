//! The traits that run parallel to those of Rust's operators, and carry their definitions.

use crate::Equals;
use crate::definition::{Hole, Target};
use std::num::Wrapping;
use std::ops;
use typeshade_core::capability::Mask;
use typeshade_core::data::{Describe, GpuType, HVec2, HVec3, HVec4};
use typeshade_core::glam::*;
use typeshade_core::half::f16;

/// A type for each operator's trait.
pub mod op {
    macro_rules! operators {
        ($($name:ident)*) => {$(
            #[doc = concat!("`", stringify!($name), "`.")]
            pub enum $name {}
        )*};
    }

    operators! {
        Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr Neg Not Index IndexMut From
        PartialEq Clone Deref DerefMut Drop Iterator IntoIterator
        AddAssign SubAssign MulAssign DivAssign RemAssign BitAndAssign BitOrAssign BitXorAssign ShlAssign ShrAssign
    }
}

/// The definition of the operator `O` between `Self` and `R`.
#[diagnostic::on_unimplemented(
    message = "this operation on `{Self}` has no shader version",
    note = "for a type of your own, add `#[shader]` to the `impl` that defines it",
    note = "shaders have `bool`, numbers of up to 64 bits, and types made of them",
    note = "glam's `DVec3`, `U8Vec4` and their kin need typeshade's feature `all-glam`"
)]
pub trait Operator<O, R: ?Sized = Self> {
    /// Its hole.
    const HOLE: Hole;
}

/// Runs parallel to `Into`.
#[diagnostic::on_unimplemented(
    message = "the conversion of `{Self}` into `{T}` has no shader version",
    note = "add `#[shader]` to the `impl From` that defines it"
)]
pub trait ConvertsInto<T> {
    /// Its hole.
    const HOLE: Hole;
}

#[diagnostic::do_not_recommend]
impl<S, T: Operator<op::From, S>> ConvertsInto<T> for S {
    const HOLE: Hole = T::HOLE;
}

/// What an operator must know of a type that its IR type does not show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A number or a `bool`. Rust evaluates the right of `+=` first for these.
    Primitive,
    /// A quaternion, which is a `vec4` with a product of its own.
    Quat,
    /// A vector that glam may hold in a SIMD register, where its `%` has another meaning.
    Simd,
    /// Anything else.
    Other,
}

/// A type whose operators shaders have.
pub trait Builtin: Describe {
    /// Its kind.
    const KIND: Kind = Kind::Other;
}

pub(crate) const fn builtin<L: Builtin + ?Sized, R: Builtin>() -> Hole {
    let hole = Hole::new(Target::Builtin([L::KIND, R::KIND], L::describe), L::NEEDS.or(R::NEEDS));
    Hole { bits: L::BITS, ..hole }
}

#[diagnostic::do_not_recommend]
impl<O: Arithmetic, L: Builtin, R: Builtin> Operator<O, R> for L {
    const HOLE: Hole = builtin::<L, R>();
}

/// The operators that are not indexing, which needs nothing of the elements.
pub trait Arithmetic {}

macro_rules! arithmetic {
    ($($name:ident)*) => { $(impl Arithmetic for op::$name {})* };
}

arithmetic! {
    Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr Neg Not From
    AddAssign SubAssign MulAssign DivAssign RemAssign BitAndAssign BitOrAssign BitXorAssign ShlAssign ShrAssign
}

const INDEXING: Hole = Hole::needing(Mask::NONE);

/// What the standard library indexes a slice by. Any other index has an `impl` of its author's.
pub trait Position {}

impl Position for usize {}
impl Position for ops::Range<usize> {}
impl Position for ops::RangeInclusive<usize> {}
impl Position for ops::RangeFrom<usize> {}
impl Position for ops::RangeTo<usize> {}
impl Position for ops::RangeToInclusive<usize> {}
impl Position for ops::RangeFull {}

macro_rules! indexing {
    ($([$($generics:tt)*] $type:ty, $index:ty => $hole:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Operator<op::Index, $index> for $type {
            const HOLE: Hole = $hole;
        }
    )*};
    ($($vector:ident)*) => { indexing! { $([] $vector, usize => INDEXING;)* } };
}

indexing! {
    [T, I: Position] [T], I => INDEXING;
    [T, I: Position, const N: usize] [T; N], I => INDEXING;
    [T: Operator<op::Index, I> + ?Sized, I] &T, I => T::HOLE;
    [T: Operator<op::Index, I> + ?Sized, I] &mut T, I => T::HOLE;
}
indexing!(Vec2 Vec3 Vec3A Vec4 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4);

macro_rules! builtins {
    ($($kind:ident: $($type:ty)*;)*) => {$($(
        impl Builtin for $type {
            const KIND: Kind = Kind::$kind;
        }

        impl Equals for $type {
            const HOLE: Hole = builtin::<Self, Self>();
        }
    )*)*};
}

builtins! {
    Primitive: bool i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64;
    Quat: Quat;
    Simd: Vec3A Vec4;
    Other: f16 HVec2 HVec3 HVec4 Vec2 Vec3 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4
        BVec2 BVec3 BVec3A BVec4 BVec4A Mat2 Mat3 Mat3A Mat4 Affine2 Affine3A;
}

/// A type whose memory is its numbers in order, with nothing between them, on every CPU.
#[diagnostic::on_unimplemented(
    message = "a shader cannot `transmute` to or from `{Self}`",
    note = "it can between numbers, glam's vectors that have no padding, and arrays of those"
)]
pub trait Plain: Describe {}

macro_rules! plain {
    ($($type:ty)*) => { $(#[diagnostic::do_not_recommend] impl Plain for $type {})* };
}

plain!(i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 Vec2 Vec3 Vec4 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4 Quat Mat2 Mat3 Mat4);

#[diagnostic::do_not_recommend]
impl<T: Plain, const N: usize> Plain for [T; N] {}

#[cfg(feature = "all-glam")]
mod all_glam {
    use super::*;

    macro_rules! vectors {
        ($($vector:ident)*) => {
            builtins!(Other: $($vector)*;);
            indexing!($($vector)*);
            plain!($($vector)*);
        };
    }

    vectors! {
        DVec2 DVec3 DVec4 I8Vec2 I8Vec3 I8Vec4 U8Vec2 U8Vec3 U8Vec4 I16Vec2 I16Vec3 I16Vec4
        U16Vec2 U16Vec3 U16Vec4 I64Vec2 I64Vec3 I64Vec4 U64Vec2 U64Vec3 U64Vec4
    }

    builtins! {
        Quat: DQuat;
        Other: DMat2 DMat3 DMat4;
    }
}

impl<T: Builtin> Builtin for Wrapping<T> {}

impl<T: Builtin> Equals for Wrapping<T> {
    const HOLE: Hole = builtin::<Self, Self>();
}

impl<T: Builtin + ?Sized> Builtin for &T {
    const KIND: Kind = if matches!(T::KIND, Kind::Primitive) { Kind::Other } else { T::KIND };
}

impl<T: Builtin + GpuType> Builtin for [T] {}
impl<T: Builtin, const N: usize> Builtin for [T; N] {}
impl<A: Builtin, B: Builtin> Builtin for (A, B) {}
impl<A: Builtin, B: Builtin, C: Builtin> Builtin for (A, B, C) {}
impl<A: Builtin, B: Builtin, C: Builtin, D: Builtin> Builtin for (A, B, C, D) {}
