//! Jobs that wait for their result, which a browser cannot do.

use super::Prepared;
use crate::WgpuDevice;
use std::collections::BTreeMap;
use typeshade_core::Error;
use typeshade_core::data::decode_slice;
use typeshade_core::glam::UVec3;
use typeshade_core::reflect::Resource;
use typeshade_host::{Device, Draw, Inputs, Job, Request, Shader, TextureData, run_checked};
use wgpu::BufferUsages;

impl WgpuDevice {
    /// Opens the fastest adapter that gives a device, with all its standard features and limits.
    pub fn open() -> Result<Self, Error> {
        pollster::block_on(Self::boot(&Request::new().wish_everything()))
    }

    /// Dispatches any compute entry, and returns the bytes of each `read_write` buffer by name.
    pub fn dispatch(
        &self,
        module: &dyn Shader,
        entry: &str,
        workgroups: UVec3,
        inputs: &Inputs,
    ) -> Result<BTreeMap<String, Vec<u8>>, Error> {
        self.compute(&Job::dispatch(module, entry, inputs)?, workgroups)
    }

    fn kernel(&self, job: &Job, count: u32) -> Result<Vec<u32>, Error> {
        let outputs =
            self.compute(job, UVec3::new(count.div_ceil(job.workgroup_width()?), 1, 1))?;
        let mut elements = decode_slice(&outputs.into_values().next().unwrap_or_default())?;
        elements.truncate(count as usize);
        Ok(elements)
    }

    fn compute(&self, job: &Job, workgroups: UVec3) -> Result<BTreeMap<String, Vec<u8>>, Error> {
        self.checked().make(|| {
            let Prepared { program, groups, buffers } = self.prepare(job)?;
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

    /// Waits for all work, and returns the `size` bytes that `copy` puts into a buffer.
    fn download(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>, Error> {
        let staging = self.allocate("download", size, BufferUsages::MAP_READ)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &staging);
        pollster::block_on(self.checked().read(encoder, &staging, size, <[u8]>::to_vec))
    }
}

impl Device for WgpuDevice {
    fn run_kernel(
        &self,
        module: &dyn Shader,
        entry: &str,
        count: u32,
        inputs: &Inputs,
    ) -> Result<Vec<u32>, Error> {
        let run =
            |module: &dyn Shader| self.kernel(&Job::kernel(module, entry, count, inputs)?.0, count);
        run_checked(&self.record, module, entry, || pollster::block_on(self.cuts_loops()), run)
    }

    fn draw(
        &self,
        module: &dyn Shader,
        entry: &str,
        draw: &Draw,
        inputs: &Inputs,
    ) -> Result<TextureData, Error> {
        pollster::block_on(self.picture(module, entry, draw, inputs))
    }
}
