//! A fragment pass in our own GLSL.

use super::{Engine, Launch, row, texture_size};
use crate::memory::Upload;
use crate::shader::{ENTRY, Form};
use typeshade_core::ir::Dimension;
use typeshade_core::{Error, Module};
use typeshade_gl::{
    GlBinds, GlBuffer, GlDevice, GlProgram, GlSampler, GlTarget, GlTexture, GlVertices,
};
use typeshade_host::{Allocate, Format, Host, Options, SamplerSettings, Store, TextureData, Usage};

pub(crate) struct Gles {
    pub gpu: GlDevice,
    /// Whether the app works in the context too.
    pub is_shared: bool,
}

impl Gles {
    /// Runs work that binds so many textures and uniform blocks.
    fn binding<T>(
        &self,
        [units, blocks]: [usize; 2],
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.is_shared {
            self.gpu.preserving_state(units, blocks, work)?
        } else {
            self.gpu.with(|_| work())?
        }
    }

    fn with<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.binding([1, 0], work)
    }

    /// Runs work that the driver may refuse, for lack of memory above all.
    fn checked<T>(&self, what: &str, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        // GL has one set of flags, and those set so far may well be the app's.
        if self.is_shared {
            self.gpu.report_errors("the app");
        }
        self.with(|| work().and_then(|made| self.gpu.take_errors(what).map(|()| made)))
    }
}

impl Engine for Gles {
    type Host = GlDevice;
    type Memory = GlTarget;
    type Texture = GlTexture;
    type Sampler = GlSampler;
    type Pipeline = (GlProgram, GlVertices);

    fn host(&self) -> &GlDevice {
        &self.gpu
    }

    fn form(&self) -> Form {
        Form::Fragment(row(self.gpu.record()))
    }

    fn allocate(&self, bytes: u64) -> Result<GlTarget, Error> {
        let size = texture_size(bytes, self.gpu.record())?;
        self.checked("a buffer", || self.gpu.target(size, Format::Rgba32Uint, false))
    }

    fn write(&self, memory: &GlTarget, upload: &Upload) -> Result<(), Error> {
        let pitch = memory.size().x as usize * 16;
        self.with(|| {
            upload.each(pitch, |start, rows| memory.write_rows((start / pitch) as u32, rows))
        })
    }

    async fn read(&self, memory: &GlTarget, take: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        self.checked("a kernel", || memory.read()).map(|texels| take(&texels.levels[0]))
    }

    fn copy(&self, memory: &GlTarget, _: u64, to: &GlBuffer) -> Result<(), Error> {
        self.with(|| to.fill_from(memory))
    }

    fn bind<'a>(binds: GlBinds<'a>, name: &'a str, memory: &'a GlTarget) -> GlBinds<'a> {
        binds.texture(name, &memory.texture)
    }

    fn uniform(&self, name: &str, bytes: &[u8]) -> Result<GlBuffer, Error> {
        self.with(|| self.gpu.store(name, Usage::Uniform, bytes))
    }

    fn set(&self, uniform: &GlBuffer, bytes: &[u8]) -> Result<(), Error> {
        self.with(|| uniform.write(0, bytes))
    }

    fn texture(
        &self,
        name: &str,
        data: &TextureData,
        dimension: Dimension,
    ) -> Result<GlTexture, Error> {
        self.checked("a texture", || self.gpu.texture(name, data, dimension))
    }

    fn sampler(&self, settings: SamplerSettings) -> Result<GlSampler, Error> {
        self.gpu.sampler(settings)
    }

    fn compile(&self, module: &Module, options: Options) -> Result<Self::Pipeline, Error> {
        self.with(|| {
            let program = self.gpu.program(module, ENTRY, options)?;
            program.vertex_array(&[]).map(|vertices| (program, vertices))
        })
    }

    fn run(
        &self,
        (program, vertices): &mut Self::Pipeline,
        launch: &Launch<Self>,
    ) -> Result<(), Error> {
        self.binding([program.plan.textures.len(), program.plan.blocks.len()], || {
            program.bind(&launch.binds(), &[])?;
            launch.output().bind()?;
            program.draw(vertices, 3, 1)
        })
    }

    async fn finish(&self) -> Result<(), Error> {
        self.checked("a kernel", || self.gpu.finish())
    }
}
