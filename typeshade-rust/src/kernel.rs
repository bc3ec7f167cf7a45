//! A `#[kernel]` as `const` data.

use crate::{Hole, TypeOf};
use typeshade_core::{Error, problem};

/// One instance of a `#[kernel]`, from `NAME::definition()`.
#[derive(Clone, Copy)]
pub struct Kernel {
    /// Which function it is.
    pub name: KernelName,
    /// Its file, line and column.
    pub place: (&'static str, u32, u32),
    /// The function.
    pub callee: Hole,
    /// The type of its index.
    pub index: TypeOf,
    /// The type of an element.
    pub result: TypeOf,
    /// Its other parameters: the name, the type, and whether it is taken by reference.
    pub parameters: &'static [(&'static str, TypeOf, bool)],
}

/// Tells one instance of a `#[kernel]` from every other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KernelName {
    /// The function's path, with its generic arguments.
    pub path: &'static str,
    /// A hash of its text and its line, which a build script sees alike under another path.
    pub fingerprint: u64,
}

impl KernelName {
    /// The error for a launch of this function from the passes of another.
    pub fn launched_from(self, other: Self) -> Error {
        let problem = problem!(Diverges, "`{}` is launched from another function", self.path);
        problem.note(format!("it is given `{}`", other.path)).into()
    }
}
