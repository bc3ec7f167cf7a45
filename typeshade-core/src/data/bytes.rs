//! Rust values to and from the bytes of a buffer, by the layout and never by Rust's memory.

use super::{GpuType, Packing};
use crate::Error;
use crate::diagnostic::problem;
use crate::ir::{Scalar, Type, Types};
use half::f16;

/// Converts between values of one type and their bytes, a part of a buffer at a time.
///
/// It does not name that type, so that a host can keep it. Each method must be given the same one.
#[derive(Debug)]
pub struct Codec {
    /// Where each scalar lies.
    scalars: Vec<(Scalar, usize)>,
    stride: usize,
    /// Whether the scalars are whole words with nothing between them, and as many as Rust holds.
    /// Then the compiler knows every offset, and makes a plain copy where the order agrees too.
    is_dense: bool,
}

impl Codec {
    /// Fails only for a type that no shader can have, such as an empty array.
    pub fn of<T: GpuType>() -> Result<Self, Error> {
        let mut types = Types::default();
        let ty = T::describe(&mut types)?;
        Ok(Self::new(&types, ty, size_of::<T>()))
    }

    /// That of a type that takes `rust_size` bytes in Rust's own memory.
    pub fn new(types: &Types, ty: Type, rust_size: usize) -> Self {
        let mut scalars = Vec::new();
        types.each_scalar(ty, 0, &mut |scalar, offset| scalars.push((scalar, offset as usize)));
        let facts = types.facts(ty);
        let stride = facts.size.next_multiple_of(facts.align) as usize;
        let is_dense = !facts.has_f16 && [scalars.len() * 4, rust_size] == [stride; 2];
        Self { scalars, stride, is_dense }
    }

    /// The bytes from one value to the next.
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// Writes as many values as `bytes` has room for. Padding stays as it is.
    pub fn encode<T: GpuType>(&self, values: &[T], bytes: &mut [u8]) {
        if self.is_dense {
            for (value, element) in values.iter().zip(bytes.chunks_exact_mut(size_of::<T>())) {
                let mut places = element.as_chunks_mut().0.iter_mut();
                value.write_words(&mut |word| _ = places.next().map(|to| *to = word.to_le_bytes()));
            }
            return;
        }
        for (value, element) in values.iter().zip(bytes.chunks_exact_mut(self.stride)) {
            self.replace(value, element);
        }
    }

    /// Writes one value over another, and tells whether any byte changed.
    ///
    /// # Panics
    ///
    /// If the bytes are too few.
    #[inline]
    pub fn replace<T: GpuType>(&self, value: &T, bytes: &mut [u8]) -> bool {
        if !self.is_dense {
            return self.replace_scalars(value, bytes);
        }
        let mut places = bytes[..size_of::<T>()].as_chunks_mut().0.iter_mut();
        let mut changed_bits = 0;
        value.write_words(&mut |word| {
            if let Some(to) = places.next() {
                changed_bits |=
                    word ^ u32::from_le_bytes(std::mem::replace(to, word.to_le_bytes()));
            }
        });
        changed_bits != 0
    }

    fn replace_scalars<T: GpuType>(&self, value: &T, bytes: &mut [u8]) -> bool {
        fn put<const N: usize>(to: &mut [u8; N], new: [u8; N]) -> bool {
            std::mem::replace(to, new) != new
        }
        let mut has_changed = false;
        let mut places = self.scalars.iter();
        value.write_words(&mut |word| {
            has_changed |= match places.next() {
                Some(&(Scalar::F16, at)) => {
                    let half = f16::from_f32(f32::from_bits(word));
                    put(&mut bytes[at..].as_chunks_mut().0[0], half.to_le_bytes())
                }
                Some(&(_, at)) => put(&mut bytes[at..].as_chunks_mut().0[0], word.to_le_bytes()),
                None => false,
            }
        });
        has_changed
    }

    /// The element at an index.
    ///
    /// # Panics
    ///
    /// If the bytes end before it does.
    #[inline]
    pub fn decode<T: GpuType>(&self, bytes: &[u8], index: usize) -> T {
        if self.is_dense {
            let mut words = bytes[index * size_of::<T>()..][..size_of::<T>()].as_chunks().0.iter();
            return T::read_words(&mut || words.next().map_or(0, |&word| u32::from_le_bytes(word)));
        }
        let element = &bytes[index * self.stride..][..self.stride];
        let mut words = self.scalars.iter().map(|&(scalar, at)| match scalar {
            Scalar::F16 => f16::from_le_bytes([element[at], element[at + 1]]).to_f32().to_bits(),
            _ => element[at..].first_chunk().map_or(0, |&word| u32::from_le_bytes(word)),
        });
        T::read_words(&mut || words.next().unwrap_or_default())
    }
}

/// The bytes of a uniform or storage buffer that holds one value, padded to a multiple of 16.
///
/// Fails only for a type that no shader can have, such as an empty array.
pub fn encode<T: GpuType>(value: &T) -> Result<Vec<u8>, Error> {
    let codec = Codec::of::<T>()?;
    let mut bytes = vec![0; codec.stride.next_multiple_of(16)];
    codec.replace(value, &mut bytes);
    Ok(bytes)
}

fn packing_of<T: GpuType>() -> Option<Packing> {
    Packing::of_element(T::describe(&mut Types::default()).ok()?, T::BITS)
}

/// The bytes of a storage buffer that holds these elements.
pub fn encode_slice<T: GpuType>(values: &[T]) -> Result<Vec<u8>, Error> {
    if let Some(packing) = packing_of::<T>() {
        return Ok(packing.encode(values));
    }
    let codec = Codec::of::<T>()?;
    let mut bytes = vec![0; values.len() * codec.stride];
    codec.encode(values, &mut bytes);
    Ok(bytes)
}

/// The elements that a buffer holds. Fails unless the bytes are a whole number of them.
pub fn decode_slice<T: GpuType>(bytes: &[u8]) -> Result<Vec<T>, Error> {
    if let Some(packing) = packing_of::<T>() {
        let count = bytes.last_chunk().map(|&last| u32::from_le_bytes(last) as usize);
        let count =
            count.filter(|&count| count < bytes.len() && packing.size(count) == bytes.len());
        let problem =
            || problem!(BadResource, "these bytes do not end in the count of their elements");
        return Ok(packing.decode(bytes, count.ok_or_else(problem)?));
    }
    let codec = Codec::of::<T>()?;
    if !bytes.len().is_multiple_of(codec.stride) {
        let (count, name) = (bytes.len(), std::any::type_name::<T>());
        let problem = problem!(BadResource, "{count} bytes are not a whole number of `{name}`");
        return Err(problem.note(format!("each takes {} bytes", codec.stride)).into());
    }
    Ok((0..bytes.len() / codec.stride).map(|index| codec.decode(bytes, index)).collect())
}
