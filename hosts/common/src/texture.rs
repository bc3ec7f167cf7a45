//! Textures and samplers, as plain data.

use crate::{Record, misfit};
use typeshade_core::data::{Compare, ComparisonSampler, Sampler};
use typeshade_core::glam::UVec3;
use typeshade_core::ir::{Dimension, Scalar};
use typeshade_core::reflect::{Binding, Resource};
use typeshade_core::{Diagnostic, Error};

/// The format of a texture or of a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Four bytes, read as 0 to 1.
    Rgba8Unorm,
    /// One `f32`.
    R32Float,
    /// Four `f32`s.
    Rgba32Float,
    /// One `u32`.
    R32Uint,
    /// Two `u32`s.
    Rg32Uint,
    /// Four `u32`s.
    Rgba32Uint,
    /// Four `i32`s.
    Rgba32Sint,
    /// A `u16` depth, read as 0 to 1.
    Depth16Unorm,
}

impl Format {
    /// That of a data texture with one, two or four words in a texel.
    pub fn of_words(channels: u32) -> Self {
        match channels {
            1 => Self::R32Uint,
            2 => Self::Rg32Uint,
            _ => Self::Rgba32Uint,
        }
    }

    /// The bytes in one texel.
    pub fn bytes(self) -> u32 {
        match self {
            Self::Depth16Unorm => 2,
            Self::Rgba8Unorm | Self::R32Float | Self::R32Uint => 4,
            Self::Rg32Uint => 8,
            Self::Rgba32Float | Self::Rgba32Uint | Self::Rgba32Sint => 16,
        }
    }

    /// Whether it takes `float32-filterable` to filter it.
    pub fn is_float32(self) -> bool {
        matches!(self, Self::R32Float | Self::Rgba32Float)
    }

    /// Fails unless a binding can take a texture of this format.
    pub fn fit(self, binding: &Binding) -> Result<(), Diagnostic> {
        match binding.resource {
            Resource::Texture { texture, .. }
                if self.scalar() != texture.scalar()
                    || (self == Self::Depth16Unorm) != texture.is_depth() =>
            {
                Err(misfit(format!(
                    "`{}` is a `{texture}`, and cannot hold {self:?}",
                    binding.name
                )))
            }
            _ => Ok(()),
        }
    }

    /// The type of each channel in a shader.
    pub fn scalar(self) -> Scalar {
        match self {
            Self::R32Uint | Self::Rg32Uint | Self::Rgba32Uint => Scalar::U32,
            Self::Rgba32Sint => Scalar::I32,
            _ => Scalar::F32,
        }
    }
}

/// The texels of a texture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureData {
    /// Its format.
    pub format: Format,
    /// Its width, its height, and its depth or number of layers. A cube has six layers.
    pub size: UVec3,
    /// The bytes of each mip level: layer by layer, then row by row from the top, with no padding.
    pub levels: Vec<Vec<u8>>,
}

impl TextureData {
    /// A storage buffer's bytes as a data texture with this many channels, at most `widest` wide.
    pub fn from_buffer(bytes: &[u8], channels: u32, widest: u32) -> Self {
        let format = Format::of_words(channels);
        let texels = bytes.len().div_ceil(format.bytes() as usize).max(1);
        let width = texels.min(widest as usize);
        let height = texels.div_ceil(width);
        let mut level = bytes.to_vec();
        level.resize(width * height * format.bytes() as usize, 0);
        Self { format, size: UVec3::new(width as u32, height as u32, 1), levels: vec![level] }
    }

    /// Fails unless these are the levels of a texture of that shape, which the device can hold.
    pub fn check(&self, label: &str, dimension: Dimension, record: &Record) -> Result<(), Error> {
        record.alive()?;
        let (size, volume) = (self.size, dimension == Dimension::D3);
        let has_shape = match dimension {
            Dimension::D1 => size.y == 1 && size.z == 1,
            Dimension::D2 => size.z == 1,
            Dimension::Cube => size.x == size.y && size.z == 6,
            Dimension::CubeArray => size.x == size.y && size.z.is_multiple_of(6),
            Dimension::D2Array | Dimension::D3 => true,
        };
        let is_whole = |(level, bytes): (u32, &Vec<u8>)| {
            let texels = self.level_size(level, volume).to_array().map(u128::from);
            texels.iter().product::<u128>() * u128::from(self.format.bytes()) == bytes.len() as u128
        };
        let longest = if volume { size.max_element() } else { size.x.max(size.y) };
        if !has_shape || size.min_element() == 0 {
            return Err(misfit(format!("texture `{label}` cannot have the size {size}")).into());
        }
        if !(1..=longest.ilog2() as usize + 1).contains(&self.levels.len())
            || !(0..).zip(&self.levels).all(is_whole)
        {
            return Err(misfit(format!(
                "`{label}` is given levels that are not those of a {size} texture"
            ))
            .into());
        }
        let (side, layers) = match dimension {
            Dimension::D1 => ("maxTextureDimension1D", 1),
            Dimension::D3 => ("maxTextureDimension3D", 1),
            _ => ("maxTextureDimension2D", size.z),
        };
        record.require(side, longest.into())?;
        record.require("maxTextureArrayLayers", layers.into())
    }

    /// The size of a mip level. Only a `volume` gets thinner; layers stay.
    pub fn level_size(&self, level: u32, volume: bool) -> UVec3 {
        let halved = (self.size >> level.min(31)).max(UVec3::ONE);
        if volume { halved } else { halved.with_z(self.size.z) }
    }
}

/// A sampler of either kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SamplerSettings {
    /// How it reads.
    pub sampler: Sampler,
    /// For a comparison sampler, when the reference passes.
    pub compare: Option<Compare>,
}

impl SamplerSettings {
    /// Fails unless a binding can take such a sampler.
    pub fn fit(self, binding: &Binding) -> Result<(), Diagnostic> {
        match binding.resource {
            Resource::Sampler { comparison, filtering }
                if self.compare.is_some() != comparison || (self.sampler.linear && !filtering) =>
            {
                Err(misfit(format!("sampler `{}` cannot have {self:?}", binding.name)))
            }
            _ => Ok(()),
        }
    }
}

impl From<Sampler> for SamplerSettings {
    fn from(sampler: Sampler) -> Self {
        Self { sampler, compare: None }
    }
}

impl From<ComparisonSampler> for SamplerSettings {
    fn from(ComparisonSampler { sampler, compare }: ComparisonSampler) -> Self {
        Self { sampler, compare: Some(compare) }
    }
}
