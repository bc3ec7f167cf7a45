//! Binding a program as its plan says.

use crate::textures::gl_target;
use crate::{GlBuffer, GlProgram, GlSampler, GlTexture};
use glow::HasContext;
use typeshade_core::Error;
use typeshade_core::ir::Slot;
use typeshade_core::reflect::{Binding, Resource};
use typeshade_glsl::{Block, BlockSource, TextureSource, TextureUnit};
use typeshade_host::{Bind, Binds, Host, Store, misfit};

/// The resources of a [`GlProgram`], by name.
pub type GlBinds<'a> = Binds<'a, GlBuffer, GlTexture, GlSampler>;

/// The bytes of the block that holds array lengths and level counts, given the count at each slot.
pub fn sizes_block(block: &Block, slots: &[Option<Slot>], count: impl Fn(Slot) -> u32) -> Vec<u8> {
    let mut bytes: Vec<u8> =
        slots.iter().flat_map(|slot| slot.map_or(0, &count).to_le_bytes()).collect();
    bytes.resize(block.size as usize, 0);
    bytes
}

impl GlProgram {
    /// Makes this the current program, with its resources, and turns `frontFace` around for its
    /// text. `offsets` has one for each dynamic uniform, in order of group and binding.
    pub fn bind(&self, binds: &GlBinds, offsets: &[u32]) -> Result<(), Error> {
        let given =
            Given { program: self, binds: binds.resolve(self, self.reflection.bindings())? };
        if offsets.len() != self.dynamic.len() {
            return Err(misfit(format!(
                "this takes {} dynamic offsets, and is given {}",
                self.dynamic.len(),
                offsets.len()
            ))
            .into());
        }
        let device = &self.object.device;
        given.binds.iter().try_for_each(|bind| match bind {
            Bind::Buffer(buffer) => buffer.object.on(device).map(drop),
            Bind::Texture(texture) => texture.object.on(device).map(drop),
            Bind::Sampler(sampler) => sampler.object.on(device).map(drop),
        })?;
        device.with(|gl| unsafe {
            for block in &self.plan.blocks {
                let (buffer, offset) = given.block(block, offsets)?;
                gl.bind_buffer_range(
                    glow::UNIFORM_BUFFER,
                    block.binding,
                    Some(buffer.object.raw),
                    offset as i32,
                    block.size as i32,
                );
            }
            for unit in &self.plan.textures {
                // First, as making a storage buffer's texture binds it to the active unit.
                gl.active_texture(glow::TEXTURE0 + unit.unit);
                let (texture, sampler) = given.unit(unit)?;
                gl.bind_texture(gl_target(unit.dimension), Some(texture));
                gl.bind_sampler(unit.unit, Some(sampler.object.raw));
            }
            gl.use_program(Some(self.object.raw));
            // The text turns the picture over, and with it the winding.
            gl.front_face(glow::CW);
            Ok(())
        })?
    }
}

type GlBind<'a> = Bind<'a, GlBuffer, GlTexture, GlSampler>;

/// A resource of the right kind for each slot of a program.
struct Given<'a> {
    program: &'a GlProgram,
    /// In the order of the program's bindings.
    binds: Vec<&'a GlBind<'a>>,
}

impl Given<'_> {
    fn at(&self, slot: Slot) -> (&Binding, &GlBind<'_>) {
        let mut all = self.program.reflection.bindings().zip(self.binds.iter().copied());
        all.find(|(binding, _)| binding.slot == slot).expect("the plan is of this module")
    }

    fn buffer(&self, slot: Slot) -> &GlBuffer {
        let (_, Bind::Buffer(buffer)) = self.at(slot) else { unreachable!("its kind was checked") };
        buffer
    }

    fn count(&self, slot: Slot) -> u32 {
        let (binding, bind) = self.at(slot);
        match (bind, &binding.resource) {
            (Bind::Texture(texture), _) => texture.levels,
            (Bind::Buffer(buffer), Resource::Storage { layout, .. }) => {
                layout.array_length(buffer.size as u64).unwrap_or(0) as u32
            }
            _ => 0,
        }
    }

    /// The buffer for a block, and where in it.
    fn block(&self, block: &Block, offsets: &[u32]) -> Result<(&GlBuffer, u32), Error> {
        let GlProgram { object, sizes, .. } = self.program;
        let slot = match &block.source {
            BlockSource::Sizes(slots) => {
                return sizes
                    .write(0, &sizes_block(block, slots, |slot| self.count(slot)))
                    .map(|()| (sizes, 0));
            }
            BlockSource::Uniform(slot) => *slot,
        };
        let offset = self
            .program
            .dynamic
            .iter()
            .position(|&dynamic| dynamic == slot)
            .map_or(0, |at| offsets[at]);
        let is_aligned = u64::from(offset)
            .is_multiple_of(object.device.record().limit("minUniformBufferOffsetAlignment"));
        if !is_aligned || u64::from(offset) + u64::from(block.size) > self.buffer(slot).size as u64
        {
            return Err(misfit(format!(
                "the buffer for `{}` has no value at {offset}",
                self.at(slot).0.name
            ))
            .into());
        }
        Ok((self.buffer(slot), offset))
    }

    /// The texture and the sampler for a unit. Where WebGPU refuses a pair, GL would read black.
    fn unit(&self, unit: &TextureUnit) -> Result<(glow::Texture, &GlSampler), Error> {
        let (slot, sampler) = match unit.source {
            TextureSource::Data { buffer, channels } => {
                return Ok((self.buffer(buffer).texture(channels)?, &self.program.nearest));
            }
            TextureSource::Pair { texture, sampler } => (texture, sampler),
        };
        let sampler = match sampler.map(|slot| self.at(slot)) {
            Some((binding, Bind::Sampler(sampler))) => {
                sampler.settings.fit(binding).map(|()| *sampler)?
            }
            _ => &self.program.nearest,
        };
        let (binding, Bind::Texture(texture)) = self.at(slot) else {
            unreachable!("its kind was checked")
        };
        if texture.dimension != unit.dimension {
            return Err(
                misfit(format!("`{}` takes a {:?} texture", binding.name, unit.dimension)).into()
            );
        }
        if let Some(format) = texture.format {
            format.fit(binding)?;
            if format.is_float32()
                && sampler.settings.sampler.linear
                && !self.program.object.device.record().filters_float_elevation
            {
                return Err(misfit(format!(
                    "`{}` holds {format:?}, which this device cannot filter",
                    binding.name
                ))
                .into());
            }
        }
        Ok((texture.object.raw, sampler))
    }
}
