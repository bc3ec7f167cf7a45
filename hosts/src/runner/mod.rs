//! Runs a kernel as a compute pass, as a fragment pass, or on the CPU.

mod index;
mod input;
mod kernels;
mod launch;
mod portable;
mod route;

pub use crate::resources::Buffer;
pub use index::Index;
pub use input::{Element, Held, HeldTexture, Input, TextureInput};
pub use portable::{EntryFunction, Launch, Portable};
pub use route::{Route, Runner};
pub use typeshade_artifact::pass::Passes;
