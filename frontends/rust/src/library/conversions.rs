//! glam's `as_vec3` and its kin. The lowering casts each lane to that of the result.

use super::support::*;

macro_rules! conversions {
    ($($name2:ident $x2:ident, $name3:ident $x3:ident, $name4:ident $x4:ident;)* $(+ $($rest:tt)*)?) => {
        library! {
            /// Vectors of two lanes.
            #[of(Vec2, $($x2),*)]
            trait Casts2 {
                #[only($($x2,)* HVec2)]
                fn as_vec2(self) -> Vec2;
                $(#[except($x2)] fn $name2(self) -> $x2;)*
            }

            /// Vectors of three lanes.
            #[of(Vec3, Vec3A, $($x3),*)]
            trait Casts3 {
                #[only($($x3,)* HVec3)]
                fn as_vec3(self) -> Vec3;
                #[except(Vec3, Vec3A)]
                fn as_vec3a(self) -> Vec3A;
                $(#[except($x3)] fn $name3(self) -> $x3;)*
            }

            /// Vectors of four lanes, and other types.
            #[of(Vec4, $($x4),*)]
            trait Casts4 {
                #[only($($x4,)* HVec4)]
                fn as_vec4(self) -> Vec4;
                $(#[except($x4)] fn $name4(self) -> $x4;)*
                $($($rest)*)?
            }
        }
    };
}

#[cfg(not(feature = "all-glam"))]
conversions! {
    as_ivec2 IVec2, as_ivec3 IVec3, as_ivec4 IVec4;
    as_uvec2 UVec2, as_uvec3 UVec3, as_uvec4 UVec4;
}

#[cfg(feature = "all-glam")]
conversions! {
    as_ivec2 IVec2, as_ivec3 IVec3, as_ivec4 IVec4;
    as_uvec2 UVec2, as_uvec3 UVec3, as_uvec4 UVec4;
    as_dvec2 DVec2, as_dvec3 DVec3, as_dvec4 DVec4;
    as_i8vec2 I8Vec2, as_i8vec3 I8Vec3, as_i8vec4 I8Vec4;
    as_u8vec2 U8Vec2, as_u8vec3 U8Vec3, as_u8vec4 U8Vec4;
    as_i16vec2 I16Vec2, as_i16vec3 I16Vec3, as_i16vec4 I16Vec4;
    as_u16vec2 U16Vec2, as_u16vec3 U16Vec3, as_u16vec4 U16Vec4;
    as_i64vec2 I64Vec2, as_i64vec3 I64Vec3, as_i64vec4 I64Vec4;
    as_u64vec2 U64Vec2, as_u64vec3 U64Vec3, as_u64vec4 U64Vec4;
    +
    #[only(Mat2)] fn as_dmat2(&self) -> DMat2;
    #[only(Mat3, Mat3A)] fn as_dmat3(&self) -> DMat3;
    #[only(Mat4)] fn as_dmat4(&self) -> DMat4;
    #[only(Quat)] fn as_dquat(self) -> DQuat;
    #[only(DMat2)] fn as_mat2(&self) -> Mat2;
    #[only(DMat3)] fn as_mat3(&self) -> Mat3;
    #[only(DMat4)] fn as_mat4(&self) -> Mat4;
    #[only(DQuat)] fn as_quat(self) -> Quat;
}
