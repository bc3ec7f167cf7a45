//! Buffers, textures and samplers.

use crate::WgpuDevice;
use crate::bind::view_dimension;
use typeshade_core::Error;
use typeshade_core::data::Compare;
use typeshade_core::glam::{UVec2, UVec3};
use typeshade_core::ir::Dimension;
use typeshade_host::{Allocate, Format, SamplerSettings, Store, TextureData, Usage};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureUsages};

/// A wgpu buffer with the queue that writes it. It dereferences to the buffer.
#[derive(Clone, Debug)]
pub struct WgpuBuffer {
    /// The buffer.
    pub buffer: wgpu::Buffer,
    /// The queue.
    pub queue: wgpu::Queue,
}

impl std::ops::Deref for WgpuBuffer {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.buffer
    }
}

impl Store for WgpuBuffer {
    fn write(&self, offset: u64, bytes: &[u8]) -> Result<(), Error> {
        self.queue.write_buffer(self, offset, bytes);
        Ok(())
    }
}

impl Allocate for WgpuDevice {
    type Store = WgpuBuffer;

    fn store(&self, label: &str, usage: Usage, bytes: &[u8]) -> Result<WgpuBuffer, Error> {
        let usage = match usage {
            Usage::Uniform | Usage::Dynamic => BufferUsages::UNIFORM,
            Usage::Storage => {
                self.record.require("maxStorageBufferBindingSize", bytes.len() as u64)?;
                BufferUsages::STORAGE | BufferUsages::COPY_SRC
            }
            Usage::Vertex => BufferUsages::VERTEX,
        };
        let buffer = WgpuBuffer {
            buffer: self.allocate(label, bytes.len() as u64, usage)?,
            queue: self.queue.clone(),
        };
        buffer.write(0, bytes).map(|()| buffer)
    }
}

impl WgpuDevice {
    /// A zeroed buffer that can be written to.
    pub fn allocate(
        &self,
        label: &str,
        size: u64,
        usage: BufferUsages,
    ) -> Result<wgpu::Buffer, Error> {
        self.record.require("maxBufferSize", size)?;
        let usage = usage | BufferUsages::COPY_DST;
        Ok(self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        }))
    }

    /// A texture to sample, with these texels.
    pub fn texture(
        &self,
        label: &str,
        data: &TextureData,
        dimension: Dimension,
    ) -> Result<wgpu::TextureView, Error> {
        self.texture_for(label, data, dimension, TextureUsages::TEXTURE_BINDING)
    }

    pub(crate) fn texture_for(
        &self,
        label: &str,
        data: &TextureData,
        dimension: Dimension,
        usage: TextureUsages,
    ) -> Result<wgpu::TextureView, Error> {
        data.check(label, dimension, &self.record)?;
        let dimension = view_dimension(dimension);
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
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
        Ok(texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            ..Default::default()
        }))
    }

    /// A texture to draw into, to sample, and to copy to and from.
    pub fn target(&self, size: UVec2, format: Format) -> Result<wgpu::TextureView, Error> {
        self.record.require("maxTextureDimension2D", size.max_element().into())?;
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        Ok(self
            .device
            .create_texture(&describe(size.extend(1), self::format(format), usage))
            .create_view(&Default::default()))
    }

    /// A sampler, from a `Sampler` or a `ComparisonSampler`.
    pub fn sampler(&self, settings: impl Into<SamplerSettings>) -> Result<wgpu::Sampler, Error> {
        self.record.alive()?;
        Ok(self.device.create_sampler(&sampler(settings.into())))
    }
}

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

fn sampler(settings: SamplerSettings) -> wgpu::SamplerDescriptor<'static> {
    let address = if settings.sampler.repeat {
        wgpu::AddressMode::Repeat
    } else {
        wgpu::AddressMode::ClampToEdge
    };
    let (filter, mipmap_filter) = match settings.sampler.linear {
        true => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
        false => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
    };
    wgpu::SamplerDescriptor {
        address_mode_u: address,
        address_mode_v: address,
        address_mode_w: address,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter,
        compare: settings.compare.map(|compare| match compare {
            Compare::Less => wgpu::CompareFunction::Less,
            Compare::Greater => wgpu::CompareFunction::Greater,
        }),
        ..Default::default()
    }
}
