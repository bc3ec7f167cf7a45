//! Runs typeshade modules on wgpu.

#![forbid(unsafe_code)]

mod bind;
mod compute;
mod device;
mod draw;
mod transfer;

pub use device::WgpuDevice;
