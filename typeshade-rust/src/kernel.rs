//! A `#[kernel]` as `const` data.

use crate::{Hole, TypeOf};

/// One instance of a `#[kernel]`, from `NAME::definition()`.
#[derive(Clone, Copy)]
pub struct Kernel {
    /// The function's path, with its generic arguments.
    pub path: &'static str,
    /// The function.
    pub callee: Hole,
    /// The type of its index.
    pub index: TypeOf,
    /// The type of an element.
    pub result: TypeOf,
    /// Its other parameters: the name, the type, and whether it is taken by reference.
    pub parameters: &'static [(&'static str, TypeOf, bool)],
}
