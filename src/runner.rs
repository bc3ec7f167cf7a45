//! Runs a `#[kernel]` wherever it can. Needs the feature `runner`.

pub use typeshade_runner::*;

use crate::Error;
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
/// Combines by taking the least, lane by lane.
pub struct Min;
/// Combines by taking the greatest, lane by lane.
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
    Min: f32, i32, u32, Vec2, Vec3, Vec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4 => |a, b| a.min(b);
    Max: f32, i32, u32, Vec2, Vec3, Vec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4 => |a, b| a.max(b);
}

/// How many elements one step of a reduction makes one of.
const FOLDED: usize = 32;
/// The same for a scan, each of whose elements goes over its own run again.
const SCANNED: usize = 4;

#[shader]
fn run<T: Copy, C: Combine<T>>(values: &[T], from: usize, to: usize) -> T {
    values[from + 1..to].iter().fold(values[from], |so_far, &next| C::combine(so_far, next))
}

#[kernel]
fn totals<T: Copy, C: Combine<T>, const RUN: usize>(i: usize, values: &[T]) -> T {
    run::<T, C>(values, i * RUN, (i * RUN + RUN).min(values.len()))
}

/// `before` is the scan of the totals of the runs.
#[kernel]
fn prefixes<T: Copy, C: Combine<T>>(i: usize, values: &[T], before: &[T]) -> T {
    let own = run::<T, C>(values, i / SCANNED * SCANNED, i + 1);
    if i < SCANNED { own } else { C::combine(before[i / SCANNED - 1], own) }
}

/// Reductions and scans. Every route combines in the same order, so floats round alike.
// The futures hold a device that stays on its thread, so a `Send` bound would be of no use.
#[allow(async_fn_in_trait)]
pub trait Reduce<T: Element>: Sized {
    /// All the elements as one, which stays on the device. Of an empty buffer, none.
    fn reduce<C: Combine<T>>(&self) -> Result<Buffer<T>, Error>;

    /// Each element combined with all those before it.
    fn scan<C: Combine<T>>(&self) -> Result<Buffer<T>, Error>;

    /// Each element plus all those before it.
    fn prefix_sum(&self) -> Result<Buffer<T>, Error>
    where
        Sum: Combine<T>,
    {
        self.scan::<Sum>()
    }

    /// The sum, which is zero for an empty buffer.
    async fn sum(&self) -> Result<T, Error>
    where
        Sum: Combine<T>,
    {
        Ok(self.reduce::<Sum>()?.read().await?.pop().unwrap_or_else(|| T::read_words(&mut || 0)))
    }

    /// The least, unless it is empty.
    async fn min(&self) -> Result<Option<T>, Error>
    where
        Min: Combine<T>,
    {
        Ok(self.reduce::<Min>()?.read().await?.pop())
    }

    /// The greatest, unless it is empty.
    async fn max(&self) -> Result<Option<T>, Error>
    where
        Max: Combine<T>,
    {
        Ok(self.reduce::<Max>()?.read().await?.pop())
    }
}

impl<T: Element> Reduce<T> for Buffer<T> {
    fn reduce<C: Combine<T>>(&self) -> Result<Self, Error> {
        let fewer =
            totals::launch::<T, C, FOLDED>(self.runner(), self.len().div_ceil(FOLDED), self)?;
        if fewer.len() > 1 { fewer.reduce::<C>() } else { Ok(fewer) }
    }

    fn scan<C: Combine<T>>(&self) -> Result<Self, Error> {
        let runs = self.len().div_ceil(SCANNED);
        let before = (runs > 1)
            .then(|| totals::launch::<T, C, SCANNED>(self.runner(), runs, self)?.scan::<C>())
            .transpose()?;
        prefixes::launch::<T, C>(self.runner(), self.len(), self, before.as_ref().unwrap_or(self))
    }
}
