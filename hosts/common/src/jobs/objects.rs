//! A job's resources on a device.

use crate::{Allocate, Binds, Bound, Job, SamplerSettings, TextureData, Usage};
use std::collections::BTreeMap;
use typeshade_core::Error;
use typeshade_core::ir::Texture;
use typeshade_core::reflect::Resource;

/// A host's buffers, textures and samplers for one job, by name.
pub struct Objects<'a, B, T, S> {
    /// The buffers.
    pub buffers: BTreeMap<&'a str, B>,
    textures: Vec<(&'a str, T)>,
    samplers: Vec<(&'a str, S)>,
}

impl Job<'_> {
    /// Makes each resource.
    pub fn create<H: Allocate, T, S>(
        &self,
        host: &H,
        texture: impl Fn(&str, &TextureData, Texture) -> Result<T, Error>,
        sampler: impl Fn(SamplerSettings) -> Result<S, Error>,
    ) -> Result<Objects<'_, H::Store, T, S>, Error> {
        let mut objects =
            Objects { buffers: BTreeMap::new(), textures: Vec::new(), samplers: Vec::new() };
        for binding in self.reflection.bindings() {
            let name = &*binding.name;
            match (&self.bound[&binding.slot], &binding.resource) {
                (Bound::Buffer(bytes), resource) => {
                    let usage = if matches!(resource, Resource::Uniform { .. }) {
                        Usage::Uniform
                    } else {
                        Usage::Storage
                    };
                    objects.buffers.insert(name, host.store(name, usage, bytes)?);
                }
                (Bound::Sampler(settings), _) => objects.samplers.push((name, sampler(*settings)?)),
                (Bound::Texture(data), Resource::Texture { texture: ty, .. }) => {
                    objects.textures.push((name, texture(name, data, *ty)?))
                }
                (Bound::Texture(_), _) => {
                    unreachable!("a job binds a texture only where one is declared")
                }
            }
        }
        Ok(objects)
    }
}

impl<B, T, S> Objects<'_, B, T, S> {
    /// All of them, to bind.
    pub fn binds(&self) -> Binds<'_, B, T, S> {
        let binds = self
            .buffers
            .iter()
            .fold(Binds::new(), |binds, (name, buffer)| binds.bytes(name, buffer));
        binds.sampled(&self.textures, &self.samplers)
    }
}
