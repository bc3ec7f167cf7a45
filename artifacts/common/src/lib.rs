//! What a host runs: one entry, compiled for one target, as plain data.
//!
//! Compiling a module gives an [`Artifact`], and so does reading what a build script baked. A host
//! takes nothing else, so it depends on no front end.

#![forbid(unsafe_code)]

mod artifact;
mod compile;
pub mod needs;
pub mod pass;
mod shader;

pub use artifact::*;
pub use compile::Compiler;
pub use needs::Needs;
pub use shader::{Artifacts, EntryOutline, Outline, Shader};
