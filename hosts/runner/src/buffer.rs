//! Elements that stay where they were computed.

use crate::Runner;
use crate::faults::Doubts;
use crate::memory::Block;
use typeshade_core::Error;
use typeshade_core::data::{Codec, GpuType};
use typeshade_host::{Store, TypedBuffer};

/// What a kernel can take and give: any `GpuType` that is plain data.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take or give `{Self}`",
    note = "it must be `Copy`, with `#[derive(GpuType)]`"
)]
pub trait Element: GpuType + Copy + Send + Sync {}

impl<T: GpuType + Copy + Send + Sync> Element for T {}

/// Elements on a runner's device. Dropping it gives its memory back for the next one.
pub struct Buffer<T> {
    pub(crate) runner: Runner,
    pub(crate) contents: Contents<T>,
}

pub(crate) enum Contents<T> {
    Host(Vec<T>),
    Device(Block, Doubts),
}

impl<T: Element> Buffer<T> {
    /// How many elements it has.
    pub fn len(&self) -> usize {
        match &self.contents {
            Contents::Host(values) => values.len(),
            Contents::Device(block, _) => block.count,
        }
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The runner that it belongs to.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Waits for its elements, and copies them here.
    ///
    /// Fails with SD0205 if the driver cut short a loop that they were computed by.
    pub async fn read(&self) -> Result<Vec<T>, Error> {
        match &self.contents {
            Contents::Host(values) => Ok(values.clone()),
            Contents::Device(block, doubts) => {
                self.runner.faults.before_read(doubts).await?;
                block.read().await
            }
        }
    }

    /// Copies its elements to a vertex or storage buffer of the same length, for a draw to read.
    ///
    /// They do not leave the device, which must be the runner's. The `Cpu` route uploads them, to
    /// any device.
    pub fn copy_to<S: Store + 'static>(&self, buffer: &TypedBuffer<T, S>) -> Result<(), Error> {
        buffer.takes(self.len())?;
        match &self.contents {
            Contents::Host(values) => buffer.write(0, values),
            Contents::Device(block, doubts) => {
                self.runner.faults.before_copy(doubts)?;
                let bytes = block.count as u64 * Codec::<T>::new()?.stride() as u64;
                block.owner().copy(block.id(), bytes, &buffer.raw)
            }
        }
    }

    /// As [`read`](Self::read), with no copy on the CPU route.
    pub async fn into_vec(self) -> Result<Vec<T>, Error> {
        match self.contents {
            Contents::Host(values) => Ok(values),
            Contents::Device(..) => self.read().await,
        }
    }
}

impl<T: Element> std::fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Buffer")
            .field("len", &self.len())
            .field("route", &self.runner.route())
            .finish()
    }
}
