//! Runs typeshade modules on OpenGL ES 3.0.

// Every GL call is `unsafe`. Each one here runs with the device's own context current, on objects
// of that context, and with slices whose lengths a `Job` has checked.
#![allow(unsafe_code)]

mod context;
mod device;
mod pass;
mod program;
mod textures;

pub use device::GlDevice;
pub use program::block_bytes;
