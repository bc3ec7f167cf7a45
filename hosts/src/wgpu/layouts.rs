//! Reflection in wgpu's words.

use typeshade_core::ir::{Access, Dimension, Scalar, Stage, StorageFormat, Texture, TextureClass};
use typeshade_core::reflect::{Attribute, Binding, Resource};
use wgpu::BindingType;

pub(crate) fn layout_entry(
    binding: &Binding,
    has_dynamic_offset: bool,
) -> wgpu::BindGroupLayoutEntry {
    let buffer = |ty, min_size: u32| BindingType::Buffer {
        ty,
        has_dynamic_offset,
        min_binding_size: wgpu::BufferSize::new(min_size.into()),
    };
    let ty = match binding.resource {
        Resource::Uniform { min_size, .. } => buffer(wgpu::BufferBindingType::Uniform, min_size),
        Resource::Storage { writable, min_size, .. } => {
            buffer(wgpu::BufferBindingType::Storage { read_only: !writable }, min_size)
        }
        Resource::Sampler { comparison: true, .. } => {
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison)
        }
        Resource::Sampler { filtering: true, .. } => {
            BindingType::Sampler(wgpu::SamplerBindingType::Filtering)
        }
        Resource::Sampler { .. } => BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
        Resource::Texture { texture, filtered } => texture_type(texture, filtered),
    };
    let visibility = binding.visibility.iter().map(|stage| match stage {
        Stage::Vertex => wgpu::ShaderStages::VERTEX,
        Stage::Fragment => wgpu::ShaderStages::FRAGMENT,
        Stage::Compute => wgpu::ShaderStages::COMPUTE,
    });
    let visibility = visibility.fold(wgpu::ShaderStages::NONE, |all, stage| all | stage);
    wgpu::BindGroupLayoutEntry { binding: binding.slot.binding, visibility, ty, count: None }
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

pub(crate) fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::D1 => wgpu::TextureViewDimension::D1,
        Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
        Dimension::CubeArray => wgpu::TextureViewDimension::CubeArray,
    }
}

macro_rules! storage_format {
    ($($variant:ident $_name:literal $_scalar:ident $_tier:literal $_read_write:literal,)*) => {
        fn storage_format(format: StorageFormat) -> wgpu::TextureFormat {
            match format {
                $(StorageFormat::$variant => wgpu::TextureFormat::$variant,)*
            }
        }
    };
}
typeshade_core::with_storage_formats!(storage_format);

pub(crate) fn vertex_attribute((attribute, offset): &(Attribute, u32)) -> wgpu::VertexAttribute {
    use wgpu::VertexFormat::*;
    let formats = match attribute.scalar {
        Scalar::I32 => [Sint32, Sint32x2, Sint32x3, Sint32x4],
        Scalar::U32 | Scalar::Bool => [Uint32, Uint32x2, Uint32x3, Uint32x4],
        Scalar::F32 => [Float32, Float32x2, Float32x3, Float32x4],
        Scalar::F16 => [Float16, Float16x2, Float16x4, Float16x4],
    };
    let format = formats[usize::from(attribute.lanes) - 1];
    wgpu::VertexAttribute { format, offset: (*offset).into(), shader_location: attribute.location }
}
