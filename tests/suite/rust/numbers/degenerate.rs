//! glam's methods, where they leave their usual formula.

use super::*;

/// To three places, which hides how it was rounded.
#[shader]
fn roughly(v: Vec4) -> Vec4 {
    (v * 1000.0 + 0.123).floor()
}

#[test]
fn vectors_with_no_angle_between_them() {
    let vectors = [Vec3::ZERO, Vec3::X, Vec3::X * 3.0, Vec3::NEG_X, vec3(1.0, 2.0, 2.0), Vec3::NAN];
    let pairs: Vec<_> = vectors.into_iter().flat_map(|a| vectors.map(|b| (a, b))).collect();
    exactly!(pairs, |(a, b) = (Vec3, Vec3)| -> [Vec4; 5] {
        [
            roughly(a.slerp(b, 0.25).extend(a.angle_between(b))),
            roughly(a.normalize().extend(a.xy().angle_to(b.xy()).abs())),
            roughly(a.normalize_or(b).extend(a.normalize_and_length().1)),
            roughly(a.move_towards(b, 0.5).extend(a.clamp_length(1.0, 2.0).x)),
            roughly(a.refract(b, 0.5).extend(a.project_onto(b).x)),
        ]
    });
    exactly!([(vec3(1e15, 0.0, 0.0), vec3(1e15, 1e15, 0.0))], |(a, b) = (Vec3, Vec3)| -> Vec4 {
        roughly(Vec4::splat(a.angle_between(b)))
    });
}

#[test]
fn one_nan_lane_spreads_through_move_towards() {
    let points = [Vec3::ZERO, vec3(f32::NAN, 0.0, 0.0), vec3(0.0, 4.0, f32::NAN), Vec3::X * 32.0];
    let pairs: Vec<_> = points.into_iter().flat_map(|a| points.map(|b| (a, b))).collect();
    exactly!(pairs, |(a, b) = (Vec3, Vec3)| -> (Vec3, Vec2, Vec2) {
        let from_a_constant = Vec2::ZERO.move_towards(vec2(b.x, 0.0), 16.0);
        (a.move_towards(b, 16.0), a.xz().move_towards(b.xz(), 64.0), from_a_constant)
    });
}

#[test]
fn rotations_that_are_the_same_or_opposite() {
    let turn = Quat::from_xyzw(0.5, -0.5, 0.5, 0.5);
    let rotations =
        [Quat::IDENTITY, -Quat::IDENTITY, turn, -turn, Quat::from_xyzw(-1.0, 0.0, 0.0, 0.0)];
    let pairs: Vec<_> = rotations.into_iter().flat_map(|a| rotations.map(|b| (a, b))).collect();
    exactly!(pairs, |(a, b) = (Quat, Quat)| -> [Vec4; 6] {
        let (axis, angle) = a.to_axis_angle();
        [
            roughly(a.slerp(b, 0.25).into()),
            roughly(a.slerp_long(b, 0.25).into()),
            roughly(a.rotate_towards(b, 0.25).into()),
            roughly(Quat::from_rotation_arc(a * Vec3::X, b * Vec3::X).into()),
            roughly(Quat::from_scaled_axis(a.xyz()).into()),
            roughly(axis.extend(angle + a.angle_between(b))),
        ]
    });
}

#[test]
fn matrices_with_no_inverse() {
    exactly!([0.0, 2.0, f32::NAN, f32::INFINITY], |x = f32| -> (Option<Mat2>, Mat3, bool) {
        let flat = Mat4::from_diagonal(vec4(1.0, x, 1.0, 1.0));
        let small = Mat2::from_diagonal(vec2(x, 1.0));
        (small.try_inverse(), Mat3::from_mat4(flat).inverse_or_zero(), flat.try_inverse().is_some())
    });
}

#[test]
fn a_blend_reaches_both_of_its_ends() {
    let ends = Floats::sample(256, |r| {
        (r.scaled(-30, 30), r.scaled(-30, 30), r.between(0.0, 1.0).round())
    });
    exactly!(ends, |(a, b, end) = (f32, f32, f32)| -> (f32, Vec2, f32) {
        (a.lerp(b, end), vec2(a, b).lerp(vec2(b, 1.0), end), end.remap(0.0, 1.0, a, b))
    });
}
