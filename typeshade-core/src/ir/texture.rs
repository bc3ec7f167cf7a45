//! Texture types.

use super::{Scalar, Type};
use std::fmt;

named! {
    /// The shape of a texture.
    pub enum Dimension {
        D1 "1d",
        D2 "2d",
        D2Array "2d_array",
        D3 "3d",
        Cube "cube",
        CubeArray "cube_array",
    }
}

impl Dimension {
    /// How many lanes a coordinate has, without the layer.
    pub fn coordinates(self) -> u8 {
        match self {
            Self::D1 => 1,
            Self::D2 | Self::D2Array => 2,
            Self::D3 | Self::Cube | Self::CubeArray => 3,
        }
    }

    /// How many lanes the size has.
    pub fn extents(self) -> u8 {
        if self.is_cube() { 2 } else { self.coordinates() }
    }

    /// Whether it has layers.
    pub fn is_array(self) -> bool {
        matches!(self, Self::D2Array | Self::CubeArray)
    }

    /// Whether it is addressed by a direction.
    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }
}

named! {
    /// What a shader may do with a storage texture.
    pub enum Access {
        Read "read",
        Write "write",
        ReadWrite "read_write",
    }
}

/// Passes the table of storage formats to another macro. The numbers are the WebGPU texture format
/// tier that binding it needs, and that binding it `read_write` needs; 0 is core and 3 is never.
#[doc(hidden)]
#[macro_export]
macro_rules! with_storage_formats {
    ($then:ident) => {
        $then! {
            Rgba8Unorm "rgba8unorm" f32 0 2, Rgba8Snorm "rgba8snorm" f32 0 3,
            Rgba8Uint "rgba8uint" u32 0 2, Rgba8Sint "rgba8sint" i32 0 2,
            Rgba16Unorm "rgba16unorm" f32 1 3, Rgba16Snorm "rgba16snorm" f32 1 3,
            Rgba16Uint "rgba16uint" u32 0 2, Rgba16Sint "rgba16sint" i32 0 2,
            Rgba16Float "rgba16float" f32 0 2, Rgba32Uint "rgba32uint" u32 0 2,
            Rgba32Sint "rgba32sint" i32 0 2, Rgba32Float "rgba32float" f32 0 2,
            Rg8Unorm "rg8unorm" f32 1 3, Rg8Snorm "rg8snorm" f32 1 3,
            Rg8Uint "rg8uint" u32 1 3, Rg8Sint "rg8sint" i32 1 3,
            Rg16Unorm "rg16unorm" f32 1 3, Rg16Snorm "rg16snorm" f32 1 3,
            Rg16Uint "rg16uint" u32 1 3, Rg16Sint "rg16sint" i32 1 3,
            Rg16Float "rg16float" f32 1 3, Rg32Uint "rg32uint" u32 0 3,
            Rg32Sint "rg32sint" i32 0 3, Rg32Float "rg32float" f32 0 3,
            R8Unorm "r8unorm" f32 1 2, R8Snorm "r8snorm" f32 1 3,
            R8Uint "r8uint" u32 1 2, R8Sint "r8sint" i32 1 2,
            R16Unorm "r16unorm" f32 1 3, R16Snorm "r16snorm" f32 1 3,
            R16Uint "r16uint" u32 1 2, R16Sint "r16sint" i32 1 2,
            R16Float "r16float" f32 1 2, R32Uint "r32uint" u32 0 0,
            R32Sint "r32sint" i32 0 0, R32Float "r32float" f32 0 0,
            Bgra8Unorm "bgra8unorm" f32 0 3, Rgb10a2Uint "rgb10a2uint" u32 1 3,
            Rgb10a2Unorm "rgb10a2unorm" f32 1 3, Rg11b10Ufloat "rg11b10ufloat" f32 1 3,
        }
    };
}

macro_rules! storage_formats {
    ($($variant:ident $name:literal $scalar:ident $tier:literal $read_write:literal,)*) => {
        named! {
            /// The texel format of a storage texture.
            pub enum StorageFormat { $($variant $name,)* }
        }

        impl StorageFormat {
            /// The type of each channel in a shader.
            pub fn scalar(self) -> Scalar {
                match self {
                    $(Self::$variant => <$scalar as crate::data::ScalarType>::SCALAR,)*
                }
            }

            /// The WebGPU texture format tier that this access needs, where 0 is core.
            /// `None` if no device has it.
            pub fn tier(self, access: Access) -> Option<u8> {
                let (tier, read_write) = match self {
                    $(Self::$variant => ($tier, $read_write),)*
                };
                match access {
                    Access::Read if self == Self::Bgra8Unorm => None,
                    Access::ReadWrite => Some(read_write).filter(|&tier| tier < 3),
                    _ => Some(tier),
                }
            }
        }
    };
}
with_storage_formats!(storage_formats);

/// What a texture holds and how it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub enum TextureClass {
    /// Colour, read as `f32`, `i32` or `u32`.
    Sampled(Scalar),
    /// Colour with several samples a texel.
    Multisampled(Scalar),
    /// Depth.
    Depth,
    /// Depth with several samples a texel.
    DepthMultisampled,
    /// Texels that are loaded and stored, never sampled.
    Storage(StorageFormat, Access),
    /// A video frame.
    External,
}

/// A texture type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Texture {
    /// Its shape.
    pub dimension: Dimension,
    /// What it holds.
    pub class: TextureClass,
}

impl Texture {
    /// Whether WGSL has this combination.
    pub fn exists(self) -> bool {
        let channel = |scalar| matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32);
        let flat = self.dimension == Dimension::D2;
        match self.class {
            TextureClass::Sampled(scalar) => channel(scalar),
            TextureClass::Multisampled(scalar) => channel(scalar) && flat,
            TextureClass::Depth => !matches!(self.dimension, Dimension::D1 | Dimension::D3),
            TextureClass::DepthMultisampled | TextureClass::External => flat,
            TextureClass::Storage(..) => !self.dimension.is_cube(),
        }
    }

    /// Whether it holds depth.
    pub fn is_depth(self) -> bool {
        matches!(self.class, TextureClass::Depth | TextureClass::DepthMultisampled)
    }

    /// Whether it has several samples a texel.
    pub const fn is_multisampled(self) -> bool {
        matches!(self.class, TextureClass::Multisampled(_) | TextureClass::DepthMultisampled)
    }

    /// Whether it has mip levels.
    pub fn has_levels(self) -> bool {
        matches!(self.class, TextureClass::Sampled(_) | TextureClass::Depth)
    }

    /// The type of each channel.
    pub fn scalar(self) -> Scalar {
        match self.class {
            TextureClass::Sampled(scalar) | TextureClass::Multisampled(scalar) => scalar,
            TextureClass::Storage(format, _) => format.scalar(),
            _ => Scalar::F32,
        }
    }

    /// The type of one texel.
    pub fn texel(self) -> Type {
        Type::of_lanes(self.scalar(), if self.is_depth() { 1 } else { 4 })
    }
}

impl fmt::Display for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dimension = self.dimension;
        match self.class {
            TextureClass::Sampled(scalar) => write!(f, "texture_{dimension}<{scalar}>"),
            TextureClass::Multisampled(scalar) => {
                write!(f, "texture_multisampled_{dimension}<{scalar}>")
            }
            TextureClass::Depth => write!(f, "texture_depth_{dimension}"),
            TextureClass::DepthMultisampled => write!(f, "texture_depth_multisampled_{dimension}"),
            TextureClass::Storage(format, access) => {
                write!(f, "texture_storage_{dimension}<{format}, {access}>")
            }
            TextureClass::External => f.write_str("texture_external"),
        }
    }
}
