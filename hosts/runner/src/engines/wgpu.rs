//! A compute pass, or a fragment pass, on wgpu.

use super::{Engine, Launch, row, texture_size};
use crate::eager::Eager;
use crate::memory::Upload;
use rayon::prelude::*;
use std::cell::RefCell;
use std::collections::VecDeque;
use typeshade_core::Error;
use typeshade_core::ir::Dimension;
use typeshade_host::pass::{ENTRY, Form};
use typeshade_host::{
    Allocate, Format, Host, Options, SamplerSettings, Shader, Store, TextureData, Usage, misfit,
};
use typeshade_wgpu::wgpu::{self, BufferUsages};
use typeshade_wgpu::{Checked, WgpuBinds, WgpuBuffer, WgpuDevice, WgpuProgram, copy_texels};

/// A launch of at most so many elements takes less time than a submission does, so it waits to
/// share one with what follows.
const SMALL: u32 = 1 << 16;

/// How many bind groups a pipeline keeps. A loop comes back to a few.
const GROUPS: usize = 8;

pub(crate) struct Wgpu {
    gpu: Checked,
    form: Form,
    /// The small launch that is waiting, if one is.
    held: RefCell<Option<wgpu::CommandEncoder>>,
    /// The buffers that the last read and the last copy went through.
    staging: [RefCell<Option<wgpu::Buffer>>; 2],
}

pub(crate) enum Memory {
    Buffer(WgpuBuffer),
    Texture(wgpu::TextureView),
}

/// A bind group that is kept would otherwise keep the memory too.
impl Drop for Memory {
    fn drop(&mut self) {
        match self {
            Self::Buffer(buffer) => buffer.destroy(),
            Self::Texture(view) => view.texture().destroy(),
        }
    }
}

pub(crate) struct Pipeline {
    program: WgpuProgram,
    pass: Pass,
    groups: VecDeque<(Vec<u64>, wgpu::BindGroup)>,
}

enum Pass {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

impl Memory {
    fn size(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size(),
            Self::Texture(view) => {
                u64::from(view.texture().width()) * u64::from(view.texture().height()) * 16
            }
        }
    }
}

impl Wgpu {
    pub fn new(gpu: WgpuDevice, has_compute: bool) -> Self {
        let form = if has_compute { Form::Compute } else { Form::Fragment(row(gpu.record())) };
        Self {
            gpu: Checked::new(gpu, "a kernel"),
            form,
            held: RefCell::default(),
            staging: Default::default(),
        }
    }

    fn encoder(&self) -> wgpu::CommandEncoder {
        self.held
            .take()
            .unwrap_or_else(|| self.gpu.device.create_command_encoder(&Default::default()))
    }

    /// Starts to copy all of a memory to a staging buffer, which the caller puts back after use.
    fn stage(
        &self,
        memory: &Memory,
        to_read: bool,
    ) -> Result<(wgpu::CommandEncoder, wgpu::Buffer), Error> {
        let (size, usage) =
            (memory.size(), if to_read { BufferUsages::MAP_READ } else { BufferUsages::COPY_SRC });
        let kept =
            self.staging[usize::from(to_read)].take().filter(|staging| staging.size() >= size);
        let staging =
            kept.map_or_else(|| self.gpu.make(|| self.gpu.allocate("staging", size, usage)), Ok)?;
        let mut encoder = self.encoder();
        match memory {
            Memory::Buffer(buffer) => encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, size),
            Memory::Texture(view) => copy_texels(&mut encoder, view.texture(), &staging),
        }
        Ok((encoder, staging))
    }
}

impl Engine for Wgpu {
    type Host = WgpuDevice;
    type Memory = Memory;
    type Texture = wgpu::TextureView;
    type Sampler = wgpu::Sampler;
    type Pipeline = Pipeline;

    fn host(&self) -> &WgpuDevice {
        &self.gpu
    }

    fn form(&self) -> Form {
        self.form
    }

    fn cuts_loops(&self) -> Eager<Result<bool, Error>> {
        let gpu = WgpuDevice::clone(&self.gpu);
        Eager::new(async move { gpu.cuts_loops().await })
    }

    fn allocate(&self, bytes: u64) -> Result<Memory, Error> {
        if self.form == Form::Compute {
            self.gpu.record().require("maxStorageBufferBindingSize", bytes)?;
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
            let buffer =
                self.gpu.make(|| self.gpu.allocate("kernel", bytes.next_multiple_of(4), usage))?;
            return Ok(Memory::Buffer(WgpuBuffer { buffer, queue: self.gpu.queue.clone() }));
        }
        let size = texture_size(bytes, self.gpu.record())?;
        // It is read back through a buffer.
        self.gpu.record().require("maxBufferSize", u64::from(size.element_product()) * 16)?;
        self.gpu.make(|| self.gpu.target(size, Format::Rgba32Uint)).map(Memory::Texture)
    }

    fn write(&self, memory: &Memory, upload: &Upload) -> Result<(), Error> {
        self.flush();
        let (queue, size) =
            (&self.gpu.queue, wgpu::BufferSize::new(upload.length.next_multiple_of(4) as u64));
        match (memory, size) {
            (_, None) => Ok(()),
            (Memory::Buffer(buffer), Some(size)) => self.gpu.make(|| {
                let no_room = || self.gpu.refusal(format!("no room to upload {size} bytes"));
                let mut staged = queue.write_buffer_with(buffer, 0, size).ok_or_else(no_room)?;
                let (batch, mut rest) = (upload.batch(4), staged.slice(..));
                let parts = std::iter::from_fn(|| rest.split_off(..batch.min(rest.len()).max(1)));
                let parts = parts.collect::<Vec<_>>().into_par_iter().enumerate().with_min_len(2);
                parts.for_each_init(
                    || vec![0; batch],
                    |room, (at, mut part)| part.copy_from_slice(upload.make(at * batch, 4, room)),
                );
                Ok(())
            }),
            (Memory::Texture(view), _) => self.gpu.make(|| {
                let (texture, pitch) = (view.texture(), view.texture().width() as usize * 16);
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(pitch as u32),
                    ..Default::default()
                };
                upload.each(pitch, |start, rows| {
                    let [y, height] = [start, rows.len()].map(|bytes| (bytes / pitch) as u32);
                    let to = wgpu::TexelCopyTextureInfo {
                        origin: wgpu::Origin3d { x: 0, y, z: 0 },
                        ..texture.as_image_copy()
                    };
                    queue.write_texture(
                        to,
                        rows,
                        layout,
                        wgpu::Extent3d { height, ..texture.size() },
                    );
                    Ok(())
                })
            }),
        }
    }

    async fn read(&self, memory: &Memory, take: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        self.gpu.record().alive()?;
        let (encoder, staging) = self.stage(memory, true)?;
        self.gpu.read(encoder, &staging, memory.size(), take).await?;
        self.staging[1].replace(Some(staging));
        Ok(())
    }

    fn copy(&self, memory: &Memory, bytes: u64, to: &WgpuBuffer) -> Result<(), Error> {
        if to.queue != self.gpu.queue {
            return Err(misfit("this buffer is of another device").into());
        }
        // A texture is copied in whole rows, which would not fit.
        let (mut encoder, from) = match memory {
            Memory::Buffer(buffer) => (self.encoder(), buffer.buffer.clone()),
            Memory::Texture(_) => self
                .stage(memory, false)
                .inspect(|(_, staging)| _ = self.staging[0].replace(Some(staging.clone())))?,
        };
        encoder.copy_buffer_to_buffer(&from, 0, to, 0, bytes.next_multiple_of(4));
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn bind<'a>(binds: WgpuBinds<'a>, name: &'a str, memory: &'a Memory) -> WgpuBinds<'a> {
        match memory {
            Memory::Buffer(buffer) => binds.bytes(name, buffer),
            Memory::Texture(view) => binds.texture(name, view),
        }
    }

    fn uniform(&self, name: &str, bytes: &[u8]) -> Result<WgpuBuffer, Error> {
        self.gpu.store(name, Usage::Uniform, bytes)
    }

    fn set(&self, uniform: &WgpuBuffer, bytes: &[u8]) -> Result<(), Error> {
        self.flush();
        uniform.write(0, bytes)
    }

    fn texture(
        &self,
        name: &str,
        data: &TextureData,
        dimension: Dimension,
    ) -> Result<wgpu::TextureView, Error> {
        self.gpu.make(|| self.gpu.texture(name, data, dimension))
    }

    fn sampler(&self, settings: SamplerSettings) -> Result<wgpu::Sampler, Error> {
        self.gpu.sampler(settings)
    }

    fn flush(&self) {
        self.held.take().map(|encoder| self.gpu.queue.submit([encoder.finish()]));
    }

    async fn finish(&self) -> Result<(), Error> {
        self.flush();
        self.gpu.finish().await
    }

    fn compile(&self, module: &dyn Shader, options: Options) -> Result<Pipeline, Error> {
        self.gpu.make(|| {
            let program = self.gpu.program(module, ENTRY, options)?;
            let pass = match self.form {
                Form::Compute => Pass::Compute(program.compute_pipeline()?),
                Form::Fragment(_) => Pass::Render(program.render_pipeline(
                    &[],
                    &[Some(wgpu::TextureFormat::Rgba32Uint.into())],
                    |_| {},
                )?),
            };
            Ok(Pipeline { program, pass, groups: VecDeque::new() })
        })
    }

    fn run(
        &self,
        Pipeline { program, pass, groups }: &mut Pipeline,
        launch: &Launch<Self>,
    ) -> Result<(), Error> {
        let key = || launch.given.iter().map(|given| given.1);
        let group = match groups.iter().find(|(known, _)| known.iter().copied().eq(key())) {
            Some((_, group)) => group.clone(),
            None => self.gpu.make(|| program.bind_group(0, &launch.binds())).inspect(|group| {
                groups.push_front((key().collect(), group.clone()));
                groups.truncate(GROUPS);
            })?,
        };

        let (can_wait, mut encoder) =
            (launch.count <= SMALL && self.held.borrow().is_none(), self.encoder());
        match (pass, launch.output()) {
            (Pass::Render(pipeline), Memory::Texture(view)) => {
                let ops = wgpu::Operations { load: wgpu::LoadOp::Load, ..Default::default() };
                let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: None,
                    resolve_target: None,
                    ops,
                })];
                let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    color_attachments,
                    ..Default::default()
                });
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &group, &[]);
                pass.draw(0..3, 0..1);
            }
            (Pass::Compute(pipeline), _) => {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &group, &[]);
                pass.dispatch_workgroups(launch.workgroups[0], launch.workgroups[1], 1);
            }
            (Pass::Render(_), Memory::Buffer(_)) => unreachable!("an engine has one form"),
        }
        self.held.replace(Some(encoder));
        if !can_wait {
            self.flush();
        }
        Ok(())
    }
}
