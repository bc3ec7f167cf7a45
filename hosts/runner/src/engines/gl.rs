//! A fragment pass in our own GLSL.

use super::{Engine, Launch, row, texture_size};
use crate::eager::Eager;
use crate::memory::Upload;
use std::cell::Cell;
use typeshade_core::Error;
use typeshade_core::ir::Dimension;
use typeshade_gl::{
    GlBinds, GlBuffer, GlDevice, GlProgram, GlSampler, GlTarget, GlTexture, GlVertices,
};
use typeshade_host::pass::{ENTRY, Form};
use typeshade_host::{
    Allocate, Format, Host, Options, SamplerSettings, Shader, Store, TextureData, Usage,
};

pub(crate) struct Gles {
    gpu: GlDevice,
    /// Whether the app works in the context too.
    is_shared: bool,
    /// Whether a read has shown that every object works. A draw with only such objects has no new
    /// error to find, and in a browser the look takes as long as a small read.
    is_proven: Cell<bool>,
}

impl Gles {
    pub fn new(gpu: GlDevice, is_shared: bool) -> Self {
        Self { gpu, is_shared, is_proven: Cell::new(false) }
    }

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
        self.is_proven.set(false);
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

    fn cuts_loops(&self) -> Eager<Result<bool, Error>> {
        let gpu = self.gpu.clone();
        Eager::new(async move { gpu.cuts_loops() })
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
        let can_trust = cfg!(target_arch = "wasm32") && self.is_proven.get() && !self.is_shared;
        let texels =
            if can_trust { memory.read()? } else { self.checked("a kernel", || memory.read())? };
        self.is_proven.set(true);
        // This fails if the context was lost meanwhile.
        self.gpu.with(|_| take(&texels.levels[0]))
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

    fn compile(&self, module: &dyn Shader, options: Options) -> Result<Self::Pipeline, Error> {
        self.checked("a kernel", || {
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
