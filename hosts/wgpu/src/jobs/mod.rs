//! Jobs that run offscreen and wait for their result, which a browser cannot do.

mod compute;
mod draw;

use crate::{Checked, WgpuBuffer, WgpuDevice, WgpuProgram};
use std::collections::BTreeMap;
use typeshade_core::ir::TextureClass;
use typeshade_core::{Error, Module};
use typeshade_host::{Device, Draw, Inputs, Job, Request, TextureData};
use wgpu::{BufferUsages, TextureUsages};

/// A job's program and bind groups, and its buffers by name.
struct Prepared<'a> {
    program: WgpuProgram,
    groups: Vec<wgpu::BindGroup>,
    buffers: BTreeMap<&'a str, WgpuBuffer>,
}

impl WgpuDevice {
    /// Opens the fastest adapter that gives a device, with all its standard features and limits.
    pub fn open() -> Result<Self, Error> {
        pollster::block_on(Self::boot(&Request::new().wish_everything()))
    }

    /// Compiles and binds a job, and runs `work` with that. Whatever wgpu refuses becomes an error.
    fn run<T>(
        &self,
        job: &Job,
        work: impl FnOnce(Prepared) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.checked().make(|| self.prepare(job).and_then(work))
    }

    fn checked(&self) -> Checked {
        Checked::new(self.clone(), "the job")
    }

    fn prepare<'a>(&self, job: &'a Job) -> Result<Prepared<'a>, Error> {
        let program = self.compile(job.interface.clone(), &job.reflection.entries[0].name)?;
        let objects = job.create(
            self,
            |name, data, ty| {
                let is_storage = matches!(ty.class, TextureClass::Storage(..));
                let usage = if is_storage {
                    TextureUsages::STORAGE_BINDING
                } else {
                    TextureUsages::TEXTURE_BINDING
                };
                self.texture_for(name, data, ty.dimension, usage)
            },
            |settings| self.sampler(settings),
        )?;
        Ok(Prepared {
            groups: program.bind_groups(&objects.binds())?,
            program,
            buffers: objects.buffers,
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
        module: &Module,
        entry: &str,
        count: u32,
        inputs: &Inputs,
    ) -> Result<Vec<u32>, Error> {
        self.kernel(&Job::kernel(module, entry, count, inputs)?.0, count)
    }

    fn draw(
        &self,
        module: &Module,
        entry: &str,
        draw: &Draw,
        inputs: &Inputs,
    ) -> Result<TextureData, Error> {
        self.render(&Job::draw(module, entry, draw, inputs)?, draw)
    }
}
