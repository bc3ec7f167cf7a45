use super::floats;
use crate::rust::probe::Within;
use typeshade::prelude::*;

/// What `f32` shares with its vectors.
macro_rules! lane_by_lane {
    ($type:ident, $inputs:expr) => {
        agree!(
            $inputs,
            |a: $type, b: $type, t: f32| a.min(b),
            a.max(b),
            a.clamp(-b.abs(), b.abs()),
            a.abs(),
            a.floor(),
            a.ceil(),
            a.trunc(),
            a.round(),
            a.fract(),
            a.fract_gl(),
            a.saturate(),
            a.signum(),
            a.copysign(b),
            b.recip(),
            a.abs().sqrt(),
            a.exp(),
            a.exp2(),
            b.abs().ln(),
            b.abs().log2(),
            a.sin(),
            a.cos(),
            a.sin_cos(),
            b.abs().powf(t),
            b.powf(t.round()),
            a.mul_add(b, a),
            a.div_euclid(b),
            a.rem_euclid(b),
            a.lerp(b, t),
            a.lerp_monotonic(b, t),
            a.step(b),
            a.smoothstep(-b.abs(), b.abs()),
            a.midpoint(b),
            a.is_finite(),
            a.is_nan(),
            a.move_towards(b, t.abs()),
        );
    };
}

macro_rules! vector {
    ($type:ident) => {
        lane_by_lane!($type, floats());
        agree!(
            floats(),
            |a: $type, b: $type, t: f32| $type::splat(t),
            $type::from_array(a.to_array()),
            a.map(|lane| lane * t),
            $type::select(a.cmplt(b), a, b),
            a.with_x(t),
            a.with_y(t),
            a.cmpeq(a.max(b)),
            a.cmpne(a.max(b)),
            a.cmple(a.min(b)),
            a.cmpgt(b),
            a.cmpge(a.max(b)),
            a.dot(b),
            a.dot_into_vec(b),
            a.length_squared(),
            a.distance_squared(b),
            a.element_sum(),
            a.element_product(),
            a.min_element(),
            a.max_element(),
            a.min_position(),
            a.max_position(),
            a.length(),
            a.length_recip(),
            a.distance(b),
            a.normalize(),
            a.normalize().is_normalized(),
            a.is_normalized(),
        );
        agree!(
            floats(),
            |a: $type, b: $type, t: f32| (a * t.max(0.0)).try_normalize(),
            (a * t.max(0.0)).normalize_or(b),
            (a * t.max(0.0)).normalize_or_zero(),
            (a * t.max(0.0)).normalize_and_length(),
            a.clamp_length(2.0, 4.0),
            a.clamp_length_min(4.0),
            a.clamp_length_max(4.0),
            a.project_onto(b),
            a.reject_from(b),
            a.project_onto_normalized(b.normalize()),
            a.reject_from_normalized(b.normalize()),
            a.reflect(b.normalize()),
            a.normalize().refract(b.normalize(), t.abs()),
            a.abs_diff_eq(b, t + 3.0),
            a.is_negative_mask(),
            a.is_negative_bitmask(),
        );
    };
}

#[test]
fn scalars() {
    let edges = [
        (0.0, 1.0, 0.0),
        (-2.5, 0.5, 2.0),
        (3.0, -1.5, 1.0),
        (0.001, -0.004, 3.0),
        (-1.0, -1.0, -1.0),
    ];
    let inputs = [&floats()[..], &edges].concat();
    lane_by_lane!(f32, inputs);
    agree!(
        inputs,
        |a: f32, b: f32, t: f32| a.round_ties_even(),
        (a / 3.0).tan(),
        (a / 4.5).asin(),
        (a / 4.5).acos(),
        a.atan(),
        a.atan2(b),
        b.atan2(a),
        a.atan2(a),
        a.sinh(),
        a.cosh(),
        (a * 40.0).tanh(),
        a.asinh(),
        (a.abs() + 1.1).acosh(),
        (a / 4.5).atanh(),
        a.to_degrees(),
        a.to_radians(),
        b.abs().log10(),
        b.abs().log(t.abs() + 2.0),
        a.exp_m1() / b,
        a.abs().ln_1p() / b,
        a.powi(4),
        b.powi(t as i32),
        a.cbrt(),
        a.hypot(t),
        a.to_bits(),
        f32::from_bits(b.to_bits() + 1),
        a.is_sign_negative(),
        a.is_sign_positive(),
        a.is_infinite(),
        f32::inverse_lerp(a, a + 2.0, t),
        t.remap(a, a + 2.0, b, 7.0),
    );
}

#[test]
fn vec2s() {
    vector!(Vec2);
    agree!(
        floats(),
        |a: Vec2, b: Vec2, t: f32| Vec2::new(t, 1.0),
        a.extend(t),
        a.perp(),
        a.perp_dot(b),
        a.rotate(b),
        a.as_ivec2().as_vec2(),
        a.as_uvec2(),
        Vec2::from_angle(t),
        a.to_angle(),
        // glam takes this angle from its cosine, which loses digits near a straight angle.
        Within(1e-5, a.angle_to(b)),
        a.rotate_angle(t),
        Within(1e-5, a.rotate_towards(b, t)),
    );
}

macro_rules! three_lanes {
    ($type:ident) => {
        vector!($type);
        agree!(
            floats(),
            |a: $type, b: $type, t: f32| $type::new(t, 1.0, 2.0),
            a.extend(t),
            a.truncate(),
            a.with_z(t),
            a.cross(b),
            a.as_ivec3().as_vec3(),
            a.as_uvec3().as_vec3a(),
            $type::from_homogeneous(a.extend(t)),
            a.to_homogeneous(),
            a.angle_between(b),
            a.angle_to(b, a.cross(b).normalize() * t.signum()),
            a.rotate_x(t),
            a.rotate_y(t),
            a.rotate_z(t),
            a.rotate_axis(b.normalize(), t),
            a.any_orthogonal_vector(),
            a.normalize().any_orthonormal_vector(),
            a.normalize().any_orthonormal_pair(),
        );
    };
}

#[test]
fn vec3s() {
    three_lanes!(Vec3);
}

#[test]
fn aligned_vec3s() {
    three_lanes!(Vec3A);
    agree!(floats(), |a: Vec3| a.to_vec3a().to_vec3(), vec3a(a.z, a.x, a.y));
}

#[test]
fn vec4s() {
    vector!(Vec4);
    agree!(
        floats(),
        |a: Vec4, t: f32| Vec4::new(t, 1.0, 2.0, 3.0),
        a.truncate(),
        a.project(),
        a.with_w(t),
        a.as_ivec4().as_vec4(),
        a.as_uvec4(),
    );
}

#[test]
fn masks() {
    agree!(
        floats(),
        |a: Vec4, t: f32| a.cmpgt(Vec4::splat(t)).all(),
        a.xy().cmpgt(Vec2::splat(t)).any(),
        a.xyz().cmpgt(Vec3::ZERO).bitmask(),
        a.cmpgt(Vec4::ZERO).test(t.abs() as usize),
        BVec2::new(t > 0.0, true),
        BVec3::splat(t > 0.0),
        BVec4::from_array([t > 0.0, true, false, t > 1.0]),
        bvec3(t > 0.0, false, true),
        {
            let mut mask = a.cmpgt(Vec4::ZERO);
            mask.set(t.abs() as usize, true);
            mask
        },
    );
}

#[test]
fn packing() {
    agree!(
        floats(),
        |a: Vec4| pack4x8unorm(a / 3.0),
        pack4x8snorm(a / 3.0),
        pack2x16unorm(a.xy() / 3.0),
        pack2x16snorm(a.xy() / 3.0),
        pack2x16float((a.xy() * 64.0).round() / 64.0),
        unpack4x8unorm(a.x.to_bits()),
        unpack4x8snorm(a.x.to_bits()),
        unpack2x16unorm(a.x.to_bits()),
        unpack2x16snorm(a.x.to_bits()),
        unpack2x16float(a.x.to_bits() & 0xbfff_bfff),
    );
}

/// `numbers` has these in depth. Here the browser's compilers get them too.
#[test]
#[allow(clippy::eq_op)]
fn numbers_that_are_not_finite() {
    let numbers = [1.5, -33.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    let pairs: Vec<_> = numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))).collect();
    agree!(
        pairs,
        |a: f32, b: f32| [f32::INFINITY, f32::NAN, 1.0 / 0.0, a.min(b), a.clamp(0.0, 1.0), a % b],
        [a != a, a < b, a >= b, a < f32::INFINITY],
        (a as i32, a as u32),
        vec2(a, b).max(vec2(b, 0.0)),
        [a.exp2(), a.ln(), a.atan2(b), a.fract_gl()],
    );
}

#[test]
fn rounding_errors() {
    agree!(
        floats(),
        |a: f32, b: f32| (b - ((a + b) - a)) * 1e7,
        a.mul_add(b, -(a * b)) * 1e7,
        precise(a * b + 0.1).to_bits(),
    );
}
