//! Compute passes.

use super::Prepared;
use crate::WgpuDevice;
use std::collections::BTreeMap;
use typeshade_core::data::decode_slice;
use typeshade_core::glam::UVec3;
use typeshade_core::reflect::Resource;
use typeshade_core::{Error, Module};
use typeshade_host::{Inputs, Job};

impl WgpuDevice {
    /// Dispatches any compute entry, and returns the bytes of each `read_write` buffer by name.
    pub fn dispatch(
        &self,
        module: &Module,
        entry: &str,
        workgroups: UVec3,
        inputs: &Inputs,
    ) -> Result<BTreeMap<String, Vec<u8>>, Error> {
        self.compute(&Job::dispatch(module, entry, inputs)?, workgroups)
    }

    pub(crate) fn kernel(&self, job: &Job, count: u32) -> Result<Vec<u32>, Error> {
        let outputs =
            self.compute(job, UVec3::new(count.div_ceil(job.workgroup_width()?), 1, 1))?;
        let mut elements = decode_slice(&outputs.into_values().next().unwrap_or_default())?;
        elements.truncate(count as usize);
        Ok(elements)
    }

    fn compute(&self, job: &Job, workgroups: UVec3) -> Result<BTreeMap<String, Vec<u8>>, Error> {
        self.run(job, |Prepared { program, groups, buffers }| {
            self.record
                .require("maxComputeWorkgroupsPerDimension", workgroups.max_element().into())?;
            let pipeline = program.compute_pipeline()?;
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            (0..).zip(&groups).for_each(|(at, group)| pass.set_bind_group(at, group, &[]));
            pass.dispatch_workgroups(workgroups.x, workgroups.y, workgroups.z);
            drop(pass);
            self.queue.submit([encoder.finish()]);

            let mut outputs = BTreeMap::new();
            for binding in job.reflection.bindings() {
                if let Resource::Storage { writable: true, .. } = binding.resource {
                    let buffer = &buffers[&*binding.name];
                    let bytes = self.download(buffer.size(), |encoder, staging| {
                        encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, None);
                    })?;
                    outputs.insert(binding.name.clone(), bytes);
                }
            }
            Ok(outputs)
        })
    }
}
