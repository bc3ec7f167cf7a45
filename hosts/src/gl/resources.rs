//! Making buffers, textures and samplers.

use super::driver::Driver;
use super::formats::{self, texture_format, texture_target};
use super::objects::{GlBuffer, GlSampler, GlTexture, Storage};
use super::offer::IS_WEB;
use super::state::Setting;
use crate::device::{
    BufferKind, Id, Region, SamplerDescriptor, Surface, Target, Targets, Texels, TextureDescriptor,
};
use glow::HasContext;
use typeshade_core::Error;
use typeshade_core::glam::{UVec3, Vec3Swizzles};
use wgpu_types::{FilterMode, MipmapFilterMode};

impl Driver {
    pub fn create_buffer(&mut self, id: Id, kind: BufferKind, size: u64) -> Result<(), Error> {
        let raw = self.create(|gl| unsafe { gl.create_buffer() })?;
        self.buffers.insert(id, GlBuffer { raw, kind, size, is_adopted: false });
        let target = self.bind_to_write(id)?;
        let usage =
            if kind == BufferKind::Readback { glow::STREAM_READ } else { glow::DYNAMIC_DRAW };
        unsafe { self.gl.buffer_data_size(target, size as i32, usage) };
        Ok(())
    }

    pub fn add_texture(
        &mut self,
        id: Id,
        storage: Storage,
        descriptor: TextureDescriptor,
        is_adopted: bool,
    ) -> GlTexture {
        let texture = GlTexture {
            storage,
            descriptor,
            target: texture_target(descriptor.dimension),
            format: texture_format(descriptor.format)
                .expect("the device has said which formats it has"),
            visible_levels: (!is_adopted).then_some((0, descriptor.levels as u8)),
            is_adopted,
        };
        self.textures.insert(id, texture);
        texture
    }

    pub fn create_texture(
        &mut self,
        id: Id,
        descriptor: &TextureDescriptor,
        is_zeroed: bool,
    ) -> Result<(), Error> {
        let storage = match descriptor.samples {
            1 => Storage::Texture(self.create(|gl| unsafe { gl.create_texture() })?),
            _ => Storage::Renderbuffer(self.create(|gl| unsafe { gl.create_renderbuffer() })?),
        };
        let GlTexture { target, format, .. } = self.add_texture(id, storage, *descriptor, false);
        let [width, height, depth] = descriptor.size.as_ivec3().to_array();
        let levels = descriptor.levels as i32;
        self.bind_to_edit(id);
        unsafe {
            if let Storage::Renderbuffer(raw) = storage {
                self.state.set(Setting::Renderbuffer(raw));
                let samples = descriptor.samples as i32;
                self.gl.renderbuffer_storage_multisample(
                    glow::RENDERBUFFER,
                    samples,
                    format.internal,
                    width,
                    height,
                );
            } else if matches!(target, glow::TEXTURE_2D_ARRAY | glow::TEXTURE_3D) {
                self.gl.tex_storage_3d(target, levels, format.internal, width, height, depth);
            } else {
                self.gl.tex_storage_2d(target, levels, format.internal, width, height);
            }
        }
        // A browser zeroes all but depth, which it sets to 1.
        let is_depth = format.depth_attachment().is_some();
        if is_zeroed && (is_depth || !IS_WEB) {
            self.take_errors("a texture")?;
            self.zero(id, descriptor, is_depth)?;
        }
        Ok(())
    }

    fn zero(
        &mut self,
        texture: Id,
        descriptor: &TextureDescriptor,
        is_depth: bool,
    ) -> Result<(), Error> {
        for level in 0..descriptor.levels {
            let size = descriptor.level_size(level);
            for layer in 0..size.z {
                if is_depth || descriptor.samples > 1 {
                    let surface = Surface { texture, level, layer };
                    let target = Target {
                        surface,
                        clear: Some([0.0; 4]),
                        clear_stencil: Some(0),
                        resolve: None,
                        is_discarded: false,
                    };
                    let colors = Vec::from_iter((!is_depth).then_some(target));
                    self.begin_pass(&Targets {
                        colors,
                        depth_stencil: is_depth.then_some(target),
                        size: size.xy(),
                    })?;
                } else {
                    let region = Region { level, origin: UVec3::Z * layer, size: size.with_z(1) };
                    let zeros = vec![0; descriptor.bytes_in(region.size) as usize];
                    self.write_texture(Texels { texture, region }, &zeros);
                }
            }
        }
        Ok(())
    }

    pub fn create_sampler(&mut self, id: Id, descriptor: &SamplerDescriptor) -> Result<(), Error> {
        let raw = self.sampler(descriptor)?;
        self.samplers.insert(id, GlSampler { raw, is_adopted: false });
        Ok(())
    }

    pub fn sampler(&self, descriptor: &SamplerDescriptor) -> Result<glow::Sampler, Error> {
        let raw = self.create(|gl| unsafe { gl.create_sampler() })?;
        let magnify =
            if descriptor.mag_filter == FilterMode::Linear { glow::LINEAR } else { glow::NEAREST };
        let minify = match (descriptor.min_filter, descriptor.mipmap_filter) {
            (FilterMode::Nearest, MipmapFilterMode::Nearest) => glow::NEAREST_MIPMAP_NEAREST,
            (FilterMode::Nearest, MipmapFilterMode::Linear) => glow::NEAREST_MIPMAP_LINEAR,
            (FilterMode::Linear, MipmapFilterMode::Nearest) => glow::LINEAR_MIPMAP_NEAREST,
            (FilterMode::Linear, MipmapFilterMode::Linear) => glow::LINEAR_MIPMAP_LINEAR,
        };
        let names = [
            (glow::TEXTURE_MAG_FILTER, magnify),
            (glow::TEXTURE_MIN_FILTER, minify),
            (glow::TEXTURE_WRAP_S, formats::address(descriptor.address_mode_u)),
            (glow::TEXTURE_WRAP_T, formats::address(descriptor.address_mode_v)),
            (glow::TEXTURE_WRAP_R, formats::address(descriptor.address_mode_w)),
            (
                glow::TEXTURE_COMPARE_MODE,
                descriptor.compare.map_or(glow::NONE, |_| glow::COMPARE_REF_TO_TEXTURE),
            ),
            (glow::TEXTURE_COMPARE_FUNC, descriptor.compare.map_or(glow::LEQUAL, formats::compare)),
        ];
        let levels = [
            (glow::TEXTURE_MIN_LOD, descriptor.lod_min_clamp),
            (glow::TEXTURE_MAX_LOD, descriptor.lod_max_clamp),
        ];
        // WebGPU lets a device do with less than is asked for.
        let anisotropy = (self.extras.anisotropy && descriptor.anisotropy_clamp > 1)
            .then_some((glow::TEXTURE_MAX_ANISOTROPY, descriptor.anisotropy_clamp.min(16).into()));
        for (name, value) in names {
            unsafe { self.gl.sampler_parameter_i32(raw, name, value as i32) };
        }
        for (name, value) in levels.into_iter().chain(anisotropy) {
            unsafe { self.gl.sampler_parameter_f32(raw, name, value) };
        }
        Ok(raw)
    }
}
