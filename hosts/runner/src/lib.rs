//! Runs a `#[kernel]` as a compute pass, as a fragment pass, or on the CPU.

#![forbid(unsafe_code)]

mod argument;
mod buffer;
mod call;
mod compiled;
mod eager;
mod engines;
mod faults;
mod index;
mod memory;
mod portable;
mod resident;
mod runner;

pub use argument::{Argument, Input};
pub use buffer::{Buffer, Element};
pub use index::Index;
pub use portable::{Launch, Portable};
pub use runner::{Route, Runner};
#[doc(hidden)]
pub use typeshade_host::pass::Passes;
