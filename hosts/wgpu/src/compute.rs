//! Compute passes.

use crate::WgpuDevice;
use crate::bind::Object;
use std::collections::BTreeMap;
use typeshade_core::data::decode_slice;
use typeshade_core::glam::UVec3;
use typeshade_core::ir::Stage;
use typeshade_core::reflect::Resource;
use typeshade_core::{Error, Module};
use typeshade_host::{Device, Inputs, Job, require_limit};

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
        let (needed, allowed) =
            (workgroups.max_element(), self.device.limits().max_compute_workgroups_per_dimension);
        require_limit(
            &self.name(),
            "maxComputeWorkgroupsPerDimension",
            needed.into(),
            allowed.into(),
        )?;
        self.with_shader(job, |module, compilation_options| {
            let bindings = self.bind(job)?;
            let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&bindings.layout),
                module,
                entry_point: Some(&job.entry(Stage::Compute).emitted_name),
                compilation_options,
                cache: None,
            });
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            (0..).zip(&bindings.groups).for_each(|(at, group)| pass.set_bind_group(at, group, &[]));
            pass.dispatch_workgroups(workgroups.x, workgroups.y, workgroups.z);
            drop(pass);
            self.queue.submit([encoder.finish()]);

            let mut outputs = BTreeMap::new();
            for binding in job.reflection.bindings() {
                if let (Resource::Storage { writable: true, .. }, Object::Buffer(buffer)) =
                    (&binding.resource, &bindings.objects[&binding.slot])
                {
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
