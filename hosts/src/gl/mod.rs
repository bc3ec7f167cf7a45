//! The device on WebGL2 and OpenGL ES 3.0.

// Every GL call is `unsafe`. Each one here runs with the device's context current, and on slices
// and ranges whose lengths were checked.
#![allow(unsafe_code)]

mod boot;
mod device;
mod door;
mod driver;
mod execute;
mod formats;
mod framebuffers;
mod objects;
mod offer;
mod pipelines;
mod platform;
mod resources;
mod state;
mod stopwatch;
mod transfers;
mod vertex_arrays;

pub use door::GlDevice;
