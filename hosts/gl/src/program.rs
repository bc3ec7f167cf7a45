//! Compiling and linking a program.

use crate::{GlBuffer, GlDevice, GlSampler, Owned};
use glow::HasContext;
use typeshade_core::data::Sampler;
use typeshade_core::{Error, NameMap};
use typeshade_glsl::{BindingPlan, BlockSource};
use typeshade_host::{Allocate, Host, Interface, Options, Shader, Usage};

/// One pipeline of a module, linked. It dereferences to its [`Interface`].
#[derive(Debug)]
pub struct GlProgram {
    /// The program.
    pub object: Owned<glow::Program>,
    /// How it is bound.
    pub plan: BindingPlan,
    interface: Interface,
    pub(crate) sizes: GlBuffer,
    /// For a texture that is only loaded from.
    pub(crate) nearest: GlSampler,
}

impl GlDevice {
    /// Verifies, compiles and links the pipeline that has `entry`.
    pub fn program(
        &self,
        module: &dyn Shader,
        entry: &str,
        options: Options,
    ) -> Result<GlProgram, Error> {
        self.link(Interface::new(module, entry, options)?)
    }

    pub(crate) fn link(&self, interface: Interface) -> Result<GlProgram, Error> {
        interface.verify(self)?;
        let source = interface.module.glsl_for_host(&interface.overrides)?;
        if source.vertex.is_empty() {
            interface.entry(typeshade_core::ir::Stage::Vertex)?;
        }
        let label = source.entries.join("` and `");
        let object = self.compile(&label, [&source.vertex, &source.fragment], &source.names)?;
        let program = object.raw;
        let plan = source.bindings;

        self.with(|gl| unsafe {
            gl.use_program(Some(program));
            for block in &plan.blocks {
                if let Some(index) = gl.get_uniform_block_index(program, &block.name) {
                    gl.uniform_block_binding(program, index, block.binding);
                }
            }
            for unit in &plan.textures {
                gl.uniform_1_i32(
                    gl.get_uniform_location(program, &unit.name).as_ref(),
                    unit.unit as i32,
                );
            }
        })?;
        let sizes = plan.blocks.iter().find(|block| matches!(block.source, BlockSource::Sizes(_)));
        let sizes = self.store(
            "sizes",
            Usage::Uniform,
            &vec![0; sizes.map_or(0, |block| block.size as usize)],
        )?;
        Ok(GlProgram { object, plan, interface, sizes, nearest: self.sampler(Sampler::default())? })
    }

    /// Compiles and links the texts of a vertex and a fragment shader.
    pub(crate) fn compile(
        &self,
        label: &str,
        texts: [&str; 2],
        names: &NameMap,
    ) -> Result<Owned<glow::Program>, Error> {
        let object = self.create(HasContext::create_program, HasContext::delete_program)?;
        let vertex = self.create(
            |gl| unsafe { gl.create_shader(glow::VERTEX_SHADER) },
            HasContext::delete_shader,
        )?;
        let fragment = self.create(
            |gl| unsafe { gl.create_shader(glow::FRAGMENT_SHADER) },
            HasContext::delete_shader,
        )?;
        let program = object.raw;
        self.with(|gl| unsafe {
            for (shader, text) in [vertex.raw, fragment.raw].into_iter().zip(texts) {
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(self.record().refusal(
                        &format!("a shader of `{label}`"),
                        names.restore(&gl.get_shader_info_log(shader)),
                    ));
                }
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(self.record().refusal(
                    &format!("to link `{label}`"),
                    names.restore(&gl.get_program_info_log(program)),
                ));
            }
            Ok(())
        })??;
        Ok(object)
    }
}

impl std::ops::Deref for GlProgram {
    type Target = Interface;

    fn deref(&self) -> &Interface {
        &self.interface
    }
}
