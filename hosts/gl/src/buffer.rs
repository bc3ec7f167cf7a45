//! Buffers. GL has no storage buffers, so those are textures.

use crate::{GlDevice, GlTexture, Owned};
use glow::HasContext;
use std::cell::RefCell;
use typeshade_core::Error;
use typeshade_core::ir::Dimension;
use typeshade_host::{Allocate, Host, Store, TextureData, Usage, misfit};

/// A buffer on GL.
#[derive(Debug)]
pub struct GlBuffer {
    pub(crate) size: usize,
    label: String,
    contents: Contents,
}

#[derive(Debug)]
enum Contents {
    Buffer(Owned<glow::Buffer>),
    /// A program decides how many words a texel has, so the texture is made when it is bound.
    Storage {
        device: GlDevice,
        bytes: RefCell<Vec<u8>>,
        textures: RefCell<[Option<GlTexture>; 3]>,
    },
}

impl GlDevice {
    pub(crate) fn upload(&self, target: u32, bytes: &[u8]) -> Result<Owned<glow::Buffer>, Error> {
        let buffer = self.create(HasContext::create_buffer, HasContext::delete_buffer)?;
        self.with(|gl| unsafe {
            gl.bind_buffer(target, Some(buffer.raw));
            gl.buffer_data_u8_slice(target, bytes, glow::DYNAMIC_DRAW);
        })?;
        Ok(buffer)
    }
}

impl Allocate for GlDevice {
    type Store = GlBuffer;

    fn store(&self, label: &str, usage: Usage, bytes: &[u8]) -> Result<GlBuffer, Error> {
        let contents = match usage {
            Usage::Storage => Contents::Storage {
                device: self.clone(),
                bytes: bytes.to_vec().into(),
                textures: RefCell::default(),
            },
            _ => Contents::Buffer(self.upload(glow::COPY_WRITE_BUFFER, bytes)?),
        };
        Ok(GlBuffer { size: bytes.len(), label: label.into(), contents })
    }
}

impl Store for GlBuffer {
    fn write(&self, offset: u64, new: &[u8]) -> Result<(), Error> {
        if offset.saturating_add(new.len() as u64) > self.size as u64 {
            return Err(misfit(format!("`{}` has only {} bytes", self.label, self.size)).into());
        }
        match &self.contents {
            Contents::Buffer(buffer) => buffer.device.with(|gl| unsafe {
                gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(buffer.raw));
                gl.buffer_sub_data_u8_slice(glow::COPY_WRITE_BUFFER, offset as i32, new);
            }),
            Contents::Storage { bytes, textures, .. } => {
                bytes.borrow_mut()[offset as usize..][..new.len()].copy_from_slice(new);
                textures.take();
                Ok(())
            }
        }
    }
}

impl GlBuffer {
    /// The glow object. Fails for storage, which has none.
    pub fn raw(&self) -> Result<glow::Buffer, Error> {
        match &self.contents {
            Contents::Buffer(buffer) => Ok(buffer.raw),
            Contents::Storage { .. } => {
                Err(misfit(format!("`{}` is for storage alone", self.label)).into())
            }
        }
    }

    /// The texture that holds a storage buffer, with this many words in a texel.
    pub(crate) fn texture(&self, channels: u32) -> Result<glow::Texture, Error> {
        let Contents::Storage { device, bytes, textures } = &self.contents else {
            return Err(misfit(format!("`{}` is not for storage", self.label)).into());
        };
        let made = &mut textures.borrow_mut()[channels.ilog2() as usize];
        if let Some(texture) = made {
            return Ok(texture.object.raw);
        }
        let data = TextureData::from_buffer(
            &bytes.borrow(),
            channels,
            device.record().limit("maxTextureDimension2D") as u32,
        );
        Ok(made.insert(device.texture(&self.label, &data, Dimension::D2)?).object.raw)
    }
}
