//! Textures with their sampler settings.

use crate::pass::Pass;
use glow::{HasContext, PixelUnpackData};
use typeshade_core::Error;
use typeshade_core::data::Compare;
use typeshade_core::ir::Dimension;
use typeshade_host::{Format, SamplerSettings, TextureData};

/// GL's internal format, pixel layout and channel type.
pub(crate) fn gl_format(format: Format) -> [u32; 3] {
    match format {
        Format::Rgba8Unorm => [glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE],
        Format::R32Float => [glow::R32F, glow::RED, glow::FLOAT],
        Format::Rgba32Float => [glow::RGBA32F, glow::RGBA, glow::FLOAT],
        Format::R32Uint => [glow::R32UI, glow::RED_INTEGER, glow::UNSIGNED_INT],
        Format::Rg32Uint => [glow::RG32UI, glow::RG_INTEGER, glow::UNSIGNED_INT],
        Format::Rgba32Uint => [glow::RGBA32UI, glow::RGBA_INTEGER, glow::UNSIGNED_INT],
        Format::Rgba32Sint => [glow::RGBA32I, glow::RGBA_INTEGER, glow::INT],
        Format::Depth16Unorm => {
            [glow::DEPTH_COMPONENT16, glow::DEPTH_COMPONENT, glow::UNSIGNED_SHORT]
        }
    }
}

impl Pass<'_> {
    /// Makes a texture on the active unit.
    pub fn texture(
        &mut self,
        data: &TextureData,
        dimension: Dimension,
        settings: SamplerSettings,
    ) -> Result<(), Error> {
        self.require("MAX_TEXTURE_SIZE", glow::MAX_TEXTURE_SIZE, data.size.max_element())?;
        let target = match dimension {
            Dimension::D2Array => glow::TEXTURE_2D_ARRAY,
            Dimension::D3 => glow::TEXTURE_3D,
            Dimension::Cube => glow::TEXTURE_CUBE_MAP,
            _ => glow::TEXTURE_2D,
        };
        let (gl, texture) =
            (self.gl, self.create(HasContext::create_texture, HasContext::delete_texture)?);
        let [internal, layout, channel] = gl_format(data.format);
        unsafe {
            gl.bind_texture(target, Some(texture));
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
        }
        for (level, bytes) in (0..).zip(&data.levels) {
            let size = data.level_size(level as u32, dimension == Dimension::D3).as_ivec3();
            let slice = |bytes| PixelUnpackData::Slice(Some(bytes));
            if matches!(dimension, Dimension::D2Array | Dimension::D3) {
                unsafe {
                    gl.tex_image_3d(
                        target,
                        level,
                        internal as i32,
                        size.x,
                        size.y,
                        size.z,
                        0,
                        layout,
                        channel,
                        slice(bytes),
                    )
                };
                continue;
            }
            let first = if dimension == Dimension::Cube {
                glow::TEXTURE_CUBE_MAP_POSITIVE_X
            } else {
                target
            };
            for (face, bytes) in (first..).zip(bytes.chunks(bytes.len() / size.z as usize)) {
                unsafe {
                    gl.tex_image_2d(
                        face,
                        level,
                        internal as i32,
                        size.x,
                        size.y,
                        0,
                        layout,
                        channel,
                        slice(bytes),
                    )
                };
            }
        }

        let wrap = if settings.sampler.repeat { glow::REPEAT } else { glow::CLAMP_TO_EDGE };
        let (magnify, minify) = match settings.sampler.linear {
            true => (glow::LINEAR, glow::LINEAR_MIPMAP_LINEAR),
            false => (glow::NEAREST, glow::NEAREST_MIPMAP_NEAREST),
        };
        let parameters = [
            (glow::TEXTURE_MAX_LEVEL, data.levels.len() as u32 - 1),
            (glow::TEXTURE_MAG_FILTER, magnify),
            (glow::TEXTURE_MIN_FILTER, minify),
            (glow::TEXTURE_WRAP_S, wrap),
            (glow::TEXTURE_WRAP_T, wrap),
            (glow::TEXTURE_WRAP_R, wrap),
            (
                glow::TEXTURE_COMPARE_MODE,
                settings.compare.map_or(glow::NONE, |_| glow::COMPARE_REF_TO_TEXTURE),
            ),
            (
                glow::TEXTURE_COMPARE_FUNC,
                if settings.compare == Some(Compare::Greater) { glow::GREATER } else { glow::LESS },
            ),
        ];
        for (parameter, value) in parameters {
            unsafe { gl.tex_parameter_i32(target, parameter, value as i32) };
        }
        Ok(())
    }
}
