//! The IR, builder, capability gate and reflection of typeshade.
//!
//! Programs use the `typeshade` crate, which re-exports this one. Nothing here names a target or a
//! host: a target is a [`Backend`].

#![forbid(unsafe_code)]

#[macro_use]
mod named;

pub mod analysis;
mod backend;
pub mod build;
pub mod capability;
pub mod data;
mod diagnostic;
mod few;
pub mod ir;
pub mod limits;
mod module;
pub mod passes;
pub mod reflect;
mod rust_function;
pub mod typed;
mod validate;
pub mod write;

pub use backend::{Admitted, Backend, Target};
pub use capability::{Capability, Enable, RequiredFeatures, capability_matrix, host_features_for};
pub use diagnostic::{Code, Diagnostic, Error, Location, Report};
#[doc(hidden)]
pub use few::sort_few;
pub use module::{Module, Pipeline, no_entry};
pub use rust_function::{FunctionName, KernelFunction, needs_64_bits};
pub use write::NameMap;
pub use {glam, half};
