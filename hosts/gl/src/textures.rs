//! Textures and samplers.

use crate::{GlDevice, Owned};
use glow::{HasContext, PixelUnpackData};
use typeshade_core::Error;
use typeshade_core::data::Compare;
use typeshade_core::ir::Dimension;
use typeshade_host::{Format, Host, SamplerSettings, TextureData};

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

pub(crate) fn gl_target(dimension: Dimension) -> u32 {
    match dimension {
        Dimension::D2Array => glow::TEXTURE_2D_ARRAY,
        Dimension::D3 => glow::TEXTURE_3D,
        Dimension::Cube => glow::TEXTURE_CUBE_MAP,
        _ => glow::TEXTURE_2D,
    }
}

/// A texture, with what a program must know of it.
#[derive(Debug)]
pub struct GlTexture {
    /// The texture.
    pub object: Owned<glow::Texture>,
    pub(crate) dimension: Dimension,
    pub(crate) levels: u32,
    /// Unknown for one that the app made.
    pub(crate) format: Option<Format>,
}

/// A sampler, with its settings.
#[derive(Debug)]
pub struct GlSampler {
    /// The sampler.
    pub object: Owned<glow::Sampler>,
    pub(crate) settings: SamplerSettings,
}

impl GlDevice {
    /// A texture to sample, with these texels.
    pub fn texture(
        &self,
        label: &str,
        data: &TextureData,
        dimension: Dimension,
    ) -> Result<GlTexture, Error> {
        data.check(label, dimension, self.record())?;
        let object = self.create(HasContext::create_texture, HasContext::delete_texture)?;
        let (target, levels) = (gl_target(dimension), data.levels.len() as u32);
        self.with(|gl| unsafe {
            let alignment = gl.get_parameter_i32(glow::UNPACK_ALIGNMENT);
            gl.bind_texture(target, Some(object.raw));
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            upload(gl, data, dimension);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, alignment);
            gl.tex_parameter_i32(target, glow::TEXTURE_MAX_LEVEL, levels as i32 - 1);
        })?;
        Ok(GlTexture { object, dimension, levels, format: Some(data.format) })
    }

    /// A texture that the app made, and goes on owning, with this many mip levels.
    pub fn adopt_texture(
        &self,
        raw: glow::Texture,
        dimension: Dimension,
        levels: u32,
    ) -> GlTexture {
        GlTexture { object: self.borrowed(raw), dimension, levels, format: None }
    }

    /// A sampler that the app made, and goes on owning, which filters and compares as `settings` say.
    pub fn adopt_sampler(
        &self,
        raw: glow::Sampler,
        settings: impl Into<SamplerSettings>,
    ) -> GlSampler {
        GlSampler { object: self.borrowed(raw), settings: settings.into() }
    }

    /// A sampler, from a `Sampler` or a `ComparisonSampler`.
    pub fn sampler(&self, settings: impl Into<SamplerSettings>) -> Result<GlSampler, Error> {
        let (settings, sampler) =
            (settings.into(), self.create(HasContext::create_sampler, HasContext::delete_sampler)?);
        let wrap = if settings.sampler.repeat { glow::REPEAT } else { glow::CLAMP_TO_EDGE };
        let (magnify, minify) = match settings.sampler.linear {
            true => (glow::LINEAR, glow::LINEAR_MIPMAP_LINEAR),
            false => (glow::NEAREST, glow::NEAREST_MIPMAP_NEAREST),
        };
        let parameters = [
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
        self.with(|gl| {
            parameters.map(|(parameter, value)| unsafe {
                gl.sampler_parameter_i32(sampler.raw, parameter, value as i32)
            })
        })?;
        Ok(GlSampler { object: sampler, settings })
    }
}

/// Fills the bound texture with data that was checked.
fn upload(gl: &glow::Context, data: &TextureData, dimension: Dimension) {
    let (target, [internal, layout, channel]) = (gl_target(dimension), gl_format(data.format));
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
        let first =
            if dimension == Dimension::Cube { glow::TEXTURE_CUBE_MAP_POSITIVE_X } else { target };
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
}
