//! How a host binds a program. GLSL ES 3.00 cannot say that in its text.

use std::fmt;
use typeshade_core::ir::{Dimension, Slot};
use typeshade_core::reflect::Attribute;

/// What a host does after linking, and before each draw. Names are those in the text.
///
/// A driver drops what a program does not need, so a name may have no location.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[non_exhaustive]
pub struct BindingPlan {
    /// The uniform blocks.
    pub blocks: Vec<Block>,
    /// The sampler uniforms.
    pub textures: Vec<TextureUnit>,
    /// The vertex attributes.
    pub attributes: Vec<Attribute>,
    /// Whether a varying must take the first vertex's value. GL takes the last unless told.
    pub flat_from_first_vertex: bool,
}

/// A uniform block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Block {
    /// Its name, for `getUniformBlockIndex`.
    pub name: String,
    /// The binding point to give it.
    pub binding: u32,
    /// The fewest bytes to bind.
    pub size: u32,
    /// What fills it.
    pub source: BlockSource,
}

/// What fills a uniform block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub enum BlockSource {
    /// The uniform buffer at a slot, byte for byte.
    Uniform(Slot),
    /// One `u32` after another: the array length of the storage buffer at each slot, or the number
    /// of mip levels of the texture there. `None` marks one that this program does not read.
    Sizes(Vec<Option<Slot>>),
}

/// A sampler uniform.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct TextureUnit {
    /// Its name, for `getUniformLocation`.
    pub name: String,
    /// The texture unit to give it.
    pub unit: u32,
    /// The target to bind the texture to.
    pub dimension: Dimension,
    /// What to bind.
    pub source: TextureSource,
}

/// What a texture unit holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub enum TextureSource {
    /// A texture and a sampler. One texture has a unit for each sampler that reads it.
    Pair {
        /// The texture.
        texture: Slot,
        /// The sampler. With none, bind one that does not filter or compare.
        sampler: Option<Slot>,
    },
    /// The bytes of a read-only storage buffer, row by row, in a texture of any width.
    Data {
        /// The buffer.
        buffer: Slot,
        /// 1 for `R32UI`, 2 for `RG32UI`, 4 for `RGBA32UI`.
        channels: u32,
    },
}

impl fmt::Display for BlockSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uniform(slot) => write!(f, "the uniform at {slot}"),
            Self::Sizes(_) => f.write_str("array lengths and level counts"),
        }
    }
}

impl fmt::Display for TextureSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pair { texture, sampler } => {
                write!(f, "the texture at {texture}")?;
                sampler.iter().try_for_each(|sampler| write!(f, " with the sampler at {sampler}"))
            }
            Self::Data { buffer, channels } => {
                write!(f, "the buffer at {buffer}, {channels} words a texel")
            }
        }
    }
}
