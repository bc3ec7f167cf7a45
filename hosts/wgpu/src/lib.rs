//! Boots wgpu devices for typeshade modules, and binds and times them there.

#![forbid(unsafe_code)]

mod bind;
mod boot;
mod checked;
mod device;
mod jobs;
mod loops;
mod offer;
mod program;
mod resources;
mod screen;
mod timer;

pub use checked::{Checked, copy_texels};
pub use device::WgpuDevice;
pub use offer::{compute_needs, negotiate};
pub use program::{WgpuBinds, WgpuProgram};
pub use resources::WgpuBuffer;
pub use screen::WgpuScreen;
pub use timer::{Stamps, WgpuTimer};
pub use wgpu;
