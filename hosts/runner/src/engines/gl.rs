//! A fragment pass in our own GLSL.

use super::{Engine, Launch, row, rows, texture_size};
use crate::shader::{ENTRY, Form};
use typeshade_core::{Error, Module};
use typeshade_gl::{GlDevice, GlProgram, GlTarget, GlVertices};
use typeshade_host::{Format, Host, Options};

pub(crate) struct Gles(pub GlDevice);

impl Engine for Gles {
    type Host = GlDevice;
    type Memory = GlTarget;
    type Pipeline = (GlProgram, GlVertices);

    fn host(&self) -> &GlDevice {
        &self.0
    }

    fn form(&self) -> Form {
        Form::Fragment(row(self.0.record()))
    }

    fn allocate(&self, bytes: u64) -> Result<GlTarget, Error> {
        let target =
            self.0.target(texture_size(bytes, self.0.record())?, Format::Rgba32Uint, false)?;
        self.0.take_errors("a buffer").map(|()| target)
    }

    fn write(&self, memory: &GlTarget, offset: u64, bytes: &[u8]) -> Result<(), Error> {
        let (first, _, bytes) = rows(memory.size().x, offset, bytes);
        memory.write_rows(first, &bytes)
    }

    async fn read(&self, memory: &GlTarget, take: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let texels = memory.read()?;
        self.0.take_errors("a kernel").map(|()| take(&texels.levels[0]))
    }

    async fn finish(&self) -> Result<(), Error> {
        self.0.finish()
    }

    fn compile(&self, module: &Module, options: Options) -> Result<Self::Pipeline, Error> {
        let program = self.0.program(module, ENTRY, options)?;
        program.vertex_array(&[]).map(|vertices| (program, vertices))
    }

    fn run(
        &self,
        (program, vertices): &mut Self::Pipeline,
        launch: &Launch<Self>,
    ) -> Result<(), Error> {
        self.0.with(|_| {
            launch.with_binds(
                |binds, name, memory| binds.texture(name, &memory.texture),
                |name, data, dimension| self.0.texture(name, data, dimension),
                |settings| self.0.sampler(settings),
                // The draw is in here too, as the textures are deleted afterwards.
                |binds| {
                    program.bind(binds, &[])?;
                    launch.output.1.bind()?;
                    program.draw(vertices, 3, 1)
                },
            )
        })?
    }
}
