//! The kernels that a reduction and a scan are made of.

use super::Combine;
use crate::prelude::*;
use crate::rust::Kernel;

/// How many elements one step of a reduction makes one of.
pub(super) const FOLDED: usize = 32;
/// The same for a scan, each of whose elements goes over its own run again.
pub(super) const SCANNED: usize = 4;

#[shader]
fn run<T: Copy, C: Combine<T>>(values: &[T], from: usize, to: usize) -> T {
    // `take` changes nothing, but shows that the loop is short, so that no driver's is checked.
    let rest = values[from + 1..to].iter().take(FOLDED);
    rest.fold(values[from], |so_far, &next| C::combine(so_far, next))
}

#[kernel]
pub(super) fn totals<T: Copy, C: Combine<T>, const RUN: usize>(i: usize, values: &[T]) -> T {
    run::<T, C>(values, i * RUN, (i * RUN + RUN).min(values.len()))
}

/// `before` is the scan of the totals of the runs.
#[kernel]
pub(super) fn prefixes<T: Copy, C: Combine<T>>(i: usize, values: &[T], before: &[T]) -> T {
    // With one variable, a long element is built in one place. Each more is slow to compile on Mesa.
    let mut prefix = run::<T, C>(values, i / SCANNED * SCANNED, i + 1);
    if i >= SCANNED {
        prefix = C::combine(before[i / SCANNED - 1], prefix);
    }
    prefix
}

/// The kernels that reduce and scan a buffer of `T` by `C`, for a build script to bake.
pub fn reduction<T: Copy + GpuType, C: Combine<T>>() -> [Kernel; 3] {
    [
        totals::definition::<T, C, FOLDED>(),
        totals::definition::<T, C, SCANNED>(),
        prefixes::definition::<T, C>(),
    ]
}
