//! A framebuffer to draw into, to sample from, and to show the right way up.

use crate::textures::gl_format;
use crate::{GlDevice, GlTexture, Owned};
use glow::HasContext;
use typeshade_core::Error;
use typeshade_core::glam::{IVec2, UVec2};
use typeshade_core::ir::{Dimension, Scalar};
use typeshade_host::{Format, Host, TextureData, misfit};

/// A texture with its framebuffer. Its row 0 is the top of the picture, as on WebGPU.
#[derive(Debug)]
pub struct GlTarget {
    /// The framebuffer.
    pub framebuffer: Owned<glow::Framebuffer>,
    /// What was drawn.
    pub texture: GlTexture,
    _depth: Option<Owned<glow::Renderbuffer>>,
    size: IVec2,
    format: Format,
}

impl GlDevice {
    /// A target of one format, and with a depth buffer too if `depth`. A depth format alone makes a
    /// shadow map.
    pub fn target(&self, size: UVec2, format: Format, depth: bool) -> Result<GlTarget, Error> {
        self.record().require("maxTextureDimension2D", size.max_element().into())?;
        let (size, is_depth) = (size.as_ivec2(), format == Format::Depth16Unorm);
        let object = self.create(HasContext::create_texture, HasContext::delete_texture)?;
        let framebuffer =
            self.create(HasContext::create_framebuffer, HasContext::delete_framebuffer)?;
        let depth = (depth && !is_depth)
            .then(|| self.create(HasContext::create_renderbuffer, HasContext::delete_renderbuffer))
            .transpose()?;
        let status = self.with(|gl| unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(object.raw));
            gl.tex_storage_2d(glow::TEXTURE_2D, 1, gl_format(format)[0], size.x, size.y);
            gl.bind_texture(glow::TEXTURE_2D, None);
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer.raw));
            let attachment =
                if is_depth { glow::DEPTH_ATTACHMENT } else { glow::COLOR_ATTACHMENT0 };
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                attachment,
                glow::TEXTURE_2D,
                Some(object.raw),
                0,
            );
            if let Some(depth) = &depth {
                gl.bind_renderbuffer(glow::RENDERBUFFER, Some(depth.raw));
                gl.renderbuffer_storage(
                    glow::RENDERBUFFER,
                    glow::DEPTH_COMPONENT32F,
                    size.x,
                    size.y,
                );
                gl.framebuffer_renderbuffer(
                    glow::FRAMEBUFFER,
                    glow::DEPTH_ATTACHMENT,
                    glow::RENDERBUFFER,
                    Some(depth.raw),
                );
            }
            gl.check_framebuffer_status(glow::FRAMEBUFFER)
        })?;
        if status != glow::FRAMEBUFFER_COMPLETE {
            return Err(self
                .record()
                .refusal(
                    &format!("a {size} target of {format:?}"),
                    format!("its status is {status:#06x}"),
                )
                .into());
        }
        let texture =
            GlTexture { object, dimension: Dimension::D2, levels: 1, format: Some(format) };
        Ok(GlTarget { framebuffer, texture, _depth: depth, size, format })
    }
}

impl GlTarget {
    /// Its size in pixels.
    pub fn size(&self) -> UVec2 {
        self.size.as_uvec2()
    }

    /// Replaces whole rows of it, from `first` on.
    pub fn write_rows(&self, first: u32, bytes: &[u8]) -> Result<(), Error> {
        let (pitch, [_, layout, channel]) =
            (self.size.x as usize * self.format.bytes() as usize, gl_format(self.format));
        if !pitch.is_multiple_of(4)
            || !bytes.len().is_multiple_of(pitch)
            || first as usize + bytes.len() / pitch > self.size.y as usize
        {
            return Err(misfit(format!("these are not rows of a {} target", self.size)).into());
        }
        let (rows, pixels) =
            ((bytes.len() / pitch) as i32, glow::PixelUnpackData::Slice(Some(bytes)));
        self.framebuffer.device.with(|gl| unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(self.texture.object.raw));
            gl.tex_sub_image_2d(
                glow::TEXTURE_2D,
                0,
                0,
                first as i32,
                self.size.x,
                rows,
                layout,
                channel,
                pixels,
            );
        })
    }

    /// Makes the next draws go here.
    pub fn bind(&self) -> Result<(), Error> {
        self.framebuffer.device.with(|gl| unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer.raw));
            gl.viewport(0, 0, self.size.x, self.size.y);
        })
    }

    /// As [`bind`](Self::bind), and clears it to zero, with its depth at 1.
    pub fn begin(&self) -> Result<(), Error> {
        self.bind()?;
        self.framebuffer.device.with(|gl| unsafe {
            gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
            match self.format.scalar() {
                Scalar::U32 => gl.clear_buffer_u32_slice(glow::COLOR, 0, &[0; 4]),
                Scalar::I32 => gl.clear_buffer_i32_slice(glow::COLOR, 0, &[0; 4]),
                _ => gl.clear_buffer_f32_slice(glow::COLOR, 0, &[0.0; 4]),
            }
        })
    }

    /// Copies it to the canvas or the window, whose row 0 is at the bottom. That must have the same
    /// size, and no multisampling.
    pub fn present(&self) -> Result<(), Error> {
        let IVec2 { x, y } = self.size;
        self.framebuffer.device.with(|gl| unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer.raw));
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, None);
            if gl.get_parameter_i32(glow::SAMPLES) > 0 {
                let problem = misfit("a multisampled canvas cannot be copied to");
                return Err(problem.help("make the context with `antialias: false`").into());
            }
            gl.blit_framebuffer(0, 0, x, y, 0, y, x, 0, glow::COLOR_BUFFER_BIT, glow::NEAREST);
            Ok(())
        })?
    }

    /// Waits for its colours.
    pub fn read(&self) -> Result<TextureData, Error> {
        let Self { size, format, .. } = *self;
        if format == Format::Depth16Unorm {
            return Err(misfit("GL cannot read depths back").into());
        }
        // GL promises to read back only four channels, so those that the format lacks are dropped.
        let layout = if format.scalar() == Scalar::F32 { glow::RGBA } else { glow::RGBA_INTEGER };
        let wide = if format == Format::Rgba8Unorm { 4 } else { 16 };
        let mut pixels = vec![0; size.x as usize * size.y as usize * wide];
        self.framebuffer.device.with(|gl| unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer.raw));
            gl.read_pixels(
                0,
                0,
                size.x,
                size.y,
                layout,
                gl_format(format)[2],
                glow::PixelPackData::Slice(Some(&mut pixels)),
            );
        })?;
        if wide > format.bytes() as usize {
            pixels = pixels
                .chunks(wide)
                .flat_map(|pixel| &pixel[..format.bytes() as usize])
                .copied()
                .collect();
        }
        Ok(TextureData { format, size: self.size().extend(1), levels: vec![pixels] })
    }
}
