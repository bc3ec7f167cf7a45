//! Reading texels back.

use crate::device::{Rows, TextureDescriptor, Transfer};
use crate::pipelines::built_in::Resample;
use crate::resources::{Readback, Texture, channels};
use typeshade_core::Error;
use typeshade_core::glam::{UVec3, Vec3};
use typeshade_core::ir::Dimension;
use wgpu_types::TextureFormat;

/// A read that has started, and how its rows lie.
struct Reading {
    readback: Readback,
    size: UVec3,
    pitch: usize,
    /// The format that the device gives the texels in, and the texture's own.
    formats: [TextureFormat; 2],
}

impl Texture {
    /// Its texels as they are at this call, laid out as [`write`](Self::write) takes them. Awaiting
    /// them never blocks a browser.
    ///
    /// Of depth and stencil, it reads the depths of `Depth16Unorm` and of the 32-bit formats. WebGL2
    /// cannot read a stencil or compressed blocks, so nothing does.
    pub fn read(&self) -> impl Future<Output = Result<Vec<u8>, Error>> + use<> {
        let reading = self.start_reading();
        async move {
            let Some(Reading { readback, size, pitch, formats }) = reading? else {
                return Ok(Vec::new());
            };
            readback.take(|bytes| unpadded(bytes, size, pitch, formats)).await
        }
    }

    /// As [`read`](Self::read), as numbers or arrays of them.
    pub fn read_as<P: bytemuck::Pod>(
        &self,
    ) -> impl Future<Output = Result<Vec<P>, Error>> + use<P> {
        let bytes = self.read();
        async move {
            let bytes = bytes.await?;
            let count = bytes.len();
            let name = std::any::type_name::<P>();
            ensure!(
                count.is_multiple_of(size_of::<P>()),
                BadResource,
                "{count} bytes are not a whole number of `{name}`"
            );
            Ok(bytemuck::pod_collect_to_vec(&bytes))
        }
    }

    fn start_reading(&self) -> Result<Option<Reading>, Error> {
        let mut from = self.transferred()?;
        let size = from.region.size;
        let format = match self.format() {
            TextureFormat::Depth32FloatStencil8 => TextureFormat::Depth32Float,
            other => other,
        };
        let is_readable = match format {
            TextureFormat::Depth16Unorm | TextureFormat::Depth32Float => true,
            _ => !format.is_compressed() && !format.is_depth_stencil_format(),
        };
        ensure!(is_readable, BadResource, "texels of {format:?} cannot be read");
        if size.min_element() == 0 {
            return Ok(None);
        }

        // GL reads only the colours that it can draw. Integers are always among those.
        let is_direct = format.has_color_aspect()
            && self
                .image
                .features
                .allowed_usages
                .contains(wgpu_types::TextureUsages::RENDER_ATTACHMENT);
        let drawn = (!is_direct).then(|| self.as_bits(from.region.origin, size)).transpose()?;
        let device = &self.gpu.queue.device;
        let mut copied = device.copied_format(format);
        if let Some(drawn) = &drawn {
            from = drawn.texels()?;
            copied = drawn.format();
        }
        let pitch = (size.x * texel_bytes(copied) as u32).next_multiple_of(Rows::PITCH);
        let bytes = u64::from(pitch) * u64::from(size.y) * u64::from(size.z);
        let readback = Readback::start(&self.gpu.queue, bytes, 0, |recording, buffer| {
            recording.transfer(Transfer::TextureToBuffer {
                from,
                to: Rows { buffer, offset: 0, pitch },
            });
        })?;
        Ok(Some(Reading { readback, size, pitch: pitch as usize, formats: [copied, format] }))
    }

    /// A texture with the bits of the floats that a shader loads from a box of this one.
    fn as_bits(&self, origin: UVec3, size: UVec3) -> Result<Texture, Error> {
        let dimension = match self.descriptor().dimension {
            _ if size.z == 1 => Dimension::D2,
            Dimension::D3 => Dimension::D3,
            _ => Dimension::D2Array,
        };
        let bits =
            self.gpu.scratch(TextureDescriptor::new(dimension, size, TextureFormat::Rgba32Uint))?;
        for layer in 0..size.z {
            let first = (origin + UVec3::Z * layer).as_vec3();
            self.gpu.resample(Resample::Bits, self, [first, Vec3::ONE], &bits.layer(layer))?;
        }
        Ok(bits)
    }
}

fn texel_bytes(format: TextureFormat) -> usize {
    format.block_copy_size(None).unwrap_or(0) as usize
}

fn unpadded(bytes: &[u8], size: UVec3, pitch: usize, [copied, own]: [TextureFormat; 2]) -> Vec<u8> {
    let [wide, narrow] = [copied, own].map(texel_bytes);
    let [width, rows] = [size.x as usize, size.y as usize * size.z as usize];
    let pack = channels::packer(own);
    let mut texels = Vec::with_capacity(width * rows * narrow);
    for row in bytes.chunks(pitch).take(rows).map(|row| &row[..width * wide]) {
        if wide == narrow {
            texels.extend_from_slice(row);
        } else if wide == 4 {
            texels.extend(row.chunks(wide).flat_map(|texel| &texel[..narrow]));
        } else {
            for texel in row.chunks(wide) {
                texels.extend_from_slice(
                    &pack(bytemuck::pod_read_unaligned(texel)).to_le_bytes()[..narrow],
                );
            }
        }
    }
    texels
}
