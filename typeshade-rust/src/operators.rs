//! The traits that run parallel to those of Rust's operators, and carry their definitions.

use crate::definition::{Hole, Target};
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
        AddAssign SubAssign MulAssign DivAssign RemAssign BitAndAssign BitOrAssign BitXorAssign ShlAssign ShrAssign
    }
}

/// The definition of the operator `O` between `Self` and `R`.
#[diagnostic::on_unimplemented(
    message = "this operation on `{Self}` has no shader version",
    note = "for a type of your own, add `#[shader]` to the `impl` that defines it",
    note = "shaders have `bool`, `i32`, `u32`, `usize`, `f32`, `f16`, and types made of them"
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
    /// A vector that glam may hold in a SIMD register, where it has a `%` of its own.
    Simd,
    /// Anything else.
    Other,
}

/// A type whose operators shaders have.
pub trait Builtin: Describe {
    /// Its kind.
    const KIND: Kind = Kind::Other;
}

const fn builtin<L: Builtin + ?Sized, R: Builtin>() -> Hole {
    Hole::new(Target::Builtin([L::KIND, R::KIND], L::describe), L::NEEDS.or(R::NEEDS))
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

macro_rules! indexing {
    ($($operator:ident)*) => {$(
        impl<T, I> Operator<op::$operator, I> for [T] { const HOLE: Hole = INDEXING; }
        impl<T, I, const N: usize> Operator<op::$operator, I> for [T; N] { const HOLE: Hole = INDEXING; }
        impl<T: Operator<op::$operator, I> + ?Sized, I> Operator<op::$operator, I> for &T { const HOLE: Hole = T::HOLE; }
        impl<T: Operator<op::$operator, I> + ?Sized, I> Operator<op::$operator, I> for &mut T { const HOLE: Hole = T::HOLE; }
        indexing!(@lanes $operator Vec2 Vec3 Vec3A Vec4 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4);
    )*};
    (@lanes $operator:ident $($vector:ident)*) => {$(
        impl Operator<op::$operator, usize> for $vector { const HOLE: Hole = INDEXING; }
    )*};
}
indexing!(Index IndexMut);

/// Runs parallel to `PartialEq`.
#[diagnostic::on_unimplemented(
    message = "a shader cannot compare `{Self}` with `==`",
    note = "add `#[derive(GpuType)]` to it"
)]
pub trait Equals {
    /// Its hole.
    const HOLE: Hole;
}

/// Runs parallel to `PartialOrd`.
#[diagnostic::on_unimplemented(
    message = "a shader cannot order `{Self}`",
    note = "compare numbers: a field, or an enum `as u32`"
)]
pub trait Orders {
    /// Its hole.
    const HOLE: Hole;
}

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
    Primitive: bool i32 u32 usize f32 f64;
    Quat: Quat;
    Simd: Vec3A Vec4;
    Other: f16 HVec2 HVec3 HVec4 Vec2 Vec3 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4
        BVec2 BVec3 BVec3A BVec4 BVec4A Mat2 Mat3 Mat4;
}

macro_rules! ordered {
    ($($type:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Orders for $type {
            const HOLE: Hole = builtin::<Self, Self>();
        }
    )*};
}
ordered!(bool i32 u32 usize f32 f64 f16);

#[diagnostic::do_not_recommend]
impl<T: Orders> Orders for &T {
    const HOLE: Hole = T::HOLE;
}

impl<T: Builtin> Builtin for &T {
    const KIND: Kind = T::KIND;
}

impl<T: Builtin, const N: usize> Builtin for [T; N] {}
impl<A: Builtin, B: Builtin> Builtin for (A, B) {}
impl<A: Builtin, B: Builtin, C: Builtin> Builtin for (A, B, C) {}
impl<A: Builtin, B: Builtin, C: Builtin, D: Builtin> Builtin for (A, B, C, D) {}

impl<T: Equals> Equals for &T {
    const HOLE: Hole = T::HOLE;
}

macro_rules! compared_by_parts {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*> Equals for $type
        where
            Self: GpuType + PartialEq,
        {
            const HOLE: Hole = equality::<Self>(None);
        }
    )*};
}

compared_by_parts! {
    [T, const N: usize] [T; N];
    [T] Option<T>;
    [T, E] Result<T, E>;
    [A, B] (A, B);
    [A, B, C] (A, B, C);
    [A, B, C, D] (A, B, C, D);
}

/// Gives way to the constant of this name that a `#[shader] impl PartialEq` adds.
pub trait DerivedEq {
    /// The author's own `eq`.
    const EQ_IN_A_SHADER: Option<Hole> = None;
}

impl<T> DerivedEq for T {}

/// The hole for `==` on a compound type: the author's `own`, or else a comparison of every part.
pub const fn equality<T: GpuType + PartialEq>(own: Option<Hole>) -> Hole {
    match own {
        Some(hole) => hole,
        None => Hole::new(Target::Equality(compares_every_part::<T>), T::NEEDS),
    }
}

/// Whether the CPU's `==` behaves as a derived one does. No trait shows that, so this tries it: on a
/// few values, each beside itself with the least change to each scalar in turn.
fn compares_every_part<T: GpuType + PartialEq>() -> bool {
    let make = |word: u32, changed: usize| {
        let mut positions = 0..;
        T::read_words(&mut || word + u32::from(positions.next() == Some(changed)))
    };
    [0, 1, 2, 1_f32.to_bits()].into_iter().all(|word| {
        let (plain, words) = (make(word, usize::MAX), make(word, usize::MAX).to_words());
        (0..=words.len().min(256))
            .map(|at| make(word, at))
            .all(|other| (other == plain) == (other.to_words() == words))
    })
}
