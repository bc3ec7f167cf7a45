//! glam's affine transforms. Each is a struct of a matrix and a translation.

use super::support::*;

implement! {
    Affines: Affine2, Affine3A;
    PlaneAffine: Affine2;
    SpaceAffine: Affine3A;
}

library! {
    /// Called by their names alone.
    trait AffineHelpers {
        fn linear(affine) { part_of(affine, 0) }
        fn offset(affine) { part_of(affine, 1) }
        fn carried(affine, point) { linear(affine) * point + offset(affine) }
        fn affine_product(a, b) { like(a, linear(a) * linear(b), carried(a, offset(b))) }
        fn matrix_of(affine) {
            if scalars(offset(affine)).len() == 2 {
                Mat3::from_translation(offset(affine)) * Mat3::from_mat2(linear(affine))
            } else {
                Mat4::from_mat3_translation(linear(affine), offset(affine))
            }
        }
    }

    /// Both.
    trait Affines: Describe {
        fn from_cols_array(numbers) { Self(numbers) }
        fn from_cols_array_2d(columns) { Self(columns) }
        fn to_cols_array(&self) { scalars(self) }
        fn is_finite(&self) { linear(self).is_finite() & offset(self).is_finite() }
        fn is_nan(&self) { linear(self).is_nan() | offset(self).is_nan() }
        fn abs_diff_eq(&self, other, tolerance) {
            linear(self).abs_diff_eq(linear(other), tolerance) & offset(self).abs_diff_eq(offset(other), tolerance)
        }
        fn inverse(&self) {
            let undone = linear(self).inverse();
            Self(undone, -(undone * offset(self)))
        }
    }

    /// `Affine2`.
    trait PlaneAffine: Describe {
        fn from_cols(x, y, z) { Self(x, y, z) }
        fn to_cols_array_2d(&self) { [scalars(linear(self)[0]), scalars(linear(self)[1]), scalars(offset(self))] }
        fn from_mat2_translation(m, by) { Self(m, by) }
        fn from_mat2(m) { Self(m, vec2(0.0)) }
        fn from_scale(scale) { Self(Mat2::from_diagonal(scale), vec2(0.0)) }
        fn from_angle(angle) { Self(Mat2::from_angle(angle), vec2(0.0)) }
        fn from_translation(by) { Self(Mat2::from_diagonal(vec2(1.0)), by) }
        fn from_angle_translation(angle, by) { Self(Mat2::from_angle(angle), by) }
        fn from_scale_angle_translation(scale, angle, by) { Self(Mat2::from_scale_angle(scale, angle), by) }
        fn from_mat3(m) { Self(Mat2::from_mat3(m), m[2].xy()) }
        fn from_mat3a(m) { Self(Mat2::from_mat3(m), m[2].xy()) }
        fn to_scale_angle_translation(&self) {
            let m = linear(self);
            (vec2(Length(m[0]) * Determinant(m).signum(), Length(m[1])), (-m[1].x).atan2(m[1].y), offset(self))
        }
        fn transform_point2(&self, point) { carried(self, point) }
        fn transform_vector2(&self, v) { linear(self) * v }
    }

    /// `Affine3A`.
    trait SpaceAffine: Describe {
        fn from_cols(x, y, z, w) { Self(x, y, z, w) }
        fn to_cols_array_2d(&self) {
            [scalars(linear(self)[0]), scalars(linear(self)[1]), scalars(linear(self)[2]), scalars(offset(self))]
        }
        fn from_mat3_translation(m, by) { Self(m, by) }
        fn from_mat3(m) { Self(m, vec3(0.0)) }
        fn from_mat4(m) { Self(Mat3::from_mat4(m), m[3].xyz()) }
        fn from_scale(scale) { Self(Mat3::from_diagonal(scale), vec3(0.0)) }
        fn from_quat(q) { Self(Mat3::from_quat(q), vec3(0.0)) }
        fn from_axis_angle(axis, angle) { Self(Mat3::from_axis_angle(axis, angle), vec3(0.0)) }
        fn from_rotation_x(angle) { Self(Mat3::from_rotation_x(angle), vec3(0.0)) }
        fn from_rotation_y(angle) { Self(Mat3::from_rotation_y(angle), vec3(0.0)) }
        fn from_rotation_z(angle) { Self(Mat3::from_rotation_z(angle), vec3(0.0)) }
        fn from_translation(by) { Self(Mat3::from_diagonal(vec3(1.0)), by) }
        fn from_rotation_translation(q, by) { Self(Mat3::from_quat(q), by) }
        fn from_scale_rotation_translation(scale, q, by) { Self(Mat3::from_quat(q).mul_diagonal_scale(scale), by) }
        fn to_scale_rotation_translation(&self) { matrix_of(self).to_scale_rotation_translation() }
        fn transform_point3(&self, point) { carried(self, point) }
        fn transform_point3a(&self, point) { carried(self, point) }
        fn transform_vector3(&self, v) { linear(self) * v }
        fn transform_vector3a(&self, v) { linear(self) * v }
    }
}
