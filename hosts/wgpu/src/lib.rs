//! Runs typeshade modules on wgpu.
