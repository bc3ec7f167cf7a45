//! The device on wgpu: WebGPU in a browser, and natively Vulkan, Metal or Direct3D 12.

mod bind_groups;
mod boot;
mod connect;
mod device;
mod door;
mod execute;
mod layouts;
mod objects;
mod offer;
mod pipelines;
mod slots;
mod stopwatch;
mod surface;
mod verdicts;

pub use door::{WgpuBindings, WgpuDevice};
pub use offer::negotiate;
