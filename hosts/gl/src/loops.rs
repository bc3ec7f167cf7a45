//! Finding out whether a driver lets a long loop run to its end.

use crate::GlDevice;
use glow::HasContext;
use typeshade_core::glam::UVec2;
use typeshade_core::{Error, NameMap};
use typeshade_host::pass::faults::PROBE_PASSES;
use typeshade_host::{Format, Host};

// These are written out, so that a program of baked kernels needs no compiler.
const CORNER: &str = "#version 300 es
void main() {
    gl_Position = vec4(float(gl_VertexID & 1) * 4.0 - 1.0, float(gl_VertexID & 2) * 2.0 - 1.0, 0, 1);
}";

/// The version and `PASSES` are put before it.
const COUNT: &str = "
precision highp int;
out uvec4 result;
void main() {
    uint state = uint(gl_FragCoord.x);
    uint passes = state;
    for (; passes < PASSES; passes++) { state = state * state + passes; }
    result = uvec4(passes, state, 0, 0);
}";

impl GlDevice {
    /// Whether the driver ends long loops early, with no error, as Mesa 22's llvmpipe does. The
    /// first call runs one to see, and leaves the context's state as it found it.
    pub fn cuts_loops(&self) -> Result<bool, Error> {
        if let Some(&known) = self.record().cuts_loops().get() {
            return Ok(known);
        }
        let count = format!("#version 300 es\n#define PASSES {PROBE_PASSES}u{COUNT}");
        self.preserving_state(1, 0, || {
            let program = self.compile("a long loop", [CORNER, &count], &NameMap::default())?;
            let array =
                self.create(HasContext::create_vertex_array, HasContext::delete_vertex_array)?;
            let target = self.target(UVec2::ONE, Format::Rgba32Uint, false)?;
            target.bind()?;
            self.with(|gl| unsafe {
                gl.use_program(Some(program.raw));
                gl.bind_vertex_array(Some(array.raw));
                gl.draw_arrays(glow::TRIANGLES, 0, 3);
            })?;
            let texel = target.read()?.levels.remove(0);
            Ok(*self
                .record()
                .cuts_loops()
                .get_or_init(|| !texel.starts_with(&PROBE_PASSES.to_le_bytes())))
        })?
    }
}
