//! One draw or launch as plain data, so that it can be given to every driver and to the browsers.

use std::collections::BTreeMap;
use typeshade::data::Compare;
use typeshade::encode_slice;
pub use typeshade::host::TextureFormat as Format;
use typeshade::prelude::*;

/// Resources, vertex attributes and override values, each by its authored name.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Inputs {
    pub buffers: BTreeMap<String, Vec<u8>>,
    pub textures: BTreeMap<String, TextureData>,
    pub samplers: BTreeMap<String, SamplerSettings>,
    pub overrides: Vec<(String, f64)>,
}

impl Inputs {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn value<T: GpuType>(self, name: &str, value: &T) -> Self {
        self.slice(name, std::slice::from_ref(value))
    }

    /// A storage buffer of elements, or a vertex attribute with a value for each vertex.
    pub fn slice<T: GpuType>(self, name: &str, values: &[T]) -> Self {
        self.bytes(name, encode_slice(values).unwrap())
    }

    pub fn bytes(mut self, name: &str, bytes: Vec<u8>) -> Self {
        self.buffers.insert(name.into(), bytes);
        self
    }

    pub fn texture(mut self, name: &str, texture: TextureData) -> Self {
        self.textures.insert(name.into(), texture);
        self
    }

    pub fn sampler(mut self, name: &str, sampler: impl Into<SamplerSettings>) -> Self {
        self.samplers.insert(name.into(), sampler.into());
        self
    }

    pub fn override_(mut self, name: &str, value: impl Into<f64>) -> Self {
        self.overrides.push((name.into(), value.into()));
        self
    }
}

/// A sampler of either kind.
#[derive(Clone, Copy, Debug)]
pub struct SamplerSettings(pub Sampler, pub Option<Compare>);

impl From<Sampler> for SamplerSettings {
    fn from(sampler: Sampler) -> Self {
        Self(sampler, None)
    }
}

impl From<ComparisonSampler> for SamplerSettings {
    fn from(ComparisonSampler { sampler, compare }: ComparisonSampler) -> Self {
        Self(sampler, Some(compare))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureData {
    pub format: Format,
    pub size: UVec3,
    pub levels: Vec<Vec<u8>>,
}

impl TextureData {
    /// A storage buffer's bytes as a data texture with this many channels, at most `widest` wide.
    pub fn from_buffer(bytes: &[u8], channels: u32, widest: u32) -> Self {
        let format =
            [Format::R32Uint, Format::Rg32Uint, Format::Rgba32Uint][channels.ilog2() as usize];
        let texels = (bytes.len() as u32).div_ceil(channels * 4).max(1);
        let width = texels.min(widest);
        let size = uvec3(width, texels.div_ceil(width), 1);
        let mut level = bytes.to_vec();
        level.resize((size.element_product() * channels * 4) as usize, 0);
        Self { format, size, levels: vec![level] }
    }

    /// Only a `volume` gets thinner; layers stay.
    pub fn level_size(&self, level: u32, volume: bool) -> UVec3 {
        let halved = (self.size >> level).max(UVec3::ONE);
        if volume { halved } else { halved.with_z(self.size.z) }
    }
}

/// One draw of a list of triangles into a target that starts as zero, with its depth at 1.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    pub size: UVec2,
    pub format: Format,
    pub vertices: u32,
    pub instances: u32,
    pub blend: Blend,
    pub depth_test: bool,
}

impl Draw {
    pub fn new(size: UVec2, vertices: u32) -> Self {
        Self {
            size,
            format: Format::Rgba8Unorm,
            vertices,
            instances: 1,
            blend: Blend::Replace,
            depth_test: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Replace,
    Add,
    /// Blend source 0, plus the target times blend source 1.
    DualSource,
}
