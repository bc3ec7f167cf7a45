//! A `#[kernel]` as `const` data.

use crate::{Hole, TypeOf};
use typeshade_core::build::Builder;
use typeshade_core::ir::{Id, Type};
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

impl Kernel {
    /// The most elements of a launch on a GPU. So `i + 1` and the like need only 32 bits.
    pub const MOST_ELEMENTS: u32 = 1 << 31;

    /// Builds a call of the function. Its index, the first argument, is a `u32` or a pair of them.
    pub fn call(&self, b: &mut Builder, arguments: &[Id]) -> Id {
        let mut arguments = arguments.to_vec();
        arguments[0] = self.bounded(b, arguments[0]);
        crate::call(b, &self.callee, &arguments)
    }

    /// The index as the function takes it.
    pub(crate) fn bounded(&self, b: &mut Builder, index: Id) -> Id {
        if b.type_with(self.index) != Type::U64 {
            return index;
        }
        let index = b.to_u64(index);
        let last = b.u64((Self::MOST_ELEMENTS - 1).into());
        b.at_most(index, last)
    }

    /// Fails with SD0015 if the function may give another result on a CPU whose `usize` has 32 bits.
    /// The answer is the same on every host.
    pub fn check_32_bits(&self) -> Result<(), Error> {
        crate::lower::host::check_32_bits(self)
    }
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
    /// The error of [`Kernel::check_32_bits`], where only its outcome was kept.
    pub fn needs_64_bits(self) -> Error {
        needs_64_bits(&format!("`{}`", self.path)).into()
    }

    /// The error for a launch of this function from the passes of another.
    pub fn launched_from(self, other: Self) -> Error {
        let problem = problem!(Diverges, "`{}` is launched from another function", self.path);
        problem.note(format!("it is given `{}`", other.path)).into()
    }
}

/// The error for a function that needs a 64-bit CPU. A baked program gives it with no compiler.
pub(crate) fn needs_64_bits(what: &str) -> typeshade_core::Diagnostic {
    problem!(Diverges, "{what} may need all 64 bits of a `usize`, and this CPU has 32")
        .help("compute in `u32`, and write `as usize` last; or run it on a GPU route")
}
