//! glam's vectors and matrices of the numbers in [`widths`](super::widths).
//!
//! A vector of narrow integers is a vector of words. One of 64-bit numbers is an array of them, and
//! a matrix is an array of its columns.

use super::declaration::with_lanes;
use super::numeric::by_parts;
use super::{Declaration, Declared, Describe, Field, GpuType, TypeOf, Variant};
use crate::Diagnostic;
use crate::ir::{Type, Types};
use glam::*;

macro_rules! described_as {
    ($type:ty, $lane:ty, $like:ty) => {
        impl Describe for $type {
            const BITS: u8 = <$lane as Describe>::BITS;

            fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
                <$like>::describe(types)
            }
        }
    };
}

macro_rules! vectors {
    ($($lane:ident: $($vector:ident $count:literal as $like:ty),*;)*) => {$($(
        described_as!($vector, $lane, $like);
        by_parts!(@words $vector, [$lane; $count], Into::into, Self::from_array);
    )*)*};
}

vectors! {
    u8: U8Vec2 2 as UVec2, U8Vec3 3 as UVec3, U8Vec4 4 as UVec4;
    i8: I8Vec2 2 as IVec2, I8Vec3 3 as IVec3, I8Vec4 4 as IVec4;
    u16: U16Vec2 2 as UVec2, U16Vec3 3 as UVec3, U16Vec4 4 as UVec4;
    i16: I16Vec2 2 as IVec2, I16Vec3 3 as IVec3, I16Vec4 4 as IVec4;
    u64: U64Vec2 2 as [u64; 2], U64Vec3 3 as [u64; 3], U64Vec4 4 as [u64; 4];
    i64: I64Vec2 2 as [i64; 2], I64Vec3 3 as [i64; 3], I64Vec4 4 as [i64; 4];
    f64: DVec2 2 as [f64; 2], DVec3 3 as [f64; 3], DVec4 4 as [f64; 4], DQuat 4 as [f64; 4];
}

macro_rules! matrices {
    ($($matrix:ident $count:literal)*) => {$(
        described_as!($matrix, f64, [[f64; $count]; $count]);
        by_parts!(
            @words $matrix,
            [[f64; $count]; $count],
            |matrix: Self| matrix.to_cols_array_2d(),
            |columns| Self::from_cols_array_2d(&columns)
        );
    )*};
}

matrices!(DMat2 2 DMat3 3 DMat4 4);

with_lanes! {
    U8Vec2 I8Vec2 U16Vec2 I16Vec2 U64Vec2 I64Vec2 DVec2: x y;
    U8Vec3 I8Vec3 U16Vec3 I16Vec3 U64Vec3 I64Vec3 DVec3: x y z;
    U8Vec4 I8Vec4 U16Vec4 I16Vec4 U64Vec4 I64Vec4 DVec4 DQuat: x y z w;
    DMat2: x_axis y_axis;
    DMat3: x_axis y_axis z_axis;
    DMat4: x_axis y_axis z_axis w_axis;
}
