//! What a pass has bound, so that wgpu is given only the bind groups that change.

use super::objects::{Objects, Use, WgpuPipeline};
use crate::device::{Bound, Values};
use std::rc::Rc;

/// The bind group that wgpu has at one index. It stays from one pipeline to the next.
#[derive(Clone, Default)]
struct Held {
    key: Vec<u64>,
    raw: Option<wgpu::BindGroup>,
    offsets: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Slots {
    pipeline: Option<Rc<WgpuPipeline>>,
    bound: Vec<Bound>,
    groups: Vec<Held>,
    /// A bit for each group that may have other resources, and for each with only other offsets.
    stale: u32,
    moved: u32,
    /// Room to work out a key in.
    key: Vec<u64>,
}

impl Slots {
    pub fn set_pipeline(&mut self, pipeline: &Rc<WgpuPipeline>) {
        self.bound.clear();
        self.bound.resize(pipeline.uses.len(), Bound::Nothing);
        self.groups.resize(pipeline.groups.len().max(self.groups.len()), Held::default());
        self.stale = ((1_u64 << pipeline.groups.len()) - 1) as u32;
        self.moved = 0;
        self.pipeline = Some(pipeline.clone());
    }

    #[inline]
    pub fn bind(&mut self, slot: u32, bound: Bound) -> Use {
        let usage = self.pipeline.as_ref().expect("a pipeline comes first").uses[slot as usize];
        let before = std::mem::replace(&mut self.bound[slot as usize], bound);
        match (before, bound) {
            (Bound::Value { .. }, Bound::Value { .. }) if !usage.has_fixed_offset => {
                self.moved |= usage.groups
            }
            _ => self.stale |= usage.groups,
        }
        usage
    }

    /// Calls `set` with each bind group that has changed.
    #[inline]
    pub fn flush(
        &mut self,
        objects: &mut Objects,
        values: Values,
        mut set: impl FnMut(u32, Option<&wgpu::BindGroup>, &[u32]),
    ) {
        let Some(pipeline) = &self.pipeline else { return };
        let stale = std::mem::take(&mut self.stale);
        let mut changed = stale | std::mem::take(&mut self.moved);
        while changed != 0 {
            let at = changed.trailing_zeros();
            changed &= changed - 1;
            let group = &pipeline.groups[at as usize];
            let held = &mut self.groups[at as usize];
            let mut differs = false;
            if stale >> at & 1 == 1 {
                group.write_key(&self.bound, values.buffer, &mut self.key);
                differs = self.key != held.key;
            }
            if differs {
                held.raw = Some(objects.bind_group(group, &self.bound, values.buffer, &self.key));
                held.offsets.resize(group.dynamic.len(), 0);
                std::mem::swap(&mut held.key, &mut self.key);
            }
            for (old, new) in held.offsets.iter_mut().zip(group.offsets(&self.bound)) {
                differs |= std::mem::replace(old, new) != new;
            }
            if differs {
                set(at, held.raw.as_ref(), &held.offsets);
            }
        }
    }
}
