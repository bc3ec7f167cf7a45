//! Linking a program, and binding it as its plan says.

use crate::pass::Pass;
use glow::HasContext;
use std::borrow::Cow;
use typeshade_core::Error;
use typeshade_glsl::{Block, BlockSource, GlslProgram, TextureSource};
use typeshade_host::{Bound, Job, SamplerSettings, TextureData};

/// The bytes that a job gives one uniform block of a binding plan.
pub fn block_bytes<'a>(job: &'a Job, block: &Block) -> Cow<'a, [u8]> {
    match &block.source {
        BlockSource::Uniform(slot) => job.buffer(*slot).into(),
        BlockSource::Sizes(slots) => {
            let sizes = slots.iter().map(|slot| slot.map_or(0, |slot| job.count(slot)));
            let mut bytes: Vec<u8> = sizes.flat_map(u32::to_le_bytes).collect();
            bytes.resize(block.size as usize, 0);
            bytes.into()
        }
    }
}

impl Pass<'_> {
    pub fn use_program(&mut self, job: &Job, source: &GlslProgram) -> Result<(), Error> {
        let (gl, program) = (self.gl, self.link(source)?);
        unsafe { gl.use_program(Some(program)) };
        for block in &source.bindings.blocks {
            let buffer = self.buffer(glow::UNIFORM_BUFFER, &block_bytes(job, block))?;
            unsafe {
                gl.bind_buffer_base(glow::UNIFORM_BUFFER, block.binding, Some(buffer));
                if let Some(index) = gl.get_uniform_block_index(program, &block.name) {
                    gl.uniform_block_binding(program, index, block.binding);
                }
            }
        }
        for unit in &source.bindings.textures {
            let (data, sampler) = match unit.source {
                TextureSource::Data { buffer, channels } => {
                    let widest = self.limit(glow::MAX_TEXTURE_SIZE);
                    (
                        Cow::Owned(TextureData::from_buffer(job.buffer(buffer), channels, widest)),
                        None,
                    )
                }
                TextureSource::Pair { texture, sampler } => match &job.bound[&texture] {
                    Bound::Texture(data) => (Cow::Borrowed(*data), sampler),
                    _ => unreachable!("a job binds a texture wherever one is declared"),
                },
            };
            let settings = match sampler.map(|slot| &job.bound[&slot]) {
                Some(Bound::Sampler(settings)) => *settings,
                _ => SamplerSettings::default(),
            };
            unsafe {
                gl.active_texture(glow::TEXTURE0 + unit.unit);
                gl.uniform_1_i32(
                    gl.get_uniform_location(program, &unit.name).as_ref(),
                    unit.unit as i32,
                );
            }
            self.texture(&data, unit.dimension, settings)?;
        }
        Ok(())
    }

    fn link(&mut self, source: &GlslProgram) -> Result<glow::Program, Error> {
        let gl = self.gl;
        let program = self.create(HasContext::create_program, HasContext::delete_program)?;
        let vertex = self.create(
            |gl| unsafe { gl.create_shader(glow::VERTEX_SHADER) },
            HasContext::delete_shader,
        )?;
        let fragment = self.create(
            |gl| unsafe { gl.create_shader(glow::FRAGMENT_SHADER) },
            HasContext::delete_shader,
        )?;
        unsafe {
            for (shader, text) in [(vertex, &source.vertex), (fragment, &source.fragment)] {
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(self.refusal("a shader", gl.get_shader_info_log(shader)));
                }
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(self.refusal("to link the program", gl.get_program_info_log(program)));
            }
        }
        Ok(program)
    }
}
