//! wgpu's features, limits and downlevel flags, in the words that all hosts share.

use std::collections::{BTreeMap, BTreeSet};
use typeshade_core::capability::Construct;
use typeshade_core::ir::{Stage, TextureClass};
use typeshade_core::reflect::{READABLE_STORAGE_TEXTURES, Resource};
use typeshade_core::{Capability, Error, host_features_for};
use typeshade_host::{Abilities, Adapter, HOST_WGSL, Offer, Request, Shader};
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

// The parts of WebGPU's core that a downlevel adapter may lack.
const COMPUTE: &str = "compute shaders";
const CUBE_ARRAYS: &str = "cube array textures";
const SAMPLE_SHADING: &str = "per-sample shading";
const FRAGMENT_WRITES: &str = "writable storage in fragment shaders";
const FLOAT_TARGETS: &str = "float render targets";
/// What naga writes for gathers, multisampled loads and packed bytes needs it.
const ES_31: &str = "GLSL ES 3.10";
const PACKED_DOT: &str = "packed_4x8_integer_dot_product";

/// All that an adapter has.
pub(crate) fn of_adapter(instance: &wgpu::Instance, adapter: &wgpu::Adapter) -> Offer {
    offer(instance, adapter, adapter.features(), &adapter.limits())
}

/// What an adapter, or a device of it, has with these features and limits.
pub(crate) fn offer(
    instance: &wgpu::Instance,
    adapter: &wgpu::Adapter,
    features: Features,
    limits: &Limits,
) -> Offer {
    let (info, flags) = (adapter.get_info(), adapter.get_downlevel_capabilities().flags);
    let floats = adapter.get_texture_format_features(wgpu::TextureFormat::Rgba32Float);
    let language = |feature| instance.wgsl_language_features().contains(feature);
    let core = [
        (COMPUTE, flags.contains(Flags::COMPUTE_SHADERS)),
        (CUBE_ARRAYS, flags.contains(Flags::CUBE_ARRAY_TEXTURES)),
        (SAMPLE_SHADING, flags.contains(Flags::MULTISAMPLED_SHADING)),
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
    let has = Abilities {
        features: standard.iter().filter_map(|feature| feature.as_str()).collect(),
        extensions: core.into_iter().filter_map(|(name, has)| has.then_some(name)).collect(),
        limits: by_name(limits),
    };
    let driver = format!("{} {}", info.driver, info.driver_info).trim().into();
    Offer {
        adapter: Adapter { name: info.name, api: format!("{:?}", info.backend), driver },
        has,
        needs,
    }
}

/// What a compute pass with workgroups of 64 needs.
#[doc(hidden)]
pub fn compute_needs() -> Abilities {
    let limits =
        ["maxComputeInvocationsPerWorkgroup", "maxComputeWorkgroupSizeX"].map(|name| (name, 64));
    Abilities { extensions: [COMPUTE].into(), limits: limits.into(), ..Abilities::default() }
}

fn needs(module: &dyn Shader) -> Result<Abilities, Error> {
    let reflection = module.reflect();
    let required = &reflection.required_features;
    // To a browser this is a language feature, and to wgpu a device's.
    let immediates = required.contains(Construct::Immediates).then_some("immediates");
    let features = host_features_for(&HOST_WGSL, required)?.into_iter().chain(immediates).collect();
    let mut limits: BTreeMap<_, u64> =
        module.limits(true)?.iter().map(|(name, value)| (name, value.into())).collect();

    let mut writes_in_fragments = false;
    for (at, entry) in reflection.entries.iter().enumerate() {
        let names = match entry.stage {
            Stage::Vertex => ["maxStorageBuffersInVertexStage", "maxStorageTexturesInVertexStage"],
            Stage::Fragment => {
                ["maxStorageBuffersInFragmentStage", "maxStorageTexturesInFragmentStage"]
            }
            Stage::Compute => continue,
        };
        let mut counts = [0, 0];
        for binding in reflection.bindings().filter(|binding| binding.entries.contains(&at)) {
            let (kind, writes) = match binding.resource {
                Resource::Storage { writable, .. } => (0, writable),
                Resource::Texture { texture, .. }
                    if matches!(texture.class, TextureClass::Storage(..)) =>
                {
                    (1, true)
                }
                _ => continue,
            };
            counts[kind] += 1;
            writes_in_fragments |= writes && entry.stage == Stage::Fragment;
        }
        for (name, count) in names.into_iter().zip(counts).filter(|&(_, count)| count > 0) {
            limits.entry(name).and_modify(|most| *most = count.max(*most)).or_insert(count);
        }
    }

    use Capability::*;
    let core = [
        (COMPUTE, required.contains(Compute)),
        (CUBE_ARRAYS, required.contains(TextureCubeArray)),
        (SAMPLE_SHADING, required.contains(Construct::SampleShading)),
        (FRAGMENT_WRITES, writes_in_fragments),
        (FLOAT_TARGETS, required.contains(FloatRenderTarget)),
        (
            ES_31,
            [TextureGather, MsaaTextureLoad, Packed4x8Dot]
                .into_iter()
                .any(|one| required.contains(one)),
        ),
    ];
    let mut extensions: BTreeSet<_> =
        core.into_iter().filter_map(|(name, needed)| needed.then_some(name)).collect();
    // wgpu can tell of no other language feature, and each of those comes with a device feature.
    extensions.extend(
        reflection
            .required_language_features
            .iter()
            .filter(|name| [PACKED_DOT, READABLE_STORAGE_TEXTURES].contains(name)),
    );
    Ok(Abilities { features, extensions, limits })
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
    let required_features = deal
        .features
        .iter()
        .filter_map(|name| name.parse().ok())
        .fold(Features::empty(), Features::union)
        & adapter.features();
    Ok(wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() })
}
