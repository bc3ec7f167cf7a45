//! The way from a [`Gpu`] to its wgpu objects, and back.

use super::device::Wgpu;
use super::objects::{RawPipeline, WgpuBuffer};
use crate::binding::signature::Accepts;
use crate::binding::{Bindings, Table};
use crate::device::{
    Bound, BufferKind, Descriptor, Id, SamplerDescriptor, TextureDescriptor, Upload,
};
use crate::gpu::Gpu;
use crate::pipelines::{ComputePipeline, Program, RenderPipeline};
use crate::resources::{Buffer, DeviceSampler, Indices, Texture};
use std::any::Any;
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::data::GpuType;
use typeshade_core::ir::Dimension;
use wgpu::TextureUsages;

/// The wgpu side of a [`Gpu`], from [`Gpu::wgpu`]. Its functions also boot one on wgpu alone.
///
/// Each method submits the `Gpu`'s commands so far. After later ones, call [`Gpu::submit`] before
/// you submit your own.
#[derive(Clone)]
pub struct WgpuDevice {
    /// Its instance, to make a surface with.
    pub instance: wgpu::Instance,
    /// Its adapter.
    pub adapter: wgpu::Adapter,
    /// The device itself.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    gpu: Gpu,
    own: Rc<Wgpu>,
}

/// A pipeline with all that it is bound to, for a pass of the app's own. Keep it, and the buffers
/// that it was given, until that pass is submitted.
///
/// Its values are fixed. For one that changes, bind a [`Buffer`] and write that.
pub struct WgpuBindings<P> {
    /// The pipeline.
    pub pipeline: P,
    /// Each bind group from 0, with its dynamic offsets.
    pub groups: Vec<(wgpu::BindGroup, Vec<u32>)>,
    /// Each vertex buffer from slot 0.
    pub vertex_buffers: Vec<wgpu::Buffer>,
    /// The bytes of its `var<immediate>`, if it has one.
    pub immediates: Vec<u8>,
    _temporaries: Vec<Rc<dyn Any>>,
}

impl WgpuBindings<wgpu::RenderPipeline> {
    /// Sets all of it, so that only the draw is left.
    pub fn set(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        (0..)
            .zip(&self.groups)
            .for_each(|(at, (group, offsets))| pass.set_bind_group(at, group, offsets));
        (0..)
            .zip(&self.vertex_buffers)
            .for_each(|(at, buffer)| pass.set_vertex_buffer(at, buffer.slice(..)));
        if !self.immediates.is_empty() {
            pass.set_immediates(0, &self.immediates);
        }
    }
}

impl WgpuBindings<wgpu::ComputePipeline> {
    /// Sets all of it, so that only the dispatch is left.
    pub fn set(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.pipeline);
        (0..)
            .zip(&self.groups)
            .for_each(|(at, (group, offsets))| pass.set_bind_group(at, group, offsets));
        if !self.immediates.is_empty() {
            pass.set_immediates(0, &self.immediates);
        }
    }
}

impl Gpu {
    /// Its wgpu side, if it is on wgpu.
    pub fn wgpu(&self) -> Option<WgpuDevice> {
        let own: Rc<Wgpu> = self.device()?;
        let super::connect::Connection { instance, adapter, device, queue } =
            own.connection.clone();
        Some(WgpuDevice { instance, adapter, device, queue, gpu: self.clone(), own })
    }
}

impl WgpuDevice {
    /// Sends uncaptured errors to the request's handler, and a loss to the record. A booted device
    /// does that already.
    pub fn watch(&self) {
        self.own.watch();
    }

    fn shared_buffer(&self, id: Id) -> wgpu::Buffer {
        let buffer = &mut self.own.objects.borrow_mut().buffers[id];
        buffer.is_shared = true;
        buffer.raw.clone()
    }

    /// A buffer's object, which may be longer than its elements.
    pub fn buffer<T>(&self, buffer: &Buffer<T>) -> Result<wgpu::Buffer, Error> {
        Ok(self.shared_buffer(buffer.expose(&self.gpu)?))
    }

    /// The object of some indices, to be read only.
    pub fn indices<I>(&self, indices: &Indices<I>) -> Result<wgpu::Buffer, Error> {
        Ok(self.shared_buffer(self.gpu.expose(&indices.list.buffer)?))
    }

    /// A texture's object.
    pub fn texture(&self, texture: &Texture) -> Result<wgpu::Texture, Error> {
        let id = self.gpu.expose(&texture.image.object)?;
        let texture = &mut self.own.objects.borrow_mut().textures[id];
        texture.is_shared = true;
        Ok(texture.raw.clone())
    }

    /// A sampler's object.
    pub fn sampler(&self, sampler: &DeviceSampler) -> Result<wgpu::Sampler, Error> {
        let id = self.gpu.expose(&sampler.0.object)?;
        Ok(self.own.objects.borrow().samplers[id].clone())
    }

    /// A buffer of the app's, with `len` elements as `Gpu::buffer` lays them out. Its usages limit
    /// what can be done with it, and wgpu's complaint about another use is SD0203.
    pub fn adopt_buffer<T: GpuType>(
        &self,
        raw: &wgpu::Buffer,
        len: usize,
    ) -> Result<Buffer<T>, Error> {
        self.gpu.adopt_buffer(len, raw.size(), |id| {
            self.own
                .objects
                .borrow_mut()
                .buffers
                .insert(id, WgpuBuffer { raw: raw.clone(), is_shared: true });
            Ok(())
        })
    }

    /// A texture of the app's, such as a frame of its own surface, which shaders see with this shape.
    pub fn adopt_texture(
        &self,
        raw: &wgpu::Texture,
        dimension: Dimension,
    ) -> Result<Texture, Error> {
        let descriptor = TextureDescriptor {
            dimension,
            size: [raw.width(), raw.height(), raw.depth_or_array_layers()].into(),
            format: raw.format(),
            levels: raw.mip_level_count(),
            samples: raw.sample_count(),
            is_storage: raw.usage().contains(TextureUsages::STORAGE_BINDING),
        };
        self.gpu.check_texture(&descriptor)?;
        let object = self.gpu.queue.register(0, |id| {
            self.own.objects.borrow_mut().add_texture(id, raw.clone(), descriptor, true);
            Ok(())
        })?;
        Ok(Texture::new(&self.gpu, object, descriptor))
    }

    /// A sampler of the app's, which filters and compares as the descriptor says.
    pub fn adopt_sampler(
        &self,
        raw: &wgpu::Sampler,
        descriptor: &SamplerDescriptor,
    ) -> Result<DeviceSampler, Error> {
        let object = self.gpu.queue.register(0, |id| {
            self.own.objects.borrow_mut().samplers.insert(id, raw.clone());
            Ok(())
        })?;
        Ok(DeviceSampler::new(object, descriptor))
    }

    /// The timestamp queries for a pass of the app's own, while a profiler's `Timing` lives: their
    /// set, and the index for the pass's beginning. That for its end is the next.
    pub fn timestamp_queries(&self) -> Result<Option<(wgpu::QuerySet, u32)>, Error> {
        self.gpu.submit()?;
        Ok(self.own.objects.borrow_mut().stamps())
    }

    /// Checks the bindings of a pipeline as a draw does, and gives wgpu's objects for them.
    pub fn bind<V: Accepts<B>, F: Accepts<B>, B: Bindings>(
        &self,
        pipeline: &RenderPipeline<V, F>,
        bindings: B,
    ) -> Result<WgpuBindings<wgpu::RenderPipeline>, Error> {
        self.bind_program(&pipeline.program, &bindings, |raw| match raw {
            RawPipeline::Render(raw) => raw.clone(),
            RawPipeline::Compute(_) => unreachable!("it is a render pipeline"),
        })
    }

    /// As [`bind`](Self::bind), for a dispatch.
    pub fn bind_compute<C: Accepts<B>, B: Bindings>(
        &self,
        pipeline: &ComputePipeline<C>,
        bindings: B,
    ) -> Result<WgpuBindings<wgpu::ComputePipeline>, Error> {
        self.bind_program(&pipeline.program, &bindings, |raw| match raw {
            RawPipeline::Compute(raw) => raw.clone(),
            RawPipeline::Render(_) => unreachable!("it is a compute pipeline"),
        })
    }

    fn bind_program<P>(
        &self,
        program: &Program,
        bindings: &dyn Bindings,
        raw: fn(&RawPipeline) -> P,
    ) -> Result<WgpuBindings<P>, Error> {
        let gather = |table: &mut Table| {
            Program::check_doubts(&self.gpu, table)?;
            let id = program.variant(table)?;
            let mut bytes = Vec::new();
            let bound = table.snapshot(
                &mut bytes,
                self.device.limits().min_uniform_buffer_offset_alignment as usize,
            );
            let values = self.gpu.queue.create(Descriptor::Buffer(
                BufferKind::Data,
                bytes.len().max(1).next_multiple_of(16) as u64,
            ))?;
            self.gpu.queue.device.write_buffer(values.id, 0, &Upload::of_bytes(&bytes))?;
            self.gpu.submit()?;

            let pipeline = self.own.objects.borrow().pipelines[id].clone();
            let groups = pipeline.groups.iter().map(|group| {
                let mut key = Vec::new();
                group.write_key(&bound, values.id, &mut key);
                let raw = self.own.objects.borrow_mut().bind_group(group, &bound, values.id, &key);
                (raw, group.offsets(&bound).collect())
            });
            let groups = self.own.checked("a bind group", || groups.collect())?;
            let slots = || pipeline.uses.iter().zip(&bound);
            let vertex_buffers =
                slots().filter_map(|(usage, bound)| usage.vertex_buffer.and(bound.id()));
            let immediates = slots().find_map(|(usage, bound)| match *bound {
                Bound::Value { offset, size } if usage.is_immediates => {
                    Some(bytes[offset as usize..][..size as usize].to_vec())
                }
                _ => None,
            });
            table.temporaries.push(Rc::new(values));
            Ok(WgpuBindings {
                pipeline: raw(&pipeline.raw),
                groups,
                vertex_buffers: vertex_buffers
                    .map(|id| self.own.objects.borrow().buffers[id].raw.clone())
                    .collect(),
                immediates: immediates.unwrap_or_default(),
                _temporaries: std::mem::take(&mut table.temporaries),
            })
        };
        program.bind(&self.gpu, |binder| bindings.give_all(binder), gather)
    }
}

impl std::fmt::Debug for WgpuDevice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("WgpuDevice").field(&self.gpu.record().adapter).finish()
    }
}
