//! The byte layout of a type.

use crate::data::{GpuType, encode};
use crate::ir::{Scalar, Type, Types};
use crate::{Error, diagnostic::problem};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Where each part of a value lies in a buffer. The same for uniform and storage, on every target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Layout {
    /// The type, in WGSL's notation.
    pub ty: String,
    /// Its size in bytes, counting one element of an array that is as long as its buffer.
    pub size: u32,
    /// Its alignment in bytes.
    pub align: u32,
    /// Its parts.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub shape: Shape,
}

/// The parts of a [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub enum Shape {
    /// A scalar, an atomic or a vector. A `bool` is held as a `u32`.
    Lanes {
        /// The type of each lane.
        scalar: Scalar,
        /// How many.
        lanes: u8,
    },
    /// An array, or a matrix as its columns.
    Elements {
        /// How many, or `None` for as many as the buffer holds.
        length: Option<u32>,
        /// Bytes from one to the next.
        stride: u32,
        /// The layout of each.
        element: Arc<Layout>,
    },
    /// A struct.
    Members {
        /// Its members, in order.
        members: Vec<MemberLayout>,
    },
}

/// One member of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct MemberLayout {
    /// Its name, as authored.
    pub name: String,
    /// Bytes from the start of the struct.
    pub offset: u32,
    /// Its layout.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub layout: Arc<Layout>,
}

impl Layout {
    /// `known` shares the layout of a type among its uses, which can be exponentially many.
    pub(super) fn of(types: &Types, ty: Type, known: &mut FxHashMap<Type, Arc<Self>>) -> Arc<Self> {
        if let Some(layout) = known.get(&ty) {
            return layout.clone();
        }
        let shape = match ty {
            Type::Scalar(scalar) | Type::Atomic(scalar) => Shape::Lanes { scalar, lanes: 1 },
            Type::Vector(scalar, lanes) => Shape::Lanes { scalar, lanes },
            Type::Struct(handle) => {
                let definition = &types.structs[handle];
                let members = definition.members.iter().zip(&definition.offsets);
                let members = members.map(|(member, &offset)| MemberLayout {
                    name: member.name.to_string(),
                    offset,
                    layout: Self::of(types, member.ty, known),
                });
                Shape::Members { members: members.collect() }
            }
            _ => Shape::Elements {
                length: types.part_count(ty),
                stride: types.offset(ty, 1),
                element: Self::of(types, types.part(ty, 0), known),
            },
        };
        let facts = types.facts(ty);
        let layout =
            Arc::new(Self { ty: types.name(ty), size: facts.size, align: facts.align, shape });
        known.insert(ty, layout.clone());
        layout
    }

    /// The layout of a Rust type.
    pub fn of_type<T: GpuType>() -> Result<Arc<Self>, Error> {
        let mut types = Types::default();
        let ty = T::describe(&mut types)?;
        Ok(Self::of_described(types, ty))
    }

    /// The layout of a Rust type that has described itself.
    pub fn of_described(mut types: Types, ty: Type) -> Arc<Self> {
        let ty = if ty == Type::U64 { Type::HALVES } else { ty };
        types.halve_u64s();
        Self::of(&types, ty, &mut FxHashMap::default())
    }

    /// Bytes from one such value to the next in an array.
    pub fn stride(&self) -> u32 {
        self.size.next_multiple_of(self.align)
    }

    /// Whether both have the same members in the same places. The types' own names may differ.
    pub fn is_like(&self, other: &Self) -> bool {
        match (&self.shape, &other.shape) {
            (Shape::Members { members: a }, Shape::Members { members: b }) => {
                a.len() == b.len()
                    && a.iter().zip(b).all(|(a, b)| {
                        (&a.name, a.offset) == (&b.name, b.offset) && a.layout.is_like(&b.layout)
                    })
            }
            (
                Shape::Elements { length, stride, element },
                Shape::Elements { length: other_length, stride: other_stride, element: other },
            ) => (length, stride) == (other_length, other_stride) && element.is_like(other),
            (a, b) => a == b,
        }
    }

    /// The member with this name, if this is a struct.
    pub fn member(&self, name: &str) -> Option<&MemberLayout> {
        let Shape::Members { members } = &self.shape else { return None };
        members.iter().find(|member| member.name == name)
    }

    /// Writes one member into the bytes of a buffer. For a struct that has no Rust type.
    pub fn write<T: GpuType>(
        &self,
        bytes: &mut [u8],
        member: &str,
        value: &T,
    ) -> Result<(), Error> {
        let given = Self::of_type::<T>()?;
        let Some(found) = self.member(member).filter(|found| found.layout == given) else {
            let (ty, given) = (&self.ty, &given.ty);
            return Err(problem!(BadResource, "`{ty}` has no member `{member}: {given}`").into());
        };
        let (start, size) = (found.offset as usize, given.size as usize);
        let Some(target) = bytes.get_mut(start..start + size) else {
            return Err(problem!(BadResource, "`{}` needs {} bytes", self.ty, self.size).into());
        };
        target.copy_from_slice(&encode(value)?[..size]);
        Ok(())
    }

    /// What `arrayLength` gives for a buffer of so many bytes, if this ends in such an array.
    pub fn array_length(&self, bytes: u64) -> Option<u64> {
        match &self.shape {
            Shape::Elements { length: None, stride, .. } => Some(bytes / u64::from(*stride)),
            Shape::Members { members } => {
                let last = members.last()?;
                last.layout.array_length(bytes.saturating_sub(last.offset.into()))
            }
            _ => None,
        }
    }
}
