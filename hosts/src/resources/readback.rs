//! Bytes on their way back from a device.

use crate::device::{BufferKind, Id, Pending};
use crate::queue::{Object, Queue, Recording, Shape, Writer};
use std::rc::Rc;
use std::task::{Context, Waker};
use typeshade_core::Error;

/// A read that has taken its place among the commands.
pub(crate) struct Readback {
    mapped: Pending,
    staging: Object,
    /// The buffer gets this back once it is unmapped. If the read is dropped before, so is the buffer.
    shape: Option<Shape>,
    size: u64,
    /// Bytes at the start that were copied only for alignment.
    skipped: usize,
}

impl Readback {
    /// `copy` records what fills the first `size` bytes of a buffer.
    pub fn start(
        queue: &Rc<Queue>,
        size: u64,
        skipped: u64,
        copy: impl FnOnce(&mut Recording, Id),
    ) -> Result<Self, Error> {
        let size = size.max(1).next_multiple_of(4);
        let staging = queue.acquire_buffer(BufferKind::Readback, size, Writer::Command)?;
        let shape = staging.reusable_as.take();
        copy(&mut queue.recording.borrow_mut(), staging.id);
        queue.submit()?;
        let mapped = queue.device.clone().map(staging.id, size);
        Ok(Self { mapped, staging, shape, size, skipped: skipped as usize })
    }

    pub async fn take<T>(mut self, take: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        (&mut self.mapped).await?;
        self.take_mapped(take)
    }

    /// Waits here. A browser's WebGPU cannot, and never needs to.
    pub fn take_now<T>(mut self, take: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        let mut context = Context::from_waker(Waker::noop());
        if let std::task::Poll::Ready(outcome) = self.mapped.as_mut().poll(&mut context) {
            outcome?;
        }
        self.take_mapped(take)
    }

    fn take_mapped<T>(self, take: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        let mut take = Some(take);
        let mut taken = None;
        self.staging.queue.device.take_mapped(self.staging.id, self.size, &mut |bytes| {
            taken = take.take().map(|take| take(&bytes[self.skipped..]));
        })?;
        self.staging.reusable_as.set(self.shape);
        Ok(taken.expect("a device hands the bytes over or fails"))
    }
}
