//! Buffers that know the type of what they hold.

use crate::{Record, misfit};
use std::marker::PhantomData;
use std::sync::Arc;
use typeshade_core::Error;
use typeshade_core::data::{GpuType, encode_slice};
use typeshade_core::reflect::{Binding, Layout, Resource, Shape};

/// What a buffer is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// A uniform: one value, or the elements of an array.
    Uniform,
    /// Values for one uniform, of which each draw picks one by its [`offset`](TypedBuffer::offset).
    Dynamic,
    /// A storage buffer: one value, or the elements of an array or a slice.
    Storage,
    /// Vertices or instances.
    Vertex,
}

/// A host's buffer of bytes.
pub trait Store {
    /// Replaces some of the bytes. Both the offset and the length are multiples of 4.
    fn write(&self, offset: u64, bytes: &[u8]) -> Result<(), Error>;
}

/// A buffer of `T`s, from [`Allocate::buffer`](crate::Allocate::buffer).
#[derive(Debug)]
pub struct TypedBuffer<T, S> {
    /// The host's own object.
    pub raw: S,
    pub(crate) packing: Packing,
    element: PhantomData<fn(T)>,
}

impl<T: GpuType, S: Store> TypedBuffer<T, S> {
    pub(crate) fn new(raw: S, packing: Packing) -> Self {
        Self { raw, packing, element: PhantomData }
    }

    /// Replaces the values from `first` on.
    pub fn write(&self, first: usize, values: &[T]) -> Result<(), Error> {
        let (bytes, offset) =
            (self.packing.encode(first, values)?, first as u64 * self.packing.stride);
        if !(offset | bytes.len() as u64).is_multiple_of(4) {
            return Err(misfit("halves must be written in whole pairs").into());
        }
        self.raw.write(offset, &bytes)
    }

    /// Fails unless it takes exactly `count` values, one straight after another.
    pub fn takes(&self, count: usize) -> Result<(), Error> {
        let Packing { usage, count: own, .. } = self.packing;
        if own != count || usage == Usage::Dynamic {
            return Err(misfit(format!(
                "a {usage:?} buffer of {own} values cannot be filled with {count}"
            ))
            .into());
        }
        Ok(())
    }

    /// The dynamic offset that picks a value.
    pub fn offset(&self, index: usize) -> Result<u32, Error> {
        self.packing.holds(index, 1)?;
        Ok((index as u64 * self.packing.stride) as u32)
    }
}

/// Where the values in a buffer lie.
#[derive(Clone, Debug)]
pub(crate) struct Packing {
    pub usage: Usage,
    element: Arc<Layout>,
    stride: u64,
    count: usize,
}

impl Packing {
    pub fn new<T: GpuType>(usage: Usage, count: usize, record: &Record) -> Result<Self, Error> {
        let element = Layout::of_type::<T>()?;
        let align = match usage {
            Usage::Dynamic => record.limit("minUniformBufferOffsetAlignment").max(16),
            _ => element.align.into(),
        };
        let stride = u64::from(element.size).next_multiple_of(align);
        Ok(Self { usage, element, stride, count })
    }

    /// The bytes in the buffer. A storage buffer has none to spare, since its size is its length.
    pub fn size(&self) -> u64 {
        (self.count as u64 * self.stride).next_multiple_of(if self.usage == Usage::Uniform {
            16
        } else {
            4
        })
    }

    fn holds(&self, first: usize, count: usize) -> Result<(), Error> {
        match first.checked_add(count).filter(|&end| end <= self.count) {
            Some(_) => Ok(()),
            None => Err(misfit(format!(
                "a buffer of {} values has no room for {count} at {first}",
                self.count
            ))
            .into()),
        }
    }

    /// The bytes of the values that go at `first`.
    pub fn encode<T: GpuType>(&self, first: usize, values: &[T]) -> Result<Vec<u8>, Error> {
        self.holds(first, values.len())?;
        let tight = encode_slice(values)?;
        if self.usage != Usage::Dynamic || values.is_empty() {
            return Ok(tight);
        }
        let mut spaced = vec![0; values.len() * self.stride as usize];
        for (to, from) in
            spaced.chunks_mut(self.stride as usize).zip(tight.chunks(tight.len() / values.len()))
        {
            to[..from.len()].copy_from_slice(from);
        }
        Ok(spaced)
    }

    /// Fails unless these values are what a binding declares.
    pub fn fit(&self, binding: &Binding) -> Result<(), Error> {
        let Self { usage, element, count, .. } = self;
        let (layout, is_for_it) = match &binding.resource {
            Resource::Uniform { layout, .. } => {
                (layout, matches!(usage, Usage::Uniform | Usage::Dynamic))
            }
            Resource::Storage { layout, .. } => (layout, *usage == Usage::Storage),
            _ => return Ok(()),
        };
        let is_whole =
            layout.is_like(element) && (*count == 1 || (*usage == Usage::Dynamic && *count > 0));
        let is_elements = *usage != Usage::Dynamic
            && matches!(&layout.shape, Shape::Elements { length, element: declared, .. }
                if declared.is_like(element) && length.map_or(*count > 0, |length| length as usize == *count));
        if is_for_it && (is_whole || is_elements) {
            return Ok(());
        }
        let kind = if matches!(binding.resource, Resource::Uniform { .. }) {
            "uniform"
        } else {
            "storage"
        };
        let given = format!("a {usage:?} buffer with {count} of `{}`", element.ty);
        Err(misfit(format!("`{}` is a {kind} `{}`, and is given {given}", binding.name, layout.ty))
            .into())
    }
}
