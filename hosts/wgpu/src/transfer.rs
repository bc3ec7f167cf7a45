//! Bytes to the device and back.

use crate::WgpuDevice;
use crate::bind::view_dimension;
use typeshade_core::Error;
use typeshade_core::glam::UVec3;
use typeshade_core::ir::{Texture, TextureClass};
use typeshade_host::{Device, Format, TextureData, require_limit};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureUsages};

pub(crate) fn format(format: Format) -> wgpu::TextureFormat {
    match format {
        Format::Rgba8Unorm => wgpu::TextureFormat::Rgba8Unorm,
        Format::R32Float => wgpu::TextureFormat::R32Float,
        Format::Rgba32Float => wgpu::TextureFormat::Rgba32Float,
        Format::R32Uint => wgpu::TextureFormat::R32Uint,
        Format::Rg32Uint => wgpu::TextureFormat::Rg32Uint,
        Format::Rgba32Uint => wgpu::TextureFormat::Rgba32Uint,
        Format::Rgba32Sint => wgpu::TextureFormat::Rgba32Sint,
        Format::Depth16Unorm => wgpu::TextureFormat::Depth16Unorm,
    }
}

/// A 2D texture with one level.
pub(crate) fn describe(
    size: UVec3,
    format: wgpu::TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

impl WgpuDevice {
    fn buffer(&self, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer, Error> {
        require_limit(&self.name(), "maxBufferSize", size, self.device.limits().max_buffer_size)?;
        let usage = usage | BufferUsages::COPY_DST;
        Ok(self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        }))
    }

    pub(crate) fn upload(&self, bytes: &[u8], usage: BufferUsages) -> Result<wgpu::Buffer, Error> {
        let buffer = self.buffer(bytes.len() as u64, usage)?;
        self.queue.write_buffer(&buffer, 0, bytes);
        Ok(buffer)
    }

    pub(crate) fn upload_texture(&self, data: &TextureData, ty: Texture) -> wgpu::TextureView {
        let dimension = view_dimension(ty.dimension);
        let is_storage = matches!(ty.class, TextureClass::Storage(..));
        let usage = if is_storage {
            TextureUsages::STORAGE_BINDING
        } else {
            TextureUsages::TEXTURE_BINDING
        };
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: data.levels.len() as u32,
            dimension: dimension.compatible_texture_dimension(),
            ..describe(data.size, format(data.format), usage)
        };
        let order = wgpu::util::TextureDataOrder::MipMajor;
        let texture = self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            order,
            &data.levels.concat(),
        );
        texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            ..Default::default()
        })
    }

    /// Waits for all work, and returns the `size` bytes that `copy` puts into a buffer.
    pub(crate) fn download(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>, Error> {
        let staging = self.buffer(size, BufferUsages::MAP_READ)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &staging);
        self.queue.submit([encoder.finish()]);
        // A failed mapping shows when the range is asked for.
        staging.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| self.refusal(error))?;
        Ok(staging.get_mapped_range(..).map_err(|error| self.refusal(error))?.to_vec())
    }
}
