//! Samplers.

use crate::device::{Descriptor, SamplerDescriptor, SamplerKey};
use crate::gpu::Gpu;
use crate::queue::Object;
use crate::support::Lru;
use std::cell::RefCell;
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::data::{Compare, Sampler};
use wgpu_types::{AddressMode, CompareFunction, FilterMode, MipmapFilterMode};

/// A sampler with any of WebGPU's settings, from [`Gpu::sampler`]. A clone shares it.
///
/// The usual ones need none: a shader's own `Sampler` or `ComparisonSampler` can be bound as a value.
#[derive(Clone)]
pub struct DeviceSampler(pub(crate) Rc<SamplerObject>);

pub(crate) struct SamplerObject {
    pub object: Object,
    pub filters: bool,
    pub compares: bool,
}

impl DeviceSampler {
    pub(crate) fn new(object: Object, descriptor: &SamplerDescriptor) -> Self {
        let filters = linear_filters(descriptor) > 0;
        Self(Rc::new(SamplerObject { object, filters, compares: descriptor.compare.is_some() }))
    }
}

fn linear_filters(sampler: &SamplerDescriptor) -> usize {
    let of_texels =
        [sampler.mag_filter, sampler.min_filter].map(|filter| filter == FilterMode::Linear);
    of_texels.into_iter().filter(|&is| is).count()
        + usize::from(sampler.mipmap_filter == MipmapFilterMode::Linear)
}

struct Samplers(RefCell<Lru<SamplerKey, DeviceSampler>>);

impl Default for Samplers {
    fn default() -> Self {
        Self(RefCell::new(Lru::new(256)))
    }
}

/// The samplers that were bound as values. There are twelve at most.
#[derive(Default)]
pub(crate) struct SamplerValues(RefCell<Vec<(SamplerValue, DeviceSampler)>>);

pub(crate) type SamplerValue = (Sampler, Option<Compare>);

impl Gpu {
    /// A sampler. Those with equal settings are one object.
    pub fn sampler(&self, descriptor: &SamplerDescriptor) -> Result<DeviceSampler, Error> {
        let SamplerDescriptor { lod_min_clamp, lod_max_clamp, anisotropy_clamp, .. } = *descriptor;
        let addresses =
            [descriptor.address_mode_u, descriptor.address_mode_v, descriptor.address_mode_w];
        self.record().alive()?;
        ensure!(
            !addresses.contains(&AddressMode::ClampToBorder),
            BadResource,
            "WebGPU has no borders"
        );
        ensure!(
            0.0 <= lod_min_clamp && lod_min_clamp <= lod_max_clamp,
            BadResource,
            "a sampler's levels must be a range from 0 or more"
        );
        ensure!(
            anisotropy_clamp == 1 || anisotropy_clamp > 1 && linear_filters(descriptor) == 3,
            BadResource,
            "a sampler's anisotropy is 1, or more if all three filters are linear"
        );
        let samplers = self.kept::<Samplers>();
        let mut samplers = samplers.0.borrow_mut();
        if let Some(known) = samplers.get(&SamplerKey::from(descriptor)) {
            return Ok(known.clone());
        }
        let new =
            DeviceSampler::new(self.queue.create(Descriptor::Sampler(descriptor))?, descriptor);
        samplers.insert(descriptor.into(), new.clone());
        Ok(new)
    }

    /// The device's form of a shader's own sampler.
    pub(crate) fn sampler_of(&self, value: SamplerValue) -> Result<DeviceSampler, Error> {
        let known = self.kept::<SamplerValues>();
        if let Some((_, sampler)) = known.0.borrow().iter().find(|(other, _)| *other == value) {
            return Ok(sampler.clone());
        }
        let (Sampler { linear, repeat }, compare) = value;
        let address = if repeat { AddressMode::Repeat } else { AddressMode::ClampToEdge };
        let filter = if linear { FilterMode::Linear } else { FilterMode::Nearest };
        let new = self.sampler(&SamplerDescriptor {
            address_mode_u: address,
            address_mode_v: address,
            address_mode_w: address,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter: if linear {
                MipmapFilterMode::Linear
            } else {
                MipmapFilterMode::Nearest
            },
            compare: compare.map(|compare| match compare {
                Compare::Less => CompareFunction::Less,
                Compare::Greater => CompareFunction::Greater,
            }),
            ..SamplerDescriptor::default()
        })?;
        known.0.borrow_mut().push((value, new.clone()));
        Ok(new)
    }
}

impl std::fmt::Debug for DeviceSampler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DeviceSampler").finish_non_exhaustive()
    }
}
