//! Plain Rust as typeshade's shader language.
//!
//! The macros record each function as a [`Def`]: flat syntax, and a [`Hole`] for each thing that
//! only rustc knows. That is all `const` data, so [`gate`] can check a module under `cargo check`,
//! and [`module`] lowers it through the builder at run time.
//!
//! Apart from [`intrinsics`], [`BindGroup`] and [`raw!`], all of this is for generated code.

#![forbid(unsafe_code)]

// The macros name these, and `double` uses the macros.
extern crate self as typeshade;
use crate as rust;

mod bridge;
mod definition;
mod double;
mod entry;
mod equality;
mod gate;
pub mod implicit;
pub mod intrinsics;
pub mod library;
mod lower;
mod operators;
pub mod resolution;
pub mod shadowing;
mod slot;
pub mod twin;

pub use bridge::{call_from_builder, witness};
pub use definition::{AnyCall, Call, Callee, Def, Hole, Link, Returning};
pub use entry::{BindGroup, Entry, EntryPoint, Input, Resource, Size, interface_needs};
pub use equality::{Equals, Orders, Sorts};
pub use gate::{Needs, declarable, gate};
pub use lower::{call, host::check_32_bits, module};
pub use operators::{Builtin, ConvertsInto, Operator, op};
pub use typeshade_core::capability::Mask;
pub use typeshade_core::data::TypeOf;
pub use typeshade_core::{FunctionName, KernelFunction as Kernel};
pub use typeshade_macros::{
    DerivedClone, DerivedCopy, DerivedEq, DerivedOrd, DerivedPartialOrd, link,
};

/// What describing a type yields.
pub type Described = Result<typeshade_core::ir::Type, typeshade_core::Diagnostic>;

/// The names that `#[derive(GpuType)]` uses, spelled so that they hide none of the author's.
pub mod derived {
    pub use crate as __rust;
    pub use crate::implicit::Lacks as _;
    pub use typeshade_core::{data as __data, ir as __ir};
}

/// A statement in each target's own words: `raw!("wgsl" => "$0 = $1;"; &mut a, b)`.
///
/// `$0`, `$1`, … stand for the operands: values, and `&mut` of whole local variables. A target with
/// no text refuses the module with SD0030.
///
/// # Panics
///
/// On the CPU, which has no text.
#[macro_export]
macro_rules! raw {
    ($($target:literal => $text:literal),+ $(,)? $(; $($operand:expr),* $(,)?)?) => {{
        $($(let _ = $operand;)*)?
        $crate::on_the_cpu("raw!");
    }};
}

/// Stands for the macro of a trait that has no `#[shader]`.
#[doc(hidden)]
#[macro_export]
macro_rules! plain_trait {
    (@impl $shared:tt { $($plain:tt)* }) => { $($plain)* };
}

/// Panics, with no `!` that would make the code after it look unreachable.
#[doc(hidden)]
#[track_caller]
pub fn on_the_cpu(what: &str) {
    typeshade_core::data::gpu_only(what)
}
