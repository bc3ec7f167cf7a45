//! Elements that stay where they were computed.

use crate::Runner;
use crate::resident::Block;
use typeshade_core::Error;
use typeshade_core::data::{GpuType, decode_slice};
use typeshade_core::reflect::Layout;

/// What a kernel can take and give: any `GpuType` that is plain data.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take or give `{Self}`",
    note = "it must be `Copy`, with `#[derive(GpuType)]`"
)]
pub trait Element: GpuType + Copy + Send + Sync {}

impl<T: GpuType + Copy + Send + Sync> Element for T {}

/// The bytes from one `T` to the next.
pub(crate) fn stride<T: GpuType>() -> Result<u64, Error> {
    Layout::of_type::<T>().map(|layout| layout.stride().into())
}

/// Elements on a runner's device. Dropping it gives its memory back for the next one.
pub struct Buffer<T> {
    pub(crate) runner: Runner,
    pub(crate) contents: Contents<T>,
}

pub(crate) enum Contents<T> {
    Host(Vec<T>),
    Device(Block),
}

impl<T: Element> Buffer<T> {
    /// How many elements it has.
    pub fn len(&self) -> usize {
        match &self.contents {
            Contents::Host(values) => values.len(),
            Contents::Device(block) => block.count,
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
    pub async fn read(&self) -> Result<Vec<T>, Error> {
        let block = match &self.contents {
            Contents::Host(values) => return Ok(values.clone()),
            Contents::Device(block) => block,
        };
        let (length, mut values) = (block.count * stride::<T>()? as usize, Ok(Vec::new()));
        block.read(&mut |bytes| values = decode_slice(&bytes[..length])).await.and(values)
    }

    /// As [`read`](Self::read), with no copy on the CPU route.
    pub async fn into_vec(self) -> Result<Vec<T>, Error> {
        match self.contents {
            Contents::Host(values) => Ok(values),
            Contents::Device(_) => self.read().await,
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
