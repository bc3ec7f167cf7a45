//! What a kernel's first parameter can be.

use typeshade_core::glam::UVec2;

/// A kernel's index: `usize` or `u32`, or `UVec2` for a grid that is stored row by row.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot index a kernel",
    note = "use `usize`, `u32` or `UVec2`"
)]
pub trait Index: Sized + 'static {
    /// How many elements there are: a count, or a width and a height.
    type Size: Copy + Sync;

    #[doc(hidden)]
    const IS_GRID: bool = false;

    /// The width and the height.
    #[doc(hidden)]
    fn extent(size: Self::Size) -> [u64; 2];

    /// The index of the element at a position.
    #[doc(hidden)]
    fn at(position: usize, size: Self::Size) -> Self;
}

macro_rules! counts {
    ($($type:ty)*) => {$(
        impl Index for $type {
            type Size = usize;

            fn extent(count: usize) -> [u64; 2] {
                [count as u64, 1]
            }

            #[inline]
            fn at(position: usize, _: usize) -> Self {
                position as Self
            }
        }
    )*};
}
counts!(usize u32);

impl Index for UVec2 {
    type Size = Self;

    const IS_GRID: bool = true;

    fn extent(size: Self) -> [u64; 2] {
        size.to_array().map(u64::from)
    }

    #[inline]
    fn at(position: usize, size: Self) -> Self {
        Self::new(position as u32 % size.x, position as u32 / size.x)
    }
}
