//! Vectors of `f16`, which glam lacks.

use glam::{Vec2, Vec3, Vec4};
use half::f16;
use std::ops;

macro_rules! half_vectors {
    ($($name:ident $wide:ident $widen:ident $count:literal: $($lane:ident)*;)*) => {$(
        #[doc = concat!("A vector of ", $count, " `f16`s. Convert with `From`, as to and from glam's.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name {
            $(#[doc = concat!("Lane ", stringify!($lane), ".")] pub $lane: f16,)*
        }

        impl $name {
            /// A vector from its lanes.
            pub const fn new($($lane: f16),*) -> Self {
                Self { $($lane),* }
            }

            /// A vector with this in every lane.
            pub const fn splat(value: f16) -> Self {
                Self { $($lane: value),* }
            }

            /// The sum of the products of the lanes.
            pub fn dot(self, other: Self) -> f16 {
                f16::from_f32(self.$widen().dot(other.$widen()))
            }

            /// The same vector with `f32` lanes.
            pub fn $widen(self) -> $wide {
                $wide::new($(self.$lane.to_f32()),*)
            }
        }

        impl From<[f16; $count]> for $name {
            fn from([$($lane),*]: [f16; $count]) -> Self {
                Self { $($lane),* }
            }
        }

        impl From<$name> for [f16; $count] {
            fn from(vector: $name) -> Self {
                [$(vector.$lane),*]
            }
        }

        /// Rounds each lane.
        impl From<$wide> for $name {
            fn from(vector: $wide) -> Self {
                vector.to_array().map(f16::from_f32).into()
            }
        }

        impl From<$name> for $wide {
            fn from(vector: $name) -> Self {
                vector.$widen()
            }
        }

        impl ops::Neg for $name {
            type Output = Self;

            fn neg(self) -> Self {
                Self { $($lane: -self.$lane),* }
            }
        }

        operators!($name $widen: Add add AddAssign add_assign, Sub sub SubAssign sub_assign,
            Mul mul MulAssign mul_assign, Div div DivAssign div_assign);
    )*};
}

macro_rules! operators {
    ($name:ident $widen:ident: $($op:ident $method:ident $assign:ident $assign_method:ident),*) => {$(
        impl ops::$op for $name {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.$widen().$method(other.$widen()).into()
            }
        }

        impl ops::$op<f16> for $name {
            type Output = Self;

            fn $method(self, other: f16) -> Self {
                self.$method(Self::splat(other))
            }
        }

        impl<R> ops::$assign<R> for $name
        where
            Self: ops::$op<R, Output = Self>,
        {
            fn $assign_method(&mut self, other: R) {
                *self = ops::$op::$method(*self, other);
            }
        }
    )*};
}

half_vectors! { HVec2 Vec2 as_vec2 2: x y; HVec3 Vec3 as_vec3 3: x y z; HVec4 Vec4 as_vec4 4: x y z w; }
