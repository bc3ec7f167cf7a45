//! Buffers. GL has no storage buffers, so a program reads those through textures.

use crate::textures::gl_format;
use crate::{GlDevice, GlTarget, Owned};
use glow::{HasContext, PixelPackData, PixelUnpackData};
use std::cell::{Cell, OnceCell};
use typeshade_core::Error;
use typeshade_host::{Allocate, Format, Host, Store, Usage, misfit};

/// A buffer on GL.
#[derive(Debug)]
pub struct GlBuffer {
    /// The object is longer, by less than a texel of four words.
    pub(crate) size: usize,
    label: String,
    pub(crate) object: Owned<glow::Buffer>,
    /// A program decides how many words a texel has, so each is made when it is first bound.
    textures: [OnceCell<Owned<glow::Texture>>; 3],
    /// Which of those have the bytes that the buffer has now.
    is_current: Cell<[bool; 3]>,
}

impl GlDevice {
    pub(crate) fn upload(&self, target: u32, bytes: &[u8]) -> Result<Owned<glow::Buffer>, Error> {
        let too_long = |_| misfit(format!("a GL buffer cannot hold {} bytes", bytes.len()));
        let size = bytes.len().max(1).next_multiple_of(16).try_into().map_err(too_long)?;
        let buffer = self.create(HasContext::create_buffer, HasContext::delete_buffer)?;
        self.with(|gl| unsafe {
            gl.bind_buffer(target, Some(buffer.raw));
            gl.buffer_data_size(target, size, glow::DYNAMIC_DRAW);
            gl.buffer_sub_data_u8_slice(target, 0, bytes);
        })?;
        Ok(buffer)
    }
}

impl Allocate for GlDevice {
    type Store = GlBuffer;

    fn store(&self, label: &str, _: Usage, bytes: &[u8]) -> Result<GlBuffer, Error> {
        let (object, textures, is_current) =
            (self.upload(glow::COPY_WRITE_BUFFER, bytes)?, Default::default(), Cell::default());
        Ok(GlBuffer { size: bytes.len(), label: label.into(), object, textures, is_current })
    }
}

impl Store for GlBuffer {
    fn write(&self, offset: u64, new: &[u8]) -> Result<(), Error> {
        if offset.saturating_add(new.len() as u64) > self.size as u64 {
            return Err(misfit(format!("`{}` has only {} bytes", self.label, self.size)).into());
        }
        self.is_current.take();
        self.object.device.with(|gl| unsafe {
            gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(self.object.raw));
            gl.buffer_sub_data_u8_slice(glow::COPY_WRITE_BUFFER, offset as i32, new);
        })
    }
}

/// So many texels as the whole rows and the last, part row: each one's first row, width and height.
fn rectangles(texels: usize, width: usize) -> impl Iterator<Item = [i32; 3]> {
    let both = [[0, width, texels / width], [texels / width, texels % width, 1]];
    both.into_iter()
        .filter(|[_, width, height]| width * height > 0)
        .map(|sides| sides.map(|side| side as i32))
}

impl GlBuffer {
    /// The glow object.
    pub fn raw(&self) -> Result<glow::Buffer, Error> {
        self.object.on(&self.object.device)
    }

    /// Fills it with the first bytes of an `Rgba32Uint` target. They never leave the device.
    pub fn fill_from(&self, target: &GlTarget) -> Result<(), Error> {
        let (device, texels, size) = (&self.object.device, self.size.div_ceil(16), target.size());
        let framebuffer = target.framebuffer.on(device)?;
        if target.texture.format != Some(Format::Rgba32Uint)
            || texels > size.x as usize * size.y as usize
        {
            return Err(misfit(format!("this {size} target cannot fill `{}`", self.label)).into());
        }
        self.is_current.take();
        device.with(|gl| unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(framebuffer));
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, Some(self.object.raw));
            for [y, width, height] in rectangles(texels, size.x as usize) {
                let to = PixelPackData::BufferOffset(y as u32 * size.x * 16);
                gl.read_pixels(0, y, width, height, glow::RGBA_INTEGER, glow::UNSIGNED_INT, to);
            }
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
        })
    }

    /// The texture that holds its bytes, with this many words in a texel. It may end up bound.
    pub(crate) fn texture(&self, channels: u32) -> Result<glow::Texture, Error> {
        let (device, at, mut is_current) =
            (&self.object.device, channels.ilog2() as usize, self.is_current.get());
        let made = self.textures[at].get().map(|texture| texture.raw);
        if let Some(texture) = made.filter(|_| is_current[at]) {
            return Ok(texture);
        }
        let texels = self.size.div_ceil(channels as usize * 4).max(1);
        let row = texels.min(device.record().limit("maxTextureDimension2D") as usize);
        device.record().require("maxTextureDimension2D", texels.div_ceil(row) as u64)?;
        let texture = made.map_or_else(
            || {
                let new = device.create(HasContext::create_texture, HasContext::delete_texture);
                new.map(|new| self.textures[at].get_or_init(|| new).raw)
            },
            Ok,
        )?;

        let [internal, layout, channel] = gl_format(Format::of_words(channels));
        device.with(|gl| unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            if made.is_none() {
                gl.tex_storage_2d(
                    glow::TEXTURE_2D,
                    1,
                    internal,
                    row as i32,
                    texels.div_ceil(row) as i32,
                );
            }
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, Some(self.object.raw));
            for [y, width, height] in rectangles(texels, row) {
                let from = PixelUnpackData::BufferOffset(y as u32 * row as u32 * channels * 4);
                gl.tex_sub_image_2d(
                    glow::TEXTURE_2D,
                    0,
                    0,
                    y,
                    width,
                    height,
                    layout,
                    channel,
                    from,
                );
            }
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
        })?;
        is_current[at] = true;
        self.is_current.set(is_current);
        Ok(texture)
    }
}
