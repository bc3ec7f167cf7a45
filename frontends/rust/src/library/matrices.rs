//! glam's matrices and its quaternion.

use super::support::*;

implement! {
    Matrices: Mat2, Mat3, Mat3A, Mat4;
    Matrix2: Mat2;
    Matrix3: Mat3, Mat3A;
    Matrix4: Mat4;
    Quaternion: Quat;
}

library! {
    /// Every matrix.
    trait Matrices: Describe {
        fn from_cols_array(numbers) { Self(numbers) }
        fn from_cols_array_2d(columns) { Self(columns) }
        fn from_rows_array(numbers) { Transpose(Self(numbers)) }
        fn to_cols_array(&self) { scalars(self) }
        fn to_cols_array_2d(&self) { each_of(columns(self), |column| scalars(column)) }
        fn to_rows_array(&self) { scalars(Transpose(self)) }
        fn col(&self, index) { self[index] }
        fn col_mut(&mut self, index) { &mut self[index] }
        fn row(&self, index) { Transpose(self)[index] }
        fn set_row(&mut self, index, row) { for column in 0usize..scalars(row).len() { self[column][index] = row[column] } }

        fn is_finite(&self) { across(each_of(columns(self), |column| column.is_finite()), |a, b| a & b) }
        fn is_nan(&self) { across(each_of(columns(self), |column| column.is_nan()), |a, b| a | b) }
        fn transpose(&self) { Transpose(self) }
        fn determinant(&self) { Determinant(self) }
        fn try_inverse(&self) {
            let inverse = self.inverse();
            (inverse.is_finite() & (Determinant(self) != 0.0)).then_some(inverse)
        }
        fn inverse_or_zero(&self) { self.try_inverse().value }
        fn mul_scalar(&self, factor) { self * factor }
        fn div_scalar(&self, divisor) { self * (1.0 / divisor) }
        fn mul_diagonal_scale(&self, scale) { self * Self::from_diagonal(scale) }
        fn abs(&self) { Self(each_of(columns(self), |column| Abs(column))) }
        fn recip(&self) { Self(each_of(columns(self), |column| 1.0 / column)) }
        fn abs_diff_eq(&self, other, tolerance) {
            across(each_of(columns(self - other), |column| All(Abs(column) <= tolerance)), |a, b| a & b)
        }
    }

    /// `Mat2`.
    trait Matrix2: Describe {
        fn from_cols(x, y) { Self(x, y) }
        fn from_rows(x, y) { Transpose(Self(x, y)) }
        fn from_diagonal(d) { Self(d.x, 0.0, 0.0, d.y) }
        fn from_angle(angle) { Self(Vec2::from_angle(angle), Vec2::from_angle(angle).perp()) }
        fn from_scale_angle(scale, angle) { Self::from_angle(angle).mul_diagonal_scale(scale) }
        fn from_mat3(m) { Self(m[0].xy(), m[1].xy()) }
        #[only(Mat2)]
        fn from_mat3a(m) { Self::from_mat3(m) }
        fn diagonal(&self) { vec2(self[0].x, self[1].y) }
        fn mul_vec2(&self, v) { self * v }
        fn transpose_mul_vec2(&self, v) { v * self }
        fn mul_mat2(&self, other) { self * other }
        fn add_mat2(&self, other) { self + other }
        fn sub_mat2(&self, other) { self - other }
        fn inverse(&self) { Self(self[1].y, -self[0].y, -self[1].x, self[0].x) * (1.0 / Determinant(self)) }
    }

    /// `Mat3`.
    trait Matrix3: Describe {
        fn from_cols(x, y, z) { Self(x, y, z) }
        fn from_rows(x, y, z) { Transpose(Self(x, y, z)) }
        fn from_diagonal(d) { Self(d.x, 0.0, 0.0, 0.0, d.y, 0.0, 0.0, 0.0, d.z) }
        fn from_mat2(m) { Self(vec3(m[0], 0.0), vec3(m[1], 0.0), vec3(0.0, 0.0, 1.0)) }
        fn from_mat4(m) { Self(m[0].xyz(), m[1].xyz(), m[2].xyz()) }
        fn from_quat(q) {
            let twice = 2.0 * q.xyz();
            let (outer, spin) = (Self(q.x * twice, q.y * twice, q.z * twice), q.w * twice);
            let even = 1.0 - Dot(twice, q.xyz());
            outer + Self(even, spin.z, -spin.y, -spin.z, even, spin.x, spin.y, -spin.x, even)
        }
        fn from_euler(order, a, b, c) { Self::from_quat(Quat::from_euler(order, a, b, c)) }
        fn from_axis_angle(axis, angle) { Self::from_quat(Quat::from_axis_angle(axis, angle)) }
        fn from_rotation_x(angle) {
            let (sin, cos) = angle.sin_cos();
            Self(1.0, 0.0, 0.0, 0.0, cos, sin, 0.0, -sin, cos)
        }
        fn from_rotation_y(angle) {
            let (sin, cos) = angle.sin_cos();
            Self(cos, 0.0, -sin, 0.0, 1.0, 0.0, sin, 0.0, cos)
        }
        fn from_rotation_z(angle) { Self::from_angle(angle) }
        fn from_angle(angle) { Self::from_mat2(Mat2::from_angle(angle)) }
        fn from_scale(scale) { Self::from_diagonal(vec3(scale, 1.0)) }
        fn from_translation(by) { Self(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(by, 1.0)) }
        fn from_scale_angle_translation(scale, angle, by) { Self::from_translation(by) * Self::from_mat2(Mat2::from_scale_angle(scale, angle)) }
        fn diagonal(&self) { vec3(self[0].x, self[1].y, self[2].z) }
        fn transform_point2(&self, p) { (self * vec3(p, 1.0)).xy() }
        fn transform_vector2(&self, v) { (self * vec3(v, 0.0)).xy() }
        fn mul_vec3(&self, v) { self * v }
        #[only(Mat3, Mat3A)]
        fn mul_vec3a(&self, v) { self * v }
        fn transpose_mul_vec3(&self, v) { v * self }
        fn mul_mat3(&self, other) { self * other }
        fn add_mat3(&self, other) { self + other }
        fn sub_mat3(&self, other) { self - other }
        fn inverse(&self) {
            let cofactors = Self(Cross(self[1], self[2]), Cross(self[2], self[0]), Cross(self[0], self[1]));
            Transpose(cofactors) * (1.0 / Dot(self[0], cofactors[0]))
        }
    }

    /// `Mat4`.
    trait Matrix4: Describe {
        fn from_cols(x, y, z, w) { Self(x, y, z, w) }
        fn from_rows(x, y, z, w) { Transpose(Self(x, y, z, w)) }
        fn from_diagonal(d) { Self(d.x, 0.0, 0.0, 0.0, 0.0, d.y, 0.0, 0.0, 0.0, 0.0, d.z, 0.0, 0.0, 0.0, 0.0, d.w) }
        fn from_mat3_translation(m, by) { Self(vec4(m[0], 0.0), vec4(m[1], 0.0), vec4(m[2], 0.0), vec4(by, 1.0)) }
        fn from_mat3(m) { Self::from_mat3_translation(m, vec3(0.0)) }
        #[only(Mat4)]
        fn from_mat3a(m) { Self::from_mat3(m) }
        fn from_quat(q) { Self::from_mat3(Mat3::from_quat(q)) }
        fn from_euler(order, a, b, c) { Self::from_quat(Quat::from_euler(order, a, b, c)) }
        fn from_axis_angle(axis, angle) { Self::from_mat3(Mat3::from_axis_angle(axis, angle)) }
        fn from_rotation_x(angle) { Self::from_mat3(Mat3::from_rotation_x(angle)) }
        fn from_rotation_y(angle) { Self::from_mat3(Mat3::from_rotation_y(angle)) }
        fn from_rotation_z(angle) { Self::from_mat3(Mat3::from_rotation_z(angle)) }
        fn from_scale(scale) { Self::from_diagonal(vec4(scale, 1.0)) }
        fn from_translation(by) { Self::from_mat3_translation(Mat3::from_diagonal(vec3(1.0)), by) }
        fn from_rotation_translation(q, by) { Self::from_mat3_translation(Mat3::from_quat(q), by) }
        fn from_scale_rotation_translation(scale, q, by) { Self::from_mat3_translation(Mat3::from_quat(q).mul_diagonal_scale(scale), by) }
        fn to_scale_rotation_translation(&self) {
            let (x, y, z) = (self[0].xyz(), self[1].xyz(), self[2].xyz());
            let scale = vec3(Length(x) * Determinant(self).signum(), Length(y), Length(z));
            (scale, Quat::from_rotation_axes(x / scale.x, y / scale.y, z / scale.z), self[3].xyz())
        }
        fn diagonal(&self) { vec4(self[0].x, self[1].y, self[2].z, self[3].w) }
        fn project_point3(&self, p) { (self * vec4(p, 1.0)).project() }
        fn transform_point3(&self, p) { (self * vec4(p, 1.0)).xyz() }
        fn transform_vector3(&self, v) { (self * vec4(v, 0.0)).xyz() }
        #[only(Mat4)]
        fn project_point3a(&self, p) { self.project_point3(p) }
        #[only(Mat4)]
        fn transform_point3a(&self, p) { self.transform_point3(p) }
        #[only(Mat4)]
        fn transform_vector3a(&self, v) { self.transform_vector3(v) }
        fn mul_vec4(&self, v) { self * v }
        fn transpose_mul_vec4(&self, v) { v * self }
        fn mul_mat4(&self, other) { self * other }
        fn add_mat4(&self, other) { self + other }
        fn sub_mat4(&self, other) { self - other }
        fn inverse(&self) {
            // Each pair of columns spans a line, with a moment and a direction.
            let (a, b, c, d) = (self[0], self[1], self[2], self[3]);
            let (ab_moment, cd_moment) = (Cross(a.xyz(), b.xyz()), Cross(c.xyz(), d.xyz()));
            let (ab, cd) = (a.xyz() * b.w - b.xyz() * a.w, c.xyz() * d.w - d.xyz() * c.w);
            let rows = Self(
                vec4(Cross(b.xyz(), cd) + cd_moment * b.w, -Dot(b.xyz(), cd_moment)),
                vec4(Cross(cd, a.xyz()) - cd_moment * a.w, Dot(a.xyz(), cd_moment)),
                vec4(Cross(d.xyz(), ab) + ab_moment * d.w, -Dot(d.xyz(), ab_moment)),
                vec4(Cross(ab, c.xyz()) - ab_moment * c.w, Dot(c.xyz(), ab_moment)),
            );
            Transpose(rows) * (1.0 / (Dot(ab_moment, cd) + Dot(cd_moment, ab)))
        }
    }

    /// `Quat`.
    trait Quaternion: Describe {
        fn from_xyzw(x, y, z, w) { vec4(x, y, z, w) }
        fn from_array(lanes) { Self(lanes) }
        fn from_vec4(lanes) { lanes }
        fn from_axis_angle(axis, angle) { vec4(axis * Sin(0.5 * angle), Cos(0.5 * angle)) }
        fn from_scaled_axis(v) { Quat::from_axis_angle(v.normalize_or_zero(), Length(v)) }
        fn from_rotation_x(angle) { vec4(Sin(0.5 * angle), 0.0, 0.0, Cos(0.5 * angle)) }
        fn from_rotation_y(angle) { vec4(0.0, Sin(0.5 * angle), 0.0, Cos(0.5 * angle)) }
        fn from_rotation_z(angle) { vec4(0.0, 0.0, Sin(0.5 * angle), Cos(0.5 * angle)) }
        fn from_rotation_arc(from, to) {
            let cosine = Dot(from, to);
            let axis = Select(Cross(from, to), 0.0, cosine > nearly_one(cosine));
            if cosine < -nearly_one(cosine) { vec4(from.any_orthonormal_vector(), 0.0) } else { Normalize(vec4(axis, 1.0 + cosine)) }
        }
        fn from_rotation_arc_colinear(from, to) { Quat::from_rotation_arc(from, Select(to, -to, Dot(from, to) < 0.0)) }
        fn from_rotation_arc_2d(from, to) {
            let cosine = Dot(from, to);
            let sine = Select(from.perp_dot(to), 0.0, cosine > nearly_one(cosine));
            if cosine < -nearly_one(cosine) { vec4(0.0, 0.0, 1.0, 0.0) } else { Normalize(vec4(0.0, 0.0, sine, 1.0 + cosine)) }
        }
        fn from_rotation_axes(x, y, z) {
            // Each of these is the result times one of its lanes. Take a lane that is not small.
            let (sums, spin) = (vec3(y.z + z.y, z.x + x.z, x.y + y.x), vec3(y.z - z.y, z.x - x.z, x.y - y.x));
            let by_x = vec4(1.0 + x.x - y.y - z.z, sums.z, sums.y, spin.x);
            let by_y = vec4(sums.z, 1.0 - x.x + y.y - z.z, sums.x, spin.y);
            let by_z = vec4(sums.y, sums.x, 1.0 - x.x - y.y + z.z, spin.z);
            let by_w = vec4(spin, 1.0 + x.x + y.y + z.z);
            Normalize(Select(Select(by_w, by_z, x.x + y.y <= 0.0), Select(by_y, by_x, y.y <= x.x), z.z <= 0.0))
        }
        fn from_mat3(m) { Quat::from_rotation_axes(m[0], m[1], m[2]) }
        #[only(Quat)]
        fn from_mat3a(m) { Quat::from_mat3(m) }
        #[only(Quat)]
        fn from_affine3a(affine) { Quat::from_mat3(linear(affine)) }
        fn from_mat4(m) { Quat::from_mat3(Mat3::from_mat4(m)) }
        fn from_euler(order, a, b, c) {
            euler_product(order, euler_turn(order, 0x5a05a_u32, a), euler_turn(order, 0x981981_u32, b), euler_turn(order, 0x5a624_u32, c))
        }
        fn to_array(&self) { scalars(self) }
        fn xyz(self) { self.xyz() }
        fn to_axis_angle(self) {
            let sine = Length(self.xyz());
            if sine >= 1e-8 { (self.xyz() / sine, 2.0 * sine.atan2(self.w)) } else { (vec3(1.0, 0.0, 0.0), 0.0) }
        }
        fn to_scaled_axis(self) {
            let (axis, angle) = Quat::to_axis_angle(self);
            axis * angle
        }

        fn conjugate(self) { vec4(-self.xyz(), self.w) }
        fn inverse(self) { vec4(-self.xyz(), self.w) }
        fn dot(self, other) { Dot(self, other) }
        fn length(self) { Length(self) }
        fn length_squared(self) { Dot(self, self) }
        fn length_recip(self) { self.length_recip() }
        fn normalize(self) { Normalize(self) }
        fn is_normalized(self) { self.is_normalized() }
        fn is_finite(self) { self.is_finite() }
        fn is_nan(self) { self.is_nan() }
        fn is_near_identity(self) { Abs(self.w) > 0.999999 }
        fn abs_diff_eq(self, other, tolerance) { self.abs_diff_eq(other, tolerance) }
        fn angle_between(self, other) { 2.0 * Acos(Saturate(Abs(Dot(self, other)))) }
        fn lerp(self, other, amount) { Normalize(Mix(self, other * Dot(self, other).signum(), amount)) }
        fn slerp(self, other, amount) { Quat::slerp_long(self, Select(other, -other, Dot(self, other) < 0.0), amount) }
        fn slerp_long(self, other, amount) {
            let angle = 2.0 * Distance(self, other).atan2(Length(self + other));
            let weights = vec2(1.0 - amount, amount);
            // No one arc joins a quaternion to itself or to its opposite, so those blend in a straight line.
            let weights = Select(weights, Sin(weights * angle), (angle > 5e-4) & (angle < 3.1411));
            Normalize(self * weights.x + other * weights.y)
        }
        fn rotate_towards(self, other, most) {
            // To turn away is to turn towards the rotation that is furthest from `other`.
            let target = Select(other, Normalize(self - other * Dot(self, other)), most < 0.0);
            let amount = Saturate(Abs(most) / Max(Quat::angle_between(self, target), 1e-4));
            Select(Quat::slerp(self, target, amount), other, Quat::angle_between(self, other) <= 1e-4)
        }
        fn mul_quat(self, other) {
            let (a, b) = (self.xyz(), other.xyz());
            vec4(self.w * b + other.w * a + Cross(a, b), self.w * other.w - Dot(a, b))
        }
        #[only(Quat)]
        fn mul_vec3a(self, v) { Quat::mul_vec3(self, v) }
        fn mul_vec3(self, v) {
            let axis = self.xyz();
            (self.w * self.w - Dot(axis, axis)) * v + 2.0 * (Dot(axis, v) * axis + self.w * Cross(axis, v))
        }
    }
}
