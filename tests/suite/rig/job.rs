//! One pipeline with its buffers, for the hosts in JavaScript that check the published texts.

use super::inputs::Inputs;
use super::native::pipeline_of;
use std::collections::BTreeMap;
use typeshade::ir::Slot;
use typeshade::prelude::*;
use typeshade::reflect::{Reflection, Resource, override_values};

pub struct Job {
    /// With no other pipeline.
    pub module: Module,
    pub reflection: Reflection,
    pub overrides: Vec<(String, f64)>,
    buffers: BTreeMap<Slot, Vec<u8>>,
}

impl Job {
    pub fn new(module: &Module, entry: &str, inputs: &Inputs) -> Self {
        let names = pipeline_of(&module.reflect(), entry);
        let module = module.select(&Vec::from_iter(names.iter().map(String::as_str))).unwrap();
        let reflection = module.reflect();
        let mut buffers = BTreeMap::new();
        for binding in reflection.bindings() {
            if let Resource::Uniform { min_size, .. } | Resource::Storage { min_size, .. } =
                binding.resource
            {
                let mut bytes = inputs.buffers.get(&binding.name).cloned().unwrap_or_default();
                bytes.resize(bytes.len().next_multiple_of(4).max(min_size as usize), 0);
                buffers.insert(binding.slot, bytes);
            }
        }
        Self { module, reflection, overrides: inputs.overrides.clone(), buffers }
    }

    /// A portable kernel with its dispatch uniform and its output, and the grid of pixels that holds that.
    pub fn kernel(module: &Module, entry: &str, count: u32, inputs: &Inputs) -> (Self, UVec2) {
        let mut job = Self::new(module, entry, inputs);
        let [dispatch, output] = job.reflection.entries[0].kernel.unwrap();
        let width = count.clamp(1, 2048);
        job.buffers.insert(dispatch, typeshade::encode(&uvec4(count, width, 0, 0)).unwrap());
        job.buffers.insert(output, vec![0; count.max(1) as usize * 4]);
        (job, uvec2(width, count.div_ceil(width).max(1)))
    }

    pub fn buffer(&self, slot: Slot) -> &[u8] {
        &self.buffers[&slot]
    }

    /// The array length of the storage buffer at a slot.
    pub fn length(&self, slot: Slot) -> u32 {
        match &self.reflection.bindings().find(|binding| binding.slot == slot).unwrap().resource {
            Resource::Storage { layout, .. } => {
                layout.array_length(self.buffer(slot).len() as u64).unwrap_or(0) as u32
            }
            _ => 0,
        }
    }

    /// The key and the value of each override that is set.
    pub fn constants(&self) -> impl Iterator<Item = (&str, f64)> {
        self.overrides.iter().filter_map(|(name, value)| {
            Some((
                &*self.reflection.overrides.iter().find(|used| used.name == *name)?.emitted_name,
                *value,
            ))
        })
    }

    pub fn workgroup_width(&self) -> u32 {
        let entry = &self.reflection.entries[0];
        let Some(name) = &entry.workgroup_overrides[0] else {
            return entry.workgroup_size.unwrap()[0];
        };
        let at =
            self.module.program().overrides.items().iter().position(|item| *item.name == **name);
        override_values(&self.module, &self.overrides).unwrap()[at.unwrap()].unwrap()
    }
}
