//! The [`Device`] of wgpu.

use super::connect::{Connection, connect};
use super::objects::Objects;
use super::offer::offer;
use super::surface::Swapchain;
use super::verdicts::{Scope, Verdicts, caused};
use crate::device::*;
use crate::negotiation::{End, Refusal, Request, Routes};
use crate::support::Eager;
use futures_channel::oneshot;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use typeshade_artifact::Needs;
use typeshade_core::glam::UVec2;
use typeshade_core::{Error, problem};
use wgpu::{
    DownlevelFlags, Features, TextureFormat, TextureFormatFeatureFlags, TextureFormatFeatures,
    TextureUsages,
};

const IS_WEB: bool = cfg!(target_arch = "wasm32");

/// wgpu keeps a copy of what is written until the next submission. So many bytes bring one about.
const MOST_STAGED: usize = 256 << 20;

pub(super) struct Wgpu {
    pub connection: Connection,
    pub objects: RefCell<Objects>,
    /// The verdict on each call holds it, and a copy would take longer than the call.
    record: Rc<Record>,
    features: Features,
    downlevel: DownlevelFlags,
    verdicts: Verdicts,
    staged: Cell<usize>,
    window: Option<Window>,
    swapchain: RefCell<Option<Swapchain>>,
    /// Whether wgpu tells the record of the device's end.
    is_watched: Cell<bool>,
}

impl Wgpu {
    pub fn new(
        connection: Connection,
        window: Option<&Window>,
        request: &Request,
        refusals: Vec<Refusal>,
    ) -> Result<Rc<Self>, Error> {
        let Connection { instance, adapter, device, .. } = &connection;
        let offer = offer(instance, adapter, device.features(), &device.limits());
        Ok(Rc::new(Self {
            record: Rc::new(Record::new(offer, request, refusals)?),
            objects: RefCell::new(Objects::new(device.clone())),
            features: device.features(),
            downlevel: adapter.get_downlevel_capabilities().flags,
            verdicts: Verdicts::default(),
            staged: Cell::new(0),
            window: window.cloned(),
            swapchain: RefCell::default(),
            is_watched: Cell::new(false),
            connection,
        }))
    }

    pub fn watched(
        connection: Connection,
        window: Option<&Window>,
        request: &Request,
        refusals: Vec<Refusal>,
    ) -> Result<Rc<Self>, Error> {
        Self::new(connection, window, request, refusals).inspect(|device| device.watch())
    }

    pub async fn boot(
        instance: &wgpu::Instance,
        window: Option<&Window>,
        request: &Request,
        routes: &mut Routes,
    ) -> Option<Rc<Self>> {
        // Any adapter of a browser can draw to a canvas, which is left free for WebGL2 until then.
        let swapchain = match window.filter(|_| !IS_WEB) {
            Some(window) => Some(
                routes.attempt("wgpu", request, async |_| Swapchain::new(instance, window)).await?,
            ),
            None => None,
        };
        let surface = swapchain.as_ref().map(|swapchain| &swapchain.surface);
        let accept = |connection, refusals| Self::watched(connection, window, request, refusals);
        let device = connect(instance, surface, request, routes, accept).await?;
        device.swapchain.replace(swapchain);
        Some(device)
    }

    pub fn watch(&self) {
        self.is_watched.set(true);
        let device = &self.connection.device;
        let record = Record::clone(&self.record);
        device.on_uncaptured_error(Arc::new(move |error| {
            record.request().report(&record.refusal("a command", error))
        }));
        let record = Record::clone(&self.record);
        device.set_device_lost_callback(move |reason, message| match reason {
            wgpu::DeviceLostReason::Destroyed => record.set_end(End::Closed),
            wgpu::DeviceLostReason::Unknown => record.set_end(End::Lost(message)),
        });
    }

    /// Runs what the driver may refuse. Natively that shows now, and else at a later call.
    pub fn checked<T>(&self, what: &'static str, work: impl FnOnce() -> T) -> Result<T, Error> {
        let scope = Scope::start(&self.connection.device);
        let result = work();
        let complaint = scope.end();
        let record = self.record.clone();
        let verdict = async move {
            complaint.await.map_or(Ok(()), |cause| Err(caused(record.refusal(what, &cause), cause)))
        };
        self.verdicts.add(None, Eager::new(verdict));
        self.verdicts.poll().map(|()| result)
    }

    fn create_pipeline(&self, id: Id, descriptor: &PipelineDescriptor) {
        let scope = Scope::start(&self.connection.device);
        let modules = self.objects.borrow_mut().create_pipeline(id, descriptor);
        let complaint = scope.end();
        let record = self.record.clone();
        let stages = descriptor.stages.clone();
        let label = descriptor.label.clone();
        let verdict = async move {
            let Some(cause) = complaint.await else { return Ok(()) };
            let mut problem = record.refusal(&label, &cause);
            for (module, stage) in modules.iter().zip(stages.iter()) {
                for message in module.get_compilation_info().await.messages {
                    let reason = stage.artifact.names.restore(&message.message);
                    let is_error = message.message_type == wgpu::CompilationMessageType::Error;
                    // Natively wgpu's own error has said it.
                    if is_error && !problem.to_string().contains(reason.trim()) {
                        problem = problem.note(reason);
                    }
                }
            }
            Err(caused(problem, cause))
        };
        self.verdicts.add(Some(id), Eager::new(verdict));
    }

    fn count_staged(&self, bytes: usize) {
        self.staged.update(|staged| staged.saturating_add(bytes));
        if self.staged.get() > MOST_STAGED {
            self.staged.set(0);
            self.connection.queue.submit([]);
        }
    }

    /// Starts to map a buffer. Natively the first poll waits for that.
    fn mapping(self: Rc<Self>, buffer: &wgpu::Buffer, size: u64) -> Pending {
        let (sender, mapped) = oneshot::channel();
        let started = self.checked("a read", || {
            buffer.map_async(wgpu::MapMode::Read, ..size, move |result| _ = sender.send(result))
        });
        Box::pin(async move {
            started?;
            if !IS_WEB {
                let waited = self.connection.device.poll(wgpu::PollType::wait_indefinitely());
                waited.map_err(|error| self.record.refusal("a wait", error))?;
            }
            let is_mapped = matches!(mapped.await, Ok(Ok(())));
            self.verdicts.wait().await?;
            if !is_mapped {
                // Nothing else fails a mapping with no complaint. The app may have the callback.
                self.record.set_end(if self.is_watched.get() {
                    End::Lost("a read failed".into())
                } else {
                    End::Closed
                });
            }
            Ok(self.record.alive()?)
        })
    }
}

/// Fills the staging memory, with as many threads as there are.
#[cfg(feature = "runner")]
fn fill(staged: &mut wgpu::QueueWriteBufferView, upload: &Upload) {
    use rayon::prelude::*;
    let batch = upload.batch(4);
    let mut rest = staged.slice(..);
    let parts =
        Vec::from_iter(std::iter::from_fn(|| rest.split_off(..batch.min(rest.len()).max(1))));
    let parts = parts.into_par_iter().enumerate().with_min_len(2);
    parts.for_each_init(Vec::new, |room, (at, mut part)| {
        part.copy_from_slice(upload.make(at * batch, batch, 4, room))
    });
}

#[cfg(not(feature = "runner"))]
fn fill(staged: &mut wgpu::QueueWriteBufferView, upload: &Upload) {
    _ = upload.each(4, |start, bytes| {
        Ok(staged.slice(start..start + bytes.len()).copy_from_slice(bytes))
    });
}

impl Device for Wgpu {
    fn record(&self) -> &Record {
        &self.record
    }

    fn quirks(&self) -> Quirks {
        let adapter = self.connection.adapter.get_info();
        let is_gl = adapter.backend == wgpu::Backend::Gl;
        Quirks {
            last_vertex_provokes: is_gl,
            lists_restart: is_gl,
            lacks_base_vertex: is_gl,
            lacks_indirect_draws: is_gl
                || !self.downlevel.contains(DownlevelFlags::INDIRECT_EXECUTION),
            draws_mend_cube_seams: !IS_WEB && adapter.name.contains("SwiftShader"),
            ..Quirks::default()
        }
    }

    fn format_features(&self, format: TextureFormat) -> TextureFormatFeatures {
        if !self.features.contains(format.required_features()) {
            return TextureFormatFeatures {
                allowed_usages: TextureUsages::empty(),
                flags: TextureFormatFeatureFlags::empty(),
            };
        }
        let mut features = format.guaranteed_format_features(self.features);
        let is_downlevel = !self.downlevel.contains(DownlevelFlags::WEBGPU_TEXTURE_FORMAT_SUPPORT);
        let has_tiers = self.features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
        if is_downlevel || has_tiers {
            let own = self.connection.adapter.get_texture_format_features(format);
            if has_tiers {
                use TextureFormatFeatureFlags as Flags;
                features.allowed_usages |= TextureUsages::STORAGE_BINDING;
                features.flags |= Flags::STORAGE_READ_ONLY
                    | Flags::STORAGE_WRITE_ONLY
                    | Flags::STORAGE_READ_WRITE;
            }
            if self.record.has("float32-blendable") {
                features.flags |= own.flags & TextureFormatFeatureFlags::BLENDABLE;
            }
            features.allowed_usages &= own.allowed_usages;
            features.flags &= own.flags;
        }
        features
    }

    fn copied_format(&self, format: TextureFormat) -> TextureFormat {
        format
    }

    fn activate(&self, _: &Needs) {}

    fn create(&self, id: Id, descriptor: Descriptor) -> Result<(), Error> {
        let objects = || self.objects.borrow_mut();
        match descriptor {
            Descriptor::Buffer(kind, size) => {
                self.checked("a buffer", || objects().create_buffer(id, kind, size))
            }
            Descriptor::Texture { descriptor, .. } => {
                let allowed = self.format_features(descriptor.format).allowed_usages;
                self.checked("a texture", || objects().create_texture(id, descriptor, allowed))
            }
            Descriptor::Sampler(descriptor) => {
                self.checked("a sampler", || objects().create_sampler(id, descriptor))
            }
            Descriptor::Pipeline(descriptor) => {
                self.create_pipeline(id, descriptor);
                Ok(())
            }
            Descriptor::Stopwatch => {
                objects().stopwatches.insert(id, Default::default());
                Ok(())
            }
        }
    }

    fn compiled(self: Rc<Self>, pipeline: Id) -> Pending {
        let verdict = self.verdicts.take_of(pipeline);
        Box::pin(async move {
            if let Some(verdict) = verdict {
                self.verdicts.wait_for(verdict).await?;
            }
            Ok(self.record.alive()?)
        })
    }

    fn destroy(&self, objects: &[Id]) {
        self.objects.borrow_mut().destroy(objects);
    }

    fn cache_misses(&self) -> u64 {
        self.objects.borrow().cache_misses
    }

    fn write_buffer(&self, buffer: Id, offset: u64, upload: &Upload) -> Result<(), Error> {
        let Some(size) = wgpu::BufferSize::new(upload.length.next_multiple_of(4) as u64) else {
            return Ok(());
        };
        let queue = &self.connection.queue;
        let buffer = self.objects.borrow().buffers[buffer].raw.clone();
        let written = self.checked("a write", || {
            // One batch needs no copy but wgpu's own.
            if upload.batch(4) >= upload.length {
                let write = |_, bytes: &[u8]| {
                    queue.write_buffer(&buffer, offset, bytes);
                    Ok(())
                };
                return upload.each(4, write).ok();
            }
            queue
                .write_buffer_with(&buffer, offset, size)
                .map(|mut staged| fill(&mut staged, upload))
        })?;
        self.count_staged(upload.length);
        Ok(written.ok_or_else(|| {
            self.record.refusal("a write", format!("there is no room for {size} bytes"))
        })?)
    }

    fn write_texture(&self, to: Texels, bytes: &[u8]) -> Result<(), Error> {
        let objects = self.objects.borrow();
        let descriptor = objects.textures[to.texture].descriptor;
        let blocks = descriptor.blocks(to.region.size);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(blocks.x * descriptor.block_bytes()),
            rows_per_image: Some(blocks.y),
        };
        let (start, extent) = objects.texels(to);
        self.checked("a write", || {
            self.connection.queue.write_texture(start, bytes, layout, extent)
        })?;
        self.count_staged(bytes.len());
        Ok(())
    }

    #[cfg(target_arch = "wasm32")]
    fn write_image(
        &self,
        to: Texels,
        image: &wgpu::ExternalImageSource,
        premultiplies: bool,
    ) -> Result<(), Error> {
        let objects = self.objects.borrow();
        let (start, extent) = objects.texels(to);
        let source = wgpu::CopyExternalImageSourceInfo {
            source: image.clone(),
            origin: wgpu::Origin2d::ZERO,
            flip_y: false,
        };
        let target = start.to_tagged(wgpu::PredefinedColorSpace::Srgb, premultiplies);
        self.checked("an image", || {
            self.connection.queue.copy_external_image_to_texture(&source, target, extent)
        })
    }

    fn submit(&self, commands: &[Command], values: Values) -> Result<(), Error> {
        self.staged.set(0);
        let Connection { device, queue, .. } = &self.connection;
        let submit = |commands| queue.submit([self.objects.borrow_mut().encode(commands, values)]);
        self.checked("a command", || {
            if IS_WEB || !self.record.adapter.races_with_passes() {
                submit(commands);
                return;
            }
            for pass in commands.split_inclusive(|command| matches!(command, Command::EndPass)) {
                submit(pass);
                _ = device.poll(wgpu::PollType::wait_indefinitely());
            }
        })
    }

    fn map(self: Rc<Self>, buffer: Id, size: u64) -> Pending {
        let buffer = self.objects.borrow().buffers[buffer].raw.clone();
        self.mapping(&buffer, size)
    }

    fn take_mapped(&self, buffer: Id, size: u64, take: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let buffer = self.objects.borrow().buffers[buffer].raw.clone();
        take(
            &buffer
                .get_mapped_range(..size)
                .map_err(|error| self.record.refusal("a read", error))?,
        );
        buffer.unmap();
        Ok(())
    }

    fn finish(self: Rc<Self>) -> Pending {
        let Connection { device, queue, .. } = &self.connection;
        if self.staged.take() > 0 {
            queue.submit([]);
        }
        let (sender, done) = oneshot::channel();
        queue.on_submitted_work_done(move || _ = sender.send(()));
        // wgpu says nothing of a destroyed device but to its callback, and by failing to map.
        let probe = (!self.is_watched.get()).then(|| {
            let usage = wgpu::BufferUsages::MAP_READ;
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 4,
                usage,
                mapped_at_creation: false,
            })
        });
        Box::pin(async move {
            if !IS_WEB {
                let waited = self.connection.device.poll(wgpu::PollType::wait_indefinitely());
                waited.map_err(|error| self.record.refusal("a wait", error))?;
            }
            if let Some(probe) = probe {
                let outcome = self.clone().mapping(&probe, 4).await;
                outcome.inspect_err(|_| self.record.set_end(End::Closed)).ok();
                self.record.alive()?;
            }
            _ = done.await;
            self.verdicts.wait().await?;
            Ok(self.record.alive()?)
        })
    }

    fn acquire_frame(&self, frame: Id, size: UVec2) -> Result<Option<TextureFormat>, Error> {
        let Connection { instance, adapter, device, .. } = &self.connection;
        let window = self
            .window
            .as_ref()
            .ok_or_else(|| problem!(BadResource, "this device was booted with no window"))?;
        let mut swapchain = self.swapchain.borrow_mut();
        let swapchain = match &mut *swapchain {
            Some(swapchain) => swapchain,
            none => none.insert(Swapchain::new(instance, window)?),
        };
        let texture =
            self.checked("a frame", || swapchain.acquire((adapter, device), &self.record, size))??;
        Ok(texture.map(|texture| {
            let format = texture.format();
            self.objects.borrow_mut().add_texture(
                frame,
                texture,
                TextureDescriptor::d2(size, format),
                true,
            );
            format
        }))
    }

    fn present(&self, _: Id) -> Result<(), Error> {
        let frame =
            self.swapchain.borrow_mut().as_mut().and_then(|swapchain| swapchain.frame.take());
        self.checked("a frame", || {
            frame.into_iter().for_each(|frame| self.connection.queue.present(frame))
        })
    }

    fn stop(&self, stopwatch: Id) {
        self.objects.borrow_mut().stopwatches[stopwatch]
            .stop(&self.connection.device, &self.connection.queue);
    }

    fn laps(&self, stopwatch: Id) -> Option<Laps> {
        self.look_for_loss();
        self.objects.borrow_mut().stopwatches[stopwatch].laps(&self.connection.queue)
    }

    fn look_for_loss(&self) {
        // Natively wgpu calls back only from a poll. A failure of that shows in what is called back.
        _ = self.connection.device.poll(wgpu::PollType::Poll);
    }

    fn simulate_loss(&self) {
        self.record.set_end(End::Lost("the app simulated a loss".into()));
        self.connection.device.destroy();
    }

    fn reboot(self: Rc<Self>) -> Pending<Rc<dyn Device>> {
        Box::pin(async move {
            // A window can have only one swapchain.
            self.swapchain.take();
            let mut routes = Routes::default();
            let device = Self::boot(
                &self.connection.instance,
                self.window.as_ref(),
                self.record.request(),
                &mut routes,
            )
            .await;
            Ok(routes.finish(device)? as Rc<dyn Device>)
        })
    }
}
