//! Boots WebGL2 and OpenGL ES 3.0 for typeshade modules, and binds and times them there.

// Every GL call is `unsafe`. Each one here runs inside `GlDevice::with`, so with the device's context
// current, and on slices and ranges whose lengths were checked.
#![allow(unsafe_code)]

mod bind;
mod buffer;
mod device;
mod jobs;
mod loops;
mod offer;
#[cfg_attr(target_arch = "wasm32", path = "platform/web.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "platform/egl.rs")]
mod platform;
mod program;
mod state;
mod target;
mod textures;
mod timer;
mod vertices;

pub use bind::{GlBinds, sizes_block};
pub use buffer::GlBuffer;
pub use device::{GlDevice, Owned};
pub use glow;
pub use program::GlProgram;
pub use target::GlTarget;
pub use textures::{GlSampler, GlTexture};
pub use timer::{GlTimer, Timing};
pub use vertices::GlVertices;
#[cfg(target_arch = "wasm32")]
pub use web_sys::HtmlCanvasElement as Canvas;
