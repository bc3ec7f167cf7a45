//! What the hosts of typeshade share: all that is decided with no graphics API.

#![forbid(unsafe_code)]

mod buffer;
mod host;
mod jobs;
mod offer;
#[doc(hidden)]
pub mod pass;
mod profile;
mod program;
mod record;
mod request;
mod routes;
mod shader;
mod texture;
mod vertices;

pub use buffer::{Store, TypedBuffer, Usage};
pub use host::{Allocate, Choice, Host};
#[doc(hidden)]
pub use jobs::checked::{checked_kernel, run_checked};
pub use jobs::{Blend, Bound, Device, Draw, Inputs, Job, Objects, dispatch_uniform};
pub use offer::{Abilities, Adapter, Offer};
pub use profile::{Outcome, Profiler, Reading, Tier, Timer};
pub use program::{Bind, Binds, Interface, Options};
pub use record::{End, Facts, Record, TileFormat};
pub use request::Request;
pub use routes::{Refusal, Routes};
#[doc(hidden)]
#[cfg(feature = "wgsl")]
pub use shader::HOST_WGSL;
pub use shader::Shader;
#[doc(hidden)]
#[cfg(feature = "glsl")]
pub use shader::host_glsl;
pub use texture::{Format, SamplerSettings, TextureData};
pub use vertices::VertexLayout;
pub use web_time::Instant;

use buffer::Packing;
use typeshade_core::{Code, Diagnostic};

/// The error for a resource that is missing, or does not fit its binding.
pub fn misfit(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadResource, message)
}
