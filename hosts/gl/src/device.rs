//! Opening a device, and turning each kind of job into one pass.

use crate::context::Context;
use crate::pass::Pass;
use glow::HasContext;
use typeshade_core::data::decode_slice;
use typeshade_core::{Backend, Error, Module, host_features_for};
use typeshade_glsl::GlslEs300;
use typeshade_host::{Device, Draw, Format, Inputs, Job, TextureData, require_features};

/// An OpenGL ES 3.0 context of its own, which runs our GLSL.
pub struct GlDevice {
    context: Context,
    name: String,
}

impl GlDevice {
    /// Opens a context with no window, through EGL.
    pub fn open() -> Result<Self, Error> {
        let context = Context::open()?;
        let text = |gl: &glow::Context, what| unsafe { gl.get_parameter_string(what) };
        let name = context.with(|gl| {
            Ok(format!("{} on {}", text(gl, glow::RENDERER), text(gl, glow::VERSION)))
        })?;
        Ok(Self { context, name })
    }

    fn render(&self, job: &Job, draw: &Draw) -> Result<TextureData, Error> {
        let backend = GlslEs300 { overrides: job.overrides.to_vec(), native: true };
        let extensions = host_features_for(&backend, job.module.required_features())?;
        let glsl = backend.emit(&job.module)?;
        self.context.with(|gl| {
            require_features(&self.name, &extensions, |name| {
                gl.supported_extensions().contains(name)
            })?;
            Pass::new(gl, &self.name).run(job, &glsl.programs[0], draw)
        })
    }
}

impl Device for GlDevice {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn run_kernel(
        &self,
        module: &Module,
        entry: &str,
        count: u32,
        inputs: &Inputs,
    ) -> Result<Vec<u32>, Error> {
        let (job, grid) = Job::kernel(module, entry, count, inputs)?;
        let target = self.render(&job, &Draw { format: Format::R32Uint, ..Draw::new(grid, 3) })?;
        decode_slice(&target.levels[0][..count as usize * 4])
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
