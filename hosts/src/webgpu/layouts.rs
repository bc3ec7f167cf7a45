//! Reflection in wgpu's words.

use crate::device::storage_format;
use typeshade_core::ir::{
    Access, Component, Dimension, Scalar, Texture, TextureClass, VertexFormat,
};
use typeshade_core::reflect::Resource;
use wgpu::{BindingType, SamplerBindingType};

/// `filters` is false for a texture that cannot be filtered, and for a sampler that reads one.
pub(super) fn binding_type(
    resource: &Resource,
    has_dynamic_offset: bool,
    filters: bool,
) -> BindingType {
    let buffer = |ty, min_size: u32| BindingType::Buffer {
        ty,
        has_dynamic_offset,
        min_binding_size: wgpu::BufferSize::new(min_size.into()),
    };
    match *resource {
        Resource::Uniform { min_size, .. } => buffer(wgpu::BufferBindingType::Uniform, min_size),
        Resource::Storage { writable, min_size, .. } => {
            buffer(wgpu::BufferBindingType::Storage { read_only: !writable }, min_size)
        }
        Resource::Sampler { comparison: true, .. } => {
            BindingType::Sampler(SamplerBindingType::Comparison)
        }
        Resource::Sampler { filtering: true, .. } if filters => {
            BindingType::Sampler(SamplerBindingType::Filtering)
        }
        Resource::Sampler { .. } => BindingType::Sampler(SamplerBindingType::NonFiltering),
        Resource::Texture { texture, filtered } => texture_type(texture, filtered && filters),
    }
}

/// The type of a storage buffer that is a texture.
pub(super) fn texels_type() -> BindingType {
    texture_type(
        Texture { dimension: Dimension::D2, class: TextureClass::Sampled(Scalar::U32) },
        false,
    )
}

fn texture_type(texture: Texture, filterable: bool) -> BindingType {
    let view_dimension = view_dimension(texture.dimension);
    if texture.class == TextureClass::External {
        return BindingType::ExternalTexture;
    }
    if let TextureClass::Storage(format, access) = texture.class {
        let access = match access {
            Access::Read => wgpu::StorageTextureAccess::ReadOnly,
            Access::Write => wgpu::StorageTextureAccess::WriteOnly,
            Access::ReadWrite => wgpu::StorageTextureAccess::ReadWrite,
        };
        return BindingType::StorageTexture {
            access,
            format: storage_format(format),
            view_dimension,
        };
    }
    let sample_type = match texture.scalar() {
        _ if texture.is_depth() => wgpu::TextureSampleType::Depth,
        Scalar::I32 => wgpu::TextureSampleType::Sint,
        Scalar::U32 => wgpu::TextureSampleType::Uint,
        _ => wgpu::TextureSampleType::Float { filterable },
    };
    BindingType::Texture { sample_type, view_dimension, multisampled: texture.is_multisampled() }
}

pub(super) fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::D1 => wgpu::TextureViewDimension::D1,
        Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
        Dimension::CubeArray => wgpu::TextureViewDimension::CubeArray,
    }
}

pub(super) fn vertex_format(VertexFormat { component, lanes }: VertexFormat) -> wgpu::VertexFormat {
    use wgpu::VertexFormat::*;
    // The macros let only 32-bit formats have three lanes.
    let by_lanes = match component {
        Component::Uint8 => [Uint8, Uint8x2, Uint8x4, Uint8x4],
        Component::Sint8 => [Sint8, Sint8x2, Sint8x4, Sint8x4],
        Component::Unorm8 => [Unorm8, Unorm8x2, Unorm8x4, Unorm8x4],
        Component::Snorm8 => [Snorm8, Snorm8x2, Snorm8x4, Snorm8x4],
        Component::Uint16 => [Uint16, Uint16x2, Uint16x4, Uint16x4],
        Component::Sint16 => [Sint16, Sint16x2, Sint16x4, Sint16x4],
        Component::Unorm16 => [Unorm16, Unorm16x2, Unorm16x4, Unorm16x4],
        Component::Snorm16 => [Snorm16, Snorm16x2, Snorm16x4, Snorm16x4],
        Component::Float16 => [Float16, Float16x2, Float16x4, Float16x4],
        Component::Uint32 => [Uint32, Uint32x2, Uint32x3, Uint32x4],
        Component::Sint32 => [Sint32, Sint32x2, Sint32x3, Sint32x4],
        Component::Float32 => [Float32, Float32x2, Float32x3, Float32x4],
        Component::Unorm10_10_10_2 => [Unorm10_10_10_2; 4],
    };
    by_lanes[usize::from(lanes) - 1]
}
