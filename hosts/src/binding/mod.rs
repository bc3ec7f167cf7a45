//! From Rust values to the bindings of an entry, checked once.

mod binder;
mod bindings;
mod given;
pub mod signature;
mod table;
mod vertices;

pub use binder::Binder;
#[cfg(feature = "runner")]
pub use binder::Place;
pub use bindings::{Bindings, Binds};
#[cfg(feature = "runner")]
pub(crate) use given::kind;
pub use given::{AsBytes, Bind};
pub(crate) use table::Table;
