//! What a module needs of a device, in the words that all hosts share.

use typeshade_core::capability::Construct;
use typeshade_core::ir::{Interpolation, Stage, TextureClass};
use typeshade_core::reflect::{Limits, READABLE_STORAGE_TEXTURES, Reflection, Resource};
use typeshade_core::{Backend, Capability, Error, Module, host_features_for, limits};

/// A language that a host compiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// For WebGPU.
    Wgsl,
    /// For WebGL2 and OpenGL ES 3.0.
    Glsl,
}

/// The features and limits that something needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Needs {
    /// WebGPU's features, which a device must be asked for.
    pub features: Vec<String>,
    /// GL's extensions, and the parts of WebGPU's core that an older API may lack.
    pub extensions: Vec<String>,
    /// The least value of some of WebGPU's limits.
    pub limits: Vec<(String, u64)>,
}

/// The parts of WebGPU's core that an adapter of wgpu may lack.
#[allow(missing_docs)]
pub mod core {
    pub const COMPUTE: &str = "compute shaders";
    pub const CUBE_ARRAYS: &str = "cube array textures";
    pub const SAMPLE_SHADING: &str = "per-sample shading";
    pub const LINEAR_INTERPOLATION: &str = "linear interpolation";
    pub const FRAGMENT_WRITES: &str = "writable storage in fragment shaders";
    pub const FLOAT_TARGETS: &str = "float render targets";
    pub const EXTERNAL_TEXTURES: &str = "external textures";
    /// What naga writes for gathers, multisampled loads and packed bytes needs it.
    pub const ES_31: &str = "GLSL ES 3.10";
    pub const PACKED_DOT: &str = "packed_4x8_integer_dot_product";
}

/// The limits that mean something to GL, which has no groups and no storage.
const GL_LIMITS: [&str; 6] = [
    "maxSampledTexturesPerShaderStage",
    "maxUniformBuffersPerShaderStage",
    "maxUniformBufferBindingSize",
    "maxVertexAttributes",
    "maxInterStageShaderVariables",
    "maxColorAttachments",
];

fn owned<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names.into_iter().map(String::from).collect()
}

fn named(limits: Limits) -> Vec<(String, u64)> {
    limits.iter().map(|(name, value)| (name.into(), value.into())).collect()
}

/// Fails if a driver would take too long over the module, since it inlines every call.
fn check_inlined_size(module: &Module) -> Result<(), Error> {
    let program = module.program();
    for entry in &program.entries {
        let steps = program.functions[entry.function].inlined;
        limits::check("steps with every call inlined", steps, limits::INLINED).map_err(
            |problem| problem.at(program.locate(entry.span)).note("a driver inlines every call"),
        )?;
    }
    Ok(())
}

pub(crate) fn as_glsl(module: &Module, writer: &impl Backend) -> Result<Needs, Error> {
    let extensions = owned(host_features_for(writer, module.required_features())?);
    check_inlined_size(module)?;
    // Storage buffers are textures there, and their lengths take a uniform block.
    let is_lowered = [Capability::StorageBuffer, Capability::Compute]
        .into_iter()
        .any(|capability| module.required_features().contains(capability));
    let reflection = if is_lowered { module.lowered()?.0.reflect() } else { module.reflect() };
    let mut limits = reflection.required_limits;
    let units = reflection.entries.iter().map(|entry| entry.texture_units);
    limits.max_sampled_textures_per_shader_stage = units.max().unwrap_or(0);
    let mut limits = named(limits);
    limits.retain(|(name, _)| GL_LIMITS.contains(&&**name));
    Ok(Needs { features: Vec::new(), extensions, limits })
}

pub(crate) fn as_wgsl(module: &Module, writer: &impl Backend) -> Result<Needs, Error> {
    let reflection = module.reflect();
    let required = module.required_features();
    // To a browser this is a language feature, and to wgpu a device's.
    let immediates = required.contains(Construct::Immediates).then_some("immediates");
    let features = owned(host_features_for(writer, required)?.into_iter().chain(immediates));
    check_inlined_size(module)?;

    let mut limits = named(reflection.required_limits);
    let mut count = |name: &str, stage, kind| {
        let most = most_in_an_entry(&reflection, stage, kind);
        limits.extend((most > 0).then(|| (name.into(), most)));
    };
    count("maxStorageBuffersInVertexStage", Stage::Vertex, is_storage_buffer);
    count("maxStorageTexturesInVertexStage", Stage::Vertex, is_storage_texture);
    count("maxStorageBuffersInFragmentStage", Stage::Fragment, is_storage_buffer);
    count("maxStorageTexturesInFragmentStage", Stage::Fragment, is_storage_texture);

    let needs_es_31 =
        [Capability::TextureGather, Capability::MsaaTextureLoad, Capability::Packed4x8Dot];
    let has_language = |name| reflection.required_language_features.contains(&name);
    let parts = [
        (core::COMPUTE, required.contains(Capability::Compute)),
        (core::CUBE_ARRAYS, required.contains(Capability::TextureCubeArray)),
        (core::SAMPLE_SHADING, required.contains(Construct::SampleShading)),
        (core::LINEAR_INTERPOLATION, interpolates_linearly(module)),
        (core::FRAGMENT_WRITES, most_in_an_entry(&reflection, Stage::Fragment, is_written) > 0),
        (core::FLOAT_TARGETS, required.contains(Capability::FloatRenderTarget)),
        (
            core::EXTERNAL_TEXTURES,
            reflection.bindings().any(|binding| is_external(&binding.resource)),
        ),
        (core::ES_31, needs_es_31.into_iter().any(|one| required.contains(one))),
        // wgpu can tell of no other language feature, and each of those comes with a device feature.
        (core::PACKED_DOT, has_language(core::PACKED_DOT)),
        (READABLE_STORAGE_TEXTURES, has_language(READABLE_STORAGE_TEXTURES)),
    ];
    let extensions = owned(parts.into_iter().filter_map(|(name, needed)| needed.then_some(name)));
    Ok(Needs { features, extensions, limits })
}

/// The most resources of a kind that one entry of a stage has.
fn most_in_an_entry(reflection: &Reflection, stage: Stage, kind: fn(&Resource) -> bool) -> u64 {
    let of_stage = reflection.entries.iter().enumerate().filter(|(_, entry)| entry.stage == stage);
    let counts = of_stage.map(|(at, _)| {
        let own = reflection.bindings().filter(|binding| binding.entries.contains(&at));
        own.filter(|binding| kind(&binding.resource)).count() as u64
    });
    counts.max().unwrap_or(0)
}

fn is_storage_buffer(resource: &Resource) -> bool {
    matches!(resource, Resource::Storage { .. })
}

fn is_storage_texture(resource: &Resource) -> bool {
    matches!(resource, Resource::Texture { texture, .. } if matches!(texture.class, TextureClass::Storage(..)))
}

fn is_external(resource: &Resource) -> bool {
    matches!(resource, Resource::Texture { texture, .. } if texture.class == TextureClass::External)
}

fn is_written(resource: &Resource) -> bool {
    matches!(resource, Resource::Storage { writable: true, .. }) || is_storage_texture(resource)
}

fn interpolates_linearly(module: &Module) -> bool {
    use Interpolation::*;
    let program = module.program();
    let ports = |entry| program.inputs(entry).into_iter().chain(program.outputs(entry));
    let mut ways = program.entries.iter().flat_map(ports).filter_map(|port| port.interpolation());
    ways.any(|way| matches!(way, Linear | LinearCentroid | LinearSample))
}
