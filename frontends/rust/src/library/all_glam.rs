//! The tables of glam's vectors and matrices of 8, 16 and 64 bits.

use super::floats::*;
use super::integers::*;
use super::matrices::*;
use super::support::*;
use super::vectors::*;

macro_rules! vectors {
    ($($($table:ident)*: $lists:tt;)*) => { $($(vectors!(@table $table $lists);)*)* };
    (@table $table:ident [$($type:ty),*]) => { implement! { $table: $($type),*; } };
}

vectors! {
    Numbers Vectors NumberVector Floats Blends FloatVector: [DVec2, DVec3, DVec4];
    Numbers Vectors NumberVector Integers IntegerVector Signed SignedVector:
        [I8Vec2, I8Vec3, I8Vec4, I16Vec2, I16Vec3, I16Vec4, I64Vec2, I64Vec3, I64Vec4];
    Numbers Vectors NumberVector Integers IntegerVector Unsigned:
        [U8Vec2, U8Vec3, U8Vec4, U16Vec2, U16Vec3, U16Vec4, U64Vec2, U64Vec3, U64Vec4];
    Vector2 Lanes2: [DVec2, I8Vec2, U8Vec2, I16Vec2, U16Vec2, I64Vec2, U64Vec2];
    Vector3 Lanes3: [DVec3, I8Vec3, U8Vec3, I16Vec3, U16Vec3, I64Vec3, U64Vec3];
    Vector4 Lanes4: [DVec4, I8Vec4, U8Vec4, I16Vec4, U16Vec4, I64Vec4, U64Vec4];
    Directed: [DVec2, DVec3, DVec4, I8Vec2, I8Vec3, I8Vec4, I16Vec2, I16Vec3, I16Vec4, I64Vec2, I64Vec3, I64Vec4];
    Turning: [DVec2, I8Vec2, I16Vec2, I64Vec2];
    Plane: [DVec2];
    Space: [DVec3];
    Homogeneous: [DVec4];
    Matrices: [DMat2, DMat3, DMat4];
    Matrix2: [DMat2];
    Matrix3: [DMat3];
    Matrix4: [DMat4];
    Quaternion: [DQuat];
}
