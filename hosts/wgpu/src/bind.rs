//! Bind groups and their layouts, from reflection.

use crate::WgpuDevice;
use std::collections::BTreeMap;
use typeshade_core::Error;
use typeshade_core::data::Compare;
use typeshade_core::ir::{Access, Dimension, Scalar, Slot, Stage, Texture, TextureClass};
use typeshade_core::reflect::{Binding, Resource};
use typeshade_host::{Bound, Device, Job, SamplerSettings, require_limit};
use wgpu::BindingType;

/// A job's resources on the device.
pub(crate) struct Bindings {
    pub layout: wgpu::PipelineLayout,
    /// Each group, from 0.
    pub groups: Vec<wgpu::BindGroup>,
    pub objects: BTreeMap<Slot, Object>,
}

pub(crate) enum Object {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl WgpuDevice {
    pub(crate) fn bind(&self, job: &Job) -> Result<Bindings, Error> {
        let (needed, allowed) =
            (job.reflection.required_limits.max_bind_groups, self.device.limits().max_bind_groups);
        require_limit(&self.name(), "maxBindGroups", needed.into(), allowed.into())?;

        let (mut layouts, mut groups, mut objects) = (Vec::new(), Vec::new(), BTreeMap::new());
        for group in 0..needed {
            let bindings =
                || job.reflection.bindings().filter(|binding| binding.slot.group == group);
            let mut entries = Vec::new();
            for binding in bindings() {
                let bound = &job.bound[&binding.slot];
                objects.insert(binding.slot, self.create(binding, bound)?);
                entries.push(layout_entry(binding, bound));
            }
            let layout = self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            });
            let entries = bindings().map(|binding| wgpu::BindGroupEntry {
                binding: binding.slot.binding,
                resource: match &objects[&binding.slot] {
                    Object::Buffer(buffer) => buffer.as_entire_binding(),
                    Object::View(view) => wgpu::BindingResource::TextureView(view),
                    Object::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
                },
            });
            let entries: Vec<_> = entries.collect();
            groups.push(self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout,
                entries: &entries,
            }));
            layouts.push(layout);
        }
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &layouts.iter().map(Some).collect::<Vec<_>>(),
            ..Default::default()
        });
        Ok(Bindings { layout, groups, objects })
    }

    fn create(&self, binding: &Binding, bound: &Bound) -> Result<Object, Error> {
        use wgpu::BufferUsages as Usage;
        Ok(match (bound, &binding.resource) {
            (Bound::Buffer(bytes), Resource::Uniform { .. }) => {
                Object::Buffer(self.upload(bytes, Usage::UNIFORM)?)
            }
            (Bound::Buffer(bytes), _) => {
                Object::Buffer(self.upload(bytes, Usage::STORAGE | Usage::COPY_SRC)?)
            }
            (Bound::Texture(data), Resource::Texture { texture, .. }) => {
                Object::View(self.upload_texture(data, *texture))
            }
            (Bound::Sampler(settings), _) => {
                Object::Sampler(self.device.create_sampler(&sampler(*settings)))
            }
            (Bound::Texture(_), _) => {
                unreachable!("a job binds a texture only where one is declared")
            }
        })
    }
}

fn layout_entry(binding: &Binding, bound: &Bound) -> wgpu::BindGroupLayoutEntry {
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let ty = match binding.resource {
        Resource::Uniform { .. } => buffer(wgpu::BufferBindingType::Uniform),
        Resource::Storage { writable, .. } => {
            buffer(wgpu::BufferBindingType::Storage { read_only: !writable })
        }
        Resource::Sampler { comparison: true, .. } => {
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison)
        }
        Resource::Sampler { filtering: true, .. } => {
            BindingType::Sampler(wgpu::SamplerBindingType::Filtering)
        }
        Resource::Sampler { .. } => BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
        Resource::Texture { texture, filtered } => texture_type(texture, filtered, bound),
    };
    let visibility = binding.visibility.iter().map(|stage| match stage {
        Stage::Vertex => wgpu::ShaderStages::VERTEX,
        Stage::Fragment => wgpu::ShaderStages::FRAGMENT,
        Stage::Compute => wgpu::ShaderStages::COMPUTE,
    });
    let visibility = visibility.fold(wgpu::ShaderStages::NONE, |all, stage| all | stage);
    wgpu::BindGroupLayoutEntry { binding: binding.slot.binding, visibility, ty, count: None }
}

fn texture_type(texture: Texture, filterable: bool, bound: &Bound) -> BindingType {
    let view_dimension = view_dimension(texture.dimension);
    if let (TextureClass::Storage(_, access), Bound::Texture(data)) = (texture.class, bound) {
        let access = match access {
            Access::Read => wgpu::StorageTextureAccess::ReadOnly,
            Access::Write => wgpu::StorageTextureAccess::WriteOnly,
            Access::ReadWrite => wgpu::StorageTextureAccess::ReadWrite,
        };
        return BindingType::StorageTexture {
            access,
            format: crate::transfer::format(data.format),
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
