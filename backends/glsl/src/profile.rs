//! What GLSL ES 3.00 can spell, and the extension behind each thing.

use typeshade_core::Capability::*;
use typeshade_core::capability::Feature::{Capability, Construct};
use typeshade_core::capability::{Construct::LargeVariables, Lowering, Profile, Support};

pub(crate) const WEBGL2: Profile = Profile {
    id: crate::GlslEs300::ID,
    features: &[
        (
            Capability(ClipDistances),
            Support::directive("GL_ANGLE_clip_cull_distance", "WEBGL_clip_cull_distance"),
        ),
        (
            Capability(DualSourceBlending),
            Support::directive("GL_EXT_blend_func_extended", "WEBGL_blend_func_extended"),
        ),
        (Capability(FloatRenderTarget), Support::host("EXT_color_buffer_float")),
        (Capability(Float32Blend), Support::host("EXT_float_blend")),
        (Capability(Float32Filterable), Support::host("OES_texture_float_linear")),
        (Capability(Multiview), Support::directive("GL_OVR_multiview2", "OVR_multiview2")),
        (Construct(LargeVariables), Support::NATIVE),
    ],
    lowerings: &[Lowering::StorageToTexture, Lowering::KernelToFragment],
};

/// OpenGL ES has one name for an extension, in the source and for the host.
const fn both(extension: &'static str) -> Support {
    Support::directive(extension, extension)
}

pub(crate) const NATIVE: Profile = Profile {
    features: &[
        (Capability(ClipDistances), both("GL_EXT_clip_cull_distance")),
        (Capability(DualSourceBlending), both("GL_EXT_blend_func_extended")),
        (Capability(FloatRenderTarget), Support::host("GL_EXT_color_buffer_float")),
        (Capability(Float32Blend), Support::host("GL_EXT_float_blend")),
        (Capability(Float32Filterable), Support::host("GL_OES_texture_float_linear")),
        (Capability(Multiview), both("GL_OVR_multiview2")),
        (Construct(LargeVariables), Support::NATIVE),
    ],
    ..WEBGL2
};
