//! Pipelines, and the checks that WebGPU makes of them.

pub(crate) mod built_in;
mod checks;
mod entry;
mod program;
mod typed;

pub use entry::Entry;
pub(crate) use program::{Formats, Program};
pub use typed::{ComputePipeline, RenderPipeline};
