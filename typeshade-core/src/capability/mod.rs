//! Neutral capabilities, what a module needs of them, and the gate that compares that with a target.

mod derive;
mod gate;
mod large_values;
mod mask;
mod matrix;
mod profile;

pub use gate::{RequiredFeatures, host_features_for};
pub use mask::Mask;
pub use matrix::{CapabilityMatrix, Cell, MatrixRow, capability_matrix};
pub use profile::{Level, Lowering, Profile, Support};

use crate::{Error, diagnostic::problem};

macro_rules! capabilities {
    ($($variant:ident $id:literal $(, $enable:ident)?: $source:literal, $instead:literal;)*) => {
        named! {
            /// A GPU feature that a module can depend on. Prints as its id, and parses from it.
            pub enum Capability { $($variant $id,)* }
        }

        /// The capabilities that a module may declare. The others are only ever derived.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Enable {
            $($(#[doc = concat!("Declares [`Capability::", stringify!($enable), "`].")] $enable,)?)*
        }

        impl Enable {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$($(Self::$enable,)?)*];

            /// The capability that it declares.
            pub const fn capability(self) -> Capability {
                match self {
                    $($(Self::$enable => Capability::$variant,)?)*
                }
            }
        }

        impl Capability {
            /// What in a module's shape needs it. Empty if it can only be declared.
            pub const fn derived_from(self) -> &'static str {
                match self {
                    $(Self::$variant => $source,)*
                }
            }

            /// What to do on a target that lacks it.
            pub const fn instead(self) -> &'static str {
                match self {
                    $(Self::$variant => $instead,)*
                }
            }
        }
    };
}

capabilities! {
    StorageBuffer "storageBuffer": "a storage binding",
        "bind the buffer read-only, or write it from a `portable` kernel";
    Compute "compute": "a compute entry",
        "declare the entry `portable` if each invocation writes one element at its own index";
    MsaaTextureLoad "msaaTextureLoad": "a multisampled texture",
        "resolve the texture first and read the result";
    StorageTexture "storageTexture": "a storage-texture binding",
        "render into the texture, and read it as a sampled one";
    Texture1d "texture1d": "a 1D texture", "use a 2D texture that is one texel high";
    TextureCubeArray "textureCubeArray": "a cube-array texture",
        "use one cube texture for each layer, or a 2D array";
    TextureGather "textureGather": "a gather call", "sample the four texels one by one";
    F16 "f16", F16: "an f16 type", "use `f32`, with `pack2x16float` to store halves";
    Subgroups "subgroups", Subgroups: "a subgroup built-in or call",
        "share the values through a buffer in a second pass";
    ClipDistances "clipDistances", ClipDistances: "`clip_distances`",
        "pass the distance as a varying and `discard` below zero";
    PrimitiveIndex "primitiveIndex", PrimitiveIndex: "`primitive_index`",
        "pass the index as a flat varying";
    DualSourceBlending "dualSourceBlending", DualSourceBlending: "`blend_src`",
        "blend in two passes";
    FloatRenderTarget "floatRenderTarget", FloatRenderTarget: "implied by `float32Blend`",
        "render into an integer target and `bitcast`";
    Float32Blend "float32Blend", Float32Blend: "", "blend in a 16-bit float target";
    Float32Filterable "float32Filterable", Float32Filterable: "",
        "load four texels and mix them";
    Multiview "multiview", Multiview: "the view index",
        "draw once for each view, with its index in a uniform";
    Bgra8UnormStorage "bgra8unormStorage": "a `bgra8unorm` storage texture",
        "use `rgba8unorm` and swap the channels";
    Packed4x8Dot "packed4x8Dot": "one of the eight packed 4x8 integer built-ins",
        "take the bytes apart with `extractBits`";
}

impl Capability {
    /// Whether a module may declare it.
    pub fn is_declarable(self) -> bool {
        Enable::ALL.iter().any(|enable| enable.capability() == self)
    }

    /// Another capability that it cannot work without.
    pub const fn implies(self) -> Option<Self> {
        match self {
            Self::Float32Blend => Some(Self::FloatRenderTarget),
            _ => None,
        }
    }
}

impl std::str::FromStr for Capability {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self, Error> {
        Self::from_name(id).ok_or_else(|| {
            let ids: Vec<_> = Self::ALL.iter().map(|capability| capability.name()).collect();
            let problem = problem!(UnknownCapability, "`{id}` is not a capability");
            problem.note(format!("the ids are {}", ids.join(", "))).into()
        })
    }
}

named! {
    /// Something that a target may lack, but that is too narrow to be a [`Capability`].
    pub enum Construct {
        /// `sample_index`, `sample_mask` or interpolation at each sample.
        SampleShading "per-sample shading",
        /// Each function counts apart, and so do the private variables of each entry.
        LargeVariables "more than 8,192 bytes of local or of private variables",
        /// Buffers do not count.
        LargeValues "a value or variable of more than 16,383 scalars, or of more than 64 KiB with each array element padded to 16 bytes",
        FormatsTier1 "a tier 1 storage texture format",
        FormatsTier2 "a tier 2 read_write storage texture format",
        /// WGSL has it, and only native wgpu can bind it.
        FormatsBeyondTiers "a storage texture format and access that is in no tier",
        Immediates "`var<immediate>`",
    }
}

/// Anything that the gate checks against a [`Profile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub enum Feature {
    /// One of the capabilities.
    Capability(Capability),
    /// A construct with no capability of its own.
    Construct(Construct),
}

impl Feature {
    /// What to do on a target that lacks it.
    const fn instead(self) -> &'static str {
        match self {
            Self::Capability(capability) => capability.instead(),
            Self::Construct(Construct::SampleShading) => "shade once a pixel, at its centroid",
            Self::Construct(Construct::LargeVariables) => {
                "make a table a constant, or keep the data in a buffer"
            }
            Self::Construct(Construct::LargeValues) => "split it, or read it from a storage buffer",
            Self::Construct(Construct::Immediates) => "use a uniform buffer",
            Self::Construct(_) => "use `r32float`, `r32uint` or `r32sint`",
        }
    }
}

impl From<Capability> for Feature {
    fn from(capability: Capability) -> Self {
        Self::Capability(capability)
    }
}

impl From<Construct> for Feature {
    fn from(construct: Construct) -> Self {
        Self::Construct(construct)
    }
}

impl std::fmt::Display for Feature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Capability(capability) => write!(f, "`{capability}`"),
            Self::Construct(construct) => construct.fmt(f),
        }
    }
}
