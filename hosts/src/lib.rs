//! Draws with typeshade modules and runs their kernels, through one API on wgpu and on GL.
//!
//! Each module here uses only those above it in the list.

// With no device there is only the runner's route on the CPU.
#![cfg_attr(not(all(feature = "wgpu", feature = "gl", feature = "runner")), allow(dead_code))]

/// Returns an error with a code and a message, unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($problem:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::support::cold(|| typeshade_core::problem!($($problem)*).into()));
        }
    };
}

// Helpers that know nothing of devices.
mod support;

// What a device has, and what an app asks of it.
mod negotiation;

// The one trait that both APIs implement, and the plain data that it takes.
mod device;

// Commands in program order, and the objects that they use.
mod queue;

mod gpu;

// Buffers, textures and samplers.
mod resources;

// From Rust values to the bindings of an entry.
mod binding;

mod pipelines;

// Draws and dispatches.
mod passes;

// What is done with a pass of the host's own: mips, reads, showing a picture.
mod operations;

mod profiler;

#[cfg(feature = "gl")]
mod gl;

#[cfg(feature = "wgpu")]
mod webgpu;

#[cfg(any(feature = "wgpu", feature = "gl"))]
mod boot;

#[cfg(feature = "runner")]
pub mod runner;

pub use binding::{AsBytes, Bind, Bindings, Binds, signature};
#[cfg(any(feature = "wgpu", feature = "gl"))]
pub use boot::*;
#[cfg(target_arch = "wasm32")]
pub use device::Window as Canvas;
pub use device::{SamplerDescriptor, State, TextureDescriptor, Tier, Window};
pub use gpu::{Choice, Gpu};
pub use negotiation::{Abilities, Adapter, End, Record, Refusal, Request, TileFormat};
pub use passes::{Attachment, ClearValue, Draw, IndexSource, RenderPass};
pub use pipelines::{ComputePipeline, Entry, RenderPipeline};
pub use profiler::{Profiler, Reading, Timing};
pub use queue::MemoryUse;
pub use resources::{Buffer, DeviceSampler, IndexType, Indices, Texture};
pub use typeshade_artifact::{Needs, Shader};
#[cfg(target_arch = "wasm32")]
pub use wgpu_types::ExternalImageSource;
pub use wgpu_types::{
    AddressMode, AstcBlock, AstcChannel, BlendComponent, BlendFactor, BlendOperation, BlendState,
    ColorTargetState, ColorWrites, CompareFunction, DepthBiasState, DepthStencilState, Face,
    FilterMode, FrontFace, MipmapFilterMode, MultisampleState, PrimitiveState, PrimitiveTopology,
    StencilFaceState, StencilOperation, StencilState, TextureFormat,
};
#[cfg(feature = "gl")]
pub use {gl::GlDevice, glow};
#[cfg(feature = "wgpu")]
pub use {
    webgpu::{WgpuBindings, WgpuDevice, negotiate},
    wgpu,
};

/// What typeshade's own tests need to stand in for an adapter.
#[doc(hidden)]
pub mod testing {
    pub use crate::negotiation::{Offer, Routes};
    pub use typeshade_artifact::needs::Language;
}
