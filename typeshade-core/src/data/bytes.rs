//! Rust values to and from the bytes of a buffer, by the layout and never by Rust's memory.

use super::GpuType;
use crate::Error;
use crate::diagnostic::problem;
use crate::ir::{Scalar, Types};
use half::f16;

/// Where each scalar of a `T` lies, and the bytes from one `T` to the next.
fn scalars_of<T: GpuType>() -> Result<(Vec<(Scalar, usize)>, usize), Error> {
    let mut types = Types::default();
    let ty = T::describe(&mut types)?;
    let (facts, mut scalars) = (types.facts(ty), Vec::new());
    types.each_scalar(ty, 0, &mut |scalar, offset| scalars.push((scalar, offset as usize)));
    Ok((scalars, facts.size.next_multiple_of(facts.align) as usize))
}

/// Whether the scalars are whole words with nothing between them, so that a copy needs no offsets.
fn is_dense(scalars: &[(Scalar, usize)], stride: usize) -> bool {
    stride == scalars.len() * 4
        && (0..).zip(scalars).all(|(word, &(scalar, at))| scalar != Scalar::F16 && at == word * 4)
}

/// The bytes of a uniform or storage buffer that holds one value, padded to a multiple of 16.
///
/// Fails only for a type that no shader can have, such as an empty array.
pub fn encode<T: GpuType>(value: &T) -> Result<Vec<u8>, Error> {
    let mut bytes = encode_slice(std::slice::from_ref(value))?;
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    Ok(bytes)
}

/// The bytes of a storage buffer that holds these elements.
pub fn encode_slice<T: GpuType>(values: &[T]) -> Result<Vec<u8>, Error> {
    let (scalars, stride) = scalars_of::<T>()?;
    let mut bytes = vec![0; values.len() * stride];
    if is_dense(&scalars, stride) {
        let mut words = bytes.as_chunks_mut().0.iter_mut();
        let mut put =
            |word: u32| words.next().into_iter().for_each(|place| *place = word.to_le_bytes());
        values.iter().for_each(|value| value.write_words(&mut put));
        return Ok(bytes);
    }
    for (value, element) in values.iter().zip(bytes.chunks_exact_mut(stride)) {
        let mut places = scalars.iter();
        value.write_words(&mut |word| match places.next() {
            Some(&(Scalar::F16, at)) => element[at..at + 2]
                .copy_from_slice(&f16::from_f32(f32::from_bits(word)).to_le_bytes()),
            Some(&(_, at)) => element[at..at + 4].copy_from_slice(&word.to_le_bytes()),
            None => {}
        });
    }
    Ok(bytes)
}

/// The elements that a buffer holds. Fails unless the bytes are a whole number of them.
pub fn decode_slice<T: GpuType>(bytes: &[u8]) -> Result<Vec<T>, Error> {
    let (scalars, stride) = scalars_of::<T>()?;
    if !bytes.len().is_multiple_of(stride) {
        let (count, name) = (bytes.len(), std::any::type_name::<T>());
        let problem = problem!(BadResource, "{count} bytes are not a whole number of `{name}`");
        return Err(problem.note(format!("each takes {stride} bytes")).into());
    }
    if is_dense(&scalars, stride) {
        let mut words = bytes.as_chunks().0.iter();
        let mut next = || words.next().map_or(0, |&word| u32::from_le_bytes(word));
        return Ok((0..bytes.len() / stride).map(|_| T::read_words(&mut next)).collect());
    }
    let decode = |element: &[u8]| {
        let mut words = scalars.iter().map(|&(scalar, at)| match scalar {
            Scalar::F16 => f16::from_le_bytes([element[at], element[at + 1]]).to_f32().to_bits(),
            _ => element[at..].first_chunk().map_or(0, |&word| u32::from_le_bytes(word)),
        });
        T::read_words(&mut || words.next().unwrap_or_default())
    };
    Ok(bytes.chunks_exact(stride).map(decode).collect())
}
