//! Elements that stay on a device.

use super::element::ElementType;
use super::faults::{Doubts, Faults};
use super::indices::IndexList;
use super::memory::{Form, Memory};
use crate::device::Upload;
use crate::gpu::Gpu;
use crate::queue::Queue;
use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::ops::{Bound, Range, RangeBounds};
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::data::GpuType;

/// Elements on a device, for draws, dispatches and kernels alike. A clone shares them.
///
/// One can be bound as a uniform, as storage or as vertices, and a `Buffer<u32>` gives indices or a
/// draw's count too. [`Gpu::buffer`] makes one, and so does a kernel's `launch`. When the last clone
/// is dropped, its memory serves the next buffer of about that size.
pub struct Buffer<T> {
    pub(crate) contents: Contents<T>,
    /// Its `Runner`, once that was asked for. The type is erased, as a program need not have one.
    pub(crate) runner: OnceCell<Box<dyn Any>>,
}

pub(crate) enum Contents<T> {
    /// The result of a kernel on the CPU, and the way to copy some of it.
    Host(Rc<RefCell<Vec<T>>>, fn(&[T]) -> Vec<T>),
    Device(Gpu, Rc<Stored>),
}

/// A [`Buffer`] on a device, with its type erased.
pub(crate) struct Stored {
    pub memory: Memory,
    pub element: Rc<ElementType>,
    pub len: usize,
    pub doubts: RefCell<Doubts>,
    /// Its elements as indices, where the host must see those.
    pub indices: RefCell<Option<Rc<IndexList>>>,
}

impl Stored {
    pub fn new(memory: Memory, element: Rc<ElementType>, len: usize) -> Rc<Self> {
        Rc::new(Self {
            memory,
            element,
            len,
            doubts: RefCell::default(),
            indices: RefCell::default(),
        })
    }

    pub fn upload<T: GpuType + Sync>(
        queue: &Rc<Queue>,
        element: Rc<ElementType>,
        values: &[T],
        form: Form,
    ) -> Result<Rc<Self>, Error> {
        let with = |upload: &Upload| Memory::with(queue, upload, element.stride, form);
        let memory = match element.narrow {
            Some(packing) => with(&Upload::of_bytes(&packing.encode(values)))?,
            None => element.upload(values, with)?,
        };
        Ok(Self::new(memory, element, values.len()))
    }

    /// Notes that a command or the app writes one form of it.
    pub fn was_written(&self, form: Form) {
        self.memory.was_written(form);
        self.indices.take();
    }

    fn bytes(&self, elements: Range<usize>) -> Range<u64> {
        let stride = self.element.stride as u64;
        elements.start as u64 * stride..elements.end as u64 * stride
    }

    /// The bytes of some elements, which a write or a copy can reach only in whole words.
    fn words(&self, elements: Range<usize>) -> Result<Range<u64>, Error> {
        let bytes = self.bytes(elements.clone());
        let ends_well = bytes.end.is_multiple_of(4) || elements.end == self.len;
        let name = self.element.name;
        ensure!(
            bytes.start.is_multiple_of(4) && ends_well,
            BadResource,
            "elements {elements:?} of `{name}` do not start and end at multiples of 4 bytes"
        );
        Ok(bytes)
    }
}

impl Gpu {
    /// A buffer of Rust values, laid out as a shader's memory has them.
    pub fn buffer<T: GpuType + Sync>(&self, values: &[T]) -> Result<Buffer<T>, Error> {
        let stored =
            Stored::upload(&self.queue, ElementType::of_elements::<T>()?, values, Form::Linear)?;
        Ok(Buffer::on(self, stored))
    }

    /// A buffer of vertices, with each field in its `#[format]` and no padding.
    ///
    /// If that makes it smaller, only a vertex stage can read it. A normalized number is clamped to
    /// its range, and an integer that does not fit is an error.
    pub fn vertices<T: GpuType + Sync>(&self, values: &[T]) -> Result<Buffer<T>, Error> {
        let stored =
            Stored::upload(&self.queue, ElementType::packed::<T>()?, values, Form::Linear)?;
        Ok(Buffer::on(self, stored))
    }
}

impl<T> Buffer<T> {
    fn new(contents: Contents<T>) -> Self {
        Self { contents, runner: OnceCell::new() }
    }

    pub(crate) fn on(gpu: &Gpu, stored: Rc<Stored>) -> Self {
        Self::new(Contents::Device(gpu.clone(), stored))
    }

    pub(crate) fn on_the_host(values: Vec<T>) -> Self
    where
        T: Clone,
    {
        Self::new(Contents::Host(Rc::new(RefCell::new(values)), <[T]>::to_vec))
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        match &self.contents {
            Contents::Host(values, _) => values.borrow().len(),
            Contents::Device(_, stored) => stored.len,
        }
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn within(&self, range: impl RangeBounds<usize>) -> Result<Range<usize>, Error> {
        let len = self.len();
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => len,
        };
        ensure!(
            start <= end && end <= len,
            BadResource,
            "a buffer of {len} has no elements {start}..{end}"
        );
        Ok(start..end)
    }
}

impl<T: GpuType + Send + Sync> Buffer<T> {
    /// Replaces elements, from `first` on. Commands before this see the old ones.
    pub fn write(&self, first: usize, values: &[T]) -> Result<(), Error> {
        let range = self.within(first..first.saturating_add(values.len()))?;
        match &self.contents {
            Contents::Host(held, copy) => drop(held.borrow_mut().splice(range, copy(values))),
            Contents::Device(gpu, _) if values.is_empty() => gpu.record().alive()?,
            Contents::Device(_, stored) => {
                let offset = stored.words(range)?.start;
                stored.element.upload(values, |upload| stored.memory.write(offset, upload))?;
                stored.indices.take();
            }
        }
        Ok(())
    }

    /// Its elements as they are at this call. Awaiting them never blocks a browser.
    ///
    /// Fails with SD0205 if the driver cut short a loop that they were computed by.
    pub fn read(&self) -> impl Future<Output = Result<Vec<T>, Error>> + use<T> {
        self.read_range(0..self.len())
    }

    /// As [`read`](Self::read), for some of them.
    pub fn read_range<R: RangeBounds<usize>>(
        &self,
        range: R,
    ) -> impl Future<Output = Result<Vec<T>, Error>> + use<T, R> {
        enum Started<T, F> {
            Here(Vec<T>),
            OnItsWay(F),
        }
        let started = self.within(range).and_then(|range| match &self.contents {
            Contents::Host(values, copy) => Ok(Started::Here(copy(&values.borrow()[range]))),
            Contents::Device(gpu, stored) => {
                let count = range.len();
                let readback = stored.memory.read(stored.bytes(range))?;
                let verdict = gpu.kept::<Faults>().before_read(&stored.doubts.borrow());
                let element = stored.element.clone();
                Ok(Started::OnItsWay(async move {
                    verdict.await?;
                    readback.take(|bytes| element.decode(bytes, count)).await
                }))
            }
        });
        async move {
            match started? {
                Started::Here(values) => Ok(values),
                Started::OnItsWay(values) => values.await,
            }
        }
    }

    /// As [`read`](Self::read), with no copy on the CPU route.
    pub async fn into_vec(self) -> Result<Vec<T>, Error> {
        match &self.contents {
            Contents::Host(values, _) if Rc::strong_count(values) == 1 => Ok(values.take()),
            _ => self.read().await,
        }
    }

    /// Copies its elements to another buffer of the same length. They do not leave the device.
    pub fn copy_to(&self, other: &Self) -> Result<(), Error> {
        let [own, wanted] = [self.len(), other.len()];
        ensure!(own == wanted, BadResource, "a buffer of {wanted} elements is given {own}");
        self.copy_range_to(.., other, 0)
    }

    /// Copies some of its elements to another buffer, from `first` on.
    pub fn copy_range_to(
        &self,
        range: impl RangeBounds<usize>,
        other: &Self,
        first: usize,
    ) -> Result<(), Error> {
        let from = self.within(range)?;
        let to = other.within(first..first.saturating_add(from.len()))?;
        match (&self.contents, &other.contents) {
            (Contents::Host(values, copy), _) => {
                let values = copy(&values.borrow()[from]);
                other.write(first, &values)
            }
            (Contents::Device(..), Contents::Host(..)) => {
                let problem =
                    typeshade_core::problem!(BadResource, "the copy's target is on the CPU");
                Err(problem.help("read the buffer, and write its elements").into())
            }
            (Contents::Device(gpu, source), Contents::Device(_, target)) => {
                Gpu::owns(&gpu.queue, &target.memory.queue)?;
                copy_on_device(gpu, (source, from), (target, to))
            }
        }
    }
}

type Span<'a> = (&'a Rc<Stored>, Range<usize>);

fn copy_on_device(gpu: &Gpu, (source, from): Span, (target, to): Span) -> Result<(), Error> {
    gpu.record().alive()?;
    ensure!(!Rc::ptr_eq(source, target), BadResource, "a buffer cannot be copied to itself");
    let is_alike = source.element.is_packed == target.element.is_packed;
    ensure!(is_alike, BadResource, "only one of these buffers has packed vertices");
    let doubts = source.doubts.borrow().clone();
    gpu.kept::<Faults>().before_use(&doubts)?;
    if !from.is_empty() {
        let offset = target.words(to)?.start;
        source.memory.copy_to(source.words(from)?, &target.memory, offset)?;
        target.was_written(Form::Linear);
    }
    Ok(())
}

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        let contents = match &self.contents {
            Contents::Host(values, copy) => Contents::Host(values.clone(), *copy),
            Contents::Device(gpu, stored) => Contents::Device(gpu.clone(), stored.clone()),
        };
        Self::new(contents)
    }
}

impl<T> std::fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Buffer").field("len", &self.len()).finish_non_exhaustive()
    }
}
