//! The ways to combine the elements of a buffer.

use crate::prelude::*;

/// An associative way to make one `T` of two. It need not be commutative.
#[shader]
pub trait Combine<T> {
    /// `first` comes before `second` in the buffer.
    fn combine(first: T, second: T) -> T;
}

/// Makes a [`Combine`] of a `#[shader]` function: `combine!(Nearest: Hit = nearer)`.
#[macro_export]
macro_rules! combine {
    ($visibility:vis $name:ident: $type:ty = $function:expr) => {
        #[doc = concat!("Combines by `", stringify!($function), "`.")]
        $visibility struct $name;

        #[$crate::shader]
        impl $crate::runner::Combine<$type> for $name {
            fn combine(first: $type, second: $type) -> $type {
                $function(first, second)
            }
        }
    };
}

/// Combines by adding. Integers wrap.
pub struct Sum;
/// Combines by taking the least, lane by lane. A NaN counts as missing.
pub struct Min;
/// Combines by taking the greatest, lane by lane. A NaN counts as missing.
pub struct Max;

macro_rules! numbers {
    ($($name:ident: $($type:ty),* => |$a:ident, $b:ident| $body:expr;)*) => {$($(
        #[shader]
        impl Combine<$type> for $name {
            fn combine($a: $type, $b: $type) -> $type {
                $body
            }
        }
    )*)*};
}

numbers! {
    Sum: f32, Vec2, Vec3, Vec4 => |a, b| a + b;
    Sum: i32, u32, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4 => |a, b| a.wrapping_add(b);
    Min: f32, i32, u32, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4 => |a, b| a.min(b);
    Max: f32, i32, u32, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4 => |a, b| a.max(b);
    // Where a lane is NaN, glam's `min` and `max` give the second operand's.
    Min: Vec2 => |a, b| Vec2::select(a.is_nan_mask(), b, b.min(a));
    Min: Vec3 => |a, b| Vec3::select(a.is_nan_mask(), b, b.min(a));
    Min: Vec4 => |a, b| Vec4::select(a.is_nan_mask(), b, b.min(a));
    Max: Vec2 => |a, b| Vec2::select(a.is_nan_mask(), b, b.max(a));
    Max: Vec3 => |a, b| Vec3::select(a.is_nan_mask(), b, b.max(a));
    Max: Vec4 => |a, b| Vec4::select(a.is_nan_mask(), b, b.max(a));
}
