//! The traits that run parallel to `PartialEq`, `PartialOrd` and `Ord`.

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

/// Runs parallel to `PartialOrd`.
#[diagnostic::on_unimplemented(
    message = "SD0015: a shader cannot see how `{Self}` compares with `<`",
    note = "add `#[shader]` above its `#[derive(PartialOrd)]`, or to its `impl PartialOrd`",
    note = "do the same for the type of each of its fields"
)]
pub trait Orders<R: ?Sized = Self> {
    /// Its hole.
    const HOLE: Hole;
}

/// Runs parallel to `Ord`.
#[diagnostic::on_unimplemented(
    message = "SD0015: a shader cannot see the `Ord` of `{Self}`",
    note = "add `#[shader]` above its `#[derive(Ord)]`, or to its `impl Ord`",
    note = "do the same for the type of each of its fields"
)]
pub trait Sorts: Orders {
    /// Its hole.
    const HOLE: Hole;
}

macro_rules! references {
    ($($left:ty, $right:ty;)*) => {$(
        impl<L: Equals<R> + ?Sized, R: ?Sized> Equals<$right> for $left {
            const HOLE: Hole = L::HOLE;
        }

        #[diagnostic::do_not_recommend]
        impl<L: Orders<R> + ?Sized, R: ?Sized> Orders<$right> for $left {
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

#[diagnostic::do_not_recommend]
impl<T: Sorts + ?Sized> Sorts for &T {
    const HOLE: Hole = <T as Sorts>::HOLE;
}

impl<L: Equals<R>, R, const N: usize> Equals<[R; N]> for [L; N] {
    const HOLE: Hole = Hole::equal_parts::<Self>(&[L::HOLE]);
}

macro_rules! compared_by_parts {
    ($([$($part:ident)*] $type:ty;)*) => {$(
        impl<$($part: Equals),*> Equals for $type {
            const HOLE: Hole = Hole::equal_parts::<Self>(&[$($part::HOLE),*]);
        }

        compared_by_parts!(@orders [$($part)*] [] $type);
    )*};
    (@orders [$($part:ident)*] [$($more:tt)*] $type:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($part: Orders,)* $($more)*> Orders for $type {
            const HOLE: Hole = Hole::ordered_parts::<Self>(&[$($part::HOLE),*]);
        }

        #[diagnostic::do_not_recommend]
        impl<$($part: Sorts,)* $($more)*> Sorts for $type {
            const HOLE: Hole = Hole::ordered_parts::<Self>(&[$(<$part as Sorts>::HOLE),*]);
        }
    };
}

compared_by_parts!(@orders [T] [const N: usize] [T; N]);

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

impl Equals for std::cmp::Ordering {
    const HOLE: Hole = builtin::<u32, u32>();
}

impl<Column: Equals, const COLUMNS: usize> Equals
    for typeshade_core::data::Matrix<Column, COLUMNS>
{
    const HOLE: Hole = Column::HOLE;
}

macro_rules! numbers {
    ($parallel:ident: $($type:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl $parallel for $type {
            const HOLE: Hole = builtin::<Self, Self>();
        }
    )*};
}

numbers!(Orders: bool i8 i16 i32 i64 isize u8 u16 u32 u64 usize f16 f32 f64);
numbers!(Sorts: bool i8 i16 i32 i64 isize u8 u16 u32 u64 usize);
