//! Linking a program, and binding it as its plan says.

use crate::{GlBuffer, GlDevice, GlTexture, Owned, offer};
use glow::HasContext;
use typeshade_core::data::Sampler;
use typeshade_core::ir::Slot;
use typeshade_core::reflect::Resource;
use typeshade_core::{Backend, Error, Module};
use typeshade_glsl::{BindingPlan, Block, BlockSource, TextureSource};
use typeshade_host::{Allocate, Bind, Binds, Host, Interface, Options, Store, Usage, misfit};

/// The resources of a [`GlProgram`], by name.
pub type GlBinds<'a> = Binds<'a, GlBuffer, GlTexture, Owned<glow::Sampler>>;

/// One pipeline of a module, linked. It dereferences to its [`Interface`].
#[derive(Debug)]
pub struct GlProgram {
    /// The program.
    pub object: Owned<glow::Program>,
    /// How it is bound.
    pub plan: BindingPlan,
    interface: Interface,
    sizes: GlBuffer,
    /// For a texture that is only loaded from.
    nearest: Owned<glow::Sampler>,
}

/// The bytes of the block that holds array lengths and level counts, given the count at each slot.
pub fn sizes_block(block: &Block, slots: &[Option<Slot>], count: impl Fn(Slot) -> u32) -> Vec<u8> {
    let mut bytes: Vec<u8> =
        slots.iter().flat_map(|slot| slot.map_or(0, &count).to_le_bytes()).collect();
    bytes.resize(block.size as usize, 0);
    bytes
}

impl GlDevice {
    /// Verifies, compiles and links the pipeline that has `entry`.
    pub fn program(
        &self,
        module: &Module,
        entry: &str,
        options: Options,
    ) -> Result<GlProgram, Error> {
        self.link(Interface::new(module, entry, options)?)
    }

    pub(crate) fn link(&self, interface: Interface) -> Result<GlProgram, Error> {
        interface.verify(self)?;
        let source =
            offer::writer(&interface.overrides).emit(&interface.module)?.programs.swap_remove(0);
        if source.vertex.is_empty() {
            interface.entry(typeshade_core::ir::Stage::Vertex)?;
        }
        let object = self.create(HasContext::create_program, HasContext::delete_program)?;
        let vertex = self.create(
            |gl| unsafe { gl.create_shader(glow::VERTEX_SHADER) },
            HasContext::delete_shader,
        )?;
        let fragment = self.create(
            |gl| unsafe { gl.create_shader(glow::FRAGMENT_SHADER) },
            HasContext::delete_shader,
        )?;
        let (program, plan, label) = (object.raw, source.bindings, source.entries.join("` and `"));

        self.with(|gl| unsafe {
            for (shader, text) in [(vertex.raw, &source.vertex), (fragment.raw, &source.fragment)] {
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(self.record().refusal(
                        &format!("a shader of `{label}`"),
                        gl.get_shader_info_log(shader),
                    ));
                }
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(self
                    .record()
                    .refusal(&format!("to link `{label}`"), gl.get_program_info_log(program)));
            }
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
            Ok(())
        })??;
        let sizes = plan.blocks.iter().find(|block| matches!(block.source, BlockSource::Sizes(_)));
        let sizes = self.store(
            "sizes",
            Usage::Uniform,
            &vec![0; sizes.map_or(0, |block| block.size as usize)],
        )?;
        Ok(GlProgram { object, plan, interface, sizes, nearest: self.sampler(Sampler::default())? })
    }
}

impl GlProgram {
    /// Makes this the current program, with its resources, and turns `frontFace` around for its
    /// text. `offsets` has one for each dynamic uniform, in order of group and binding.
    pub fn bind(&self, binds: &GlBinds, offsets: &[u32]) -> Result<(), Error> {
        let (bound, device) =
            (binds.resolve(self, self.reflection.bindings())?, &self.object.device);
        if offsets.len() != self.dynamic.len() {
            return Err(misfit(format!(
                "this takes {} dynamic offsets, and is given {}",
                self.dynamic.len(),
                offsets.len()
            ))
            .into());
        }
        let buffer = |slot| {
            if let Bind::Buffer(buffer) = bound[&slot] {
                *buffer
            } else {
                unreachable!("its kind was checked")
            }
        };
        let binding = |slot| {
            self.reflection
                .bindings()
                .find(|binding| binding.slot == slot)
                .expect("the plan is of this module")
        };
        let count = |slot| match (bound[&slot], &binding(slot).resource) {
            (Bind::Texture(texture), _) => texture.levels,
            (_, Resource::Storage { layout, .. }) => {
                layout.array_length(buffer(slot).size as u64).unwrap_or(0) as u32
            }
            _ => 0,
        };

        device.with(|gl| {
            for block in &self.plan.blocks {
                let (source, offset) = match &block.source {
                    &BlockSource::Uniform(slot) => {
                        let offset = self
                            .dynamic
                            .iter()
                            .position(|&dynamic| dynamic == slot)
                            .map_or(0, |at| offsets[at]);
                        let is_aligned = u64::from(offset).is_multiple_of(
                            device.record().limit("minUniformBufferOffsetAlignment"),
                        );
                        if !is_aligned || offset as usize + block.size as usize > buffer(slot).size
                        {
                            return Err(misfit(format!(
                                "the buffer for `{}` has no value at {offset}",
                                binding(slot).name
                            ))
                            .into());
                        }
                        (buffer(slot), offset)
                    }
                    BlockSource::Sizes(slots) => (
                        self.sizes
                            .write(0, &sizes_block(block, slots, count))
                            .map(|()| &self.sizes)?,
                        0,
                    ),
                };
                unsafe {
                    gl.bind_buffer_range(
                        glow::UNIFORM_BUFFER,
                        block.binding,
                        Some(source.raw()?),
                        offset as i32,
                        block.size as i32,
                    )
                };
            }
            for unit in &self.plan.textures {
                // First, as making a storage buffer's texture binds it to the active unit.
                unsafe { gl.active_texture(glow::TEXTURE0 + unit.unit) };
                let (texture, sampler) = match unit.source {
                    TextureSource::Data { buffer: slot, channels } => {
                        (buffer(slot).texture(channels)?, None)
                    }
                    TextureSource::Pair { texture: slot, sampler } => match bound[&slot] {
                        Bind::Texture(texture) if texture.dimension == unit.dimension => {
                            (texture.object.raw, sampler)
                        }
                        _ => {
                            return Err(misfit(format!(
                                "`{}` takes a {:?} texture",
                                binding(slot).name,
                                unit.dimension
                            ))
                            .into());
                        }
                    },
                };
                let sampler = if let Some(Bind::Sampler(sampler)) = sampler.map(|slot| bound[&slot])
                {
                    sampler
                } else {
                    &&self.nearest
                };
                unsafe {
                    gl.bind_texture(crate::textures::gl_target(unit.dimension), Some(texture));
                    gl.bind_sampler(unit.unit, Some(sampler.raw));
                }
            }
            unsafe {
                gl.use_program(Some(self.object.raw));
                // The text turns the picture over, and with it the winding.
                gl.front_face(glow::CW);
            }
            Ok(())
        })?
    }
}

impl std::ops::Deref for GlProgram {
    type Target = Interface;

    fn deref(&self) -> &Interface {
        &self.interface
    }
}
