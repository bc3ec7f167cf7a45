//! Reductions and scans, as launches of their steps.

use super::steps::{FOLDED, SCANNED, prefixes, totals};
use super::*;
use crate::Error;

/// Reductions and scans. Every route combines in the same order, so floats round alike.
// The futures hold a device that stays on its thread, so a `Send` bound would be of no use.
#[allow(async_fn_in_trait)]
pub trait Reduce<T: Element>: Sized {
    /// All the elements as one, which stays on the device. Of an empty buffer, none.
    fn reduce<C: Combine<T>>(&self) -> Result<Buffer<T>, Error> {
        self.reduce_from::<C>(&reduction::<T, C>())
    }

    /// As [`reduce`](Self::reduce), from a [`reduction`] as a build script baked it.
    fn reduce_from<C: Combine<T>>(&self, steps: &[impl Passes; 3]) -> Result<Buffer<T>, Error>;

    /// Each element combined with all those before it.
    fn scan<C: Combine<T>>(&self) -> Result<Buffer<T>, Error> {
        self.scan_from::<C>(&reduction::<T, C>())
    }

    /// As [`scan`](Self::scan), from a [`reduction`] as a build script baked it.
    fn scan_from<C: Combine<T>>(&self, steps: &[impl Passes; 3]) -> Result<Buffer<T>, Error>;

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
    fn reduce_from<C: Combine<T>>(&self, steps: &[impl Passes; 3]) -> Result<Self, Error> {
        let [fold, ..] = steps;
        let runs = self.len().div_ceil(FOLDED);
        let fewer = totals::launch_from::<T, C, FOLDED>(fold, self.runner(), runs, self)?;
        if fewer.len() > 1 { fewer.reduce_from::<C>(steps) } else { Ok(fewer) }
    }

    fn scan_from<C: Combine<T>>(&self, steps: &[impl Passes; 3]) -> Result<Self, Error> {
        let [_, up, down] = steps;
        let runner = self.runner();
        let runs = self.len().div_ceil(SCANNED);
        let totals = || totals::launch_from::<T, C, SCANNED>(up, runner, runs, self);
        let before = (runs > 1).then(|| totals()?.scan_from::<C>(steps)).transpose()?;
        prefixes::launch_from::<T, C>(
            down,
            runner,
            self.len(),
            self,
            before.as_ref().unwrap_or(self),
        )
    }
}
