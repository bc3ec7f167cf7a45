//! glam's vectors and masks.

use super::support::*;

implement! {
    Vectors: Vec2, Vec3, Vec3A, Vec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, HVec2, HVec3, HVec4, BVec2, BVec3, BVec3A, BVec4, BVec4A;
    NumberVector: Vec2, Vec3, Vec3A, Vec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4;
    Lanes2: Vec2, IVec2, UVec2;
    Lanes3: Vec3, Vec3A, IVec3, UVec3;
    Lanes4: Vec4, IVec4, UVec4;
    Vector2: Vec2, IVec2, UVec2, HVec2, BVec2;
    Vector3: Vec3, Vec3A, IVec3, UVec3, HVec3, BVec3, BVec3A;
    Vector4: Vec4, IVec4, UVec4, HVec4, BVec4, BVec4A;
    HalfVector: HVec2, HVec3, HVec4;
    Masks: BVec2, BVec3, BVec3A, BVec4, BVec4A;
    FloatVector: Vec2, Vec3, Vec3A, Vec4;
    Directed: Vec2, Vec3, Vec3A, Vec4, IVec2, IVec3, IVec4;
    Turning: Vec2, IVec2;
    Homogeneous: Vec4;
    Plane: Vec2;
    Space: Vec3, Vec3A;
}

library! {
    /// Every vector.
    trait Vectors: Describe {
        fn splat(lane) { Self(lane) }
    }

    /// glam's vectors of numbers.
    trait NumberVector: Describe {
        fn from_array(lanes) { Self(lanes) }
        fn to_array(&self) { scalars(self) }
        fn map(self, change) { Self(each_of(scalars(self), change)) }
        fn select(mask, then, otherwise) { Select(otherwise, then, mask) }
        fn with_x(self, x);
        fn with_y(self, y);

        fn cmpeq(self, other) { self == other }
        fn cmpne(self, other) { self != other }
        fn cmplt(self, other) { self < other }
        fn cmple(self, other) { self <= other }
        fn cmpgt(self, other) { self > other }
        fn cmpge(self, other) { self >= other }

        fn dot(self, other) { wrapped(Dot(self, other)) }
        fn dot_into_vec(self, other) { Self(self.dot(other)) }
        fn length_squared(self) { self.dot(self) }
        fn element_sum(self) { wrapped(across(self, |a, b| a + b)) }
        fn element_product(self) { wrapped(across(self, |a, b| a * b)) }
        fn min_element(self) { if is_float(self) { pairwise(self, |a, b| if is_double(a) { wide_min(a, b) } else { lanes_min(a, b) }) } else { across(self, |a, b| Min(a, b)) } }
        fn max_element(self) { if is_float(self) { pairwise(self, |a, b| if is_double(a) { wide_max(a, b) } else { lanes_max(a, b) }) } else { across(self, |a, b| Max(a, b)) } }
        fn min_position(self) { position_of(self, across(self, |least, lane| Select(least, lane, lane < least))) }
        fn max_position(self) { position_of(self, across(self, |most, lane| Select(most, lane, lane > most))) }
    }

    /// Vectors of two lanes.
    trait Vector2: Describe {
        fn new(x, y) { Self(x, y) }
    }

    /// Vectors of three lanes.
    trait Vector3: Describe {
        fn new(x, y, z) { Self(x, y, z) }
    }

    /// Vectors of four lanes.
    trait Vector4: Describe {
        fn new(x, y, z, w) { Self(x, y, z, w) }
    }

    /// glam's vectors of two numbers. The macro adds `xy`, `yxx` and so on.
    trait Lanes2: Describe {
        fn extend(self, z) { vec3(self, z) }
    }

    /// glam's vectors of three numbers. The macro adds `zyx`, `with_xy` and so on.
    trait Lanes3: Describe {
        fn with_z(self, z);
        fn extend(self, w) { vec4(self, w) }
        fn truncate(self) { self.xy() }
        fn cross(self, other) { if is_float(self) { Cross(self, other) } else { wrapped((self * other.yzx() - self.yzx() * other).yzx()) } }
    }

    /// glam's vectors of four numbers. The macro adds `wzyx`, `with_xyz` and so on.
    trait Lanes4: Describe {
        fn with_z(self, z);
        fn with_w(self, w);
        fn truncate(self) { self.xyz() }
    }

    /// Vectors whose lanes have a sign.
    trait Directed: Describe {
        fn distance_squared(self, other) { (self - other).length_squared() }
    }

    /// Those of them with two lanes.
    trait Turning: Describe {
        fn perp(self) { wrapped(vec2(-self.y, self.x)) }
        fn perp_dot(self, other) { wrapped(self.x * other.y - self.y * other.x) }
        fn rotate(self, other) { wrapped(self.x * other + self.y * other.perp()) }
    }

    /// Vectors of four floats.
    trait Homogeneous: Describe {
        fn project(self) { self.xyz() / self.w }
    }

    /// Vectors of `f16`.
    trait HalfVector: Describe {
        fn dot(self, other) { Dot(self, other) }
    }

    /// Vectors of `bool`.
    trait Masks: Describe {
        fn from_array(lanes) { Self(lanes) }
        fn all(self) { All(self) }
        fn any(self) { Any(self) }
        fn bitmask(self) { across_reversed(self as u32, |higher, lane| higher << 1 | lane) }
        fn test(self, index) { self[index] }
        fn set(&mut self, index, value) { self[index] = value }
    }

    /// Vectors of `f32` and `f64`.
    trait FloatVector: Describe {
        fn length(self) { Length(self) }
        fn length_recip(self) { InverseSqrt(Dot(self, self)) }
        fn distance(self, other) { Distance(self, other) }
        fn normalize(self) { Normalize(self) }
        fn is_normalized(self) { Abs(Dot(self, self) - 1.0) <= 2e-4 }
        fn try_normalize(self) { has_direction(self).then_some(Normalize(self)) }
        fn normalize_or(self, fallback) { Select(fallback, Normalize(self), has_direction(self)) }
        fn normalize_or_zero(self) { Select(0.0, Normalize(self), has_direction(self)) }
        fn normalize_and_length(self) {
            (self.normalize_or(Self(0.0).with_x(1.0)), Select(0.0, Length(self), has_direction(self)))
        }
        fn clamp_length(self, shortest, longest) { self.clamp_length_min(shortest).clamp_length_max(longest) }
        fn clamp_length_min(self, shortest) { Select(self, shortest * Normalize(self), Length(self) < shortest) }
        fn clamp_length_max(self, longest) { Select(self, longest * Normalize(self), Length(self) > longest) }
        fn move_towards(self, target, distance) {
            let gap = Distance(self, target);
            // A driver may take zero over a NaN for zero.
            let step = Select((target - self) / gap * distance, gap, gap.is_nan());
            Select(self + step, target, gap <= Max(distance, 1e-4))
        }

        fn project_onto(self, other) { other * (Dot(self, other) / Dot(other, other)) }
        fn reject_from(self, other) { self - self.project_onto(other) }
        fn project_onto_normalized(self, other) { other * Dot(self, other) }
        fn reject_from_normalized(self, other) { self - other * Dot(self, other) }
        fn reflect(self, normal) { Reflect(self, normal) }
        fn refract(self, normal, ratio) { Select(Refract(self, normal, ratio), 0.0, (ratio * Dot(self, normal)).is_nan()) }

        fn abs_diff_eq(self, other, tolerance) { All(Abs(self - other) <= tolerance) }
        fn is_finite_mask(self) { finite_lanes(self) }
        fn is_nan_mask(self) { float_is_nan(self) }
        fn is_negative_mask(self) { sign_bit(self) }
        fn is_negative_bitmask(self) { sign_bit(self).bitmask() }
    }

    /// Those of two lanes.
    trait Plane: Describe {
        fn from_angle(angle) { vec2(Cos(angle), Sin(angle)) }
        fn to_angle(self) { self.y.atan2(self.x) }
        fn angle_to(self, other) { nan_where(self.perp_dot(other).atan2(Dot(self, other)), !(has_direction(self) & has_direction(other))) }
        fn rotate_angle(self, angle) { Self::from_angle(angle).rotate(self) }
        fn rotate_towards(self, other, most) {
            let angle = self.angle_to(other);
            self.rotate_angle(angle.signum() * Clamp(most, Abs(angle) - 3.141592653589793, Abs(angle)))
        }
    }

    /// Those of three.
    trait Space: Describe {
        #[only(Vec3A)]
        fn to_vec3(self) { self }
        #[only(Vec3)]
        fn to_vec3a(self) { self }
        #[only(Vec3A)]
        fn from_vec4(v) { v.xyz() }
        fn from_homogeneous(point) { point.project() }
        fn to_homogeneous(self) { vec4(self, 1.0) }
        fn angle_between(self, other) {
            let (from, to) = (Normalize(self), Normalize(other));
            nan_where(Length(Cross(from, to)).atan2(Dot(from, to)), !(has_direction(self) & has_direction(other)))
        }
        fn angle_to(self, other, axis) { Dot(Cross(self, other), axis).atan2(Dot(self, other)) }
        fn rotate_x(self, angle) { vec3(self.x, self.yz().rotate_angle(angle)) }
        fn rotate_y(self, angle) { vec3(self.y, self.zx().rotate_angle(angle)).zxy() }
        fn rotate_z(self, angle) { vec3(self.xy().rotate_angle(angle), self.z) }
        fn rotate_axis(self, axis, angle) { Quat::mul_vec3(Quat::from_axis_angle(axis, angle), self) }
        fn rotate_towards(self, other, most) {
            let (angle, normal) = (self.angle_between(other), Cross(self, other));
            // Rounding leaves a little of the cross product of parallel vectors, in any direction.
            let is_parallel = Length(normal) <= 1e-6 * Length(self) * Length(other);
            let axis = Normalize(Select(normal, self.any_orthogonal_vector(), is_parallel));
            self.rotate_axis(axis, Clamp(most, angle - 3.141592653589793, angle))
        }
        fn slerp(self, other, amount) {
            let (angle, normal) = (self.angle_between(other), Cross(self, other));
            let axis = Normalize(Select(normal, self.any_orthogonal_vector(), Abs(angle - 1.5707964) > 1.57));
            let turned = self.rotate_axis(axis, angle * amount) * Mix(1.0, Length(other) / Length(self), amount);
            // With no angle between them, or none to speak of, it moves in a straight line.
            Select(self.lerp(other, amount), turned, angle > 8e-4)
        }
        fn any_orthogonal_vector(self) { Cross(self, Select(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), Abs(self.x) > Abs(self.y))) }
        fn any_orthonormal_vector(self) { self.any_orthonormal_pair().1 }
        fn any_orthonormal_pair(self) {
            // The x and y axes, carried along by the reflection that takes the z axis to `self`.
            let side = self.z.signum();
            let mirror = self + vec3(0.0, 0.0, side);
            let scaled = mirror / mirror.z;
            (vec3(1.0, 0.0, 0.0) - side * self.x * scaled, vec3(0.0, side, 0.0) - self.y * scaled)
        }
    }
}
