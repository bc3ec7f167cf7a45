//! The way from a [`Gpu`] to its GL objects, and back.

use super::device::Gl;
use super::objects::{GlBuffer, GlSampler, Storage};
use crate::device::{BufferKind, SamplerDescriptor, TextureDescriptor};
use crate::gpu::Gpu;
use crate::pipelines::RenderPipeline;
use crate::resources::{Buffer, DeviceSampler, Indices, Texture};
use std::rc::Rc;
use std::sync::Arc;
use typeshade_core::data::GpuType;
use typeshade_core::{Error, problem};

/// The GL side of a [`Gpu`], from [`Gpu::gl`]. Its functions also boot one on GL alone.
///
/// Once the app has the context, each call of the `Gpu` works from whatever state it finds there,
/// and puts that state back.
#[derive(Clone)]
pub struct GlDevice {
    gpu: Gpu,
    gl: Rc<Gl>,
}

impl Gpu {
    /// Its GL side, if it is on WebGL2 or OpenGL ES.
    pub fn gl(&self) -> Option<GlDevice> {
        Some(GlDevice { gpu: self.clone(), gl: self.device()? })
    }
}

impl GlDevice {
    /// The glow context, to hand to other code. A booted one is current only inside [`with`](Self::with).
    pub fn glow(&self) -> &Arc<glow::Context> {
        // A loss shows at the next call that can fail.
        _ = self.gl.share();
        &self.gl.context.gl
    }

    /// Submits the commands so far, and then runs GL calls with the context current.
    pub fn with<T>(&self, work: impl FnOnce(&glow::Context) -> T) -> Result<T, Error> {
        self.gpu.submit()?;
        self.gl.share()?;
        self.gl.current(|| work(&self.gl.context.gl))
    }

    /// Hands the errors that GL has flagged since the last look to the request's handler, under
    /// `label`. GL has no callback for them, and in a browser each look is a round trip.
    pub fn report_errors(&self, label: &str) {
        _ = self.gl.with_driver(|driver| {
            driver.report_errors(label);
            Ok(())
        });
    }

    /// As [`report_errors`](Self::report_errors), but returns them, as a refusal of `what`.
    pub fn take_errors(&self, what: &str) -> Result<(), Error> {
        self.gl.with_driver(|driver| driver.take_errors(what))
    }

    /// A buffer's object, which may be longer than its elements. Ask again after you write it.
    pub fn buffer<T>(&self, buffer: &Buffer<T>) -> Result<glow::Buffer, Error> {
        let id = buffer.expose(&self.gpu)?;
        self.gl.with_driver(|driver| Ok(driver.buffers[id].raw))
    }

    /// The object of some indices, to be read only.
    pub fn indices<I>(&self, indices: &Indices<I>) -> Result<glow::Buffer, Error> {
        let id = self.gpu.expose(&indices.list.buffer)?;
        self.gl.with_driver(|driver| Ok(driver.buffers[id].raw))
    }

    /// A texture's object. Its row 0 is the top of a picture. A multisampled one has none.
    pub fn texture(&self, texture: &Texture) -> Result<glow::Texture, Error> {
        let id = self.gpu.expose(&texture.image.object)?;
        self.gl.with_driver(|driver| {
            let levels = driver.textures[id].descriptor.levels as u8;
            let Storage::Texture(raw) = driver.textures[id].storage else {
                return Err(
                    problem!(BadResource, "a multisampled texture is no texture to GL").into()
                );
            };
            driver.bind_texture(0, id, (0, levels));
            Ok(raw)
        })
    }

    /// A sampler's object.
    pub fn sampler(&self, sampler: &DeviceSampler) -> Result<glow::Sampler, Error> {
        let id = self.gpu.expose(&sampler.0.object)?;
        self.gl.with_driver(|driver| Ok(driver.samplers[id].raw))
    }

    /// A pipeline's program.
    pub fn program<V, F>(&self, pipeline: &RenderPipeline<V, F>) -> Result<glow::Program, Error> {
        Gpu::owns(&self.gpu.queue, &pipeline.program.queue)?;
        self.gl.with_driver(|driver| Ok(driver.pipelines[pipeline.program.current()].program.raw))
    }

    /// A buffer that the app made and goes on owning, with `len` elements as `Gpu::buffer` lays them out.
    ///
    /// # Safety
    ///
    /// It must be of this context, have their bytes rounded up to a multiple of 16, and outlive the result.
    pub unsafe fn adopt_buffer<T: GpuType>(
        &self,
        raw: glow::Buffer,
        len: usize,
    ) -> Result<Buffer<T>, Error> {
        self.gpu.adopt_buffer(len, u64::MAX, |id| {
            self.gl.with_driver(|driver| {
                driver.buffers.insert(
                    id,
                    GlBuffer { raw, kind: BufferKind::Data, size: 0, is_adopted: true },
                );
                Ok(())
            })
        })
    }

    /// A texture that the app made and goes on owning. Binding it sets its base and maximum levels.
    ///
    /// # Safety
    ///
    /// It must be of this context, be as the descriptor says, and outlive the result.
    pub unsafe fn adopt_texture(
        &self,
        raw: glow::Texture,
        descriptor: TextureDescriptor,
    ) -> Result<Texture, Error> {
        ensure!(descriptor.samples == 1, BadResource, "a multisampled texture is no texture to GL");
        self.gpu.check_texture(&descriptor)?;
        let object = self.gpu.queue.register(0, |id| {
            self.gl.with_driver(|driver| {
                driver.add_texture(id, Storage::Texture(raw), descriptor, true);
                Ok(())
            })
        })?;
        Ok(Texture::new(&self.gpu, object, descriptor))
    }

    /// A sampler that the app made and goes on owning, which filters and compares as the descriptor says.
    pub fn adopt_sampler(
        &self,
        raw: glow::Sampler,
        descriptor: &SamplerDescriptor,
    ) -> Result<DeviceSampler, Error> {
        let object = self.gpu.queue.register(0, |id| {
            self.gl.with_driver(|driver| {
                driver.samplers.insert(id, GlSampler { raw, is_adopted: true });
                Ok(())
            })
        })?;
        Ok(DeviceSampler::new(object, descriptor))
    }
}

impl std::fmt::Debug for GlDevice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("GlDevice").field(&self.gpu.record().adapter).finish()
    }
}
