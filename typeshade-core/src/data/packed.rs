//! Slices of 8- and 16-bit integers, which a buffer holds with nothing between the elements.
//!
//! A shader can tell only how many whole words a buffer has. So the elements are padded to a word,
//! and one more word has their count.

use super::GpuType;
use crate::Diagnostic;
use crate::ir::{Member, Type, Types};

const STRUCT: &str = "Packed";

/// The type of the elements of such a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packing {
    /// 8 or 16.
    pub bits: u32,
    /// Whether they are `i8`s or `i16`s.
    pub is_signed: bool,
}

impl Packing {
    /// That of a slice of a type with this `Describe::BITS`, if it has one.
    pub fn of_element(ty: Type, bits: u8) -> Option<Self> {
        let is_narrow = matches!(ty, Type::Scalar(_)) && matches!(bits, 8 | 16);
        is_narrow.then_some(Self { bits: bits.into(), is_signed: ty == Type::I32 })
    }

    /// That of a slice with this IR type, if it has one.
    pub fn of(types: &Types, slice: Type) -> Option<Self> {
        let Type::Struct(handle) = slice else { return None };
        let own = types
            .structs
            .get(handle)
            .filter(|own| &*own.name == STRUCT && own.declaration.is_none())?;
        let mut all = [8, 16]
            .into_iter()
            .flat_map(|bits| [false, true].map(|is_signed| Self { bits, is_signed }));
        all.find(|packing| *own.members[0].name == packing.member())
    }

    fn member(self) -> String {
        format!("{}{}s", if self.is_signed { 'i' } else { 'u' }, self.bits)
    }

    /// The IR type of the slice: a struct whose one member has the words.
    pub fn ty(self, types: &mut Types) -> Result<Type, Diagnostic> {
        let words = types.array(Type::U32, None)?;
        types.structure(STRUCT, vec![Member::new(&self.member(), words)])
    }

    /// The bytes of one element.
    pub fn stride(self) -> usize {
        self.bits as usize / 8
    }

    /// How many elements a word holds.
    pub fn per_word(self) -> u32 {
        32 / self.bits
    }

    /// The bytes of a buffer with so many elements.
    pub fn size(self, count: usize) -> usize {
        (count * self.stride()).next_multiple_of(4) + 4
    }

    /// The bytes of a buffer with these elements.
    pub fn encode<T: GpuType>(self, values: &[T]) -> Vec<u8> {
        let size = self.size(values.len());
        let mut bytes = vec![0; size];
        for (value, element) in values.iter().zip(bytes.chunks_exact_mut(size_of::<T>())) {
            value.write_words(&mut |word| {
                element.copy_from_slice(&word.to_le_bytes()[..size_of::<T>()])
            });
        }
        bytes[size - 4..].copy_from_slice(&(values.len() as u32).to_le_bytes());
        bytes
    }

    /// The first elements in some bytes.
    pub fn decode<T: GpuType>(self, bytes: &[u8], count: usize) -> Vec<T> {
        let word =
            |element: &[u8]| element.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
        let elements = bytes.chunks_exact(size_of::<T>()).take(count);
        elements.map(|element| T::read_words(&mut || word(element))).collect()
    }
}
