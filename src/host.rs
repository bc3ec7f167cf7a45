//! Boots a device, and draws on it through one API. Needs the feature `wgpu` or `gl`.

pub use typeshade_host::*;
