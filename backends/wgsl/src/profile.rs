//! What WGSL can spell, and the WebGPU feature behind each thing.

use typeshade_core::Capability::*;
use typeshade_core::capability::{Construct, Feature, Profile, Support};

pub(crate) const STANDARD: Profile = Profile {
    id: crate::Wgsl::ID,
    // Without the last row: only native wgpu is sure to take large variables.
    features: features(Support::directive("subgroups", "subgroups")).split_last().unwrap().1,
    lowerings: &[],
};

pub(crate) const NAGA: Profile =
    Profile { features: &features(Support::host("subgroups")), ..STANDARD };

const fn features(subgroups: Support) -> [(Feature, Support); 24] {
    use Feature::{Capability as Cap, Construct as Extra};
    [
        (Cap(StorageBuffer), Support::NATIVE),
        (Cap(Compute), Support::NATIVE),
        (Cap(MsaaTextureLoad), Support::NATIVE),
        (Cap(StorageTexture), Support::NATIVE),
        (Cap(Texture1d), Support::NATIVE),
        (Cap(TextureCubeArray), Support::NATIVE),
        (Cap(TextureGather), Support::NATIVE),
        (Cap(F16), Support::directive("f16", "shader-f16")),
        (Cap(Subgroups), subgroups),
        (Cap(ClipDistances), Support::directive("clip_distances", "clip-distances")),
        (Cap(PrimitiveIndex), Support::directive("primitive_index", "primitive-index")),
        (
            Cap(DualSourceBlending),
            Support::directive("dual_source_blending", "dual-source-blending"),
        ),
        (Cap(FloatRenderTarget), Support::NATIVE),
        (Cap(Float32Blend), Support::host("float32-blendable")),
        (Cap(Float32Filterable), Support::host("float32-filterable")),
        (Cap(Bgra8UnormStorage), Support::host("bgra8unorm-storage")),
        (Cap(Packed4x8Dot), Support::NATIVE),
        (Extra(Construct::SampleShading), Support::NATIVE),
        (Extra(Construct::LargeValues), Support::NATIVE),
        (Extra(Construct::FormatsTier1), Support::host("texture-formats-tier1")),
        (Extra(Construct::FormatsTier2), Support::host("texture-formats-tier2")),
        (
            Extra(Construct::FormatsBeyondTiers),
            Support::host("texture-adapter-specific-format-features"),
        ),
        (Extra(Construct::Immediates), Support::NATIVE),
        (Extra(Construct::LargeVariables), Support::NATIVE),
    ]
}
