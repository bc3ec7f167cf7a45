//! wgpu's features, limits and downlevel flags, in the words that all hosts share.

use crate::device::storage_format;
use crate::negotiation::{Abilities, Adapter, Offer, Request};
use std::collections::BTreeMap;
use typeshade_artifact::needs::Language;
use typeshade_artifact::needs::core::*;
use typeshade_core::Error;
use typeshade_core::ir::{Access, StorageFormat};
use typeshade_core::reflect::READABLE_STORAGE_TEXTURES;
use wgpu::TextureFormatFeatureFlags as FormatFlags;
use wgpu::{DownlevelFlags as Flags, Features, Limits};

macro_rules! limits {
    ($($field:ident $name:literal)*) => {
        fn by_name(limits: &Limits) -> BTreeMap<&'static str, u64> {
            [$(($name, limits.$field.into())),*].into()
        }

        fn set(limits: &mut Limits, name: &str, value: u64) {
            match name {
                $($name => limits.$field = value as _,)*
                _ => {}
            }
        }
    };
}

limits! {
    max_texture_dimension_1d "maxTextureDimension1D"
    max_texture_dimension_2d "maxTextureDimension2D"
    max_texture_dimension_3d "maxTextureDimension3D"
    max_texture_array_layers "maxTextureArrayLayers"
    max_bind_groups "maxBindGroups"
    max_bind_groups_plus_vertex_buffers "maxBindGroupsPlusVertexBuffers"
    max_bindings_per_bind_group "maxBindingsPerBindGroup"
    max_dynamic_uniform_buffers_per_pipeline_layout "maxDynamicUniformBuffersPerPipelineLayout"
    max_dynamic_storage_buffers_per_pipeline_layout "maxDynamicStorageBuffersPerPipelineLayout"
    max_sampled_textures_per_shader_stage "maxSampledTexturesPerShaderStage"
    max_samplers_per_shader_stage "maxSamplersPerShaderStage"
    max_storage_buffers_per_shader_stage "maxStorageBuffersPerShaderStage"
    max_storage_buffers_in_vertex_stage "maxStorageBuffersInVertexStage"
    max_storage_buffers_in_fragment_stage "maxStorageBuffersInFragmentStage"
    max_storage_textures_per_shader_stage "maxStorageTexturesPerShaderStage"
    max_storage_textures_in_vertex_stage "maxStorageTexturesInVertexStage"
    max_storage_textures_in_fragment_stage "maxStorageTexturesInFragmentStage"
    max_uniform_buffers_per_shader_stage "maxUniformBuffersPerShaderStage"
    max_uniform_buffer_binding_size "maxUniformBufferBindingSize"
    max_storage_buffer_binding_size "maxStorageBufferBindingSize"
    min_uniform_buffer_offset_alignment "minUniformBufferOffsetAlignment"
    min_storage_buffer_offset_alignment "minStorageBufferOffsetAlignment"
    max_vertex_buffers "maxVertexBuffers"
    max_buffer_size "maxBufferSize"
    max_vertex_attributes "maxVertexAttributes"
    max_vertex_buffer_array_stride "maxVertexBufferArrayStride"
    max_inter_stage_shader_variables "maxInterStageShaderVariables"
    max_color_attachments "maxColorAttachments"
    max_color_attachment_bytes_per_sample "maxColorAttachmentBytesPerSample"
    max_compute_workgroup_storage_size "maxComputeWorkgroupStorageSize"
    max_compute_invocations_per_workgroup "maxComputeInvocationsPerWorkgroup"
    max_compute_workgroup_size_x "maxComputeWorkgroupSizeX"
    max_compute_workgroup_size_y "maxComputeWorkgroupSizeY"
    max_compute_workgroup_size_z "maxComputeWorkgroupSizeZ"
    max_compute_workgroups_per_dimension "maxComputeWorkgroupsPerDimension"
    max_immediate_size "maxImmediateSize"
}

/// WebGPU's tiers of storage formats. wgpu has no feature for them, but can give what an adapter has.
const TIERS: [&str; 2] = ["texture-formats-tier1", "texture-formats-tier2"];
const FOR_TIERS: Features =
    Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES.union(Features::TEXTURE_FORMAT_16BIT_NORM);

fn has_tier(adapter: &wgpu::Adapter, tier: u8) -> bool {
    let accesses = [
        (Access::Read, FormatFlags::STORAGE_READ_ONLY),
        (Access::Write, FormatFlags::STORAGE_WRITE_ONLY),
        (Access::ReadWrite, FormatFlags::STORAGE_READ_WRITE),
    ];
    StorageFormat::ALL.iter().all(|&format| {
        let has = adapter.get_texture_format_features(storage_format(format)).flags;
        let is_in_tier = |access| format.tier(access).is_some_and(|own| (1..=tier).contains(&own));
        accesses.iter().all(|&(access, flag)| has.contains(flag) || !is_in_tier(access))
    })
}

/// All that an adapter has.
pub(super) fn of_adapter(instance: &wgpu::Instance, adapter: &wgpu::Adapter) -> Offer {
    offer(instance, adapter, adapter.features(), &adapter.limits())
}

/// What an adapter, or a device of it, has with these features and limits.
pub(super) fn offer(
    instance: &wgpu::Instance,
    adapter: &wgpu::Adapter,
    features: Features,
    limits: &Limits,
) -> Offer {
    let info = adapter.get_info();
    let flags = adapter.get_downlevel_capabilities().flags;
    let floats = adapter.get_texture_format_features(wgpu::TextureFormat::Rgba32Float);
    let language = |feature| instance.wgsl_language_features().contains(feature);
    let core = [
        (COMPUTE, flags.contains(Flags::COMPUTE_SHADERS)),
        (CUBE_ARRAYS, flags.contains(Flags::CUBE_ARRAY_TEXTURES)),
        (SAMPLE_SHADING, flags.contains(Flags::MULTISAMPLED_SHADING)),
        (LINEAR_INTERPOLATION, flags.contains(Flags::LINEAR_INTERPOLATION)),
        (EXTERNAL_TEXTURES, features.contains(Features::EXTERNAL_TEXTURE)),
        (FRAGMENT_WRITES, flags.contains(Flags::FRAGMENT_WRITABLE_STORAGE)),
        (FLOAT_TARGETS, floats.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)),
        (ES_31, info.backend != wgpu::Backend::Gl || flags.contains(Flags::COMPUTE_SHADERS)),
        (PACKED_DOT, language(wgpu::WgslLanguageFeatures::Packed4x8IntegerDotProduct)),
        (
            READABLE_STORAGE_TEXTURES,
            language(wgpu::WgslLanguageFeatures::ReadOnlyAndReadWriteStorageTextures),
        ),
    ];
    let mut standard = features & (Features::all_webgpu_mask() | Features::SUBGROUP);
    // A downlevel device blends whatever a format can, whatever features it was given.
    if !flags.contains(Flags::WEBGPU_TEXTURE_FORMAT_SUPPORT) {
        standard.set(
            Features::FLOAT32_BLENDABLE,
            floats.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE),
        );
    }
    let tiers = (1..)
        .zip(TIERS)
        .filter(|&(tier, _)| features.contains(FOR_TIERS) && has_tier(adapter, tier));
    let has = Abilities {
        features: standard
            .iter()
            .filter_map(|feature| feature.as_str())
            .chain(tiers.map(|(_, name)| name))
            .collect(),
        extensions: core.into_iter().filter_map(|(name, has)| has.then_some(name)).collect(),
        limits: by_name(limits),
    };
    let driver = format!("{} {}", info.driver, info.driver_info).trim().into();
    Offer {
        adapter: Adapter { name: info.name, api: format!("{:?}", info.backend), driver },
        has,
        language: Language::Wgsl,
    }
}

/// What to ask of an adapter for a request, for an app that makes its own device. It never asks for
/// more than the adapter has.
pub fn negotiate(
    instance: &wgpu::Instance,
    adapter: &wgpu::Adapter,
    request: &Request,
) -> Result<wgpu::DeviceDescriptor<'static>, Error> {
    // WebGPU's defaults are more than an adapter with no compute has.
    let mut required_limits = Limits::default().or_worse_values_from(&adapter.limits());
    let deal = of_adapter(instance, adapter).negotiate(request, &by_name(&required_limits))?;
    deal.limits.iter().for_each(|(name, &value)| set(&mut required_limits, name, value));
    let feature =
        |name: &&str| if TIERS.contains(name) { Some(FOR_TIERS) } else { name.parse().ok() };
    let dealt = deal.features.iter().filter_map(feature).fold(Features::empty(), Features::union);
    // External textures are in WebGPU's core, so no request names them.
    let required_features = (dealt | Features::EXTERNAL_TEXTURE) & adapter.features();
    Ok(wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() })
}
