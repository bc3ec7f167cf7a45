//! Writes, copies and reads.

use super::driver::Driver;
use super::formats::{read_format, texture_format};
use super::objects::{GlBuffer, GlTexture, Storage};
use super::offer::IS_WEB;
use super::state::{FLIP_Y, PREMULTIPLY_ALPHA, Setting};
use crate::device::{BufferKind, Id, Region, Rows, Surface, Texels, Transfer, Upload};
use glow::{CompressedPixelUnpackData, HasContext, PixelPackData, PixelUnpackData};
use typeshade_core::Error;
use typeshade_core::glam::Vec3Swizzles;

fn layers(Texels { texture, region }: Texels) -> impl Iterator<Item = Surface> {
    let first = region.origin.z;
    (first..first + region.size.z).map(move |layer| Surface { texture, level: region.level, layer })
}

impl Driver {
    /// Binds a buffer, and gives its target.
    pub fn bind_to_write(&mut self, id: Id) -> Result<u32, Error> {
        let GlBuffer { raw, kind, .. } = self.buffers[id];
        if kind != BufferKind::Indices {
            self.state.set(Setting::Buffer(glow::COPY_WRITE_BUFFER, Some(raw)));
            return Ok(glow::COPY_WRITE_BUFFER);
        }
        let array = self
            .scratch_array
            .map_or_else(|| self.create(|gl| unsafe { gl.create_vertex_array() }), Ok)?;
        self.scratch_array = Some(array);
        self.state.set(Setting::VertexArray(array));
        unsafe { self.gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(raw)) };
        Ok(glow::ELEMENT_ARRAY_BUFFER)
    }

    pub fn bind_to_edit(&mut self, id: Id) {
        if let GlTexture { storage: Storage::Texture(raw), target, .. } = self.textures[id] {
            self.state.set(Setting::Texture(0, target, raw));
            self.state.set(Setting::ActiveTexture(0));
        }
    }

    pub fn write_buffer(&mut self, id: Id, offset: u64, upload: &Upload) -> Result<(), Error> {
        let target = self.bind_to_write(id)?;
        upload.each(4, |start, bytes| {
            unsafe {
                self.gl.buffer_sub_data_u8_slice(target, (offset + start as u64) as i32, bytes)
            };
            Ok(())
        })
    }

    /// Has texels come from a buffer, or with none from the host.
    pub fn unpack_from(
        &mut self,
        buffer: Option<glow::Buffer>,
        row_length: u32,
        premultiplies: bool,
    ) {
        self.state.set(Setting::Buffer(glow::PIXEL_UNPACK_BUFFER, buffer));
        let native = [
            (glow::UNPACK_ALIGNMENT, 1),
            (glow::UNPACK_ROW_LENGTH, row_length as i32),
            (glow::UNPACK_IMAGE_HEIGHT, 0),
            (glow::UNPACK_SKIP_PIXELS, 0),
            (glow::UNPACK_SKIP_ROWS, 0),
            (glow::UNPACK_SKIP_IMAGES, 0),
        ];
        let web = [(FLIP_Y, 0), (PREMULTIPLY_ALPHA, premultiplies.into())];
        for (name, value) in native.into_iter().chain(web.into_iter().filter(|_| IS_WEB)) {
            self.state.set(Setting::PixelStore(name, value));
        }
    }

    pub fn write_texture(&mut self, Texels { texture, region }: Texels, bytes: &[u8]) {
        // A browser sees the bytes through an array of the format's own numbers.
        let aligned: Vec<u32>;
        let mut bytes = bytes;
        if IS_WEB && !bytes.as_ptr().cast::<u32>().is_aligned() {
            aligned = bytemuck::pod_collect_to_vec(bytes);
            bytes = &bytemuck::cast_slice(&aligned)[..bytes.len()];
        }
        self.unpack_from(None, 0, false);
        self.bind_to_edit(texture);
        let GlTexture { target, format, .. } = self.textures[texture];
        let level = region.level as i32;
        let [x, y, z] = region.origin.as_ivec3().to_array();
        let [width, height, depth] = region.size.as_ivec3().to_array();
        let is_compressed = format.layout == 0;
        let gl = &self.gl;
        if matches!(target, glow::TEXTURE_2D_ARRAY | glow::TEXTURE_3D) {
            unsafe {
                if is_compressed {
                    let blocks = CompressedPixelUnpackData::Slice(bytes);
                    gl.compressed_tex_sub_image_3d(
                        target,
                        level,
                        x,
                        y,
                        z,
                        width,
                        height,
                        depth,
                        format.internal,
                        blocks,
                    );
                } else {
                    let texels = PixelUnpackData::Slice(Some(bytes));
                    gl.tex_sub_image_3d(
                        target,
                        level,
                        x,
                        y,
                        z,
                        width,
                        height,
                        depth,
                        format.layout,
                        format.channel,
                        texels,
                    );
                }
            }
            return;
        }
        for (face, bytes) in
            (first_face(target, region)..).zip(bytes.chunks(bytes.len() / depth as usize))
        {
            unsafe {
                if is_compressed {
                    let blocks = CompressedPixelUnpackData::Slice(bytes);
                    gl.compressed_tex_sub_image_2d(
                        face,
                        level,
                        x,
                        y,
                        width,
                        height,
                        format.internal,
                        blocks,
                    );
                } else {
                    let texels = PixelUnpackData::Slice(Some(bytes));
                    gl.tex_sub_image_2d(
                        face,
                        level,
                        x,
                        y,
                        width,
                        height,
                        format.layout,
                        format.channel,
                        texels,
                    );
                }
            }
        }
    }

    /// The browser's call is the same for every kind of image, so one of web-sys's serves all.
    #[cfg(target_arch = "wasm32")]
    pub fn write_image(
        &mut self,
        Texels { texture, region }: Texels,
        image: &wgpu_types::ExternalImageSource,
        premultiplies: bool,
    ) -> Result<(), Error> {
        use wasm_bindgen::JsCast;
        /// `BROWSER_DEFAULT_WEBGL`, which converts to sRGB as WebGPU does.
        const TO_SRGB: i32 = 0x9244;
        self.unpack_from(None, 0, premultiplies);
        self.state.set(Setting::PixelStore(super::state::COLORSPACE_CONVERSION, TO_SRGB));
        self.bind_to_edit(texture);
        let target = self.textures[texture].target;
        let image: &web_sys::HtmlCanvasElement = image.unchecked_ref();
        let level = region.level as i32;
        let [x, y, z] = region.origin.as_ivec3().to_array();
        let [width, height, _] = region.size.as_ivec3().to_array();
        let gl = &self.context.raw;
        let written = if target == glow::TEXTURE_2D_ARRAY {
            gl.tex_sub_image_3d_with_html_canvas_element(
                target,
                level,
                x,
                y,
                z,
                width,
                height,
                1,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                image,
            )
        } else {
            let face = first_face(target, region);
            gl.tex_sub_image_2d_with_u32_and_u32_and_html_canvas_element(
                face,
                level,
                x,
                y,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                image,
            )
        };
        Ok(written.map_err(|_| {
            self.record.refusal("an image", "it may be closed, or from another origin")
        })?)
    }

    /// Chromium warns each time a buffer that was read is filled again, unless it has a new store.
    fn renew_readback(&mut self, id: Id, offset: u64) -> Result<(), Error> {
        let GlBuffer { kind, size, .. } = self.buffers[id];
        if IS_WEB && kind == BufferKind::Readback && offset == 0 {
            let target = self.bind_to_write(id)?;
            unsafe { self.gl.buffer_data_size(target, size as i32, glow::STREAM_READ) };
        }
        Ok(())
    }

    pub fn transfer(&mut self, transfer: &Transfer) -> Result<(), Error> {
        match *transfer {
            Transfer::Buffer { from, from_offset, to, to_offset, size } => {
                self.renew_readback(to, to_offset)?;
                self.state
                    .set(Setting::Buffer(glow::COPY_READ_BUFFER, Some(self.buffers[from].raw)));
                let target = self.bind_to_write(to)?;
                let [from, to, size] = [from_offset, to_offset, size].map(|bytes| bytes as i32);
                unsafe {
                    self.gl.copy_buffer_sub_data(glow::COPY_READ_BUFFER, target, from, to, size)
                };
            }
            Transfer::Texture { from, to } => {
                for (source, target) in layers(from).zip(layers(to)) {
                    self.blit(
                        (source, from.region.origin.xy()),
                        (target, to.region.origin.xy()),
                        from.region.size.xy(),
                    )?;
                }
            }
            Transfer::TextureToBuffer { from, to } => {
                self.renew_readback(to.buffer, to.offset)?;
                self.read_pixels(from, to)?;
            }
            Transfer::BufferToTexture { from, to } => {
                let GlTexture { target, format, descriptor, .. } = self.textures[to.texture];
                let [x, y, _] = to.region.origin.as_ivec3().to_array();
                let [width, height, _] = to.region.size.as_ivec3().to_array();
                // A browser wants all of a row's length in the buffer, unless it is left at 0.
                let row_length = if height > 1 { from.pitch / descriptor.block_bytes() } else { 0 };
                self.unpack_from(Some(self.buffers[from.buffer].raw), row_length, false);
                self.bind_to_edit(to.texture);
                let texels = PixelUnpackData::BufferOffset(from.offset as u32);
                unsafe {
                    self.gl.tex_sub_image_2d(
                        target,
                        0,
                        x,
                        y,
                        width,
                        height,
                        format.layout,
                        format.channel,
                        texels,
                    )
                };
            }
        }
        Ok(())
    }

    fn read_pixels(&mut self, from: Texels, to: Rows) -> Result<(), Error> {
        let read = read_format(self.textures[from.texture].descriptor.format);
        let format = texture_format(read).expect("GL has each format that it reads in");
        let [x, y, _] = from.region.origin.as_ivec3().to_array();
        let [width, height, _] = from.region.size.as_ivec3().to_array();
        let row_length =
            if height > 1 { to.pitch / read.block_copy_size(None).unwrap_or(1) } else { 0 };
        self.state.set(Setting::Buffer(glow::PIXEL_PACK_BUFFER, Some(self.buffers[to.buffer].raw)));
        let settings = [
            (glow::PACK_ALIGNMENT, 4),
            (glow::PACK_ROW_LENGTH, row_length as i32),
            (glow::PACK_SKIP_PIXELS, 0),
            (glow::PACK_SKIP_ROWS, 0),
        ];
        settings
            .into_iter()
            .for_each(|(name, value)| self.state.set(Setting::PixelStore(name, value)));
        for (at, surface) in (0..).zip(layers(from)) {
            self.bind_to_read(surface)?;
            let pixels =
                PixelPackData::BufferOffset(to.offset as u32 + at * to.pitch * height as u32);
            unsafe {
                self.gl.read_pixels(x, y, width, height, format.layout, format.channel, pixels)
            };
        }
        Ok(())
    }

    /// WebGL2 maps nothing, and OpenGL ES can do nothing else.
    pub fn take_bytes(
        &mut self,
        id: Id,
        size: u64,
        take: &mut dyn FnMut(&[u8]),
    ) -> Result<(), Error> {
        let target = glow::COPY_READ_BUFFER;
        self.state.set(Setting::Buffer(target, Some(self.buffers[id].raw)));
        unsafe {
            if IS_WEB {
                let mut bytes = vec![0; size as usize];
                self.gl.get_buffer_sub_data(target, 0, &mut bytes);
                take(&bytes);
                return Ok(());
            }
            let start = self.gl.map_buffer_range(target, 0, size as i32, glow::MAP_READ_BIT);
            if start.is_null() {
                self.take_errors("a read")?;
                return Err(self.record.refusal("a read", "the buffer could not be mapped").into());
            }
            take(std::slice::from_raw_parts(start, size as usize));
            self.gl.unmap_buffer(target);
        }
        Ok(())
    }
}

/// The target of a region's first layer, in a 2D texture or a cube.
fn first_face(target: u32, region: Region) -> u32 {
    if target == glow::TEXTURE_CUBE_MAP {
        glow::TEXTURE_CUBE_MAP_POSITIVE_X + region.origin.z
    } else {
        target
    }
}
