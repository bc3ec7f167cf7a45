//! Rust values to and from the bytes of a buffer, by the layout and never by Rust's memory.

use super::GpuType;
use crate::Error;
use crate::diagnostic::problem;
use crate::ir::{Scalar, Types, Words};
use half::f16;

/// Where each scalar of a `T` lies, and the bytes from one `T` to the next.
fn scalars_of<T: GpuType>() -> Result<(Vec<(Scalar, usize)>, usize), Error> {
    let mut types = Types::default();
    let ty = T::describe(&mut types)?;
    let (facts, mut scalars) = (types.facts(ty), Vec::new());
    types.each_scalar(ty, 0, &mut |scalar, offset| scalars.push((scalar, offset as usize)));
    Ok((scalars, facts.size.next_multiple_of(facts.align) as usize))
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
    let (mut bytes, mut words) = (vec![0; values.len() * stride], Words::new());
    for (value, element) in values.iter().zip(bytes.chunks_exact_mut(stride)) {
        words.clear();
        value.write_words(&mut words);
        for (&(scalar, at), &word) in scalars.iter().zip(&words) {
            match scalar {
                Scalar::F16 => element[at..at + 2]
                    .copy_from_slice(&f16::from_f32(f32::from_bits(word)).to_le_bytes()),
                _ => element[at..at + 4].copy_from_slice(&word.to_le_bytes()),
            }
        }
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
    let decode = |element: &[u8]| {
        let mut words = scalars.iter().map(|&(scalar, at)| match scalar {
            Scalar::F16 => f16::from_le_bytes([element[at], element[at + 1]]).to_f32().to_bits(),
            _ => u32::from_le_bytes(std::array::from_fn(|byte| element[at + byte])),
        });
        T::read_words(&mut || words.next().unwrap_or_default())
    };
    Ok(bytes.chunks_exact(stride).map(decode).collect())
}
