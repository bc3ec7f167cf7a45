//! The typed builder, for modules whose shape is decided at run time.
//!
//! A [`ModuleBuilder`] declares resources, functions and entries. Their bodies are closures, which
//! run once: each operation on an [`Expr`] or a [`Place`] adds to the function being built. Rust's
//! own `if` and `for` therefore decide what gets built, and [`if_`] and [`for_range`] are what the
//! GPU runs.
//!
//! Most mistakes are type errors. The others are collected, each with the line that made it, and
//! come back from [`ModuleBuilder::finish`].

mod collective;
mod expr;
mod flow;
mod function;
mod interface;
#[doc(hidden)]
pub mod literals;
mod math;
mod module;
mod operators;
mod place;
mod session;
mod structs;
mod textures;
mod vectors;

pub use crate::ir::{BuiltIn, Interpolation, Intrinsic, Io, Uniformity};
pub use crate::{compose, field};
pub use collective::*;
pub use expr::*;
pub use flow::*;
pub use function::*;
pub use interface::*;
pub use math::{Float, Integer, Number};
pub use module::*;
pub use operators::{Bits, Broadcast, Shift, Sum, Times};
pub use place::*;
pub use structs::*;
pub use textures::*;
pub use vectors::*;

#[doc(hidden)]
pub use session::Node;
