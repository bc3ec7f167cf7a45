//! What a device makes a texture or a sampler from.

use typeshade_core::glam::{UVec2, UVec3};
use typeshade_core::ir::{Dimension, StorageFormat};
use wgpu_types::{AddressMode, CompareFunction, FilterMode, MipmapFilterMode, TextureFormat};

/// How a sampler reads: WebGPU's own descriptor.
pub type SamplerDescriptor = wgpu_types::SamplerDescriptor<Option<&'static str>>;

/// All of a [`SamplerDescriptor`] that matters to a device.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct SamplerKey {
    addresses: [AddressMode; 3],
    filters: (FilterMode, FilterMode, MipmapFilterMode),
    levels: [u32; 2],
    compare: Option<CompareFunction>,
    anisotropy: u16,
}

impl From<&SamplerDescriptor> for SamplerKey {
    fn from(sampler: &SamplerDescriptor) -> Self {
        Self {
            addresses: [sampler.address_mode_u, sampler.address_mode_v, sampler.address_mode_w],
            filters: (sampler.mag_filter, sampler.min_filter, sampler.mipmap_filter),
            levels: [sampler.lod_min_clamp, sampler.lod_max_clamp].map(f32::to_bits),
            compare: sampler.compare,
            anisotropy: sampler.anisotropy_clamp,
        }
    }
}

/// The shape and the format of a texture.
///
/// It has no usages: a texture can be sampled, written, read and drawn to as far as its format allows.
///
/// ```
/// # use typeshade_host::*;
/// let atlas = TextureDescriptor::d2([512, 512], TextureFormat::R8Unorm).mipmapped();
/// assert_eq!(atlas.levels, 10);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct TextureDescriptor {
    /// How a shader sees it.
    pub dimension: Dimension,
    /// Its width, its height, and its depth or number of layers. A cube has six layers.
    pub size: UVec3,
    /// Its format.
    pub format: TextureFormat,
    /// How many mip levels it has.
    pub levels: u32,
    /// How many samples a texel has: 1 or 4.
    pub samples: u32,
    /// Whether it can be bound as a storage texture, which slows other uses on some GPUs.
    pub is_storage: bool,
}

impl TextureDescriptor {
    /// A texture of any shape, with one level.
    pub fn new(dimension: Dimension, size: impl Into<UVec3>, format: TextureFormat) -> Self {
        Self { dimension, size: size.into(), format, levels: 1, samples: 1, is_storage: false }
    }

    /// A 2D texture.
    pub fn d2(size: impl Into<UVec2>, format: TextureFormat) -> Self {
        Self::new(Dimension::D2, size.into().extend(1), format)
    }

    /// An array of 2D textures.
    pub fn array(size: impl Into<UVec2>, layers: u32, format: TextureFormat) -> Self {
        Self::new(Dimension::D2Array, size.into().extend(layers), format)
    }

    /// A cube. Its layers face +X, -X, +Y, -Y, +Z and -Z.
    pub fn cube(side: u32, format: TextureFormat) -> Self {
        Self::new(Dimension::Cube, [side, side, 6], format)
    }

    /// A 3D texture.
    pub fn d3(size: impl Into<UVec3>, format: TextureFormat) -> Self {
        Self::new(Dimension::D3, size, format)
    }

    /// With every mip level, down to one texel.
    pub fn mipmapped(self) -> Self {
        self.levels(self.most_levels())
    }

    /// With so many mip levels.
    pub fn levels(self, levels: u32) -> Self {
        Self { levels, ..self }
    }

    /// With so many samples a texel.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// To be bound as a storage texture too.
    pub fn storage(self) -> Self {
        Self { is_storage: true, ..self }
    }

    /// The size of a mip level. Only a 3D texture gets thinner; layers stay.
    pub fn level_size(&self, level: u32) -> UVec3 {
        let halved = (self.size >> level.min(31)).max(UVec3::ONE);
        if self.dimension == Dimension::D3 { halved } else { halved.with_z(self.size.z) }
    }

    pub(crate) fn longest_side(&self) -> u32 {
        let depth = if self.dimension == Dimension::D3 { self.size.z } else { 1 };
        self.size.with_z(depth).max_element()
    }

    pub(crate) fn most_levels(&self) -> u32 {
        if self.dimension == Dimension::D1 { 1 } else { self.longest_side().max(1).ilog2() + 1 }
    }

    /// The texels in a block, which is one unless the format is compressed.
    pub(crate) fn block(&self) -> UVec3 {
        UVec2::from(self.format.block_dimensions()).extend(1)
    }

    /// How many blocks cover a box.
    pub(crate) fn blocks(&self, size: UVec3) -> UVec3 {
        (size + self.block() - 1) / self.block()
    }

    /// The bytes in a block. For depth whose bits are the driver's, it is what they mostly take.
    pub(crate) fn block_bytes(&self) -> u32 {
        match self.format {
            TextureFormat::Depth32FloatStencil8 => 8,
            format => format.block_copy_size(None).unwrap_or(4),
        }
    }

    /// The bytes in a box, with no padding.
    pub(crate) fn bytes_in(&self, size: UVec3) -> u64 {
        let blocks = self.blocks(size).to_array().map(u64::from);
        blocks.iter().product::<u64>() * u64::from(self.block_bytes())
    }

    pub(crate) fn bytes(&self) -> u64 {
        let levels = (0..self.levels).map(|level| self.bytes_in(self.level_size(level)));
        levels.sum::<u64>() * u64::from(self.samples)
    }
}

/// A box of texels in one level. Its depth is in layers, unless the texture is 3D.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub level: u32,
    pub origin: UVec3,
    pub size: UVec3,
}

macro_rules! storage_format {
    ($($variant:ident $_name:literal $_scalar:ident $_tier:literal $_read_write:literal,)*) => {
        pub(crate) fn storage_format(format: StorageFormat) -> TextureFormat {
            match format {
                $(StorageFormat::$variant => TextureFormat::$variant,)*
            }
        }
    };
}
typeshade_core::with_storage_formats!(storage_format);
