//! The pipelines that an app holds.

use super::entry::Entry;
use super::program::Program;
use crate::binding::signature::{ComputeEntry, Follows, Untyped, VertexEntry};
use crate::device::State;
use crate::gpu::Gpu;
use std::marker::PhantomData;
use std::rc::Rc;
use typeshade_artifact::{Artifact, Overrides};
use typeshade_core::Error;
use typeshade_core::glam::UVec3;
use typeshade_core::ir::Stage;

/// A vertex entry and a fragment entry with their [`State`], from [`Gpu::pipeline`]. A clone shares it.
///
/// For Rust entries its type names them, as in `RenderPipeline<fill_vs, fill_fs>`.
pub struct RenderPipeline<V = Untyped, F = Untyped> {
    pub(crate) program: Rc<Program>,
    entries: PhantomData<(V, F)>,
}

/// A compute entry, from [`Gpu::compute_pipeline`]. A clone shares it.
pub struct ComputePipeline<C = Untyped> {
    pub(crate) program: Rc<Program>,
    entry: PhantomData<C>,
}

/// The driver has the program by now, so that several can compile while one is awaited.
fn when_compiled<P>(
    program: Result<Rc<Program>, Error>,
    wrap: fn(Rc<Program>) -> P,
) -> impl Future<Output = Result<P, Error>> {
    let started = program.map(|program| (program.compiled(), program));
    async move {
        let (compiled, program) = started?;
        compiled.await.map(|()| wrap(program))
    }
}

/// Whether there is one group, with uniforms and other resources. Most draws change only a uniform,
/// and wgpu then goes through all that its group has.
fn mixes_uniforms(stages: &[Artifact]) -> bool {
    let bindings = || stages.iter().flat_map(|stage| &stage.bindings);
    bindings().all(|binding| binding.slot.group == 0)
        && bindings().any(|binding| !binding.is_uniform())
}

impl Gpu {
    /// Makes a render pipeline. The two entries may be of different modules.
    ///
    /// The driver starts at this call. Make several before you await the first, and a browser
    /// compiles them side by side.
    pub fn pipeline<V: VertexEntry, F: Follows<V>>(
        &self,
        vertex: Entry<V>,
        fragment: Entry<F>,
        state: &State,
    ) -> impl Future<Output = Result<RenderPipeline<V, F>, Error>> + use<V, F> {
        let stages = [(vertex.untyped(), Stage::Vertex), (fragment.untyped(), Stage::Fragment)];
        when_compiled(self.render_program(&stages, state), |program| RenderPipeline {
            program,
            entries: PhantomData,
        })
    }

    /// Makes a pipeline with no fragment entry, which draws only depth and stencil.
    pub fn depth_pipeline<V: VertexEntry>(
        &self,
        vertex: Entry<V>,
        state: &State,
    ) -> impl Future<Output = Result<RenderPipeline<V>, Error>> + use<V> {
        let program = self.render_program(&[(vertex.untyped(), Stage::Vertex)], state);
        when_compiled(program, |program| RenderPipeline { program, entries: PhantomData })
    }

    fn render_program(
        &self,
        stages: &[(Entry, Stage)],
        state: &State,
    ) -> Result<Rc<Program>, Error> {
        let mut artifacts = Entry::compile(self, stages, &state.overrides)?;
        if mixes_uniforms(&artifacts) {
            artifacts.iter_mut().for_each(Artifact::set_uniforms_apart);
        }
        Program::render(self, artifacts, state)
    }

    /// Makes a compute pipeline, with the values of some overrides. WebGL2 has none.
    pub fn compute_pipeline<C: ComputeEntry>(
        &self,
        entry: Entry<C>,
        overrides: &Overrides,
    ) -> impl Future<Output = Result<ComputePipeline<C>, Error>> + use<C> {
        let artifacts = Entry::compile(self, &[(entry.untyped(), Stage::Compute)], overrides);
        let program =
            artifacts.and_then(|mut artifacts| Program::compute(self, artifacts.remove(0)));
        when_compiled(program, |program| ComputePipeline { program, entry: PhantomData })
    }
}

impl<V, F> RenderPipeline<V, F> {
    /// The same pipeline, whose draws the host checks and not rustc.
    pub fn untyped(&self) -> RenderPipeline {
        RenderPipeline { program: self.program.clone(), entries: PhantomData }
    }
}

impl<C> ComputePipeline<C> {
    /// The same pipeline, whose dispatches the host checks and not rustc.
    pub fn untyped(&self) -> ComputePipeline {
        ComputePipeline { program: self.program.clone(), entry: PhantomData }
    }

    /// The invocations in a workgroup, with its overrides.
    pub fn workgroup_size(&self) -> UVec3 {
        self.program.stages[0].artifact.workgroup_size().into()
    }
}

impl<V, F> Clone for RenderPipeline<V, F> {
    fn clone(&self) -> Self {
        Self { program: self.program.clone(), entries: PhantomData }
    }
}

impl<C> Clone for ComputePipeline<C> {
    fn clone(&self) -> Self {
        Self { program: self.program.clone(), entry: PhantomData }
    }
}

impl<V, F> std::fmt::Debug for RenderPipeline<V, F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "RenderPipeline({})", self.program.label)
    }
}

impl<C> std::fmt::Debug for ComputePipeline<C> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "ComputePipeline({})", self.program.label)
    }
}
