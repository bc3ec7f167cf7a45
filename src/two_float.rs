//! Positions that are too far from the origin for an `f32`.

use crate::intrinsics::precise;
use crate::{GpuType, shader};
use typeshade_core::glam::{Vec2, Vec3};

/// An `f32`, a `Vec2` or a `Vec3` with 48 bits in each lane, as the sum of two.
///
/// A vertex shader can subtract the camera's position from one for a few instructions, where an
/// `f64` takes some hundred. That is all that it is for.
///
/// ```
/// use typeshade::{TwoFloat, prelude::*};
///
/// #[shader(vertex)]
/// fn vs(place: TwoFloat<Vec2>, #[uniform] eye: &TwoFloat<Vec2>) -> Vec4 {
///     place.relative_to(*eye).extend(0.0).extend(1.0)
/// }
///
/// let eye = TwoFloat::from([20_037_508.0, 0.0]);
/// let near = vs(TwoFloat::from([20_037_508.125, 0.0]), &eye);
/// assert_eq!(near.x, 0.125);
/// # module! { entries: [vs] }.unwrap();
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, GpuType)]
pub struct TwoFloat<T> {
    /// The nearest `f32`s.
    pub high: T,
    /// What those leave out.
    pub low: T,
}

impl From<f64> for TwoFloat<f32> {
    fn from(number: f64) -> Self {
        let high = number as f32;
        Self { high, low: (number - f64::from(high)) as f32 }
    }
}

macro_rules! vectors {
    ($($vector:ident $lanes:literal)*) => {$(
        impl From<[f64; $lanes]> for TwoFloat<$vector> {
            fn from(numbers: [f64; $lanes]) -> Self {
                let lanes = numbers.map(TwoFloat::from);
                Self { high: lanes.map(|lane| lane.high).into(), low: lanes.map(|lane| lane.low).into() }
            }
        }
    )*};
}

vectors!(Vec2 2 Vec3 3);

macro_rules! differences {
    ($($type:ident)*) => {$(
        #[shader]
        impl TwoFloat<$type> {
            /// `self - origin`. The nearer the two are, the less of it is lost.
            pub fn relative_to(self, origin: Self) -> $type {
                precise((self.high - origin.high) + (self.low - origin.low))
            }
        }
    )*};
}

differences!(f32 Vec2 Vec3);
