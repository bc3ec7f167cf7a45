//! Jobs that run offscreen, once.

mod draw;
#[cfg(not(target_arch = "wasm32"))]
mod waiting;

use crate::{Checked, WgpuBuffer, WgpuDevice, WgpuProgram};
use std::collections::BTreeMap;
use typeshade_core::Error;
use typeshade_core::ir::TextureClass;
use typeshade_host::Job;
use wgpu::TextureUsages;

/// A job's program and bind groups, and its buffers by name.
struct Prepared<'a> {
    program: WgpuProgram,
    groups: Vec<wgpu::BindGroup>,
    #[cfg_attr(target_arch = "wasm32", expect(dead_code))]
    buffers: BTreeMap<&'a str, WgpuBuffer>,
}

impl WgpuDevice {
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
}
