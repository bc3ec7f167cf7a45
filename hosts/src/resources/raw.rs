//! What the doors of both APIs share.

use super::buffer::{Buffer, Contents, Stored};
use super::element::ElementType;
use super::faults::Faults;
use super::memory::Memory;
use crate::device::Id;
use crate::gpu::Gpu;
use crate::queue::Object;
use typeshade_core::data::GpuType;
use typeshade_core::{Error, problem};

impl Gpu {
    /// Makes an object ready for the app's own commands, and keeps it out of the pool from now on.
    pub(crate) fn expose(&self, object: &Object) -> Result<Id, Error> {
        Self::owns(&self.queue, &object.queue)?;
        object.reusable_as.set(None);
        self.submit().map(|()| object.id)
    }

    /// `adopt` gives the device a buffer of the app's, which has `capacity` bytes.
    pub(crate) fn adopt_buffer<T: GpuType>(
        &self,
        len: usize,
        capacity: u64,
        adopt: impl FnOnce(Id) -> Result<(), Error>,
    ) -> Result<Buffer<T>, Error> {
        let element = ElementType::of::<T>()?;
        let size = (len.max(1) as u64).saturating_mul(element.stride as u64);
        self.record().require("maxBufferSize", size)?;
        let needed = size.next_multiple_of(16);
        ensure!(
            needed <= capacity,
            BadResource,
            "{len} of `{}` need {needed} bytes, not {capacity}",
            element.name
        );
        let memory = Memory::adopt(self.queue.register(0, adopt)?, size);
        Ok(Buffer::on(self, Stored::new(memory, element, len)))
    }
}

impl<T> Buffer<T> {
    /// As [`Gpu::expose`].
    pub(crate) fn expose(&self, gpu: &Gpu) -> Result<Id, Error> {
        let Contents::Device(_, stored) = &self.contents else {
            return Err(problem!(BadResource, "this buffer is on the CPU").into());
        };
        Gpu::owns(&gpu.queue, &stored.memory.queue)?;
        let doubts = stored.doubts.borrow().clone();
        gpu.kept::<Faults>().before_use(&doubts)?;
        let id = stored.memory.expose()?;
        stored.indices.take();
        gpu.submit().map(|()| id)
    }
}
