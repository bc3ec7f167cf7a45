//! The traits that run parallel to `PartialEq` and `PartialOrd`.

use crate::Hole;
use crate::operators::builtin;
use typeshade_core::half::f16;

/// Runs parallel to `PartialEq`.
#[diagnostic::on_unimplemented(
    message = "SD0015: a shader cannot see how `{Self}` compares with `==`",
    note = "add `#[shader]` above its `#[derive(PartialEq, GpuType)]`, or to its `impl PartialEq`",
    note = "do the same for the type of each of its fields"
)]
pub trait Equals<R: ?Sized = Self> {
    /// Its hole.
    const HOLE: Hole;
}

macro_rules! references {
    ($($left:ty, $right:ty;)*) => {$(
        impl<L: Equals<R> + ?Sized, R: ?Sized> Equals<$right> for $left {
            const HOLE: Hole = L::HOLE;
        }
    )*};
}

references! {
    &L, &R;
    &L, &mut R;
    &mut L, &R;
    &mut L, &mut R;
}

impl<L: Equals<R>, R, const N: usize> Equals<[R; N]> for [L; N] {
    const HOLE: Hole = Hole::equal_parts::<Self>(&[L::HOLE]);
}

macro_rules! compared_by_parts {
    ($([$($part:ident)*] $type:ty;)*) => {$(
        impl<$($part: Equals),*> Equals for $type {
            const HOLE: Hole = Hole::equal_parts::<Self>(&[$($part::HOLE),*]);
        }
    )*};
}

compared_by_parts! {
    [T] Option<T>;
    [T E] Result<T, E>;
    [] ();
    [A] (A,);
    [A B] (A, B);
    [A B C] (A, B, C);
    [A B C D] (A, B, C, D);
    [A B C D E] (A, B, C, D, E);
    [A B C D E F] (A, B, C, D, E, F);
    [A B C D E F G] (A, B, C, D, E, F, G);
    [A B C D E F G H] (A, B, C, D, E, F, G, H);
}

impl<T: ?Sized> Equals for std::marker::PhantomData<T> {
    const HOLE: Hole = Hole::equal_parts::<Self>(&[]);
}

impl Equals for typeshade_core::glam::EulerRot {
    const HOLE: Hole = builtin::<u32, u32>();
}

impl<Column: Equals, const COLUMNS: usize> Equals
    for typeshade_core::data::Matrix<Column, COLUMNS>
{
    const HOLE: Hole = Column::HOLE;
}

/// Runs parallel to `PartialOrd`.
#[diagnostic::on_unimplemented(
    message = "a shader cannot order `{Self}`",
    note = "compare numbers: a field, or an enum `as u32`"
)]
pub trait Orders<R: ?Sized = Self> {
    /// Its hole.
    const HOLE: Hole;
}

macro_rules! ordered {
    ($($type:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Orders for $type {
            const HOLE: Hole = builtin::<Self, Self>();
        }
    )*};
}

ordered!(bool i8 i16 i32 i64 isize u8 u16 u32 u64 usize f16 f32 f64);

#[diagnostic::do_not_recommend]
impl<L: Orders<R>, R> Orders<&R> for &L {
    const HOLE: Hole = L::HOLE;
}
