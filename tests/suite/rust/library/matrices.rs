use super::floats;
use crate::rust::probe::Within;
use typeshade::GpuType;
use typeshade::glam::EulerRot;
use typeshade::prelude::*;

macro_rules! every_matrix {
    ($type:ident, $column:ident) => {
        agree!(
            floats(),
            |a: $type, b: $type, v: $column, t: f32| $type::from_cols_array(&a.to_rows_array()),
            $type::from_cols_array_2d(&a.to_cols_array_2d()),
            $type::from_rows_array(&a.to_cols_array()),
            $type::from_diagonal(v),
            a.col((t > 0.0) as usize),
            a.row((t > 0.0) as usize),
            a.diagonal(),
            a.transpose(),
            a.determinant(),
            a.inverse(),
            ($type::IDENTITY * t.max(0.0)).try_inverse(),
            (a * t.max(0.0)).inverse_or_zero(),
            a.mul_scalar(t),
            a.div_scalar(t),
            a.mul_diagonal_scale(v),
            a.abs(),
            a.recip(),
            a.abs_diff_eq(b, t + 5.0),
            {
                let mut m = a;
                *m.col_mut(1) = v;
                m.set_row((t > 0.0) as usize, -v);
                m
            },
            (a.is_finite(), a.is_nan(), (v.is_finite_mask(), v.is_nan_mask())),
        );
    };
}

#[test]
fn mat2s() {
    every_matrix!(Mat2, Vec2);
    agree!(
        floats(),
        |a: Mat2, b: Mat2, big: Mat3, v: Vec2, t: f32| Mat2::from_cols(v, a.x_axis),
        Mat2::from_rows(v, a.x_axis),
        mat2(v, v.yx()),
        Mat2::from_angle(t),
        Mat2::from_scale_angle(v, t),
        Mat2::from_mat3(big),
        a.mul_vec2(v),
        a.transpose_mul_vec2(v),
        a.mul_mat2(&b),
        a.add_mat2(&b),
        a.sub_mat2(&b),
    );
}

#[test]
fn mat3s() {
    every_matrix!(Mat3, Vec3);
    agree!(
        floats(),
        |a: Mat3, b: Mat3, big: Mat4, v: Vec3, q: Quat, t: f32| Mat3::from_cols(
            v, a.x_axis, b.z_axis
        ),
        Mat3::from_rows(v, a.x_axis, b.z_axis),
        Mat3::from_mat2(Mat2::from_mat3(a)),
        Mat3::from_mat4(big),
        Mat3::from_quat(q.normalize()),
        Mat3::from_axis_angle(v.normalize(), t),
        Mat3::from_rotation_x(t),
        Mat3::from_rotation_y(t),
        Mat3::from_rotation_z(t),
        Mat3::from_angle(t),
        Mat3::from_scale(v.xy()),
        Mat3::from_translation(v.xy()),
        Mat3::from_scale_angle_translation(v.xy(), t, v.zx()),
        a.transform_point2(v.xy()),
        a.transform_vector2(v.xy()),
        a.mul_vec3(v),
        a.mul_vec3a(v.into()),
        a.transpose_mul_vec3(v),
        a.mul_mat3(&b),
        a.add_mat3(&b),
        a.sub_mat3(&b),
    );
}

#[test]
fn mat4s() {
    every_matrix!(Mat4, Vec4);
    agree!(
        floats(),
        |a: Mat4, b: Mat4, small: Mat3, v: Vec3, q: Quat, t: f32| Mat4::from_cols(
            a.w_axis, b.x_axis, a.y_axis, b.z_axis
        ),
        Mat4::from_rows(a.w_axis, b.x_axis, a.y_axis, b.z_axis),
        Mat4::from_mat3_translation(small, v),
        Mat4::from_mat3(small),
        Mat4::from_quat(q.normalize()),
        Mat4::from_axis_angle(v.normalize(), t),
        Mat4::from_rotation_x(t),
        Mat4::from_rotation_y(t),
        Mat4::from_rotation_z(t),
        Mat4::from_scale(v),
        Mat4::from_translation(v),
        Mat4::from_rotation_translation(q.normalize(), v),
        Mat4::from_scale_rotation_translation(v.zxy(), q.normalize(), v),
        // The divisor is a sum whose terms cancel.
        Within(1e-5, a.project_point3(v)),
        a.transform_point3(v),
        a.transform_vector3(v),
        Within(1e-5, a.project_point3a(v.into())),
        a.transform_point3a(v.into()),
        a.transform_vector3a(v.into()),
        a.mul_vec4(b.x_axis),
        a.transpose_mul_vec4(b.x_axis),
        a.mul_mat4(&b),
        a.add_mat4(&b),
        a.sub_mat4(&b),
    );
}

#[test]
fn quaternions() {
    let unit = |(a, b, v, t): (Quat, Quat, Vec3, f32)| (a.normalize(), b.normalize(), v, t);
    let mut inputs: Vec<_> = floats().into_iter().map(unit).collect();
    inputs.push((Quat::IDENTITY, Quat::IDENTITY, Vec3::X, 0.0));
    agree!(
        inputs,
        |a: Quat, b: Quat, v: Vec3, t: f32| Quat::from_xyzw(t, v.x, v.y, v.z),
        quat(t, v.x, v.y, v.z),
        Quat::from_array(a.to_array()),
        Quat::from_vec4(v.extend(t)),
        Quat::from_axis_angle(v.normalize(), t),
        Quat::from_scaled_axis(v * t),
        Quat::from_rotation_x(t),
        Quat::from_rotation_y(t),
        Quat::from_rotation_z(t),
        Quat::from_rotation_arc(v.normalize(), b * Vec3::Y),
        Quat::from_rotation_arc(v.normalize(), -v.normalize()),
        a.xyz(),
        a.to_axis_angle(),
        a.to_scaled_axis(),
        a.conjugate(),
        a.inverse(),
        a.dot(b),
        (a * t).length(),
        (a * t).length_squared(),
        (a * 3.0).length_recip(),
        (a * 3.0).normalize(),
        (a * t.max(1.0)).is_normalized(),
        a.is_near_identity(),
        a.abs_diff_eq(b, 1.0),
        a.angle_between(b),
        a.lerp(b, t.fract_gl()),
        a.slerp(b, t.fract_gl()),
        a.slerp_long(b, t.fract_gl()),
        a.rotate_towards(b, t),
        (a.is_finite(), a.is_nan()),
        Quat::from_rotation_arc_colinear(v.normalize(), b * Vec3::Y),
        Quat::from_rotation_arc_2d(v.xy().normalize(), Vec2::from_angle(t)),
        Quat::from_rotation_axes(a * Vec3::X, a * Vec3::Y, a * Vec3::Z),
        Quat::from_mat3(&Mat3::from_quat(b)),
        Quat::from_mat4(&Mat4::from_quat(a * b)),
        Mat4::from_scale_rotation_translation(v + 0.25, a, v).to_scale_rotation_translation(),
        (v.slerp(b * Vec3::Y, t.fract_gl()), v.slerp(v * 2.0, 0.25), v.slerp(v * -2.0, 0.25)),
        v.rotate_towards(b * Vec3::Y, t),
        // glam takes the angle from its cosine, where one unit in the last place of -1 is 3e-4.
        Within(2e-3, v.rotate_towards(v * -2.0, t.abs())),
        Vec3A::from_vec4(v.extend(t)),
        a.mul_quat(b),
        a.mul_vec3(v),
        a.mul_vec3a(v.into()),
    );
}

#[test]
fn euler_angles() {
    let each = (0..24).zip(floats::<Vec3>().into_iter().cycle());
    let inputs: Vec<_> = each.map(|(at, v)| (EulerRot::read_words(&mut || at), v)).collect();
    agree!(
        inputs,
        |order: EulerRot, v: Vec3| Quat::from_euler(order, v.x, v.y, v.z),
        Mat3::from_euler(EulerRot::YXZ, v.x, v.y, v.z),
        Mat4::from_euler(EulerRot::XYZEx, v.x, v.y, v.z),
    );
}
