use super::floats;
use crate::rust::probe::Within;
use typeshade::glam::{Affine2, Affine3A, Mat3A};
use typeshade::prelude::*;

#[test]
fn in_a_plane() {
    agree!(
        floats(),
        |a: Affine2, b: Affine2, m: Mat3, v: Vec2, t: f32| (a * b, a * m, m * a),
        // Some of these matrices are near to having no inverse.
        Within(1e-4, a.inverse()),
        (Mat3::from(a), a.to_cols_array_2d(), (a.y_axis, a.z_axis)),
        (Affine2::from_cols(v, -v, a.translation), Affine2::from_cols_array(&b.to_cols_array())),
        (Affine2::from_scale(v), Affine2::from_angle(t), Affine2::from_translation(v)),
        (Affine2::from_mat2(a.matrix2), Affine2::from_mat2_translation(b.matrix2, v)),
        (Affine2::from_angle_translation(t, v), Affine2::from_scale_angle_translation(v, t, -v)),
        (Affine2::from_mat3(m), Affine2::from_mat3a(m.into()), Mat2::from_mat3a(m.into())),
        a.to_scale_angle_translation(),
        (a.transform_point2(v), a.transform_vector2(v)),
        (a.is_finite(), a.is_nan(), (a.abs_diff_eq(b, t + 5.0), a == b)),
    );
}

#[test]
fn in_space() {
    agree!(
        floats(),
        |a: Affine3A, m: Mat3A, q: Quat, v: Vec3, t: f32| (a * a, Mat4::from(a) * a, a.w_axis),
        (m * m, m * v, Mat4::from_mat3a(m.transpose())),
        (Affine3A::from_cols_array_2d(&a.to_cols_array_2d()), Affine3A::from_mat4(a.into())),
        (Affine3A::from_scale(v), Affine3A::from_translation(v), Affine3A::from_mat3(m.into())),
        (Affine3A::from_rotation_x(t), Affine3A::from_rotation_y(t), Affine3A::from_rotation_z(t)),
        (Affine3A::from_quat(q.normalize()), Affine3A::from_axis_angle(v.normalize(), t)),
        Affine3A::from_rotation_translation(q.normalize(), v).inverse(),
        Affine3A::from_scale_rotation_translation(v.abs(), q.normalize(), v)
            .to_scale_rotation_translation(),
        (
            Quat::from_affine3a(&Affine3A::from_rotation_x(t)),
            Quat::from_mat3a(&Mat3A::from_rotation_y(t))
        ),
        (a.transform_point3(v), a.transform_vector3(v), a.transform_point3a(v.into())),
    );
}
