//! Jobs that run offscreen and wait for their result, each as one draw.

use crate::GlDevice;
use glow::HasContext;
use typeshade_core::Error;
use typeshade_core::data::decode_slice;
use typeshade_host::{
    Allocate, Blend, Device, Draw, Format, Host, Inputs, Job, Shader, TextureData, Usage, misfit,
    run_checked,
};

impl GlDevice {
    fn render(&self, job: &Job, draw: &Draw) -> Result<TextureData, Error> {
        if !self.0.context.is_ours() {
            return Err(misfit("a job would change the state of the app's own context")
                .help("use a `GlProgram` there")
                .into());
        }
        // An earlier job that ended early must not leave its errors to this one.
        let _ = self.take_errors("");
        let program = self.link(job.interface.clone())?;
        let objects = job.create(
            self,
            |name, data, ty| self.texture(name, data, ty.dimension),
            |settings| self.sampler(settings),
        )?;
        let buffers = job
            .vertices
            .iter()
            .map(|(_, bytes)| self.store("vertices", Usage::Vertex, bytes))
            .collect::<Result<Vec<_>, _>>()?;
        let array = program.vertex_array(
            &job.vertices.iter().map(|(layout, _)| layout).zip(&buffers).collect::<Vec<_>>(),
        )?;
        let target = self.target(draw.size, draw.format, draw.depth_test)?;

        target.begin()?;
        program.bind(&objects.binds(), &[])?;
        self.with(|gl| unsafe {
            let states =
                [(glow::DEPTH_TEST, draw.depth_test), (glow::BLEND, draw.blend != Blend::Replace)];
            let enabled = || states.iter().filter(|state| state.1).map(|state| state.0);
            enabled().for_each(|state| gl.enable(state));
            gl.blend_func(
                glow::ONE,
                if draw.blend == Blend::DualSource { glow::SRC1_COLOR } else { glow::ONE },
            );
            let drawn = program.draw(&array, draw.vertices, draw.instances);
            enabled().for_each(|state| gl.disable(state));
            drawn
        })??;
        let pixels = target.read()?;
        self.take_errors("the draw").map(|()| pixels)
    }
}

impl Device for GlDevice {
    fn run_kernel(
        &self,
        module: &dyn Shader,
        entry: &str,
        count: u32,
        inputs: &Inputs,
    ) -> Result<Vec<u32>, Error> {
        let run = |module: &dyn Shader| {
            let (job, grid) = Job::kernel(module, entry, count, inputs)?;
            let target =
                self.render(&job, &Draw { format: Format::R32Uint, ..Draw::new(grid, 3) })?;
            decode_slice(&target.levels[0][..count as usize * 4])
        };
        run_checked(self.record(), module, entry, || self.cuts_loops(), run)
    }

    fn draw(
        &self,
        module: &dyn Shader,
        entry: &str,
        draw: &Draw,
        inputs: &Inputs,
    ) -> Result<TextureData, Error> {
        self.render(&Job::draw(module, entry, draw, inputs)?, draw)
    }
}
