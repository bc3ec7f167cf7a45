//! A compute pass, or a fragment pass, on wgpu.

use super::{Engine, Given, Launch, row, rows, texture_size};
use crate::shader::{ENTRY, Form};
use futures_channel::oneshot;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use typeshade_core::{Error, Module};
use typeshade_host::{Format, Host, Options};
use typeshade_wgpu::wgpu::{self, BufferUsages};
use typeshade_wgpu::{WgpuBuffer, WgpuDevice, WgpuProgram};

/// How many bind groups a pipeline keeps. A loop comes back to a few.
const GROUPS: usize = 8;

type Verdict = Pin<Box<dyn Future<Output = Option<wgpu::Error>>>>;

pub(crate) struct Wgpu {
    gpu: WgpuDevice,
    form: Form,
    /// Error scopes that a browser has yet to answer.
    verdicts: RefCell<Vec<Verdict>>,
    /// The buffer that the last read went through.
    staging: RefCell<Option<WgpuBuffer>>,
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

impl Wgpu {
    pub fn new(gpu: WgpuDevice, has_compute: bool) -> Self {
        let form = if has_compute { Form::Compute } else { Form::Fragment(row(gpu.record())) };
        Self { gpu, form, verdicts: RefCell::default(), staging: RefCell::default() }
    }

    fn refusal(&self, error: impl std::fmt::Display) -> Error {
        self.gpu.record().refusal("a kernel", error).into()
    }

    /// Makes something that the driver may refuse. Natively that shows now, and else at the next read.
    fn checked<T>(&self, make: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        use wgpu::ErrorFilter::*;
        let scopes = [Internal, Validation, OutOfMemory]
            .map(|filter| self.gpu.device.push_error_scope(filter));
        let mut result = make();
        let mut verdicts = self.verdicts.borrow_mut();
        verdicts.extend(scopes.into_iter().rev().map(|scope| Box::pin(scope.pop()) as Verdict));
        verdicts.retain_mut(|verdict| {
            let Poll::Ready(error) = verdict.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            else {
                return true;
            };
            error.filter(|_| result.is_ok()).inspect(|error| result = Err(self.refusal(error)));
            false
        });
        result
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> Result<WgpuBuffer, Error> {
        let buffer =
            self.checked(|| self.gpu.allocate("kernel", size.next_multiple_of(4), usage))?;
        Ok(WgpuBuffer { buffer, queue: self.gpu.queue.clone() })
    }

    /// Waits for a callback, and for word of any error before it.
    async fn wait<T>(&self, called: oneshot::Receiver<T>) -> Result<T, Error> {
        // A browser calls back by itself, and cannot be waited for.
        if cfg!(not(target_arch = "wasm32")) {
            self.gpu
                .device
                .poll(wgpu::PollType::wait_indefinitely())
                .map_err(|error| self.refusal(error))?;
        }
        let outcome = called.await;
        for verdict in self.verdicts.take() {
            verdict.await.map_or(Ok(()), |error| Err(self.refusal(error)))?;
        }
        self.gpu.record().alive()?;
        outcome.map_err(|error| self.refusal(error))
    }

    fn bind_group(
        &self,
        program: &WgpuProgram,
        launch: &Launch<Self>,
    ) -> Result<wgpu::BindGroup, Error> {
        launch.with_binds(
            |binds, name, memory| match memory {
                Memory::Buffer(buffer) => binds.bytes(name, buffer),
                Memory::Texture(view) => binds.texture(name, view),
            },
            |name, data, dimension| self.gpu.texture(name, data, dimension),
            |settings| self.gpu.sampler(settings),
            |binds| program.bind_group(0, binds),
        )
    }
}

impl Engine for Wgpu {
    type Host = WgpuDevice;
    type Memory = Memory;
    type Pipeline = Pipeline;

    fn host(&self) -> &WgpuDevice {
        &self.gpu
    }

    fn form(&self) -> Form {
        self.form
    }

    fn allocate(&self, bytes: u64) -> Result<Memory, Error> {
        if self.form == Form::Compute {
            self.gpu.record().require("maxStorageBufferBindingSize", bytes)?;
            return self
                .buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
                .map(Memory::Buffer);
        }
        let size = texture_size(bytes, self.gpu.record())?;
        // It is read back through a buffer.
        self.gpu.record().require("maxBufferSize", u64::from(size.element_product()) * 16)?;
        self.checked(|| self.gpu.target(size, Format::Rgba32Uint)).map(Memory::Texture)
    }

    fn write(&self, memory: &Memory, offset: u64, bytes: &[u8]) -> Result<(), Error> {
        let queue = &self.gpu.queue;
        match memory {
            Memory::Buffer(buffer) if bytes.len().is_multiple_of(4) => {
                queue.write_buffer(buffer, offset, bytes)
            }
            // An odd number of halves.
            Memory::Buffer(buffer) => {
                queue.write_buffer(buffer, offset, &[bytes, &[0; 2]].concat())
            }
            Memory::Texture(view) => {
                let texture = view.texture();
                let (y, height, bytes) = rows(texture.width(), offset, bytes);
                let to = wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y, z: 0 },
                    ..texture.as_image_copy()
                };
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(texture.width() * 16),
                    ..Default::default()
                };
                queue.write_texture(
                    to,
                    &bytes,
                    layout,
                    wgpu::Extent3d { height, ..texture.size() },
                );
            }
        }
        Ok(())
    }

    async fn read(&self, memory: &Memory, take: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        self.gpu.record().alive()?;
        let size = match memory {
            Memory::Buffer(buffer) => buffer.size(),
            Memory::Texture(view) => {
                u64::from(view.texture().width() * view.texture().height()) * 16
            }
        };
        let kept = self.staging.take().filter(|staging| staging.size() >= size);
        let staging = kept.map_or_else(|| self.buffer(size, BufferUsages::MAP_READ), Ok)?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        match memory {
            Memory::Buffer(buffer) => encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, size),
            Memory::Texture(view) => {
                let texture = view.texture();
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: (texture.height() > 1).then(|| texture.width() * 16),
                    ..Default::default()
                };
                encoder.copy_texture_to_buffer(
                    texture.as_image_copy(),
                    wgpu::TexelCopyBufferInfo { buffer: &staging, layout },
                    texture.size(),
                );
            }
        }
        let (sender, mapped) = oneshot::channel();
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, ..size, move |result| {
            _ = sender.send(result)
        });
        self.gpu.queue.submit([encoder.finish()]);
        self.wait(mapped).await?.map_err(|error| self.refusal(error))?;
        take(&staging.get_mapped_range(..size).map_err(|error| self.refusal(error))?);
        staging.unmap();
        self.staging.replace(Some(staging));
        Ok(())
    }

    async fn finish(&self) -> Result<(), Error> {
        let (sender, done) = oneshot::channel();
        self.gpu.queue.on_submitted_work_done(move || _ = sender.send(()));
        self.wait(done).await
    }

    fn compile(&self, module: &Module, options: Options) -> Result<Pipeline, Error> {
        self.checked(|| {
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
        let ids = launch
            .given
            .iter()
            .map(|(_, given)| if let Given::Memory(id, _) = given { Some(*id) } else { None });
        // A texture is made afresh each time, so a group that has one is not kept.
        let key: Option<Vec<u64>> = ids.chain([Some(launch.output.0)]).collect();
        let group = match groups.iter().find(|(known, _)| Some(known) == key.as_ref()) {
            Some((_, group)) => group.clone(),
            None => self.checked(|| self.bind_group(program, launch)).inspect(|group| {
                key.into_iter().for_each(|key| groups.push_front((key, group.clone())));
                groups.truncate(GROUPS);
            })?,
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        match (pass, launch.output.1) {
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
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}
