//! Write a GPU shader once in plain Rust, and run it on WebGPU, WebGL2 and the CPU.
//!
//! Mark functions with [`#[shader]`](macro@shader), and make a [`Module`] of them with [`module!`];
//! or make one at run time with the [`builder`]. Write it with [`Wgsl`] or [`GlslEs300`], each of
//! which either spells it or refuses it with a coded [`Error`]. [`Module::reflect`] and
//! [`host_features_for`] tell a host what to bind and what to ask of its device.

#![forbid(unsafe_code)]

// The macros name this crate, and it uses them too.
extern crate self as typeshade;

pub use typeshade_core::capability::{self, CapabilityMatrix};
pub use typeshade_core::data::{self, GpuType, decode_slice, encode, encode_slice};
pub use typeshade_core::reflect::{self, Reflection};
pub use typeshade_core::{
    Backend, Capability, Code, Diagnostic, Enable, Error, Location, Module, NameMap, Pipeline,
    Report, RequiredFeatures, Target, build, capability_matrix, glam, half, host_features_for, ir,
    limits,
};
pub use typeshade_glsl::{self as glsl, EmitGlsl, Glsl, GlslEs300};
pub use typeshade_macros::{BindGroup, GpuType, cpu, kernel, module, shader, shaders};
#[doc(hidden)]
pub use typeshade_rust as rust;
pub use typeshade_rust::{BindGroup, intrinsics, raw};
pub use typeshade_wgsl::{EmitWgsl, Wgsl};

/// The typed builder, for modules whose shape is decided at run time.
pub mod builder {
    pub use typeshade_core::typed::*;
    pub use typeshade_macros::call;
}

#[cfg(any(feature = "wgpu", feature = "gl", feature = "kernels"))]
pub mod host;
#[cfg(feature = "import")]
pub use typeshade_import as import;
#[cfg(any(feature = "kernels", feature = "bake"))]
pub mod runner;
#[cfg(feature = "bake")]
pub use typeshade_bake::{self as bake, Baked, BakedKernel, include_baked};

mod snapshot;
mod two_float;
pub use snapshot::snapshot;
pub use two_float::TwoFloat;

/// Keeps these items only with the feature `kernels`, which a procedural macro cannot see.
#[doc(hidden)]
#[macro_export]
#[cfg(feature = "kernels")]
macro_rules! with_runner {
    ($($item:tt)*) => { $($item)* };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "kernels"))]
macro_rules! with_runner {
    ($($item:tt)*) => {};
}

/// The same for the features `wgpu`, `gl` and `kernels`.
#[doc(hidden)]
#[macro_export]
#[cfg(any(feature = "wgpu", feature = "gl", feature = "kernels"))]
macro_rules! with_host {
    ($($item:tt)*) => { $($item)* };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(any(feature = "wgpu", feature = "gl", feature = "kernels")))]
macro_rules! with_host {
    ($($item:tt)*) => {};
}

/// What nearly every program needs: `use typeshade::prelude::*;`.
pub mod prelude {
    #[cfg(any(feature = "kernels", feature = "bake"))]
    pub use crate::combine;
    pub use crate::data::{
        ComparisonSampler, Depth, HVec2, HVec3, HVec4, Sampler, Texture1d, Texture2d,
        Texture2dArray, Texture3d, TextureCube, TextureCubeArray,
    };
    pub use crate::intrinsics::*;
    #[cfg(feature = "kernels")]
    pub use crate::runner::{Buffer, Reduce, Route, Runner};
    pub use crate::{
        Backend, BindGroup, Capability, Code, EmitGlsl, EmitWgsl, Enable, GlslEs300, GpuType,
        Module, Wgsl, capability_matrix, cpu, host_features_for, kernel, module, raw, shader,
        shaders,
    };
    pub use typeshade_core::glam::{
        BVec2, BVec3, BVec3A, BVec4, BVec4A, EulerRot, FloatExt, IVec2, IVec3, IVec4, Mat2, Mat3,
        Mat4, Quat, UVec2, UVec3, UVec4, Vec2, Vec2Swizzles, Vec3, Vec3A, Vec3Swizzles, Vec4,
        Vec4Swizzles, bvec2, bvec3, bvec4, ivec2, ivec3, ivec4, mat2, mat3, mat4, quat, uvec2,
        uvec3, uvec4, vec2, vec3, vec3a, vec4,
    };
    pub use typeshade_core::half::f16;
}

/// Compiles and runs the Rust in the manual.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident $path:literal)*) => {$(
            #[doc = include_str!($path)]
            mod $name {}
        )*};
    }

    pages! {
        readme "../README.md"
        builder "../docs/builder.md"
        capabilities "../docs/capabilities.md"
        devices "../docs/devices.md"
        drawing "../docs/drawing.md"
        kernels "../docs/kernels.md"
        language "../docs/language.md"
        numbers "../docs/numbers.md"
        reflection "../docs/reflection.md"
        runner "../docs/runner.md"
        shipping "../docs/shipping.md"
        wgsl "../docs/wgsl.md"
    }
}
