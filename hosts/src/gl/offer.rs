//! GL's extensions and limits, in the words that all hosts share.

use super::platform;
use crate::negotiation::{Abilities, Adapter, Offer};
use glow::HasContext;
use typeshade_artifact::Compiler;
use typeshade_artifact::needs::Language;
use typeshade_core::Backend;

pub(super) const IS_WEB: bool = cfg!(target_arch = "wasm32");

/// Each WebGPU feature that GL can have, with all the extensions that it takes in WebGL2 and natively.
const FEATURES: &[(&str, &[&str], &[&str])] = &[
    ("timestamp-query", &["EXT_disjoint_timer_query_webgl2"], &["GL_EXT_disjoint_timer_query"]),
    (
        "texture-compression-bc",
        &[
            "WEBGL_compressed_texture_s3tc",
            "WEBGL_compressed_texture_s3tc_srgb",
            "EXT_texture_compression_rgtc",
            "EXT_texture_compression_bptc",
        ],
        &[
            "GL_EXT_texture_compression_s3tc",
            "GL_EXT_texture_compression_s3tc_srgb",
            "GL_EXT_texture_compression_rgtc",
            "GL_EXT_texture_compression_bptc",
        ],
    ),
    ("texture-compression-etc2", &["WEBGL_compressed_texture_etc"], &[]),
    (
        "texture-compression-astc",
        &["WEBGL_compressed_texture_astc"],
        &["GL_KHR_texture_compression_astc_ldr"],
    ),
    ("depth-clip-control", &["EXT_depth_clamp"], &["GL_EXT_depth_clamp"]),
    ("depth32float-stencil8", &[], &[]),
    ("rg11b10ufloat-renderable", &["EXT_color_buffer_float"], &["GL_EXT_color_buffer_float"]),
    ("float32-filterable", &["OES_texture_float_linear"], &["GL_OES_texture_float_linear"]),
    (
        "float32-blendable",
        &["EXT_color_buffer_float", "EXT_float_blend"],
        &["GL_EXT_color_buffer_float", "GL_EXT_float_blend"],
    ),
    ("clip-distances", &["WEBGL_clip_cull_distance"], &["GL_EXT_clip_cull_distance"]),
    ("dual-source-blending", &["WEBGL_blend_func_extended"], &["GL_EXT_blend_func_extended"]),
];

/// Each WebGPU limit that GL has, as the least of some of its own.
const LIMITS: &[(&str, &[u32])] = &[
    ("maxTextureDimension1D", &[glow::MAX_TEXTURE_SIZE]),
    ("maxTextureDimension2D", &[glow::MAX_TEXTURE_SIZE, glow::MAX_RENDERBUFFER_SIZE]),
    ("maxTextureDimension3D", &[glow::MAX_3D_TEXTURE_SIZE]),
    ("maxTextureArrayLayers", &[glow::MAX_ARRAY_TEXTURE_LAYERS]),
    (
        "maxSampledTexturesPerShaderStage",
        &[glow::MAX_TEXTURE_IMAGE_UNITS, glow::MAX_VERTEX_TEXTURE_IMAGE_UNITS],
    ),
    (
        "maxUniformBuffersPerShaderStage",
        &[glow::MAX_VERTEX_UNIFORM_BLOCKS, glow::MAX_FRAGMENT_UNIFORM_BLOCKS],
    ),
    ("maxUniformBufferBindingSize", &[glow::MAX_UNIFORM_BLOCK_SIZE]),
    ("minUniformBufferOffsetAlignment", &[glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT]),
    ("maxVertexBuffers", &[glow::MAX_VERTEX_ATTRIBS]),
    ("maxVertexAttributes", &[glow::MAX_VERTEX_ATTRIBS]),
    ("maxInterStageShaderVariables", &[glow::MAX_VARYING_VECTORS]),
    ("maxColorAttachments", &[glow::MAX_DRAW_BUFFERS]),
];

/// The limits that no context is asked for. GL's sizes are signed, and WebGL2's strides are bytes.
const FIXED_LIMITS: [(&str, u64); 3] = [
    ("maxBufferSize", i32::MAX as u64 & !15),
    ("maxVertexBufferArrayStride", 255),
    ("maxColorAttachmentBytesPerSample", 128),
];

/// All that a context has. A context needs no asking, so this activates every feature in it.
pub(super) fn of_context(context: &platform::Context) -> Offer {
    let gl = &context.gl;
    let is_listed = |name: &&str| gl.supported_extensions().contains(*name);
    let mut has = Abilities::default();
    for &(feature, web, native) in FEATURES {
        let extensions = if IS_WEB { web } else { native };
        if extensions.iter().all(is_listed) {
            extensions.iter().for_each(|name| context.activate(name));
            has.features.insert(feature);
        }
    }
    has.extensions.extend(
        Compiler::LIVE
            .glsl(&[])
            .profile()
            .features
            .iter()
            .filter_map(|(_, support)| support.host_feature)
            .filter(is_listed),
    );
    let least = |parameters: &[u32]| {
        parameters.iter().map(|&parameter| unsafe { gl.get_parameter_i64(parameter) } as u64).min()
    };
    has.limits
        .extend(LIMITS.iter().map(|&(name, parameters)| (name, least(parameters).unwrap_or(0))));
    has.limits.extend(FIXED_LIMITS);

    // A browser names the hardware only through this extension.
    let renderer = if is_listed(&"WEBGL_debug_renderer_info") { 0x9246 } else { glow::RENDERER };
    let [name, driver] =
        [renderer, glow::VERSION].map(|what| unsafe { gl.get_parameter_string(what) });
    Offer {
        adapter: Adapter { name, api: if IS_WEB { "WebGL2" } else { "OpenGL ES" }.into(), driver },
        has,
        language: Language::Glsl,
    }
}
