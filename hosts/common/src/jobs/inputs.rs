//! What a job is given.

use crate::{SamplerSettings, TextureData};
use std::collections::BTreeMap;
use typeshade_core::Error;
use typeshade_core::data::{GpuType, encode_slice};

/// Resources, vertex attributes and override values, each by its authored name.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Inputs {
    pub(crate) buffers: BTreeMap<String, Result<Vec<u8>, Error>>,
    pub(crate) textures: BTreeMap<String, TextureData>,
    pub(crate) samplers: BTreeMap<String, SamplerSettings>,
    pub(crate) overrides: Vec<(String, f64)>,
}

impl Inputs {
    /// Nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A buffer that holds one value.
    pub fn value<T: GpuType>(self, name: &str, value: &T) -> Self {
        self.slice(name, std::slice::from_ref(value))
    }

    /// A storage buffer of elements, or a vertex attribute with a value for each vertex.
    pub fn slice<T: GpuType>(mut self, name: &str, values: &[T]) -> Self {
        self.buffers.insert(name.into(), encode_slice(values));
        self
    }

    /// A buffer of bytes, laid out as reflection says.
    pub fn bytes(mut self, name: &str, bytes: Vec<u8>) -> Self {
        self.buffers.insert(name.into(), Ok(bytes));
        self
    }

    /// A texture.
    pub fn texture(mut self, name: &str, texture: TextureData) -> Self {
        self.textures.insert(name.into(), texture);
        self
    }

    /// A `Sampler` or a `ComparisonSampler`.
    pub fn sampler(mut self, name: &str, sampler: impl Into<SamplerSettings>) -> Self {
        self.samplers.insert(name.into(), sampler.into());
        self
    }

    /// The value of an override.
    pub fn override_(mut self, name: &str, value: impl Into<f64>) -> Self {
        self.overrides.push((name.into(), value.into()));
        self
    }
}
