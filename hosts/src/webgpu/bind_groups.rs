//! Bind groups, which are made of what a pipeline's slots have, and kept.

use super::objects::{Group, GroupEntry, Objects};
use crate::device::{Bound, Id};
use slotmap::Key;

impl Group {
    pub fn offsets<'a>(&'a self, bound: &'a [Bound]) -> impl Iterator<Item = u32> + 'a {
        self.dynamic.iter().map(|&slot| match bound[slot] {
            Bound::Value { offset, .. } => offset,
            _ => 0,
        })
    }

    /// Writes what tells its bind group from every other: the layout, and each resource.
    pub fn write_key(&self, bound: &[Bound], values: Id, key: &mut Vec<u64>) {
        key.clear();
        key.push(self.layout.number);
        for entry in &self.entries {
            let (id, [start, size]) = resource(entry, bound, values);
            key.extend([id.data().as_ffi(), start, size]);
        }
    }
}

/// The object of an entry, and which part of it: an offset and a size, or a first level and a count.
fn resource(entry: &GroupEntry, bound: &[Bound], values: Id) -> (Id, [u64; 2]) {
    match bound[entry.slot] {
        Bound::Value { offset, size } => {
            (values, [if entry.is_dynamic { 0 } else { offset.into() }, size.into()])
        }
        Bound::Buffer { id, size } => (id, [0, size]),
        Bound::Texture { id, first_level, levels } => (id, [first_level.into(), levels.into()]),
        Bound::Sampler(id) => (id, [0; 2]),
        Bound::Nothing => unreachable!("each slot was given something"),
    }
}

impl Objects {
    pub fn bind_group(
        &mut self,
        group: &Group,
        bound: &[Bound],
        values: Id,
        key: &[u64],
    ) -> wgpu::BindGroup {
        if let Some((known, _)) = self.bind_groups.get(key) {
            return known.clone();
        }
        let new = self.create_bind_group(group, bound, values);
        let resources = group.entries.iter().map(|entry| resource(entry, bound, values).0);
        self.cache_misses += 1;
        self.bind_groups.insert(key.into(), (new.clone(), resources.collect()));
        new
    }

    fn create_bind_group(&mut self, group: &Group, bound: &[Bound], values: Id) -> wgpu::BindGroup {
        let views = Vec::from_iter(group.entries.iter().map(|entry| match bound[entry.slot] {
            Bound::Texture { id, first_level, levels } => {
                Some(self.bound_view(id, first_level, levels))
            }
            _ => None,
        }));
        let entries = group.entries.iter().zip(&views).map(|(entry, view)| {
            let (id, [offset, size]) = resource(entry, bound, values);
            let resource = match (view, self.samplers.get(id)) {
                (Some(view), _) => wgpu::BindingResource::TextureView(view),
                (None, Some(sampler)) => wgpu::BindingResource::Sampler(sampler),
                (None, None) => {
                    let buffer = &self.buffers[id].raw;
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer,
                        offset,
                        size: wgpu::BufferSize::new(size),
                    })
                }
            };
            wgpu::BindGroupEntry { binding: entry.binding, resource }
        });
        let entries = &Vec::from_iter(entries);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &group.layout.raw,
            entries,
        })
    }
}
